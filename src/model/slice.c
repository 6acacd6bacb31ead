#include "model/slice.h"

#include <glib.h>

enum { SMALLEST_SHARE = 8 };

struct slicer {
    const struct model *model;
    uint32_t most_nodes;
    /* By node; the first two are numbers plus one. */
    uint32_t *latch_of, *variable_of;
    aig_lit *map; /* into the slice in hand; not 0 once the node is known to be part of it */
    u32_vec nodes;
};

struct slicer *slicer_new(const struct model *model)
{
    struct arena *arena = model->arena;
    uint32_t count = model->circuit.aig->nodes.count;
    struct slicer self = {model, count / SMALLEST_SHARE, ARENA_ARRAY(arena, uint32_t, count),
                          ARENA_ARRAY(arena, uint32_t, count), ARENA_ARRAY(arena, aig_lit, count)};
    for (uint32_t i = 0; i < model->circuit.latches.count; i++)
        self.latch_of[model->circuit.latches.items[i].now >> 1] = i + 1;
    for (uint32_t i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        for (uint32_t bit = 0; variable->role == ROLE_STATE && bit < variable->bits.width; bit++)
            self.variable_of[variable->bits.bits[bit] >> 1] = i + 1;
    }
    return arena_copy(arena, &self, sizeof self);
}

static void want(struct slicer *self, aig_lit a)
{
    if (a > AIG_TRUE && !self->map[a >> 1]) {
        self->map[a >> 1] = AIG_TRUE;
        vec_push(self->model->arena, &self->nodes, a >> 1);
    }
}

static void want_formula(struct slicer *self, const struct formula *formula)
{
    for (; formula; formula = formula->left) {
        want(self, formula->atom);
        want_formula(self, formula->right);
    }
}

/* A variable comes whole, so that a proof can name its values. */
static void want_sources(struct slicer *self, uint32_t node)
{
    const struct model *model = self->model;
    want(self, model->circuit.aig->nodes.items[node].left);
    want(self, model->circuit.aig->nodes.items[node].right);
    if (self->latch_of[node])
        want(self, model->circuit.latches.items[self->latch_of[node] - 1].next);
    if (!self->variable_of[node])
        return;
    struct bv bits = model->variables.items[self->variable_of[node] - 1].bits;
    bool is_first = bits.bits[0] >> 1 == node;
    for (uint32_t i = 0; i < (is_first ? bits.width : 1); i++)
        want(self, bits.bits[i]);
}

static bool gather(struct slicer *self, const struct spec *spec)
{
    const struct model *model = self->model;
    if (model->circuit.constraints.count + model->fairness.count > self->most_nodes)
        return false;
    want(self, model->moves);
    want_formula(self, spec->formula);
    VEC_EACH (constraint, &model->circuit.constraints)
        want(self, *constraint);
    VEC_EACH (fairness, &model->fairness) {
        want(self, fairness->often);
        want(self, fairness->then);
    }
    for (uint32_t i = 0; i < self->nodes.count && self->nodes.count <= self->most_nodes; i++)
        want_sources(self, self->nodes.items[i]);
    return self->nodes.count <= self->most_nodes;
}

static int compare_nodes(const void *a, const void *b)
{
    return *(const uint32_t *)a < *(const uint32_t *)b ? -1 : 1;
}

static void copy_nodes(struct slicer *self, struct circuit *to)
{
    const struct circuit *from = &self->model->circuit;
    vec_sort(&self->nodes, compare_nodes);
    VEC_EACH (node, &self->nodes) {
        struct aig_node gate = from->aig->nodes.items[*node];
        uint32_t latch = self->latch_of[*node];
        self->map[*node] = gate.left ? aig_and(to->aig, aig_map(self->map, gate.left),
                                               aig_map(self->map, gate.right))
                           : latch   ? circuit_add_latch(to, from->latches.items[latch - 1].init)
                                     : circuit_add_input(to);
    }
    struct latch *copy = to->latches.items;
    VEC_EACH (node, &self->nodes)
        if (self->latch_of[*node])
            copy++->next = aig_map(self->map, from->latches.items[self->latch_of[*node] - 1].next);
    VEC_EACH (constraint, &from->constraints)
        vec_push(to->aig->arena, &to->constraints, aig_map(self->map, *constraint));
}

static void copy_variables(const struct slicer *self, struct model *slice)
{
    VEC_EACH (node, &self->nodes) {
        if (!self->variable_of[*node])
            continue;
        struct variable variable = self->model->variables.items[self->variable_of[*node] - 1];
        struct bv bits = variable.bits;
        if (bits.bits[0] >> 1 != *node)
            continue;
        variable.bits = bv_new(slice->circuit.aig, bits.width);
        for (uint32_t i = 0; i < bits.width; i++)
            variable.bits.bits[i] = aig_map(self->map, bits.bits[i]);
        vec_push(slice->arena, &slice->variables, variable);
    }
}

static const struct formula *copy_formula(const struct slicer *self, struct model *slice,
                                          const struct formula *formula)
{
    if (!formula)
        return NULL;
    struct formula copy = *formula;
    copy.atom = aig_map(self->map, formula->atom);
    copy.left = copy_formula(self, slice, formula->left);
    copy.right = copy_formula(self, slice, formula->right);
    return arena_copy(slice->arena, &copy, sizeof copy);
}

static struct model *copy_model(struct slicer *self, const struct spec *spec)
{
    const struct model *model = self->model;
    struct aig *aig = aig_new();
    struct model *slice = ARENA_NEW(aig->arena, struct model);
    *slice = (struct model){aig->arena, model->format, model->sources, model->source, {aig}};
    copy_nodes(self, &slice->circuit);
    copy_variables(self, slice);
    slice->moves = aig_map(self->map, model->moves);
    slice->first = aig_map(self->map, model->first);
    VEC_EACH (fairness, &model->fairness)
        vec_push(slice->arena, &slice->fairness,
                 (struct fairness){aig_map(self->map, fairness->often),
                                   aig_map(self->map, fairness->then)});
    vec_push(slice->arena, &slice->specs, *spec);
    slice->specs.items->formula = copy_formula(self, slice, spec->formula);
    return slice;
}

struct model *slice_new(struct slicer *self, const struct spec *spec)
{
    struct model *slice = gather(self, spec) ? copy_model(self, spec) : NULL;
    while (self->nodes.count)
        self->map[vec_pop(&self->nodes)] = AIG_FALSE;
    return slice;
}

void slice_free(struct model *slice)
{
    aig_free(slice->circuit.aig);
}
