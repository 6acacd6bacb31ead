/* HCL, the syntax of .tf files, as a tree. */
#ifndef NETWORK_AWS_TERRAFORM_HCL_SYNTAX_H
#define NETWORK_AWS_TERRAFORM_HCL_SYNTAX_H

#include "network/aws/terraform/hcl/value.h"

/* Each comment lists the operands. */
enum hcl_form {
    FORM_LITERAL,
    FORM_VARIABLE,
    FORM_ATTRIBUTE,   /* object */
    FORM_INDEX,       /* collection, key */
    FORM_SPLAT,       /* collection, what to take from each FORM_SPLAT_ITEM */
    FORM_SPLAT_ITEM,  /* none */
    FORM_CALL,        /* the arguments */
    FORM_UNARY,       /* operand */
    FORM_BINARY,      /* left, right */
    FORM_CONDITIONAL, /* condition, then, else */
    FORM_TUPLE,       /* the items */
    FORM_OBJECT,      /* key, value, key, value... */
    FORM_FOR,         /* see FOR_COLLECTION */
    FORM_TEMPLATE,    /* the parts */
    FORM_JOIN,        /* a tuple of strings: a template's %{for} */
};

/* The key and the condition may be NULL. */
enum { FOR_COLLECTION, FOR_KEY, FOR_VALUE, FOR_CONDITION };

struct hcl_expr {
    enum hcl_form form;
    span at;
    const char *name;     /* of a variable, attribute, function, operator, or `for`'s value */
    const char *key_name; /* of `for`'s key, or NULL */
    hcl_ref literal;
    VEC(const struct hcl_expr *) operands;
    uint16_t height;
    bool ellipsis; /* expands a call's last argument, or groups a `for`'s values */
};

struct hcl_attribute {
    const char *name;
    span at;
    const struct hcl_expr *expr;
};

/* A file is a block with no type. */
struct hcl_block {
    const char *type;
    span at;
    string_vec labels;
    VEC(struct hcl_attribute) attributes;
    VEC(struct hcl_block) blocks;
};

enum { HCL_MAX_DEPTH = 400 };

/* Returns NULL after reporting an error. The tree does not point into the source's text. */
const struct hcl_block *hcl_parse(struct arena *arena, const struct source *source,
                                  struct diags *diags);
/* Likewise for a .tf.json file, whose keys the tree does point into. */
const struct hcl_block *hcl_parse_json(struct arena *arena, const struct node *document,
                                       struct diags *diags);

/* These accept NULL for a block, and return NULL if there is none. */
const struct hcl_attribute *hcl_find_attribute(const struct hcl_block *block, const char *name);
const struct hcl_expr *hcl_find_expr(const struct hcl_block *block, const char *name);
const struct hcl_block *hcl_find_block(const struct hcl_block *block, const char *type);
/* Whether it has an attribute of this name, or nested blocks, static or dynamic. */
bool hcl_has_member(const struct hcl_block *block, const char *name);

/* The type of the blocks that a nested block stands for: a dynamic block's label, or its own. */
const char *hcl_block_kind(const struct hcl_block *block);
bool hcl_is_dynamic(const struct hcl_block *block);
/* The name by which a dynamic block's content refers to the current element. */
const char *hcl_iterator_name(const struct hcl_block *dynamic);

/* Adds what an expression refers to, spelt as in a plan: `aws_subnet.app[0].id`. Each stops at
 * the first step that is not a constant. */
void hcl_expr_references(struct arena *arena, const struct hcl_expr *expr, string_vec *references);
/* Likewise for every expression in a block. */
void hcl_block_references(struct arena *arena, const struct hcl_block *block,
                          string_vec *references);
/* `["key"]` or `[0]`, as in a resource's address. Returns NULL for any other kind of value. */
const char *hcl_format_key(struct arena *arena, hcl_ref key);

#endif
