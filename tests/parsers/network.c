/* Designs, CloudFormation, dumps and Terraform's JSON. What loads is also analysed, since a reader
 * may let through what the engine cannot take. */
#include "canreach/canreach.h"
#include "parsers/parsers.h"

#include <unistd.h>

static const double analysis_seconds = 0.2;

bool try_network(const uint8_t *data, size_t size)
{
    struct scratch_file file = scratch_file(data, size);
    struct canreach *context = canreach_new();
    canreach_set_jobs(context, 1);
    struct canreach_network *network = canreach_network_load(
        context, &(struct canreach_inputs){(const char *[]){file.path, NULL}});
    bool loads = network;
    canreach_set_limits(context, analysis_seconds, 0);
    /* One question for each input leaves most of the time to the parsers. */
    check_outcome(context, !loads          ? NULL
                           : size % 4 == 0 ? canreach_check(network, NULL)
                           : size % 4 == 1 ? canreach_lint(network)
                           : size % 4 == 2 ? canreach_matrix(network, &(struct canreach_query){0})
                                           : canreach_show(network));
    canreach_network_free(network);
    canreach_free(context);
    close(file.fd);
    return loads;
}
