/* An SMV file as it was written. */
#ifndef MODEL_SMV_SYNTAX_H
#define MODEL_SMV_SYNTAX_H

#include "base/table.h"
#include "model/model.h"

enum { SMV_MAX_NESTING = 2000 };

enum expr_kind {
    EXPR_NAME,   /* text */
    EXPR_NUMBER, /* number */
    EXPR_WORD,   /* text, such as 0ub4_1010 */
    EXPR_MEMBER, /* operand.text */
    EXPR_INDEX,  /* operand[operand] */
    EXPR_BITS,   /* operand[operand:operand] */
    EXPR_UNARY,  /* text operand */
    EXPR_BINARY, /* operand text operand */
    EXPR_CALL,   /* text(operands), `next` included */
    EXPR_CASE,   /* a condition, its value, and so on */
    EXPR_SET,    /* {operands} */
    EXPR_LIST,   /* [operands] */
    /* A temporal operator, such as "AG", "EU" or "X", with one operand or two. */
    EXPR_TEMPORAL,
};

struct expr {
    enum expr_kind kind;
    span at;
    const char *text;
    int64_t number;
    VEC(const struct expr *) operands;
    const struct expr *bounds; /* a range of steps, on a temporal operator */
    const struct type *type;   /* of CONSTARRAY, when it is spelt out */
    bool is_temporal;          /* it or something in it is */
};

static inline const struct expr *operand(const struct expr *expr, uint32_t number)
{
    return expr->operands.items[number];
}

static inline bool is_reference(const struct expr *expr)
{
    return expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX;
}

struct type {
    enum { SMV_BOOLEAN, SMV_WORD, SMV_RANGE, SMV_ENUM, SMV_ARRAY, SMV_MODULE } kind;
    span at;
    bool is_signed, is_process;
    /* A word's width; a range; the set of an enumeration; a call for a module. */
    const struct expr *expr;
    const struct type *index, *element; /* of an array; the index is a range or a word */
};

enum item_kind {
    ITEM_VAR,
    ITEM_IVAR,
    ITEM_FROZENVAR,
    ITEM_DEFINE,
    ITEM_CONSTANT,
    ITEM_ISA,
    ITEM_ASSIGN_INIT,
    ITEM_ASSIGN_NEXT,
    ITEM_ASSIGN_ALWAYS,
    ITEM_INIT,
    ITEM_INVAR,
    ITEM_TRANS,
    ITEM_FAIRNESS,
    ITEM_COMPASSION, /* (target, expr) */
    ITEM_INVARSPEC,
    ITEM_CTLSPEC,
    ITEM_LTLSPEC,
    ITEM_OTHER_SPEC,
};

/* One declaration, assignment, constraint or specification. */
struct item {
    enum item_kind kind;
    span at;
    const struct expr *target, *expr; /* a specification's target is its IN clause, or NULL */
    const struct type *type;
    const char *name, *text; /* of a specification; the name may be NULL */
};

struct module {
    const char *name;
    span at;
    VEC(const struct expr *) parameters;
    VEC(struct item) items;
    bool is_open; /* it is being instantiated */
};

/* Returns the modules by name, or NULL after reporting an error, or once the budget is spent. They
 * live in the arena of `diags`. */
GHashTable *smv_parse(struct diags *diags, const struct source *source, struct budget *budget);

#endif
