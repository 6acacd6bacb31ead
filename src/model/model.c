#include "model/model.h"

#include <glib.h>

bool model_may_grow(struct model *model, struct diags *diags, struct budget *budget, span at)
{
    if (model->circuit.aig->full)
        return diag_error(diags, at, "the model exceeds the limit of %d gates", MODEL_MAX_NODES);
    model->unread = budget_spent(budget);
    return !model->unread;
}

aig_lit model_first_step(struct model *model)
{
    if (model->first == AIG_FALSE)
        model->first = circuit_add_first(&model->circuit);
    return model->first;
}

void model_start_with(struct model *model, aig_lit condition)
{
    struct aig *aig = model->circuit.aig;
    u32_vec parts = {0};
    conjuncts_of(aig, condition, &parts);
    g_autofree struct latch **latch_of = g_new0(struct latch *, aig->nodes.count);
    VEC_EACH (latch, &model->circuit.latches)
        latch_of[latch->now >> 1] = latch;
    aig_lit rest = AIG_TRUE;
    VEC_EACH (part, &parts) {
        struct latch *latch = latch_of[*part >> 1];
        if (latch && latch->init == latch->now)
            latch->init = aig_not(*part & 1);
        else
            rest = aig_and(aig, rest, *part);
    }
    if (rest != AIG_TRUE)
        circuit_constrain(&model->circuit, aig_implies(aig, model_first_step(model), rest));
}

struct bv model_add_inputs(struct model *model, uint32_t width)
{
    struct bv bits = bv_new(model->circuit.aig, width);
    for (uint32_t i = 0; i < width; i++)
        bits.bits[i] = circuit_add_input(&model->circuit);
    return bits;
}

uint32_t model_add_latches(struct model *model, uint32_t width, struct bv *bits)
{
    *bits = bv_new(model->circuit.aig, width);
    for (uint32_t i = 0; i < width; i++)
        bits->bits[i] = circuit_add_latch(&model->circuit, UINT32_MAX);
    return model->circuit.latches.count - width;
}

static const struct formula *some_stops(struct model *model, const aig_lit *literals,
                                        uint32_t count)
{
    if (count > 1)
        return formula_new(model, FORMULA_OR, PATHS_THIS, some_stops(model, literals, count / 2),
                           some_stops(model, literals + count / 2, count - count / 2));
    const struct formula *never =
        formula_new(model, FORMULA_RELEASE, PATHS_THIS, formula_atom(model, AIG_FALSE),
                    formula_atom(model, count ? aig_not(literals[0]) : AIG_FALSE));
    return formula_new(model, FORMULA_UNTIL, PATHS_THIS, formula_atom(model, AIG_TRUE), never);
}

struct spec model_justice_spec(struct model *model, const u32_vec *literals)
{
    return (struct spec){.kind = SPEC_LTL,
                         .formula = some_stops(model, literals->items, literals->count)};
}

struct circuit model_ask_of(const struct model *model, const struct circuit *extended, aig_lit bad)
{
    /* With no spare room, adding to a vector copies it. */
    struct circuit circuit = *extended;
    circuit.inputs.capacity = circuit.inputs.count;
    circuit.latches.capacity = circuit.latches.count;
    circuit.constraints.capacity = circuit.constraints.count;
    circuit.bad = bad;
    circuit_constrain(&circuit, aig_or(circuit.aig, bad, model->moves));
    return circuit;
}

const struct formula *formula_atom(struct model *model, aig_lit atom)
{
    return arena_copy(model->arena, &(struct formula){FORMULA_ATOM, .atom = atom},
                      sizeof(struct formula));
}

const struct formula *formula_new(struct model *model, enum formula_kind kind,
                                  enum quantifier paths, const struct formula *left,
                                  const struct formula *right)
{
    if (kind == FORMULA_NOT && left->kind == FORMULA_ATOM)
        return formula_atom(model, aig_not(left->atom));
    if (kind == FORMULA_NOT && left->kind == FORMULA_NOT)
        return left->left;
    if ((kind == FORMULA_AND || kind == FORMULA_OR) && left->kind == FORMULA_ATOM &&
        right->kind == FORMULA_ATOM)
        return formula_atom(model, (kind == FORMULA_AND ? aig_and : aig_or)(
                                       model->circuit.aig, left->atom, right->atom));
    struct formula formula = {kind,
                              paths,
                              .left = left,
                              right,
                              MIN(1 + left->size + (right ? right->size : 0), FORMULA_MAX_SIZE),
                              formula_is_future(kind) || left->looks_ahead ||
                                  (right && right->looks_ahead)};
    return arena_copy(model->arena, &formula, sizeof formula);
}

static void add_atoms(struct circuit *circuit, const struct formula *formula)
{
    for (; formula; formula = formula->left) {
        vec_push(circuit->aig->arena, &circuit->constraints, formula->atom);
        add_atoms(circuit, formula->right);
    }
}

bool *model_cone(const struct model *model, const struct formula *formula)
{
    struct circuit roots = circuit_fork(&model->circuit);
    roots.bad = model->moves;
    add_atoms(&roots, formula);
    fairness_add_roots(&model->fairness, &roots);
    return circuit_cone(&roots);
}

void fairness_add_roots(const fairness_list *fairness, struct circuit *roots)
{
    VEC_EACH (item, fairness) {
        vec_push(roots->aig->arena, &roots->constraints, item->often);
        vec_push(roots->aig->arena, &roots->constraints, item->then);
    }
}
