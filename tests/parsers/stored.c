/* Witnesses and snapshots. They hold code, so they are only read. The program that they name is
 * not there, and a file counts as accepted if nothing else is wrong with it. */
#include "parsers/parsers.h"
#include "program/snapshot/file.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static bool finish(struct diags *diags, struct scratch_file file)
{
    require(diags->error_count, "a refusal gives its cause", "");
    bool accepted = strstr(diags->list.items[0].message, "./program");
    arena_free(diags->arena);
    close(file.fd);
    return accepted;
}

bool try_witness(const uint8_t *data, size_t size)
{
    struct scratch_file file = scratch_file(data, size);
    struct diags *diags = diags_new(arena_new());
    witness_read(diags, file.path, &(struct witness){0});
    return finish(diags, file);
}

bool try_snapshot(const uint8_t *data, size_t size)
{
    /* No mutant would get past the checksum at the end. */
    struct scratch_file file = scratch_file(data, size);
    XXH128_canonical_t checksum;
    size_t end = size - MIN(size, sizeof checksum);
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(data, end));
    require(pwrite(file.fd, &checksum, size - end, (off_t)end) >= 0, "it can be written", "");

    struct diags *diags = diags_new(arena_new());
    const struct snapshot *snapshot = snapshot_read(diags, file.path, true);
    if (snapshot && runtime_unpack(diags, file.path, snapshot->runtime, run_runtime(snapshot->run)))
        witness_from_json(diags, NO_SPAN, snapshot->run, file.path, &(struct witness){0});
    return finish(diags, file);
}
