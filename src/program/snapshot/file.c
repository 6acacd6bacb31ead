#include "program/snapshot/file.h"

#include "program/output.h"
#include "program/story.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#define MAGIC "canreach snapshot\n"
enum { SNAPSHOT_VERSION = 1, MAGIC_SIZE = sizeof MAGIC - 1, LEAD_SIZE = MAGIC_SIZE + 12 };
enum { CHECKSUM_SIZE = sizeof(XXH128_canonical_t), MAX_CHAIN = 10000, COMPRESSION_LEVEL = 1 };

static void release_json(void *value)
{
    json_decref(value);
}

json_t *json_in_arena(struct arena *arena, json_t *value)
{
    return arena_defer(arena, release_json, value);
}

static int by_address(const void *a, const void *b)
{
    uint64_t x = ((const struct image_page *)a)->address,
             y = ((const struct image_page *)b)->address;
    return (x > y) - (x < y);
}

void image_sort(struct image image)
{
    if (image.count)
        qsort(image.pages, image.count, sizeof *image.pages, by_address);
}

/* The caller frees the pages. */
static struct image combine(struct image a, struct image b)
{
    struct image out = {g_new(struct image_page, a.count + b.count + 1)};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : by_address(&a.pages[i], &b.pages[j]);
        if (order) {
            out.pages[out.count++] = order < 0 ? a.pages[i++] : b.pages[j++];
            continue;
        }
        const struct image_page *x = &a.pages[i++], *y = &b.pages[j++];
        if (memcmp(x, y, sizeof *x) == 0)
            continue;
        struct image_page *page = &out.pages[out.count++];
        page->address = x->address;
        for (size_t k = 0; k < PAGE_BYTES; k++)
            page->bytes[k] = x->bytes[k] ^ y->bytes[k];
    }
    return out;
}

struct image image_xor(struct arena *arena, struct image a, struct image b)
{
    struct image out = combine(a, b);
    arena_defer(arena, g_free, out.pages);
    return out;
}

const char *state_hash_text(struct arena *arena, const struct image_state *state)
{
    return arena_printf(arena, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x",
                        state->hash[1], state->hash[0]);
}

static const char *checksum_text(struct arena *arena, const void *checksum)
{
    return arena_defer(arena, g_free, g_base64_encode(checksum, CHECKSUM_SIZE));
}

static XXH128_canonical_t checksum_of(const void *bytes, size_t size)
{
    XXH128_canonical_t checksum;
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(bytes, size));
    return checksum;
}

static json_t *state_to_json(const struct image_state *state)
{
    const struct failure *failure = &state->failure;
    g_autofree char *message = g_strndup(failure->message, sizeof failure->message);
    return json_pack(
        "{s:I, s:[II], s:I, s:i, s:{s:s, s:i, s:I, s:o}}", "layout", (json_int_t)state->layout,
        "hash", (json_int_t)state->hash[0], (json_int_t)state->hash[1], "steps",
        (json_int_t)state->steps, "status", (int)state->status, "failure", "kind",
        failure->kind ? failure_name(failure->kind) : "", "thread", (int)failure->thread, "pc",
        (json_int_t)failure->pc, "message", json_from_bytes(message));
}

static bool state_from_json(struct arena *arena, json_t *json, struct image_state *state)
{
    json_int_t layout, low, high, steps, pc;
    int status, thread;
    const char *kind, *message;
    if (json_unpack(json, "{s:I, s:[II], s:I, s:i, s:{s:s, s:i, s:I, s:s}}", "layout", &layout,
                    "hash", &low, &high, "steps", &steps, "status", &status, "failure", "kind",
                    &kind, "thread", &thread, "pc", &pc, "message", &message) != 0)
        return false;
    *state = (struct image_state){(uint64_t)layout,
                                  {(uint64_t)low, (uint64_t)high},
                                  (uint64_t)steps,
                                  (enum status)status,
                                  {failure_named(kind), (uint32_t)thread, (uint64_t)pc}};
    g_strlcpy(state->failure.message, bytes_from_json(arena, message),
              sizeof state->failure.message);
    return status >= 0 && status <= OUT_OF_STEPS;
}

/* One file of a chain. */
struct link {
    struct snapshot snapshot;
    const char *path, *base_checksum;
    struct packed_runtime runtime;
    const char *packed;
    size_t packed_size;
};

static bool refuse(struct diags *diags, const char *path, const char *reason)
{
    return diag_error(diags, NO_SPAN, "%s %s", path, reason);
}

static bool read_header(struct diags *diags, const char *text, size_t size, struct link *link)
{
    struct arena *arena = diags->arena;
    struct snapshot *snapshot = &link->snapshot;
    json_t *header = json_in_arena(arena, json_loadb(text, size, 0, NULL)), *state;
    const char *base = NULL;
    if (json_unpack(header, "{s:o, s:o, s:o, s?{s:s, s:s}}", "run", &snapshot->run, "libraries",
                    &snapshot->libraries, "state", &state, "base", "path", &base, "checksum",
                    &link->base_checksum) != 0 ||
        !state_from_json(arena, state, &snapshot->state))
        return refuse(diags, link->path, "is damaged: its header is not valid");
    if (base) {
        g_autofree char *folder = g_path_get_dirname(link->path);
        base = bytes_from_json(arena, base);
        snapshot->base = *base == '/' || strcmp(folder, ".") == 0
                             ? base
                             : arena_printf(arena, "%s/%s", folder, base);
    }
    return true;
}

static bool read_link(struct diags *diags, const char *path, struct link *link)
{
    g_autoptr(GError) error = NULL;
    GMappedFile *file = g_mapped_file_new(path, FALSE, &error);
    if (!file)
        return diag_error(diags, NO_SPAN, "%s", error->message);
    arena_defer(diags->arena, (void (*)(void *))g_mapped_file_unref, file);
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    uint32_t numbers[3];
    if (size < MAGIC_SIZE || memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return refuse(diags, path, "is not a snapshot");
    if (size < LEAD_SIZE + CHECKSUM_SIZE)
        return refuse(diags, path, "is damaged: it is cut short");
    size_t end = size - CHECKSUM_SIZE;
    XXH128_canonical_t checksum = checksum_of(bytes, end);
    if (memcmp(&checksum, bytes + end, CHECKSUM_SIZE) != 0)
        return refuse(diags, path, "is damaged: its checksum does not match");
    memcpy(numbers, bytes + MAGIC_SIZE, sizeof numbers);
    if (GUINT32_FROM_LE(numbers[0]) != SNAPSHOT_VERSION)
        return refuse(diags, path, "is from a later version of canreach");
    size_t header_size = MIN(GUINT32_FROM_LE(numbers[1]), end - LEAD_SIZE);
    const char *runtime = bytes + LEAD_SIZE + header_size;
    size_t runtime_size = MIN(GUINT32_FROM_LE(numbers[2]), end - LEAD_SIZE - header_size);
    *link = (struct link){{.checksum = checksum_text(diags->arena, &checksum), .file_size = size},
                          path,
                          .runtime = {runtime, runtime_size},
                          .packed = runtime + runtime_size,
                          .packed_size = end - LEAD_SIZE - header_size - runtime_size};
    return read_header(diags, bytes + LEAD_SIZE, header_size, link);
}

static bool unpack(struct diags *diags, const struct link *link, struct image *image)
{
    unsigned long long size = ZSTD_getFrameContentSize(link->packed, link->packed_size);
    *image = (struct image){size % sizeof *image->pages ? NULL : g_try_malloc(size + 1),
                            size / sizeof *image->pages};
    return (image->pages &&
            ZSTD_decompress(image->pages, size, link->packed, link->packed_size) == size) ||
           refuse(diags, link->path, "is damaged: its pages cannot be unpacked");
}

/* XORs the pages of the links, `first` of them apart from the rest and then by halves, so that a
 * long chain's pages are not copied again for each link. The caller frees the pages. */
static bool unpack_all(struct diags *diags, const struct link *links, size_t count, size_t first,
                       struct image *image)
{
    if (count == 1)
        return unpack(diags, links, image);
    struct image a = {0}, b = {0};
    bool whole = unpack_all(diags, links, first, first / 2, &a) &&
                 unpack_all(diags, links + first, count - first, (count - first) / 2, &b);
    if (whole)
        *image = combine(a, b);
    g_free(a.pages);
    g_free(b.pages);
    return whole;
}

typedef VEC(struct link) link_vec;

static bool read_chain(struct diags *diags, const char *path, link_vec *chain)
{
    for (struct link link = {0}; path; path = link.snapshot.base) {
        const struct link *child = chain->count ? &vec_last(chain) : NULL;
        if (chain->count == MAX_CHAIN)
            return refuse(diags, chain->items->path, "rests on too many others; merge them");
        if (child && !g_file_test(path, G_FILE_TEST_EXISTS))
            return diag_error(diags, NO_SPAN, "%s is a difference from %s, which is missing",
                              child->path, path);
        if (!read_link(diags, path, &link))
            return false;
        if (child && strcmp(child->base_checksum, link.snapshot.checksum) != 0)
            return diag_error(diags, NO_SPAN, "%s is a difference from %s, which has been replaced",
                              child->path, path);
        vec_push(diags->arena, chain, link);
    }
    return true;
}

/* The differences are small, so they are put together before the whole one joins them. */
static struct snapshot *assemble(struct diags *diags, const link_vec *chain)
{
    struct snapshot *snapshot = &chain->items->snapshot;
    bool whole = unpack_all(diags, chain->items, chain->count, chain->count - 1, &snapshot->image);
    VEC_EACH (link, chain)
        if (!snapshot->runtime.size)
            snapshot->runtime = link->runtime;
    arena_defer(diags->arena, g_free, snapshot->image.pages);
    return whole ? snapshot : NULL;
}

struct snapshot *snapshot_read(struct diags *diags, const char *path, bool with_image)
{
    link_vec chain = {0};
    if (with_image)
        return read_chain(diags, path, &chain) ? assemble(diags, &chain) : NULL;
    struct link *link = ARENA_NEW(diags->arena, struct link);
    return read_link(diags, path, link) ? &link->snapshot : NULL;
}

bool is_snapshot_file(const char *path)
{
    char start[MAGIC_SIZE];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    bool found =
        file && fread(start, sizeof start, 1, file) && memcmp(start, MAGIC, MAGIC_SIZE) == 0;
    if (file)
        fclose(file);
    return found;
}

/* Files in one folder can be moved together. */
static json_t *base_to_json(const char *path, const char *base, const char *checksum)
{
    g_autofree char *own = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(own);
    g_autofree char *full = g_canonicalize_filename(base, NULL);
    size_t length = strlen(folder);
    bool inside = strncmp(full, folder, length) == 0 && full[length] == '/';
    return json_pack("{s:o, s:s}", "path", json_from_bytes(inside ? full + length + 1 : full),
                     "checksum", checksum);
}

/* Turns `*own` into a difference, and names the base in the header. */
static bool subtract_base(struct diags *diags, const char *path, const char *base, json_t *header,
                          struct snapshot *own)
{
    link_vec chain = {0};
    if (!read_chain(diags, base, &chain))
        return false;
    g_autofree char *real = realpath(path, NULL);
    VEC_EACH (link, &chain) {
        g_autofree char *other = realpath(link->path, NULL);
        if (g_strcmp0(real, other) == 0)
            return refuse(diags, path, "cannot be replaced by a difference that rests on it");
    }
    const struct snapshot *old = assemble(diags, &chain);
    if (!old)
        return false;
    if (!json_equal(json_object_get(old->run, "identity"), json_object_get(own->run, "identity")))
        return refuse(diags, base, "belongs to another binary");
    own->image = image_xor(diags->arena, own->image, old->image);
    if (g_strcmp0(run_runtime(own->run), run_runtime(old->run)) == 0)
        own->runtime.size = 0;
    json_object_set_new(header, "base", base_to_json(path, base, old->checksum));
    return true;
}

bool snapshot_write(struct diags *diags, const struct snapshot *snapshot, const char *path,
                    const char *base)
{
    json_t *header = json_in_arena(
        diags->arena, json_pack("{s:O, s:O, s:o}", "run", snapshot->run, "libraries",
                                snapshot->libraries, "state", state_to_json(&snapshot->state)));
    struct snapshot own = *snapshot;
    if (base && !subtract_base(diags, path, base, header, &own))
        return false;
    g_autofree char *text = json_dumps(header, JSON_COMPACT);
    size_t raw = own.image.count * sizeof *own.image.pages, room = ZSTD_compressBound(raw);
    size_t size = LEAD_SIZE + strlen(text) + own.runtime.size;
    g_autofree char *bytes = g_malloc(size + room + CHECKSUM_SIZE);
    uint32_t numbers[] = {GUINT32_TO_LE(SNAPSHOT_VERSION), GUINT32_TO_LE((uint32_t)strlen(text)),
                          GUINT32_TO_LE((uint32_t)own.runtime.size)};
    char *header_start = mempcpy(mempcpy(bytes, MAGIC, MAGIC_SIZE), numbers, sizeof numbers);
    memcpy(mempcpy(header_start, text, strlen(text)), own.runtime.bytes, own.runtime.size);
    size_t packed = ZSTD_compress(bytes + size, room, own.image.pages, raw, COMPRESSION_LEVEL);
    if (ZSTD_isError(packed))
        return diag_error(diags, NO_SPAN, "cannot compress %s: %s", path,
                          ZSTD_getErrorName(packed));
    size += packed;
    XXH128_canonical_t checksum = checksum_of(bytes, size);
    memcpy(bytes + size, &checksum, CHECKSUM_SIZE);
    /* Only for its owner, since memory holds the environment. */
    return output_write(path, bytes, size + CHECKSUM_SIZE, 0600) ||
           diag_error(diags, NO_SPAN, "cannot write %s: %s", path, g_strerror(errno));
}
