#include "base/diag.h"

#include <glib.h>
#include <string.h>

enum { MAX_KEPT_ERRORS = 20, LONGEST_COMPARED = 200 };

struct diags *diags_new(struct arena *arena)
{
    struct diags *diags = ARENA_NEW(arena, struct diags);
    diags->arena = arena;
    diags->sources = ARENA_NEW(arena, struct sources);
    diags->sources->arena = arena;
    return diags;
}

void diags_clear(struct diags *diags)
{
    diags->list.count = diags->error_count = 0;
}

__attribute__((format(printf, 4, 0))) static void add(struct diags *diags, bool is_note, span at,
                                                      const char *format, va_list args)
{
    if (diags->error_count <= MAX_KEPT_ERRORS)
        vec_push(diags->arena, &diags->list,
                 (struct diag){is_note, at, arena_vprintf(diags->arena, format, args)});
}

bool diag_error(struct diags *diags, span at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diags->error_count++;
    add(diags, false, at, format, args);
    va_end(args);
    return false;
}

void diag_note(struct diags *diags, span at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add(diags, true, at, format, args);
    va_end(args);
}

/* Edit distance ignoring case, in which swapping two neighbours is one edit. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            size_t differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *closest_word(const char *word, const char *const *candidates, size_t count)
{
    size_t length = strlen(word), bound = MIN(length / 3, 4) + 2;
    const char *best = NULL;
    for (size_t i = 0; i < count && length <= LONGEST_COMPARED; i++) {
        size_t other = strlen(candidates[i]);
        if (other > LONGEST_COMPARED || MAX(length, other) - MIN(length, other) >= bound)
            continue;
        size_t edits = distance(word, length, candidates[i], other);
        if (edits < bound && edits < length) {
            bound = edits;
            best = candidates[i];
        }
    }
    return best;
}

bool diag_unknown(struct diags *diags, span at, const char *what, const char *word,
                  const char *const *candidates, size_t count)
{
    const char *likely =
        diags->error_count < MAX_KEPT_ERRORS ? closest_word(word, candidates, count) : NULL;
    if (likely)
        return diag_error(diags, at, "unknown %s '%s'; did you mean '%s'?", what, word, likely);
    enum { MOST_LISTED = 14 };
    g_autoptr(GString) choices = g_string_new("");
    for (size_t i = 0; count <= MOST_LISTED && i < count; i++)
        g_string_append_printf(choices, "%s%s", i ? ", " : "; the choices are ", candidates[i]);
    return diag_error(diags, at, "unknown %s '%s'%s", what, word, choices->str);
}
