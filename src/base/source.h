/* Input files, and positions in them.
 *
 * The files of a run lie end to end in one range of numbers, so a position is four bytes and
 * every rule can afford to carry one. Lines and columns are worked out only when shown. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/budget.h"
#include "base/vec.h"

#include <stdbool.h>

typedef uint32_t span;
enum { NO_SPAN = 0 };

/* Zero bytes that follow a source's text, so that parsers may read ahead. */
enum { SOURCE_PADDING = 64 };
enum { SOURCE_MAX_SIZE = 1 << 30 };

struct source {
    const char *path; /* as the user gave it */
    const char *text; /* without a byte order mark; UTF-16 has become UTF-8 */
    size_t size;
    span start;
    u32_vec line_starts; /* filled on first use */
    bool is_kept;        /* a pipe's, which cannot be read again */
    bool is_secret;      /* no line of it may be quoted */
};

/* A position as people read it. `file` is NULL where there is none. Both numbers count from 1;
 * 0 means not known. */
struct place {
    const char *file;
    uint32_t line, column;
};

struct sources {
    struct arena *arena;
    VEC(struct source *) files;
    bool rereads;          /* inputs may be read twice, so what came from a pipe is kept */
    struct budget *budget; /* ends a read that is long or stalled; or NULL */
};

struct diags;

/* Reads a file, or standard input for "-". Returns NULL after reporting an error, or with none
 * once the sources' budget is spent. */
struct source *source_read(struct diags *diags, const char *path);
/* Like source_read, for text that is already in memory. Copies it. */
struct source *source_from_text(struct diags *diags, const char *path, const char *text,
                                size_t size);
/* Frees a large file's text once it has been read. Its lines can still be named. */
void source_drop_text(struct sources *sources, struct source *source);

static inline span source_span(const struct source *source, size_t offset)
{
    return source->start + (span)offset;
}

/* Returns NULL for NO_SPAN. */
struct source *sources_find(const struct sources *sources, span at);
struct place sources_locate(struct sources *sources, span at);
/* The offset at which a line starts, counting lines from 1. */
size_t source_line_start(struct sources *sources, struct source *source, uint32_t line);

#endif
