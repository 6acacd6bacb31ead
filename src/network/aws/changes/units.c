/* Finds which resources are created, updated, replaced and deleted. */
#include "network/aws/changes/units.h"

#include "base/digest.h"
#include "network/aws/estate/defaults.h"

#include <string.h>

enum tool unit_tool(const struct unit *unit)
{
    const struct aws_resource *resource = unit_resource(unit);
    if (resource->scope->is_dump || resource->is_lookup || !resource->type)
        return TOOL_NONE;
    return strstr(resource->type, "::") ? TOOL_CLOUDFORMATION : TOOL_TERRAFORM;
}

/* An id may stand alone, or inside one that is implied or inside an address. */
static const char *find_id(const char *text, size_t *length)
{
    const char *open = text[0] == '@' ? strchr(text, '<') : NULL, *start = open ? open + 1 : text;
    const char *end = open ? strrchr(start, '>') : NULL;
    const char *mark = memrchr(start, '#', end ? (size_t)(end - start) : strlen(start));
    *length = mark ? (size_t)(mark - start) : end ? (size_t)(end - start) : strlen(start);
    return start;
}

static bool names_old_id(const struct aws_changes *changes, const char *text, size_t *end)
{
    size_t length;
    const char *start = find_id(text, &length);
    g_autofree char *id = g_strndup(start, length);
    *end = (size_t)(start - text) + length;
    return g_hash_table_contains(changes->old_ids, id);
}

static bool is_unknown(const struct aws_fact *fact)
{
    return fact->form == AWS_UNKNOWN || fact->form == AWS_SYMBOL;
}

const char *old_text(const struct aws_changes *changes, const struct aws_fact *fact)
{
    size_t end;
    const char *text = fact->text;
    if (!g_hash_table_size(changes->old_ids) || (fact->key >= AWS_NAME && text[0] != '@') ||
        is_unknown(fact) || !names_old_id(changes, text, &end))
        return text;
    return arena_printf(changes->transition->arena, "%.*s" OLD_SUFFIX "%s", (int)end, text,
                        text + end);
}

static bool is_doubted(const struct aws_record *record)
{
    bool doubted = record->resource->doubt;
    for (uint32_t i = 0; !doubted && i < record->count; i++)
        doubted = is_unknown(&record->facts[i]) && record->facts[i].key != AWS_TAG;
    return doubted;
}

/* Of the facts whose keys are in the mask, or if that is 0, of all but the names, which may
 * come from the file's. */
static uint64_t digest_record(const struct aws_changes *changes, enum side side,
                              const struct aws_record *record, uint64_t keys)
{
    uint64_t digest =
        digest_text(record->resource->doubt, record->kind * 2U + record->resource->is_lookup);
    digest += !keys && is_doubted(record) ? record->resource->wording : 0;
    for (const struct aws_fact *fact = record->facts; fact < record->facts + record->count; fact++)
        if (keys ? fact->key < 64 && keys >> fact->key & 1 : fact->key != AWS_NAME)
            digest = digest_text(side == SIDE_BEFORE ? old_text(changes, fact) : fact->text,
                                 mix64(digest) + fact->key * 4U + fact->form);
    return digest;
}

static const struct aws_model *model_of(const struct aws_changes *changes, enum side side)
{
    static const struct aws_model empty;
    return changes->estates[side] ? changes->estates[side]->index->model : &empty;
}

static const char *own_name(const struct aws_resource *resource)
{
    return resource->name ? resource->name : "";
}

/* A name that no two scopes of a side share is enough, so a stack's file may be renamed. */
static GHashTable *find_shared_names(const struct aws_changes *changes, struct arena *arena)
{
    GHashTable *shared = table_by_name(arena);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        g_autoptr(GHashTable) scopes = g_hash_table_new(NULL, NULL);
        const struct aws_resource *last = NULL;
        VEC_EACH (record, &model_of(changes, side)->records) {
            const struct aws_resource *resource = (*record)->resource;
            if (resource == last || !resource->scope->name || resource->scope->is_dump)
                continue;
            const char *scope = g_hash_table_lookup(scopes, resource->name);
            if (scope && scope != resource->scope->name)
                g_hash_table_add(shared, (char *)own_name(resource));
            g_hash_table_insert(scopes, (char *)resource->name, (char *)resource->scope->name);
            last = resource;
        }
    }
    return shared;
}

static void gather_units(struct aws_changes *changes)
{
    struct arena *arena = changes->transition->arena, *scratch = arena_new();
    GHashTable *shared = find_shared_names(changes, scratch), *units = table_by_name(scratch);
    for (enum side side = SIDE_COUNT; side--;) {
        const struct aws_resource *last = NULL;
        struct unit *unit = NULL;
        VEC_EACH (record, &model_of(changes, side)->records) {
            const struct aws_resource *resource = (*record)->resource;
            if (aws_is_implicit(*record))
                continue;
            const char *name = own_name(resource);
            if (resource != last && resource->scope->name && g_hash_table_contains(shared, name))
                name = arena_printf(arena, "%s/%s", resource->scope->name, name);
            if (resource != last && !(unit = g_hash_table_lookup(units, name))) {
                unit = ARENA_NEW(arena, struct unit);
                *unit = (struct unit){name, .changes = {NO_CHANGE, NO_CHANGE}};
                g_hash_table_insert(units, (char *)name, unit);
                vec_push(arena, &changes->units, unit);
            }
            last = resource;
            if (!unit->sides[side].resource || unit->sides[side].resource->doubt)
                unit->sides[side].resource = resource;
            vec_push(arena, &unit->sides[side].records,
                     (struct unit_record){
                         *record, (uint32_t)(record - model_of(changes, side)->records.items)});
        }
    }
    arena_free(scratch);
}

static bool identity_names_old(const struct aws_changes *changes, const char *identity)
{
    if (!g_hash_table_size(changes->old_ids) || !strchr(identity, ' '))
        return false;
    g_auto(GStrv) words = g_strsplit(identity, " ", -1);
    for (char **word = words; *word; word++)
        if (names_old_id(changes, *word, &(size_t){0}))
            return true;
    return false;
}

static bool gets_replaced(const struct aws_changes *changes, const struct unit *unit)
{
    const struct aws_resource *before = unit->sides[SIDE_BEFORE].resource,
                              *after = unit->sides[SIDE_AFTER].resource;
    if (!before || !after || unit_tool(unit) == TOOL_NONE || !before->identity || !after->identity)
        return false;
    return after->replaced || strcmp(before->identity, after->identity) != 0 ||
           identity_names_old(changes, after->identity);
}

/* Replacing one resource replaces those whose identity it is part of. */
static void find_replaced(struct aws_changes *changes)
{
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (each, &changes->units) {
            struct unit *unit = *each;
            if (unit->is_replaced || !(unit->is_replaced = gets_replaced(changes, unit)))
                continue;
            VEC_EACH (own, &unit->sides[SIDE_BEFORE].records)
                for (uint32_t i = 0; i < own->record->count; i++)
                    if (own->record->facts[i].key == AWS_ID)
                        g_hash_table_add(changes->old_ids, (char *)own->record->facts[i].text);
            grew = true;
        }
    }
}

/* The keys that say which place a record takes, where AWS lets only one record take a place. */
static uint64_t place_keys(enum aws_kind kind)
{
    if (kind == AWS_ROUTE)
        return 1ULL << AWS_PARENT | 1ULL << AWS_CIDR | 1ULL << AWS_LIST;
    if (kind == AWS_ACL_RULE)
        return 1ULL << AWS_PARENT | 1ULL << AWS_NUMBER | 1ULL << AWS_EGRESS;
    return kind == AWS_TABLE_ASSOCIATION || kind == AWS_ACL_ASSOCIATION ? 1ULL << AWS_SUBJECT : 0;
}

static bool takes_its_old_place(const struct aws_changes *changes, const struct unit *unit)
{
    const struct aws_record *before = unit->sides[SIDE_BEFORE].records.items->record,
                            *after = unit->sides[SIDE_AFTER].records.items->record;
    uint64_t keys = place_keys(after->kind);
    return keys && digest_record(changes, SIDE_BEFORE, before, keys) ==
                       digest_record(changes, SIDE_AFTER, after, keys);
}

static int compare_digests(const void *a, const void *b)
{
    uint64_t left = (*(struct unit_record *const *)a)->digest,
             right = (*(struct unit_record *const *)b)->digest;
    return (left > right) - (left < right);
}

/* Marks the records that both sides have. Returns whether there are others. */
static bool match_records(const struct aws_changes *changes, struct unit *unit)
{
    VEC(struct unit_record *) sorted[SIDE_COUNT] = {0};
    uint32_t at[SIDE_COUNT] = {0}, unshared = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        VEC_EACH (own, &unit->sides[side].records) {
            own->digest = digest_record(changes, side, own->record, 0);
            vec_push(NULL, &sorted[side], own);
        }
        vec_sort(&sorted[side], compare_digests);
        unshared += sorted[side].count;
    }
    while (at[0] < sorted[0].count && at[1] < sorted[1].count) {
        int order = compare_digests(&sorted[0].items[at[0]], &sorted[1].items[at[1]]);
        if (!order) {
            sorted[0].items[at[0]]->is_shared = sorted[1].items[at[1]]->is_shared = true;
            unshared -= 2;
        }
        at[0] += order <= 0;
        at[1] += order >= 0;
    }
    vec_free(&sorted[0]);
    vec_free(&sorted[1]);
    return unshared;
}

static bool is_rule(const struct aws_record *record)
{
    return record->kind == AWS_GROUP_RULE || record->kind == AWS_ACL_RULE;
}

static void note_meanings(struct aws_changes *changes, const struct unit_side *side)
{
    const uint64_t names = 1ULL << AWS_ID | 1ULL << AWS_PARENT | 1ULL << AWS_NAME |
                           1ULL << AWS_TAG | 1ULL << AWS_DESCRIPTION;
    VEC_EACH (own, &side->records) {
        const struct aws_record *record = own->record;
        void *at = GUINT_TO_POINTER(record->at);
        uint64_t meaning = GPOINTER_TO_SIZE(g_hash_table_lookup(changes->meanings, at)) +
                           digest_record(changes, SIDE_AFTER, record, ~names) +
                           (is_doubted(record) ? record->resource->wording : 0);
        if (at)
            g_hash_table_insert(changes->meanings, at, GSIZE_TO_POINTER(meaning));
    }
}

uint64_t aws_meaning(struct aws_changes *changes, span at)
{
    if (!changes->meanings) {
        changes->meanings = table_by_pointer(changes->transition->arena);
        VEC_EACH (unit, &changes->units)
            for (enum side side = 0; side < SIDE_COUNT; side++)
                note_meanings(changes, &(*unit)->sides[side]);
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(changes->meanings, GUINT_TO_POINTER(at)));
}

/* But for a rule's, an unknown is known only by its doubt, which may outlast its expression. */
static void note_rewording(struct aws_changes *changes, const struct unit *unit)
{
    struct transition *transition = changes->transition;
    const struct unit_side *sides = unit->sides;
    if (!sides[0].resource || !sides[1].resource ||
        sides[0].resource->wording == sides[1].resource->wording)
        return;
    VEC_EACH (own, &sides[SIDE_AFTER].records) {
        const struct aws_record *record = own->record;
        if (is_rule(record))
            continue;
        if (record->resource->doubt)
            strings_add_once(transition->arena, &transition->reworded, record->resource->doubt);
        for (uint32_t i = 0; i < record->count; i++)
            if (is_unknown(&record->facts[i]))
                strings_add_once(transition->arena, &transition->reworded, record->facts[i].text);
    }
}

static void mark_edits(struct aws_changes *changes, const struct unit *unit, enum side side)
{
    struct transition *transition = changes->transition;
    VEC_EACH (own, &unit->sides[side].records) {
        const struct aws_record *record = own->record;
        if (own->is_shared)
            continue;
        bool is_group = record->kind == AWS_GROUP || record->kind == AWS_GROUP_RULE;
        changes->touches_groups |= is_group;
        changes->touches_lists |=
            record->kind == AWS_PREFIX_LIST || record->kind == AWS_PREFIX_ENTRY;
        /* Replies skip security groups. */
        transition->touches_replies |= !is_group;
        transition->reroutes |= !is_group && record->kind != AWS_HOST &&
                                record->kind != AWS_INTERFACE && record->kind != AWS_TEMPLATE;
        transition_mark_edit(transition, side, record->at);
    }
}

static uint32_t add_change(struct aws_changes *changes, struct unit *unit, const char *name,
                           enum change_action action)
{
    span at = unit->sides[action == CHANGE_DELETE ? SIDE_BEFORE : SIDE_AFTER].resource->at;
    uint32_t number = transition_add(changes->transition, name, action, at);
    changes->transition->changes.items[number].data = unit;
    return number;
}

static void add_replacement(struct aws_changes *changes, struct unit *unit)
{
    struct transition *transition = changes->transition;
    enum aws_kind kind = unit->sides[SIDE_AFTER].records.items->record->kind;
    unit->changes[SIDE_BEFORE] = add_change(
        changes, unit, arena_printf(transition->arena, "%s" OLD_SUFFIX, unit->name), CHANGE_DELETE);
    unit->changes[SIDE_AFTER] = add_change(changes, unit, unit->name, CHANGE_CREATE);
    vec_last(&transition->changes).replaces = unit->changes[SIDE_BEFORE];
    vec_last(&transition->changes).may_overlap = !unit->creates_first &&
                                                 (place_keys(kind) || kind == AWS_GROUP_RULE) &&
                                                 !takes_its_old_place(changes, unit);
}

static void add_changes(struct aws_changes *changes, struct unit *unit)
{
    const struct aws_resource *before = unit->sides[SIDE_BEFORE].resource,
                              *after = unit->sides[SIDE_AFTER].resource;
    unit->creates_first =
        (before && before->create_before_destroy) || (after && after->create_before_destroy);
    /* Two cannot be in one place, so the new one pushes the old one out. */
    if (unit->is_replaced && unit->creates_first && takes_its_old_place(changes, unit))
        unit->is_replaced = false;
    if (!match_records(changes, unit) && !unit->is_replaced)
        return;
    vec_push(changes->transition->arena, &changes->changed, unit);
    note_rewording(changes, unit);
    mark_edits(changes, unit, SIDE_BEFORE);
    mark_edits(changes, unit, SIDE_AFTER);
    if (unit->is_replaced)
        add_replacement(changes, unit);
    else if (before && after)
        unit->changes[SIDE_BEFORE] = unit->changes[SIDE_AFTER] =
            add_change(changes, unit, unit->name, CHANGE_UPDATE);
    else
        unit->changes[after ? SIDE_AFTER : SIDE_BEFORE] =
            add_change(changes, unit, unit->name, after ? CHANGE_CREATE : CHANGE_DELETE);
}

struct aws_changes *aws_compare(struct transition *transition, const struct part *before,
                                const struct part *after)
{
    struct aws_changes *changes = ARENA_NEW(transition->arena, struct aws_changes);
    *changes = (struct aws_changes){transition,
                                    {(struct estate *)before, (struct estate *)after},
                                    .old_ids = table_by_name(transition->arena)};
    gather_units(changes);
    find_replaced(changes);
    VEC_EACH (unit, &changes->units)
        add_changes(changes, *unit);
    aws_order(changes);
    aws_find_borders(changes);
    return changes;
}
