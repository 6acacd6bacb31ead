/* Finding endpoints by name, glob and filter. */
#include "network/aws/naming/endpoints.h"

#include "network/aws/model/symbols.h"

#include <string.h>

static void add_once(struct estate *estate, thing_vec *things, struct thing *thing)
{
    VEC_EACH (old, things)
        if (*old == thing)
            return;
    vec_push(estate->arena, things, thing);
}

/* A resource may give rise to several things, such as an instance and its interfaces. Its name is
 * for the first. */
static bool is_main(struct thing *thing, const thing_vec *others)
{
    VEC_EACH (other, others)
        if ((*other)->record->resource == thing->record->resource && thing->kind == AWS_INTERFACE)
            return false;
    return !thing_is_implicit(thing);
}

static void add_called(struct estate *estate, const char *name, const char *scope, bool by_resource,
                       thing_vec *things)
{
    const char *text = aws_symbols_find(estate->index->model->symbols, name);
    struct mentions mentions = aws_index_mentions(estate->index, text);
    for (int interfaces = 0; interfaces < 2; interfaces++)
        VEC_EACH (mention, &mentions) {
            if (mention->key != AWS_NAME || (mention->kind == AWS_INTERFACE) != interfaces)
                continue;
            struct thing *thing = estate_thing(estate, mention->record);
            if (!is_nameable(thing) || (scope && g_strcmp0(thing->scope->name, scope) != 0))
                continue;
            bool has_it = by_resource && thing->record->resource->name == text;
            EACH_ITEM (each, by_resource ? NULL : thing, AWS_NAME)
                has_it |= each.item.text == text;
            if (has_it && is_main(thing, things))
                add_once(estate, things, thing);
        }
}

/* Where a host and its group share a Name tag, the host is meant. */
static thing_vec prefer_ends(thing_vec things)
{
    thing_vec ends = {0};
    VEC_EACH (thing, &things)
        if (is_listed_by_default(*thing) || (*thing)->kind == AWS_FIREWALL)
            vec_push((*thing)->estate->arena, &ends, *thing);
    return ends.count ? ends : things;
}

static thing_vec find_named(struct estate *estate, const char *name)
{
    thing_vec things = {0};
    add_called(estate, name, NULL, true, &things);
    struct thing *by_id = things.count ? NULL : estate_find(estate, name);
    if (by_id && is_nameable(by_id))
        add_once(estate, &things, by_id);
    for (const char *slash = strchr(name, '/'); slash && !things.count;
         slash = strchr(slash + 1, '/'))
        add_called(estate, slash + 1, arena_strndup(estate->arena, name, (size_t)(slash - name)),
                   true, &things);
    if (!things.count)
        add_called(estate, name, NULL, false, &things);
    const char *last = things.count || !g_str_has_prefix(name, "arn:") ? NULL : strrchr(name, '/');
    by_id = last ? estate_find(estate, last + 1) : NULL;
    if (by_id && is_nameable(by_id))
        add_once(estate, &things, by_id);
    return things;
}

thing_vec things_named(struct estate *estate, const char *name)
{
    void **memo =
        estate_memo(estate, things_named, estate_intern(estate, name, strlen(name) + 1), NULL);
    if (!*memo) {
        thing_vec things = find_named(estate, name);
        *memo = arena_copy(estate->arena, &things, sizeof things);
    }
    return *(thing_vec *)*memo;
}

bool thing_matches_glob(const struct thing *thing, const char *glob)
{
    if (g_pattern_match_simple(glob, thing_name(thing)) ||
        g_pattern_match_simple(glob, thing->record->resource->name))
        return true;
    for (int by_id = 0; by_id < 2; by_id++)
        EACH_ITEM (each, thing, by_id ? AWS_ID : AWS_NAME)
            if (each.item.text && g_pattern_match_simple(glob, each.item.text))
                return true;
    return false;
}

/* Every name of what is listed by default, sorted, so that a glob with a prefix needs no scan. */
struct entry {
    const char *name;
    struct thing *thing;
};

typedef VEC(struct entry) entry_vec;

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

static void add_all(struct estate *estate, bool of_any_kind, thing_vec *things)
{
    for (enum aws_kind kind = 0; kind < AWS_KIND_COUNT; kind++) {
        bool could_be = kind == AWS_HOST || kind == AWS_INTERFACE || kind == AWS_BALANCER ||
                        kind == AWS_ENDPOINT;
        thing_vec all = could_be || (of_any_kind && aws_kind_name(kind)) ? estate_all(estate, kind)
                                                                         : (thing_vec){0};
        VEC_EACH (thing, &all)
            vec_push(NULL, things, *thing);
    }
}

static const entry_vec *directory(struct estate *estate)
{
    void **memo = estate_memo(estate, directory, NULL, NULL);
    if (*memo)
        return *memo;
    entry_vec *entries = *memo = ARENA_NEW(estate->arena, entry_vec);
    thing_vec things = {0};
    add_all(estate, false, &things);
    VEC_EACH (thing, &things) {
        const char *own = (*thing)->record->resource->name, *name = thing_name(*thing);
        vec_push(NULL, entries, (struct entry){own, *thing});
        if (name != own)
            vec_push(NULL, entries, (struct entry){name, *thing});
        for (int by_id = 0; by_id < 2; by_id++)
            EACH_ITEM (each, *thing, by_id ? AWS_ID : AWS_NAME)
                if (each.item.text && each.item.text != own)
                    vec_push(NULL, entries, (struct entry){each.item.text, *thing});
    }
    vec_free(&things);
    vec_sort(entries, compare_entries);
    arena_defer(estate->arena, free, entries->items);
    return entries;
}

static void add_with_prefix(struct estate *estate, const char *glob, thing_vec *things)
{
    const entry_vec *entries = directory(estate);
    size_t length = strcspn(glob, "*?");
    uint32_t low = 0, high = entries->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strncmp(entries->items[middle].name, glob, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < entries->count && !strncmp(entries->items[low].name, glob, length); low++)
        vec_push(NULL, things, entries->items[low].thing);
}

static bool names_a_type(const struct pattern *pattern)
{
    VEC_EACH (filter, &pattern->filters)
        if (!strcmp(filter->key, "type"))
            return true;
    return false;
}

/* The fewest things that an index offers. */
static thing_vec candidates(struct estate *estate, const struct pattern *pattern)
{
    thing_vec best = {0};
    bool has_best = false, has_type = names_a_type(pattern);
    for (int by_type = 0; by_type < 2 && !has_best; by_type++)
        VEC_EACH (filter, &pattern->filters) {
            thing_vec things = {0};
            bool is_usable = (strcmp(filter->key, "type") == 0) == by_type &&
                             (!has_type || filter->key[0] == 't') &&
                             filter_candidates(estate, filter, &things) &&
                             (!has_best || things.count < best.count);
            has_best |= is_usable;
            free(is_usable ? best.items : things.items);
            best = is_usable ? things : best;
        }
    if (!has_best && pattern->name && !has_type && strcspn(pattern->name, "*?") > 0)
        add_with_prefix(estate, pattern->name, &best);
    else if (!has_best)
        add_all(estate, has_type, &best);
    return best;
}

static int compare_things(const void *left, const void *right)
{
    const struct thing *a = *(struct thing *const *)left, *b = *(struct thing *const *)right;
    return (a->number > b->number) - (a->number < b->number);
}

static void add_if_it_passes(struct thing *thing, const struct pattern *pattern,
                             struct arena *arena, endpoint_vec *found)
{
    const char *doubt = NULL;
    VEC_EACH (filter, &pattern->filters)
        if (!filter_passes(thing, filter, &doubt))
            return;
    vec_push(arena, found, doubt ? doubtful_endpoint(thing, doubt) : thing_endpoint(thing));
}

static void select_many(struct estate *estate, const struct pattern *pattern, struct arena *arena,
                        endpoint_vec *found)
{
    thing_vec things = candidates(estate, pattern);
    bool has_type = names_a_type(pattern);
    vec_sort(&things, compare_things);
    for (uint32_t i = 0; i < things.count; i++) {
        struct thing *thing = things.items[i];
        if ((i && thing == things.items[i - 1]) ||
            !(has_type && !host_is_outside(thing) ? is_nameable(thing)
                                                  : is_listed_by_default(thing)))
            continue;
        if (!pattern->name || thing_matches_glob(thing, pattern->name))
            add_if_it_passes(thing, pattern, arena, found);
    }
    vec_free(&things);
    if (!pattern->filters.count && (!pattern->name || !strcmp(pattern->name, "*")))
        vec_push(arena, found, internet_endpoint(estate));
}

bool aws_select(struct part *part, const struct pattern *pattern, struct arena *arena,
                endpoint_vec *found, struct diags *diags)
{
    struct estate *estate = (struct estate *)part;
    VEC_EACH (filter, &pattern->filters)
        if (!filter_check(estate, filter, diags))
            return false;
    if (!pattern->name || pattern->is_glob) {
        select_many(estate, pattern, arena, found);
        return true;
    }
    const struct endpoint *outside = strcmp(pattern->name, "internet")
                                         ? address_endpoint(estate, pattern->name)
                                         : internet_endpoint(estate);
    if (outside && !pattern->filters.count)
        vec_push(arena, found, outside);
    thing_vec things = outside ? (thing_vec){0} : things_named(estate, pattern->name);
    if (!pattern->filters.count)
        things = prefer_ends(things);
    VEC_EACH (thing, &things)
        add_if_it_passes(*thing, pattern, arena, found);
    return true;
}

void aws_names(struct part *part, struct arena *arena, string_vec *names)
{
    thing_vec things = {0};
    add_all((struct estate *)part, true, &things);
    vec_push(arena, names, "internet");
    VEC_EACH (thing, &things) {
        vec_push(arena, names, thing_name(*thing));
        EACH_ITEM (each, *thing, AWS_NAME)
            if (each.item.text)
                vec_push(arena, names, each.item.text);
    }
    vec_free(&things);
}
