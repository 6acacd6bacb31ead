#include "network/analysis/diff/ends.h"

#include "base/table.h"
#include "network/packets/diagram.h"

struct selector ends_widen(struct arena *arena, const struct transition *transition,
                           struct selector selector)
{
    const struct pattern *pattern = selector.patterns.items;
    if (selector.patterns.count != 1 || pattern->filters.count ||
        (pattern->name && !g_str_equal(pattern->name, "*")))
        return selector;
    struct selector wide = {.exceptions = selector.exceptions, .at = selector.at};
    vec_push(arena, &wide.patterns, *pattern);
    VEC_EACH (name, &transition->borders)
        vec_push(arena, &wide.patterns, (struct pattern){*name});
    return wide;
}

bool end_is_host(const struct endpoint *endpoint)
{
    return endpoint && endpoint->members.count && endpoint->members.items[0]->is_host;
}

/* A gateway is satisfied with any address too, but those are not its own. It gets no replies. */
uint32_t ends_host_variables(const struct endpoint *from, const struct endpoint *to)
{
    return (uint32_t)(end_is_host(from) && from->expects_reply) << field_variable(FIELD_IP_SRC) |
           (uint32_t)(end_is_host(to) && to->expects_reply) << field_variable(FIELD_IP_DST);
}

bool end_is_edited(const struct transition *transition,
                   const struct endpoint *const sides[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (sides[side] && transition->edits_end(transition, sides[side]))
            return true;
    return false;
}

void ends_find(const struct network *network, const struct pattern *pattern, struct arena *arena,
               endpoint_vec *found)
{
    VEC_EACH (part, &network->parts)
        (*part)->class->select(*part, pattern, arena, found, network->diags);
}

/* A design and an estate may each have an `internet`. */
static char *key_of(struct arena *arena, const struct endpoint *endpoint)
{
    if (!g_str_equal(endpoint->name, "internet") || !endpoint->members.count)
        return (char *)endpoint->name;
    return arena_printf(arena, "internet %p",
                        (const void *)endpoint->members.items[0]->part->class);
}

/* Any of its names will do, as when a template is compared with a dump. */
static const struct endpoint *counterpart(struct arena *arena, const struct network *network,
                                          const struct endpoint *endpoint, GHashTable *taken)
{
    endpoint_vec found = {0};
    ends_find(network, &(struct pattern){endpoint->name}, arena, &found);
    return found.count == 1 && g_hash_table_add(taken, (void *)found.items[0]) ? found.items[0]
                                                                               : NULL;
}

static void list_by_name(struct arena *arena, const endpoint_vec *const selected[SIDE_COUNT],
                         end_vec *ends)
{
    GHashTable *numbers = table_by_name(arena);
    VEC_EACH (endpoint, selected[SIDE_AFTER]) {
        vec_push(arena, ends, (struct end){{NULL, *endpoint}});
        g_hash_table_insert(numbers, key_of(arena, *endpoint), GUINT_TO_POINTER(ends->count));
    }
    VEC_EACH (endpoint, selected[SIDE_BEFORE]) {
        uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key_of(arena, *endpoint)));
        if (number && !ends->items[number - 1].sides[SIDE_BEFORE])
            ends->items[number - 1].sides[SIDE_BEFORE] = *endpoint;
        else
            vec_push(arena, ends, (struct end){{*endpoint}});
    }
}

end_vec ends_pair_up(struct arena *arena, const struct transition *transition,
                     const struct network *const networks[SIDE_COUNT],
                     const endpoint_vec *const selected[SIDE_COUNT])
{
    end_vec named = {0}, ends = {0};
    GHashTable *taken = table_by_pointer(arena);
    list_by_name(arena, selected, &named);
    VEC_EACH (end, &named)
        if (end->sides[SIDE_BEFORE] && end->sides[SIDE_AFTER])
            for (enum side side = 0; side < SIDE_COUNT; side++)
                g_hash_table_add(taken, (void *)end->sides[side]);
    VEC_EACH (end, &named) {
        enum side own = end->sides[SIDE_AFTER] ? SIDE_AFTER : SIDE_BEFORE;
        if (end->sides[!own] || g_hash_table_contains(taken, end->sides[own]))
            continue;
        if ((end->sides[!own] = counterpart(arena, networks[!own], end->sides[own], taken)))
            g_hash_table_add(taken, (void *)end->sides[own]);
    }

    VEC_EACH (end, &named) {
        enum side own = end->sides[SIDE_AFTER] ? SIDE_AFTER : SIDE_BEFORE;
        if (!end->sides[!own] && g_hash_table_contains(taken, end->sides[own]))
            continue;
        for (enum side side = 0; side < SIDE_COUNT; side++)
            end->is_concerned |=
                !end->sides[side] || transition->concerns(transition, end->sides[side]);
        vec_push(arena, &ends, *end);
    }
    return ends;
}
