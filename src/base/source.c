#include "base/source.h"

#include "base/diag.h"
#include "base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void release_text(void *data)
{
    struct source *source = data;
    g_free((char *)source->text);
    source->text = NULL;
}

/* Takes `bytes`, which has room for the padding. */
static struct source *add_source(struct diags *diags, const char *path, char *bytes, size_t size)
{
    struct sources *sources = diags->sources;
    memset(bytes + size, 0, SOURCE_PADDING);
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0) {
        char *text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        g_free(bytes);
        if (!text)
            return diag_error(diags, NO_SPAN, "%s: damaged or cut-short UTF-16", path), NULL;
        bytes = g_realloc(text, size + SOURCE_PADDING);
        memset(bytes + size, 0, SOURCE_PADDING);
    }
    if (memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        size -= 3;
        memmove(bytes, bytes + 3, size + SOURCE_PADDING);
    }

    const struct source *last = sources->files.count ? vec_last(&sources->files) : NULL;
    size_t start = last ? last->start + last->size + 1 : 1;
    if (start + size >= UINT32_MAX) {
        g_free(bytes);
        return diag_error(diags, NO_SPAN, "%s: the inputs together exceed 4 GiB", path), NULL;
    }
    struct source *source = ARENA_NEW(sources->arena, struct source);
    *source = (struct source){arena_strdup(sources->arena, path), bytes, size, (span)start};
    vec_push(sources->arena, &sources->files, source);
    return arena_defer(sources->arena, release_text, source);
}

struct source *source_from_text(struct diags *diags, const char *path, const char *text,
                                size_t size)
{
    return add_source(diags, path, memcpy(g_malloc(size + SOURCE_PADDING), text, size), size);
}

/* Like read, but waits for a pipe only while the budget lasts. */
static ssize_t read_some(int fd, bool may_stall, struct budget *budget, char *bytes, size_t size)
{
    enum { MOST_AT_ONCE = 1 << 24, WAIT_MILLISECONDS = 50 };
    while (!budget || !budget_spent(budget)) {
        if (may_stall && poll(&(struct pollfd){fd, POLLIN}, 1, WAIT_MILLISECONDS) <= 0)
            continue;
        ssize_t got = read(fd, bytes, MIN(size, MOST_AT_ONCE));
        if (got >= 0 || (errno != EINTR && errno != EAGAIN))
            return got;
    }
    errno = ECANCELED;
    return -1;
}

/* Reads to the end, since a pipe has no size. Returns NULL and sets errno on failure. */
static char *read_all(int fd, struct budget *budget, size_t *size)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return NULL;
    if (status.st_size > SOURCE_MAX_SIZE)
        return errno = EFBIG, NULL;
    size_t capacity = (size_t)status.st_size + 1;
    char *bytes = pages_alloc(capacity + SOURCE_PADDING);
    for (*size = 0; *size <= SOURCE_MAX_SIZE;) {
        if (*size == capacity) {
            capacity = MIN(capacity * 2 + 65536, (size_t)SOURCE_MAX_SIZE + 1);
            bytes = g_realloc(bytes, capacity + SOURCE_PADDING);
        }
        ssize_t got =
            read_some(fd, !S_ISREG(status.st_mode), budget, bytes + *size, capacity - *size);
        if (got <= 0)
            return got ? g_free(bytes), NULL : bytes;
        *size += (size_t)got;
    }
    g_free(bytes);
    errno = EFBIG;
    return NULL;
}

struct source *source_read(struct diags *diags, const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "<stdin>" : path;
    bool keeps =
        diags->sources->rereads && (standard || !g_file_test(path, G_FILE_TEST_IS_REGULAR));
    for (uint32_t i = 0; keeps && i < diags->sources->files.count; i++) {
        const struct source *kept = diags->sources->files.items[i];
        if (kept->is_kept && strcmp(kept->path, name) == 0)
            return source_from_text(diags, name, kept->text, kept->size);
    }
    /* Otherwise opening a named pipe would wait for its writer. */
    int fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    size_t size;
    char *bytes = fd < 0 ? NULL : read_all(fd, diags->sources->budget, &size);
    if (!bytes && errno != ECANCELED)
        diag_error(diags, NO_SPAN, "cannot read %s: %s", path,
                   errno == EFBIG ? "it exceeds the limit of 1 GiB a file" : g_strerror(errno));
    if (fd >= 0)
        close(fd);
    struct source *source = bytes ? add_source(diags, name, bytes, size) : NULL;
    if (source)
        source->is_kept = keeps;
    return source;
}

static void index_lines(struct sources *sources, struct source *source)
{
    if (source->line_starts.count)
        return;
    u32_vec starts = {0};
    vec_push(NULL, &starts, 0);
    const char *end = source->text + source->size;
    for (const char *at = source->text; (at = memchr(at, '\n', (size_t)(end - at)));)
        vec_push(NULL, &starts, (uint32_t)(++at - source->text));
    source->line_starts = starts;
    arena_defer(sources->arena, free, starts.items);
}

void source_drop_text(struct sources *sources, struct source *source)
{
    index_lines(sources, source);
    if (!source->is_kept)
        release_text(source);
}

size_t source_line_start(struct sources *sources, struct source *source, uint32_t line)
{
    index_lines(sources, source);
    return line <= source->line_starts.count ? source->line_starts.items[line - 1] : source->size;
}

struct source *sources_find(const struct sources *sources, span at)
{
    uint32_t low = 0, high = sources->files.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (sources->files.items[middle]->start <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? sources->files.items[low - 1] : NULL;
}

struct place sources_locate(struct sources *sources, span at)
{
    /* Counting characters along a minified file's one line would be quadratic. */
    enum { LONGEST_COUNTED = 1000 };
    struct source *source = sources_find(sources, at);
    if (!source)
        return (struct place){0};
    index_lines(sources, source);
    uint32_t offset = (uint32_t)MIN(at - source->start, source->size);
    uint32_t low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(source->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    uint32_t start = source->line_starts.items[low], column = offset - start;
    if (source->text && column <= LONGEST_COUNTED)
        column = (uint32_t)g_utf8_strlen(source->text + start, column);
    return (struct place){source->path, low + 1, column + 1};
}
