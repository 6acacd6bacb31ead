/* Snapshot files.
 *
 *   "canreach snapshot\n", version (4 bytes), size of the header (4), size of the runtime (4),
 *   the header (JSON), the runtime (zstd), pages (zstd), XXH3-128 of all that (16)
 *
 * A page is its address and its bytes, and pages are in order. Each is XORed with the same page of
 * the base, if there is one, and left out if that makes it zero. The runtime is left out if it is
 * the base's. */
#ifndef PROGRAM_SNAPSHOT_FILE_H
#define PROGRAM_SNAPSHOT_FILE_H

#include "program/witness.h"

/* The pages of a program's memory that are not all zero. */
struct image {
    struct image_page *pages;
    size_t count;
};

struct snapshot {
    json_t *run;       /* as a witness has it */
    json_t *libraries; /* a list of [path, identity] */
    struct image_state state;
    struct image image;
    struct packed_runtime runtime;
    /* Of one that was read. */
    const char *base, *checksum;
    size_t file_size;
};

/* The result lives in the arena of `diags`. Without `with_image`, the base is not read, and
 * neither image nor runtime is filled in. Returns NULL after reporting an error. */
struct snapshot *snapshot_read(struct diags *diags, const char *path, bool with_image);
/* Writes it whole or not at all, and as a difference if `base` is not NULL. */
bool snapshot_write(struct diags *diags, const struct snapshot *snapshot, const char *path,
                    const char *base);
bool is_snapshot_file(const char *path);

void image_sort(struct image image);
/* The pages in which the two differ, XORed. */
struct image image_xor(struct arena *arena, struct image a, struct image b);
const char *state_hash_text(struct arena *arena, const struct image_state *state);

/* Releases the value with the arena. */
json_t *json_in_arena(struct arena *arena, json_t *value);

#endif
