#include "network/graph/network.h"

#include "base/table.h"

#include <string.h>

static bool is_name(const struct pattern *pattern)
{
    return pattern->name && !pattern->is_glob && !pattern->filters.count;
}

bool selector_is_name(const struct selector *selector)
{
    return selector->patterns.count == 1 && is_name(selector->patterns.items) &&
           !selector->exceptions.count;
}

static const char *pattern_text(const struct pattern *pattern, struct arena *arena)
{
    string_vec words = {0};
    if (pattern->name)
        vec_push(arena, &words, pattern->name);
    VEC_EACH (filter, &pattern->filters)
        vec_push(arena, &words, arena_printf(arena, "%s %s", filter->key, filter->value));
    return words.count ? strings_join(arena, &words, " with ") : "anything";
}

const char *selector_text(const struct selector *selector, struct arena *arena)
{
    enum { MOST_NAMED = 4 };
    string_vec names = {0};
    for (uint32_t i = 0; i < MIN(selector->patterns.count, MOST_NAMED); i++)
        vec_push(arena, &names, pattern_text(&selector->patterns.items[i], arena));
    if (selector->patterns.count > MOST_NAMED)
        vec_push(arena, &names, "...");
    const char *text = strings_join(arena, &names, ", ");
    return selector->exceptions.count ? arena_printf(arena, "%s (with exceptions)", text) : text;
}

static bool report_unknown(const struct network *network, const struct pattern *pattern,
                           struct arena *arena)
{
    string_vec names = {0};
    VEC_EACH (part, &network->parts)
        (*part)->class->names(*part, arena, &names);
    diag_unknown(network->diags, pattern->at, "endpoint", pattern->name, names.items, names.count);
    const char *prefix = arena_printf(arena, "%s:", pattern->name), *example = NULL;
    VEC_EACH (name, &names)
        if (!example &&
            (g_str_has_prefix(*name, prefix) || g_hostname_is_ip_address(pattern->name)))
            example = *name;
    if (example)
        diag_note(network->diags, NO_SPAN,
                  "in a design an end is NETWORK:INTERFACE, such as %s, and addresses go in a "
                  "property's `packet`",
                  example);
    return false;
}

static bool report_ambiguous(const struct network *network, const struct pattern *pattern,
                             const endpoint_vec *found)
{
    enum { MOST_LISTED = 10 };
    diag_error(network->diags, pattern->at, "'%s' is ambiguous: it names %u things", pattern->name,
               found->count);
    for (uint32_t i = 0; i < MIN(found->count, MOST_LISTED); i++)
        diag_note(network->diags, found->items[i]->at, "it could be %s", found->items[i]->name);
    return false;
}

static bool select_pattern(const struct network *network, const struct pattern *pattern,
                           bool may_be_empty, struct arena *arena, endpoint_vec *found)
{
    VEC_EACH (part, &network->parts)
        if (!(*part)->class->select(*part, pattern, arena, found, network->diags))
            return false;
    /* A design and an estate may each have their own way to the internet. */
    if (is_name(pattern) && found->count > 1 && strcmp(pattern->name, "internet") != 0)
        return report_ambiguous(network, pattern, found);
    if (found->count || may_be_empty)
        return true;
    if (is_name(pattern))
        return report_unknown(network, pattern, arena);
    return diag_error(network->diags, pattern->at, "nothing matches '%s'",
                      pattern_text(pattern, arena));
}

bool network_select(const struct network *network, const struct selector *selector,
                    bool may_be_empty, struct arena *arena, endpoint_vec *out)
{
    if (selector->patterns.count == 1 && !selector->exceptions.count && !out->count)
        return select_pattern(network, selector->patterns.items, may_be_empty, arena, out);
    GHashTable *taken = table_by_pointer(arena);
    VEC_EACH (pattern, &selector->exceptions) {
        endpoint_vec found = {0};
        if (!select_pattern(network, pattern, may_be_empty || !is_name(pattern), arena, &found))
            return false;
        VEC_EACH (endpoint, &found)
            g_hash_table_add(taken, (void *)*endpoint);
    }
    VEC_EACH (pattern, &selector->patterns) {
        endpoint_vec found = {0};
        if (!select_pattern(network, pattern, may_be_empty, arena, &found))
            return false;
        VEC_EACH (endpoint, &found)
            if (g_hash_table_add(taken, (void *)*endpoint))
                vec_push(arena, out, *endpoint);
    }
    return out->count || may_be_empty ||
           diag_error(network->diags, selector->at, "nothing is left after the exceptions");
}
