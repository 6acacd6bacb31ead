/* What a fuzzer calls. $PARSER names the harness. */
#include "parsers/parsers.h"

#include <glib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct parser *chosen = parsers;

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    while (chosen->name && g_strcmp0(chosen->name, g_getenv("PARSER")) != 0)
        chosen++;
    require(chosen->name, "$PARSER names a folder in tests/parsers/data", "");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Fuzzers copy the words that check_outcome looks for into names. */
    if (!memmem(data, size, "internal error", strlen("internal error")))
        chosen->try(data, size);
    return 0;
}
