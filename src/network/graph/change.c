#include "network/graph/change.h"

#include <string.h>

/* Doubts about changes are never shown: evidence comes from states that leave nothing open. */
#define DOUBT_MARK "\001change "

uint32_t transition_add(struct transition *transition, const char *name, enum change_action action,
                        span at)
{
    struct arena *arena = transition->arena;
    const char *doubt = arena_printf(arena, DOUBT_MARK "%u\001", transition->changes.count);
    return vec_push(arena, &transition->changes,
                    (struct change){name, action, at, .replaces = NO_CHANGE, .doubt = doubt});
}

void transition_mark_edit(struct transition *transition, enum side side, span at)
{
    if (at)
        g_hash_table_add(transition->edits[side], GUINT_TO_POINTER(at));
}

bool transition_rewords(const struct transition *transition, const char *doubt)
{
    VEC_EACH (reworded, &transition->reworded)
        if (strstr(doubt, *reworded))
            return true;
    return false;
}

uint32_t change_in_doubt(const struct transition *transition, const char *doubt)
{
    const char *mark = strstr(doubt, DOUBT_MARK);
    unsigned long number = mark ? strtoul(mark + strlen(DOUBT_MARK), NULL, 10) : NO_CHANGE;
    return number < transition->changes.count ? (uint32_t)number : NO_CHANGE;
}

enum standing moment_read(struct moment *moment, uint32_t change)
{
    if (change == NO_CHANGE)
        return STANDING_APPLIED;
    if (!moment->was_read[change])
        vec_push(moment->arena, &moment->reads, change);
    moment->was_read[change] = true;
    return moment->standings[change];
}
