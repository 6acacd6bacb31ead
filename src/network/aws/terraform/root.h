/* One plan or state, as a tree of modules and resources.
 *
 * Which resources exist, and every value that is known, come from the plan or state. The .tf files
 * only fill the holes that a plan leaves, and give the lines that evidence points at. */
#ifndef NETWORK_AWS_TERRAFORM_ROOT_H
#define NETWORK_AWS_TERRAFORM_ROOT_H

#include "base/table.h"
#include "network/aws/model/model.h"
#include "network/aws/terraform/hcl/eval.h"

#include <fnmatch.h>
#include <string.h>

struct tf_reader {
    struct aws_model *model;
    struct arena *arena; /* lives until the last resource has been read */
    VEC(struct tf_root *) roots;
    GHashTable *folders;                   /* by absolute path */
    VEC(struct tf_folder *) given_folders; /* those among the inputs */
    GHashTable *by_id;                     /* the instances that bear on the network */
    span log;            /* where there is one of the logs that are mistaken for a plan */
    bool has_interfaces; /* that are declared apart from instances */
    GHashTable *types, *names, *partners, *claims; /* see types/ */
};

/* The .tf files of one module. */
struct tf_folder {
    const char *path, *absolute;
    VEC(struct source *) files;
    /* Blocks by local name: aws_vpc.a, data.aws_vpc.a, module.a, var.a, output.a; and local.a, as
     * a block with a `value`. NULL until it is parsed. */
    GHashTable *declared;
    string_vec names; /* the same names, in order */
    GHashTable *mentions;
};

/* A module as it is configured, whatever its count. */
struct tf_call {
    struct tf_call *parent;
    const char *name;        /* module.a */
    const char *path;        /* module.a.module.b. */
    const struct node *json; /* its entry in the plan's configuration, or NULL */
    GHashTable *configured;  /* the entries within that, by local name */
    struct tf_folder *folder;
    VEC(struct tf_call *) children;
    VEC(struct tf_module *) instances;
};

struct tf_module {
    struct tf_root *root;
    struct tf_call *call;
    struct tf_module *parent;
    const char *path; /* module.a[0].module.b. */
    hcl_ref key;      /* null without count or for_each */
    VEC(struct tf_module *) children;
    VEC(struct tf_block *) blocks;
    hcl_ref globals;
};

/* The instances of one resource block in one module instance. */
struct tf_block {
    struct tf_module *module;
    const char *name, *address, *type; /* the name is local: aws_vpc.a */
    bool is_data;
    bool is_provisioned;           /* a command that Terraform runs is given one of its instances */
    const struct node *configured; /* see tf_configured */
    const struct hcl_block *declared;    /* see tf_declared */
    VEC(struct tf_instance *) instances; /* those that the configuration can refer to */
    const struct tf_type *mapping;       /* NULL if it has no bearing on the network */
    const char *region;                  /* of instances that do not state theirs */
    struct tf_needs *needs;
    const struct node *needs_from; /* the stored dependencies that `needs` was made from */
};

/* A list of values that were worked out, by name. */
struct tf_memo {
    const char *name;
    hcl_ref value;
    struct tf_memo *next;
};

struct tf_instance {
    struct hcl_lazy lazy;
    struct tf_block *block;
    const char *address;
    hcl_ref key, self;
    span at;
    /* Its attributes on the side that is read, which of them are unknown and which sensitive. */
    const struct node *values, *unknown, *sensitive;
    const struct node *before; /* as deployed; NULL if it is not */
    const struct node *stored_dependencies;
    bool is_new, replaced, create_before_destroy;
    bool has_images;     /* see tf_is_mirrored */
    bool rests_on_files; /* they filled a hole in what its records say */
    struct tf_memo *memo, *written;
};

struct tf_root {
    struct tf_reader *reader;
    struct arena *arena;
    const char *file;
    struct source *source;
    const char *name;
    const struct node *document;
    uint64_t digest; /* of a plan's text: the holes of two plans need not stand for the same */
    bool is_plan;
    bool is_planned; /* a plan, read on the side after it */
    bool foresees;   /* a value that the plan leaves open was found to be one that exists */
    bool joins_vpcs; /* it has a peering or a transit gateway */
    struct tf_module *top;
    VEC(struct tf_instance *) instances;
    VEC(struct tf_instance *) removed; /* deployed, but gone on the side that is read */
    VEC(struct tf_block *) blocks;
    GHashTable *calls, *modules, *blocks_by_address, *instances_by_address;

    const char *region, *account; /* that all its resources share, or NULL */
    VEC(struct aws_scope *) scopes;

    const char *advice; /* what to supply when only .tf files could tell */
    struct hcl_evaluator evaluator;
    GHashTable *memo;
    string_vec symbols; /* the model's text for each */
    GHashTable *symbols_by_text;
};

static inline struct tf_root *tf_root_of(const struct tf_instance *instance)
{
    return instance->block->module->root;
}

static inline bool tf_is(const struct tf_instance *instance, const char *type)
{
    return strcmp(instance->block->type, type) == 0;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether the name fits one of the patterns, in which `*` is any text. */
static inline bool tf_matches(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static inline hcl_ref tf_recall(const struct tf_memo *memo, const char *name)
{
    while (memo && strcmp(memo->name, name) != 0)
        memo = memo->next;
    return memo ? memo->value : NULL;
}

static inline struct tf_memo *tf_note(struct arena *arena, struct tf_memo **list, const char *name,
                                      hcl_ref value)
{
    struct tf_memo memo = {arena_strdup(arena, name), value, *list};
    return *list = arena_copy(arena, &memo, sizeof memo);
}

/* The plan's configuration of something in a module, by local name; or NULL. */
static inline const struct node *tf_configured(const struct tf_call *call, const char *name)
{
    return g_hash_table_lookup(call->configured, name);
}

/* Likewise in the .tf files. */
static inline const struct hcl_block *tf_declared(const struct tf_call *call, const char *name)
{
    return call->folder ? g_hash_table_lookup(call->folder->declared, name) : NULL;
}

/* tree.c: modules and blocks, made when first named. */

void tf_start_tree(struct tf_root *root);
struct tf_call *tf_call_in(struct tf_root *root, struct tf_call *parent, const char *name);
struct tf_module *tf_module_in(struct tf_module *parent, const char *name, hcl_ref key);
/* Returns NULL if it is no module's address. NULL is the root's. */
struct tf_module *tf_module_at(struct tf_root *root, const char *address);
struct tf_block *tf_block_in(struct tf_module *module, bool is_data, const char *type,
                             const char *name);
/* The block with this address, or of the instance that has it; or NULL. */
struct tf_block *tf_block_at(const struct tf_root *root, const char *address);
/* Looks in one of the root's tables by address. */
void *tf_find(GHashTable *table, const struct tf_module *module, const char *name, const char *key);

/* instances.c */

/* The root's source must still have its text. */
void tf_read_instances(struct tf_root *root);

/* reference.c */

enum tf_subject { TF_RESOURCE, TF_MODULE, TF_VARIABLE, TF_LOCAL, TF_EACH, TF_OTHER };

/* module.a["k"].out[0] is {TF_MODULE, "module.a", "[\"k\"]", "out"}. */
struct tf_reference {
    enum tf_subject subject;
    const char *name, *key, *attribute; /* the last two may be NULL */
};

struct tf_reference tf_parse_reference(struct arena *arena, const char *text);
/* Whether `part` is `whole`, or its first steps. */
bool tf_starts_reference(const char *whole, const char *part);
/* Adds the references in a part of a plan's configuration, at any depth, without the shorter forms
 * that the plan lists after each. */
void tf_json_references(struct arena *arena, const struct node *json, string_vec *references);

/* folders.c */

bool tf_is_source(const char *path);
bool tf_is_json_source(const char *path);
void tf_add_source(struct tf_reader *reader, struct source *source);
bool tf_is_beside_sources(struct tf_reader *reader, const char *file);
/* Returns false after reporting an error. */
bool tf_parse_folder(struct tf_reader *reader, struct tf_folder *folder);
/* Gives the root this folder, or none, and each module its own. Forgets what was evaluated. */
void tf_attach_folder(struct tf_root *root, struct tf_folder *folder);

/* configuration.c and outcome.c: each returns a difference between files and plan, or NULL. */

const char *tf_compare_configuration(struct tf_root *root);
const char *tf_compare_outcome(struct tf_root *root);

/* matching.c */

/* Attaches the folder that the plan or state was made from, if it is among the inputs. */
void tf_choose_folder(struct tf_root *root);

/* scope.c: what names mean in .tf files. */

/* What the .tf files say of an attribute or of nested blocks. NULL if they say nothing. */
hcl_ref tf_written(struct tf_instance *instance, const char *name);
/* The keys that a resource's or a module's count or for_each gives: a number, a map, or unknown.
 * NULL if it has neither. */
hcl_ref tf_repetition(struct tf_module *module, const char *name);

/* attributes.c */

/* A null for a hole that the plan's configuration does not mention, when there are no .tf files.
 * If it stands for nested blocks, they may be dynamic: see types/dynamic.c. */
extern const struct hcl_value tf_unmentioned;

void tf_start_instance(struct tf_instance *instance);
/* An attribute's value, with the plan's holes filled where that is certain. What the configuration
 * leaves to AWS is null. An unknown's text is a sentence that says what to supply. */
hcl_ref tf_attribute(struct tf_instance *instance, const char *name);
/* Whether the attribute is just what the plan or state has, which is then put in `value`. */
bool tf_is_plain(const struct tf_instance *instance, const char *name, const struct node **value);
/* Whether a part of after_unknown or after_sensitive has `true` at any depth. */
bool tf_is_marked(const struct node *unknown);
/* Whether the plan has a hole anywhere in the attribute or, for NULL, in any. */
bool tf_is_open(const struct tf_instance *instance, const char *name);
/* The plan's own value, with holes as unknowns. */
hcl_ref tf_planned(struct tf_instance *instance, const char *name);

/* agreement.c */

/* Whether a value in the .tf files can be the one in the plan, after the provider's tidying. */
bool tf_agrees(struct arena *arena, const char *name, hcl_ref planned, hcl_ref written);
/* In a .tf.json file, one block need not be in a list. This puts it in one, if the plan has. */
hcl_ref tf_as_blocks(struct arena *arena, hcl_ref planned, hcl_ref written);
/* A set of blocks has another order in the plan. Returns the index of the planned block that a
 * written one became, preferring those not `taken`; or -1 if that is not certain. */
int64_t tf_find_planned(struct arena *arena, hcl_ref planned, hcl_ref written,
                        const hcl_ref *taken);

/* choices.c */

/* What the references in a plan's configuration tell of a hole in the attribute `name`: a symbol, a
 * list of them, an unknown, or NULL if nothing unknown is referred to. `holes` of that name share
 * the expression. */
hcl_ref tf_choose(struct tf_instance *instance, const char *name, const string_vec *references,
                  uint32_t holes);

/* computed.c */

/* Its id in the model: the real one if it has one that is unique. */
const char *tf_id(struct tf_instance *instance);
/* What an attribute that AWS fills in stands for, or NULL if nothing is known of it. */
hcl_ref tf_computed(struct tf_instance *instance, const char *name);
/* A string as the model spells it. NULL if it has a symbol where the model can take none. */
const char *tf_spell(struct tf_root *root, hcl_ref string);

/* dependencies.c */

/* Sets is_provisioned. */
void tf_find_provisioned(struct tf_root *root);
void tf_set_dependencies(struct tf_instance *instance, struct aws_resource *resource);

#endif
