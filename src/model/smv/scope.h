/* An SMV model with its modules instantiated: one table of full names, such as `a.b[2].c`.
 *
 * flatten.c fills the table, names.c looks things up in it, evaluate.c turns expressions into
 * values, and smv.c builds the model from them. Functions return false or NULL after reporting an
 * error. */
#ifndef MODEL_SMV_SCOPE_H
#define MODEL_SMV_SCOPE_H

#include "model/smv/syntax.h"
#include "model/smv/value.h"

enum { SMV_MAX_DEPTH = 50000, SMV_MAX_NAMES = 1000000, SMV_MAX_ENUM = 4096 };
enum { SMV_MAX_NAME_BYTES = 1 << 27 };

/* Which state an expression is read in. */
enum frame { FRAME_NOW, FRAME_NEXT };

/* What a value depends on besides the present state. */
enum { USES_NEXT = 1, USES_INPUT = 2 };

struct instance {
    const char *prefix;       /* "a.b.", or "" for main */
    struct instance *process; /* that it runs in; main is one too */
    aig_lit running;          /* of a process */
};

/* A value that is worked out once. */
struct memo {
    const struct value *value;
    unsigned uses;
    bool is_open;
};

struct binding {
    const struct expr *expr;
    const struct instance *instance; /* whose names it uses */
    span at;
    struct memo memos[2]; /* by frame */
    /* For an element of an array that is assigned whole: the array's binding, and the place. */
    struct binding *whole;
    uint32_t place, of;
};

struct symbol {
    enum { SYMBOL_VARIABLE, SYMBOL_ARRAY, SYMBOL_DEFINE, SYMBOL_INSTANCE } kind;
    const char *name;
    span at;
    struct memo memos[2]; /* by frame; of a variable */

    struct variable variable;
    const struct value *domain; /* of an enumeration */
    enum item_kind section;
    uint32_t first_latch;
    struct binding *init, *always;
    VEC(struct binding *) nexts; /* one for each process that assigns it */
    struct bv next_bits;

    VEC(struct symbol *) elements;
    int64_t first_index;
    struct binding definition; /* also of a parameter */
    bool is_parameter, is_being_followed, mentions_known, is_conjoined;
    unsigned mentions;
    struct instance *instance;
};

/* An item of a module, in one instance. */
struct statement {
    const struct item *item;
    const struct instance *instance;
};

struct smv {
    struct model *model;
    struct diags *diags;
    struct budget *budget;
    GHashTable *modules, *symbols, *constants;
    VEC(struct symbol *) declared; /* in order */
    VEC(struct statement) statements;
    VEC(struct instance *) processes;
    bool is_flat; /* until then, only constants can be evaluated */
    unsigned depth, uses, evaluations;
    size_t name_bytes, statement_count; /* towards their limits; ISA and CONSTANTS count too */
};

static inline struct site site_at(const struct smv *smv, span at)
{
    return (struct site){smv->model, smv->diags, at};
}

/* Declares everything in `main` and below, and collects the other items as statements. */
bool smv_flatten(struct smv *smv);
/* Works out an array's indices. */
bool smv_array_bounds(struct smv *smv, const struct type *array, const struct instance *instance,
                      int64_t *first, uint32_t *count);

/* Counts a level of evaluation. The caller takes it off `depth` again. */
bool smv_deeper(struct smv *smv, span at);
/* The full name that a reference spells, with its parameters and other aliases followed except in
 * the last place. Returns NULL, and reports nothing, if an index is not constant. */
const char *smv_full_name(struct smv *smv, const struct expr *reference,
                          const struct instance *instance);
/* What a reference stands for, with aliases followed. Returns NULL, and reports nothing, if it is
 * not a declared name. */
struct symbol *smv_resolve(struct smv *smv, const struct expr *reference,
                           const struct instance *instance);
enum { MENTIONS_VARIABLE = 1, MENTIONS_NEXT = 2 };
/* Looks through an expression and the definitions that it names, without evaluating them. */
unsigned smv_mentions(struct smv *smv, const struct expr *expr, const struct instance *instance);
/* Reports a name that is not declared. */
bool smv_unknown(struct smv *smv, const struct expr *reference, const struct instance *instance);

const struct value *smv_evaluate(struct smv *smv, const struct expr *expr,
                                 const struct instance *instance, enum frame frame);
const struct value *smv_bound_value(struct smv *smv, struct binding *binding, enum frame frame);
const struct value *smv_symbol_value(struct smv *smv, struct symbol *symbol, enum frame frame,
                                     span at);
/* Gives a variable latches, which keep any value until they are set. */
void smv_make_state(struct smv *smv, struct symbol *variable);

/* Adds to the model's hazard. */
void smv_risk(struct smv *smv, aig_lit guard, const struct hazard *hazard);
/* Evaluates a Boolean in the present state, and notes its hazard. */
bool smv_condition(struct smv *smv, const struct expr *expr, const struct instance *instance,
                   aig_lit *bit);
/* Adds a specification, once the model's transitions are complete. */
bool smv_add_spec(struct smv *smv, struct statement statement);

#endif
