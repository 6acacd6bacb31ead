/* The orders in which CloudFormation and Terraform can apply changes. Both create and update along
 * dependencies, and delete against them. They differ in how deleting mixes with the rest. */
#include "network/aws/changes/units.h"

#include <string.h>

/* A resource, or all the instances of a Terraform block, on one side. */
struct vertex {
    unit_vec units;
    uint64_t
        *reach; /* a bit for each change of this side among these and all that they depend on */
    const char *doubt; /* why they may depend on more */
};

struct orderer {
    struct aws_changes *changes;
    struct transition *transition;
    struct arena *arena;
    size_t words;
    GHashTable *vertices[SIDE_COUNT]; /* by "scope\nname" */
    GHashTable *makers[SIDE_COUNT];   /* the changed units, by their ids */
    GString *key;
};

static const char *key_of(struct orderer *self, const struct aws_resource *resource,
                          const char *name)
{
    g_string_assign(self->key, resource->scope->name ? resource->scope->name : "");
    return g_string_append(g_string_append_c(self->key, '\n'), name)->str;
}

static void enlist(struct orderer *self, enum side side, struct unit *unit, const char *name)
{
    const char *key = key_of(self, unit->sides[side].resource, name);
    struct vertex *vertex = g_hash_table_lookup(self->vertices[side], key);
    if (!vertex)
        g_hash_table_insert(self->vertices[side], arena_strdup(self->arena, key),
                            vertex = ARENA_NEW(self->arena, struct vertex));
    vec_push(self->arena, &vertex->units, unit);
}

static void index_units(struct orderer *self, enum side side)
{
    self->vertices[side] = table_by_name(self->arena);
    self->makers[side] = table_by_name(self->arena);
    VEC_EACH (unit, &self->changes->units) {
        const struct aws_resource *resource = (*unit)->sides[side].resource;
        if (!resource || !resource->name || resource->scope->is_dump)
            continue;
        enlist(self, side, *unit, resource->name);
        if (resource->block && strcmp(resource->block, resource->name) != 0)
            enlist(self, side, *unit, resource->block);
    }
    VEC_EACH (unit, &self->changes->changed)
        VEC_EACH (own, &(*unit)->sides[side].records)
            for (uint32_t i = 0; i < own->record->count; i++)
                if (own->record->facts[i].key == AWS_ID)
                    g_hash_table_insert(self->makers[side], (char *)own->record->facts[i].text,
                                        *unit);
}

static const char *add_ancestors(struct orderer *self, enum side side,
                                 const struct aws_resource *resource, uint64_t *bits);

static const uint64_t *reach_of(struct orderer *self, enum side side, struct vertex *vertex)
{
    if (vertex->reach)
        return vertex->reach;
    vertex->reach = ARENA_ARRAY(self->arena, uint64_t, self->words);
    VEC_EACH (unit, &vertex->units) {
        uint32_t change = (*unit)->changes[side];
        if (change != NO_CHANGE)
            vertex->reach[change / 64] |= 1ULL << change % 64;
        const char *doubt = add_ancestors(self, side, (*unit)->sides[side].resource, vertex->reach);
        vertex->doubt = first_doubt(vertex->doubt, doubt);
    }
    return vertex->reach;
}

/* Returns why there may be more, or NULL. */
static const char *add_ancestors(struct orderer *self, enum side side,
                                 const struct aws_resource *resource, uint64_t *bits)
{
    const char *doubt = resource->order_doubt;
    VEC_EACH (name, &resource->depends_on) {
        struct vertex *vertex =
            g_hash_table_lookup(self->vertices[side], key_of(self, resource, *name));
        const uint64_t *reach = vertex ? reach_of(self, side, vertex) : NULL;
        for (size_t i = 0; reach && i < self->words; i++)
            bits[i] |= reach[i];
        doubt = first_doubt(doubt, vertex ? vertex->doubt : NULL);
    }
    return doubt;
}

static unit_vec changed_ancestors(struct orderer *self, enum side side, const struct unit *unit)
{
    unit_vec ancestors = {0};
    g_autofree uint64_t *bits = g_new0(uint64_t, self->words);
    const struct aws_resource *resource = unit->sides[side].resource;
    const char *doubt = resource ? add_ancestors(self, side, resource, bits) : NULL;
    if (side == SIDE_AFTER && unit->changes[side] != NO_CHANGE)
        self->transition->changes.items[unit->changes[side]].order_doubt = doubt;
    for (uint32_t word = 0; word < self->words; word++)
        for (uint64_t left = bits[word]; left; left &= left - 1)
            vec_push(
                self->arena, &ancestors,
                self->transition->changes.items[64 * word + (uint32_t)__builtin_ctzll(left)].data);
    return ancestors;
}

static void add_need(struct orderer *self, uint32_t change, uint32_t needed)
{
    if (change != NO_CHANGE && needed != NO_CHANGE && change != needed)
        vec_push(self->transition->arena, &self->transition->changes.items[change].needs, needed);
}

static uint32_t deletion_of(const struct unit *unit)
{
    uint32_t change = unit->changes[SIDE_BEFORE];
    return change == unit->changes[SIDE_AFTER] ? NO_CHANGE : change;
}

/* Terraform deletes before it creates or updates anything related, unless told otherwise. */
static void relate(struct orderer *self, const struct unit *made, const struct unit *deleted)
{
    if (deleted->creates_first)
        add_need(self, deletion_of(deleted), made->changes[SIDE_AFTER]);
    else
        add_need(self, made->changes[SIDE_AFTER], deletion_of(deleted));
}

static void order_by_tool(struct orderer *self, const struct unit *unit)
{
    unit_vec now = changed_ancestors(self, SIDE_AFTER, unit);
    unit_vec formerly = changed_ancestors(self, SIDE_BEFORE, unit);
    bool is_terraform = unit_tool(unit) == TOOL_TERRAFORM;
    VEC_EACH (ancestor, &now)
        add_need(self, unit->changes[SIDE_AFTER], (*ancestor)->changes[SIDE_AFTER]);
    VEC_EACH (ancestor, &formerly) {
        add_need(self, deletion_of(*ancestor), deletion_of(unit));
        if (is_terraform) {
            relate(self, *ancestor, unit);
            /* Its versions differ on whether an update or the deletion of what it let go is first.
             */
            if (unit->is_replaced || (*ancestor)->is_replaced || (*ancestor)->creates_first)
                relate(self, unit, *ancestor);
        }
    }
    if (is_terraform)
        relate(self, unit, unit);
    if (unit_tool(unit) != TOOL_CLOUDFORMATION || deletion_of(unit) == NO_CHANGE)
        return;
    /* CloudFormation deletes only when it cleans up, after all else in the stack. */
    VEC_EACH (other, &self->changes->changed)
        if (unit_tool(*other) == TOOL_CLOUDFORMATION &&
            !g_strcmp0(unit_resource(*other)->scope->name, unit_resource(unit)->scope->name))
            add_need(self, deletion_of(unit), (*other)->changes[SIDE_AFTER]);
}

/* Whatever the tool, AWS refuses a reference to what is not there yet, and what is deleted goes
 * after the things in it. */
static void order_by_references(struct orderer *self, const struct unit *unit, enum side side)
{
    VEC_EACH (own, &unit->sides[side].records) {
        for (uint32_t i = 0; i < own->record->count; i++) {
            const struct aws_fact *fact = &own->record->facts[i];
            bool refers = fact->key > AWS_ID && fact->key < AWS_NAME && fact->form == AWS_KNOWN;
            const struct unit *other =
                refers ? g_hash_table_lookup(self->makers[side], fact->text) : NULL;
            if (!other || other->changes[SIDE_BEFORE] == other->changes[SIDE_AFTER])
                continue;
            if (side == SIDE_AFTER)
                add_need(self, unit->changes[side], other->changes[side]);
            else if (fact->key != AWS_TARGET)
                add_need(self, deletion_of(other), deletion_of(unit));
        }
    }
}

enum mark { MARK_NEW, MARK_ON_THE_WAY, MARK_DONE };

/* No tool applies a cycle. Dropping a need can only add states to check. */
static void break_cycles(struct transition *transition, uint32_t change, uint8_t *marks)
{
    u32_vec *needs = &transition->changes.items[change].needs;
    uint32_t kept = 0;
    marks[change] = MARK_ON_THE_WAY;
    VEC_EACH (need, needs) {
        if (marks[*need] == MARK_NEW)
            break_cycles(transition, *need, marks);
        if (marks[*need] == MARK_DONE)
            needs->items[kept++] = *need;
    }
    needs->count = kept;
    marks[change] = MARK_DONE;
}

/* Terraform passes create_before_destroy on to all that a resource depends on. */
static void spread_creating_first(struct orderer *self)
{
    VEC_EACH (unit, &self->changes->changed) {
        unit_vec ancestors = (*unit)->creates_first && unit_tool(*unit) == TOOL_TERRAFORM
                                 ? changed_ancestors(self, SIDE_BEFORE, *unit)
                                 : (unit_vec){0};
        VEC_EACH (ancestor, &ancestors) {
            (*ancestor)->creates_first = true;
            if ((*ancestor)->is_replaced)
                self->transition->changes.items[(*ancestor)->changes[SIDE_AFTER]].may_overlap =
                    false;
        }
    }
}

void aws_order(struct aws_changes *changes)
{
    struct transition *transition = changes->transition;
    uint32_t count = transition->changes.count;
    struct orderer self = {changes, transition, arena_new(), count / 64 + 1,
                           .key = g_string_new("")};
    index_units(&self, SIDE_BEFORE);
    index_units(&self, SIDE_AFTER);
    spread_creating_first(&self);
    VEC_EACH (unit, &changes->changed) {
        order_by_tool(&self, *unit);
        order_by_references(&self, *unit, SIDE_BEFORE);
        order_by_references(&self, *unit, SIDE_AFTER);
    }
    uint8_t *marks = arena_alloc(self.arena, count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (marks[i] == MARK_NEW)
            break_cycles(transition, i, marks);
    g_string_free(self.key, true);
    arena_free(self.arena);
}
