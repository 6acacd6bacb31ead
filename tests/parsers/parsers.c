#include "parsers/parsers.h"

#include "canreach/canreach.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const struct parser parsers[] = {
    {"aiger", try_model},
    {"btor2", try_model},
    {"cloudformation", try_network},
    {"design", try_network},
    {"dump", try_network},
    {"hcl", try_hcl},
    {"plan", try_network},
    {"smv", try_model},
    {"snapshot", try_snapshot},
    {"witness", try_witness},
    {0},
};

void require(bool kept, const char *promise, const char *text)
{
    if (kept)
        return;
    fprintf(stderr, "it is not true that %s:\n%s\n", promise, text);
    abort();
}

struct scratch_file scratch_file(const uint8_t *data, size_t size)
{
    struct scratch_file file = {memfd_create("input", MFD_CLOEXEC)};
    require(write(file.fd, data, size) == (ssize_t)size, "the input can be written", "");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

void check_outcome(struct canreach *context, struct canreach_results *results)
{
    if (!results) {
        require(strstr(canreach_error(context), "error: "), "a refusal gives its cause", "");
        return;
    }
    g_autofree char *text = canreach_results_render(context, results, "text", 0);
    g_autofree char *json = canreach_results_render(context, results, "json", 0);
    require(text && json, "results can be written", canreach_error(context));
    require(!strstr(text, "internal error"), "evidence passes its check", text);
    require(g_utf8_validate(json, -1, NULL), "JSON is UTF-8", json);
    canreach_results_free(results);
}
