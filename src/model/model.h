/* A state machine and its specifications, whatever format they were read from. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "base/budget.h"
#include "base/diag.h"
#include "logic/bv.h"
#include "model/circuit.h"

/* Multiplying and dividing take the square of the width. */
enum { MODEL_MAX_PRODUCT_WIDTH = 4096 };
enum { MODEL_MAX_NODES = 1 << 24, MODEL_MAX_WIDTH = 1 << 16, FORMULA_MAX_SIZE = 5000 };

enum model_format { FORMAT_SMV, FORMAT_AIGER, FORMAT_BTOR2 };

enum variable_role {
    ROLE_STATE,   /* its bits are latches */
    ROLE_INPUT,   /* chosen afresh at each step */
    ROLE_DERIVED, /* a function of the others */
};

enum variable_type { TYPE_BOOLEAN, TYPE_BIT, TYPE_UNSIGNED, TYPE_SIGNED, TYPE_RANGE, TYPE_ENUM };

struct variable {
    const char *name;
    span at;
    enum variable_role role;
    enum variable_type type;
    struct bv bits;
    uint64_t size;       /* of a range or an enumeration; higher codes mean the last value */
    int64_t lowest;      /* of a range */
    const char **labels; /* of an enumeration */
    /* How a witness names it: its number among the file's states or inputs, and for an element
     * of an array, its index. */
    uint32_t position, index, index_width;
    bool free_at_start, free_later; /* a state that a witness must give */
};

enum formula_kind {
    FORMULA_ATOM,
    FORMULA_NOT,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_NEXT,
    FORMULA_UNTIL,
    FORMULA_RELEASE,
    FORMULA_PREVIOUS,      /* false at the first step */
    FORMULA_WEAK_PREVIOUS, /* true there */
    FORMULA_SINCE,
    FORMULA_TRIGGER,
};

enum quantifier { PATHS_THIS, PATHS_ALL, PATHS_SOME };

/* `F p` is `TRUE U p`, and `G p` is `FALSE R p`. */
struct formula {
    enum formula_kind kind;
    enum quantifier paths; /* of a future operator: PATHS_THIS in LTL */
    aig_lit atom;
    const struct formula *left, *right;
    uint32_t size;    /* of the operators, written out as a tree; it stops at FORMULA_MAX_SIZE */
    bool looks_ahead; /* it has a future operator */
};

enum spec_kind {
    SPEC_INVARIANT, /* the formula is an atom, true in every reachable state */
    SPEC_LTL,
    SPEC_CTL,
    SPEC_UNSUPPORTED,
};

struct spec {
    const char *id;
    const char *text; /* as written, or NULL */
    span at;
    enum spec_kind kind;
    const struct formula *formula;
    bool speaks_of_steps;     /* it reads inputs, which mean something only where the model moves */
    const char *unsupported;  /* why */
    const char *witness_name; /* "b0", "j1" */
};

/* When the model has no meaning, as at a division by zero. Either it has a place and a cause, or
 * one of its parts is to blame. NULL is never. */
struct hazard {
    aig_lit when;
    span at;
    const char *what;
    const struct hazard *parts[2];
};

/* If `often` is true again and again along a run, so must `then` be. */
struct fairness {
    aig_lit often, then;
};

typedef VEC(struct fairness) fairness_list;

struct model {
    struct arena *arena;
    enum model_format format;
    struct sources *sources;
    const struct source *source;
    struct circuit circuit; /* with no `bad` */
    aig_lit moves;          /* a step leads on only if this holds; the last step needs no such */
    aig_lit first;          /* a latch that is true only at the first step, or AIG_FALSE */
    VEC(struct variable) variables;
    VEC(struct spec) specs;
    const struct hazard *hazard;
    fairness_list fairness;
    bool unread;               /* the budget ran out while reading */
    uint32_t assumption_count; /* constraints that the file states as assumptions */
};

/* Reads any format, told from the content. The model lives in the arena of `diags`. Returns NULL
 * after reporting an error. If the budget runs out, the model is `unread` and must not be used. */
struct model *model_from_source(struct diags *diags, const struct source *source,
                                struct budget *budget);

/* For readers. */

/* Returns false after reporting that the model is too large, or after marking it unread. */
bool model_may_grow(struct model *model, struct diags *diags, struct budget *budget, span at);
aig_lit model_first_step(struct model *model);
/* Restricts the initial states. */
void model_start_with(struct model *model, aig_lit condition);
struct bv model_add_inputs(struct model *model, uint32_t width);
/* Adds latches that start with any value and keep it. Returns the number of the first. */
uint32_t model_add_latches(struct model *model, uint32_t width, struct bv *bits);
/* A specification that no fair run makes all the literals true again and again. */
struct spec model_justice_spec(struct model *model, const u32_vec *literals);

/* Asks whether `bad` can become true in the model's circuit, or in an extension of it. A trace of
 * the result is a run of the model up to the first step at which `bad` is true. It shares the
 * latches, so fork it before changing one. */
struct circuit model_ask_of(const struct model *model, const struct circuit *extended, aig_lit bad);

static inline struct circuit model_ask(const struct model *model, aig_lit bad)
{
    return model_ask_of(model, &model->circuit, bad);
}

/* Returns a flag for each node: whether it can influence the formula or which runs count. The
 * caller frees it. */
bool *model_cone(const struct model *model, const struct formula *formula);
/* Adds the signals as constraints, only so that circuit_cone takes them in. */
void fairness_add_roots(const fairness_list *fairness, struct circuit *roots);

const struct formula *formula_atom(struct model *model, aig_lit atom);
/* `right` is NULL for an operator with one operand. Boolean operators on atoms give an atom. */
const struct formula *formula_new(struct model *model, enum formula_kind kind,
                                  enum quantifier paths, const struct formula *left,
                                  const struct formula *right);

static inline const struct formula *formula_not(struct model *model, const struct formula *operand)
{
    return formula_new(model, FORMULA_NOT, PATHS_THIS, operand, NULL);
}

static inline bool formula_is_future(enum formula_kind kind)
{
    return kind == FORMULA_NEXT || kind == FORMULA_UNTIL || kind == FORMULA_RELEASE;
}

#endif
