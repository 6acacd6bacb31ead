/* Loads a network once through the library, and asks it the same question on many ports.
 * Usage: ask-questions COUNT FROM TO INPUT... */
#include "canreach/canreach.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    struct canreach *context = canreach_new();
    struct canreach_network *network =
        canreach_network_load(context, &(struct canreach_inputs){(const char *const *)argv + 4});
    long left = strtol(argv[1], NULL, 10);
    for (; network && left; left--) {
        char port[24];
        snprintf(port, sizeof port, "%ld", 1 + left % 65535);
        struct canreach_results *results = canreach_path(
            network, &(struct canreach_query){.from = argv[2], .to = argv[3], .port = port});
        if (!results)
            break;
        canreach_results_free(results);
    }
    if (left)
        fputs(canreach_error(context), stderr);
    canreach_network_free(network);
    canreach_free(context);
    return left ? 2 : 0;
}
