/* Templates, the stacks made from them, and the evaluation of what they say. */
#ifndef NETWORK_AWS_CLOUDFORMATION_STACK_H
#define NETWORK_AWS_CLOUDFORMATION_STACK_H

#include "base/table.h"
#include "network/aws/cloudformation/datum.h"
#include "network/aws/model/model.h"

/* A document that was offered, or read because a stack nests it. */
struct file {
    const struct source *source;
    const struct node *root;
    const char *real_path;
    const char *stem;   /* its name up to the first dot */
    const char *serves; /* of a parameter file: the stem of its template, or NULL for all */
    uint32_t compared;  /* how many templates that was chosen from */
    bool is_nested;
    const char *digest;          /* see cdk_asset */
    const struct file *manifest; /* of the CDK, that lists it; or NULL */
    const struct node *artifact; /* its entry there */
};

typedef VEC(struct file *) file_vec;

/* Where an expression stands: its stack, and the loop variables and conditions around it. */
struct scope {
    struct stack *stack;
    const struct scope *outer;
    const char *variable, *value; /* of a Fn::ForEach */
    const char *condition;        /* not decided, but here it is `holds` */
    bool holds;
};

/* One item of Resources. */
struct declaration {
    struct stack *stack;
    const char *logical_id, *type_name;
    const struct node *node;
    const struct scope *scope;
    span at;
    bool is_decided;
    enum truth exists; /* see existence */
    const char *doubt; /* if `exists` is undecided */
    struct entry properties;
    string_vec assumed;  /* to decide whether it exists */
    uint64_t wording;    /* see struct aws_resource */
    struct stack *child; /* of a nested stack */
    VEC(struct declaration *) references;
    struct declaration *visitor;      /* the last whose dependencies ran through it */
    const char *id;                   /* in the model */
    struct aws_resource *resource;    /* once it is there */
    VEC(struct aws_resource *) parts; /* copies of it, for inline rules that may not exist */
};

struct stack {
    struct cfn *cfn;
    struct file *file;
    struct declaration *parent; /* that nests it, or NULL */
    uint32_t depth;
    const char *label;            /* how users may call it; unique */
    const char *name;             /* as deployed; NULL if not known */
    const char *assumed_name;     /* that an import has taken it to have */
    const char *region, *account; /* NULL if not known */
    const char *macro;            /* a transform that could change anything, or NULL */
    bool is_serverless;
    bool has_modules; /* which declare resources under names of their own */
    GHashTable *construct_paths;
    struct scope scope;
    struct aws_scope *model_scope;
    struct datum parameters, conditions, outputs; /* maps */
    struct entry mappings;
    GHashTable *declared; /* logical id to struct declaration */
    VEC(struct declaration *) declarations;
    const char *missing; /* why there are more resources than those declared, or NULL */
};

struct export
{
    struct stack *stack;
    const char *name;
    struct entry *output;
    struct export *same_name, *same_ending;
};

struct cfn {
    struct reading *reading;
    struct arena *arena;
    struct diags *diags;
    struct aws_model *model;
    file_vec templates, parameter_files, manifests, asset_lists, contexts, access_scopes,
        export_lists;
    VEC(struct stack *) stacks;
    uint32_t root_count;
    GHashTable *looked_up; /* ids from cdk.context.json */
    VEC(struct symbol *) symbols;
    GHashTable *symbol_texts; /* by identity */
    GHashTable *exports;      /* name to struct export */
    GHashTable *endings;      /* what follows a stack's unknown name in an export's, likewise */
    bool has_exports;
    GHashTable *used_options;   /* items of reading->parameters */
    GHashTable *physical_names; /* see declaration_named */
    const char *zone_region;    /* see places.c */
    string_vec *assumed;        /* where assumptions are being gathered, or NULL */
    struct wording wording;     /* of what is being evaluated */
    uint32_t depth, walk_depth;
    uint64_t work, input_size;
    const struct source *last_source; /* counted in input_size */
    GHashTable *reported;
};

/* evaluate.c */

struct datum evaluate(const struct scope *scope, const struct node *node);
/* A mapping's entries, with Fn::ForEach expanded, even if it looks like a function. */
struct datum evaluate_entries(const struct scope *scope, const struct node *node);
struct datum entry_value(struct entry *entry);
/* Remembers what `how` makes of the entry, and what it assumed. */
struct datum entry_work_out(struct entry *entry, struct datum (*how)(struct entry *entry));
/* Notes that the value being worked out rests on an assumption. */
void assume(struct cfn *cfn, const char *sentence);
/* Visits the items of a list or the values of a map, within the limits. Only a map's have keys. */
typedef void value_visitor(void *data, const char *key, struct datum value);
void each_value(struct cfn *cfn, struct datum datum, value_visitor *visit, void *data);
/* Returns NULL unless the datum is a map with that key. */
struct entry *map_entry(struct datum map, const char *key);
/* The value under a key, whatever kind of datum the map is. */
struct datum datum_field(struct cfn *cfn, struct datum map, const char *key);
/* Returns the function's name without "Fn::" and sets its argument, or returns NULL. */
const char *intrinsic_called(const struct node *node, const struct node **argument);
const struct scope *scope_assuming(const struct scope *scope, const char *condition, bool holds);
const char *scope_variable(const struct scope *scope, const char *name);
/* Counts work towards a limit that no real template nears. Returns false past it. */
bool charge(struct cfn *cfn, size_t work);
struct datum too_much_work(struct cfn *cfn, span at);
/* Reports a fault, once. Returns false. */
bool report(struct cfn *cfn, struct datum fault);

/* One call of an intrinsic function. */
struct call {
    struct cfn *cfn;
    const struct scope *scope;
    const char *name;
    const struct node *argument;
    span at;
};

/* Whether the argument is a list of from `least` to `most` items. */
bool call_takes(const struct call *call, uint32_t least, uint32_t most);
struct datum call_argument(const struct call *call, uint32_t index);
/* A fault that shows how the function is called. */
struct datum call_misused(const struct call *call);
/* What a call comes to when it needs `wanted` and the datum is something else. */
struct datum call_stopped_by(const struct call *call, struct datum datum, const char *wanted);
/* The datum if it is text without symbols; otherwise as call_stopped_by. */
struct datum call_plain_text(const struct call *call, struct datum datum);

/* functions.c */

struct datum call_join(const struct call *call);
struct datum call_split(const struct call *call);
struct datum call_select(const struct call *call);
struct datum call_sub(const struct call *call);
struct datum call_length(const struct call *call);
struct datum call_find_in_map(const struct call *call);
struct datum split_text(struct cfn *cfn, struct datum text, const char *delimiter);

/* places.c: zones and address blocks */

struct datum call_get_azs(const struct call *call);
struct datum call_cidr(const struct call *call);
const char *region_text(struct stack *stack);
/* Names a zone by the Region that other zones in the templates show, if it lacks its own. */
struct datum zone_in_region(struct stack *stack, struct datum zone);

/* conditions.c */

struct datum call_if(const struct call *call);
/* Fn::And, Fn::Or, Fn::Not, Fn::Equals and Condition: the text "true" or "false", if decided. */
struct datum call_logic(const struct call *call);
struct datum condition_value(const struct scope *scope, const char *name, span at);
enum truth truth_of(struct datum condition);

/* references.c */

struct datum call_ref(const struct call *call);
struct datum call_get_att(const struct call *call);
/* What Fn::Sub makes of ${name}. */
struct datum reference(const struct scope *scope, const char *name, span at);
/* Calls `visit` for each resource that the declaration refers to, and reports undefined names. */
void visit_references(struct declaration *declaration,
                      void (*visit)(struct declaration *from, struct declaration *to));

/* attributes.c */

/* The declaration of this type that gives itself the name, or NULL. */
struct declaration *declaration_named(struct cfn *cfn, const char *type_name, const char *name);
struct datum listening_port(struct declaration *declaration);
/* The IPv6 block that a subnet or one of a VPC's or subnet's further blocks has, if any. */
struct datum ipv6_block(struct declaration *block);
const char *firewall_endpoint_id(struct declaration *firewall, uint32_t index);
const char *firewall_attachment_id(struct declaration *firewall);
/* Fn::GetAtt, or Ref if the attribute is NULL. */
struct datum attribute_value(struct declaration *declaration, const char *attribute, span at);

/* parameters.c */

bool is_parameter_file(const struct node *document);
/* Returns false if the stack has no such parameter or pseudo-parameter. */
bool parameter_value(struct stack *stack, const char *name, span at, struct datum *value);
void parameter_names(struct stack *stack, string_vec *names);
/* What --parameter gives the stack for a name, or NULL. */
const char *parameter_option(struct stack *stack, const char *name);
/* Reports each --parameter that nothing has taken. */
void check_options(struct cfn *cfn);
/* Reports values that are not allowed, and what a parent passes that the stack does not take. */
void check_parameters(struct stack *stack);
/* Blots NoEcho values out of the sources' text, which errors quote. */
void conceal_secrets(struct stack *stack);

/* exports.c */

void collect_exports(struct cfn *cfn);
struct datum call_import_value(const struct call *call);
struct datum output_value(struct stack *stack, const char *name, span at);

/* stacks.c */

/* Makes the stacks, nested ones included, and their declarations. */
void make_stacks(struct cfn *cfn);
enum truth existence(struct declaration *declaration);
bool stack_may_exist(struct stack *stack);
struct datum declaration_properties(struct declaration *declaration);
struct datum declaration_property(struct declaration *declaration, const char *name);
/* What SAM's Globals give every function. */
struct datum sam_global(struct stack *stack, const char *name);
bool is_custom(const struct declaration *declaration);
bool declaration_is(const struct declaration *declaration, const char *type_name);
/* Returns the declaration whose id the datum is, or NULL. */
struct declaration *declaration_of(struct cfn *cfn, struct datum datum);
/* A stack with nothing in it, for documents that are not templates. */
struct stack *stack_new(struct cfn *cfn, struct file *file);

/* nesting.c */

bool type_nests(const char *type_name);
/* Returns NULL if the template is not at hand. */
struct file *nested_template(struct declaration *declaration);
const char *nested_stack_doubt(struct declaration *declaration);
struct file *file_new(struct cfn *cfn, const struct source *source, const struct node *root);
/* The file at a path relative to another: one of `known`, or else read and added to them. Returns
 * NULL if there is none. */
struct file *file_beside(struct cfn *cfn, file_vec *known, const struct file *file,
                         const char *path);

/* cdk.c */

/* Takes the stack's name, account and Region from a cloud assembly's manifest. Returns false for
 * a template that the manifest beside it does not list: a leftover of an earlier synthesis. */
bool cdk_describe(struct stack *stack);
/* The template that the CDK uploads under this file name, or NULL. */
struct file *cdk_asset(struct cfn *cfn, const char *name);
const char *cdk_construct_path(struct declaration *declaration);
/* Reads what lies beside a manifest: the templates that it lists, and cdk.context.json. */
void cdk_follow_manifests(struct cfn *cfn);
bool is_cdk_context(const struct node *document);
void cdk_put_context(struct cfn *cfn, const struct file *file);

#endif
