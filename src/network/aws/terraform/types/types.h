/* How the AWS provider's resource types become the model's records. */
#ifndef NETWORK_AWS_TERRAFORM_TYPES_TYPES_H
#define NETWORK_AWS_TERRAFORM_TYPES_TYPES_H

#include "network/aws/terraform/root.h"

/* A record in the making, and the resource or nested block that it is made from. */
struct tf_draft {
    struct aws_draft draft;
    struct tf_instance *instance;
    struct arena *arena;
    hcl_ref block;         /* NULL for the resource itself */
    const char *attribute; /* that holds the block */
    bool dropped;          /* it turned out to say nothing */
};

struct tf_field {
    /* Attributes joined by dots, through any lists. After "=", a constant; "=" alone is the id of
     * the resource. */
    const char *path;
    enum aws_key key;
    const char *names; /* the type whose resources it gives by name */
    bool mirrors;      /* it also lists what other resources manage: see mirrors.c */
};

typedef VEC(struct tf_instance *) tf_instance_vec;

#define FIELDS(...) ((const struct tf_field[]){__VA_ARGS__, {0}})

struct tf_type {
    const char *name; /* or several, with spaces between */
    enum aws_kind kind;
    const struct tf_field *fields;
    void (*more)(struct tf_draft *draft);
    bool (*applies)(struct tf_instance *instance); /* if not, the instance has no record */
    const char *named_by; /* the attribute by which others may refer to it */
    bool id_is_name;      /* so it is not unique, and the ARN serves instead */
    bool is_lookup;       /* it describes what another resource makes */
    bool is_setting;      /* it has no record, but changes its partner's */
    /* The attribute that names a resource which looks for this one: see tf_partner. */
    const char *partner_by;
};

/* Each ends with an entry that has no name. Data sources are named data.TYPE. */
extern const struct tf_type tf_vpc_types[], tf_filter_types[], tf_gateway_types[], tf_host_types[],
    tf_balancer_types[], tf_firewall_types[];

/* types.c */

/* Gives every block its mapping. */
void tf_find_types(struct tf_reader *reader);
void tf_describe_all(struct tf_reader *reader);
/* The resources of `type`, in any root, whose `partner_by` attribute names this one. */
tf_instance_vec tf_partners(struct tf_instance *instance, const char *type);
/* The first of those, or NULL. */
struct tf_instance *tf_partner(struct tf_instance *instance, const char *type);
/* Likewise for whatever has this id, which may be NULL. */
struct tf_instance *tf_partner_of(struct tf_instance *from, const char *type, const char *id);
/* The resource of `type` with this name or id, preferring those in the same root; or NULL. */
struct tf_instance *tf_named(struct tf_instance *from, const char *type, hcl_ref name);

/* The plan's configuration of the block's provider, or NULL. */
const struct node *tf_provider_of(const struct tf_block *block);

/* draft.c */

struct tf_draft tf_view(struct tf_instance *instance);
/* Like tf_attribute, but it may live only as long as the draft's arena. */
hcl_ref tf_whole(const struct tf_draft *from, const char *name);
/* The values at a path, without nulls and empty strings. An unknown may stand for several. */
hcl_vec tf_values(const struct tf_draft *from, const char *path);
/* Likewise for a path that ends at nested blocks. */
hcl_vec tf_blocks(const struct tf_draft *from, const char *path);
bool tf_has(const struct tf_draft *from, const char *path);
/* The first value as text, or NULL if there is none or it is unknown. */
const char *tf_text(const struct tf_draft *from, const char *path);
const char *tf_text_of(const struct tf_draft *from, hcl_ref value);
bool tf_says(const struct tf_draft *from, const char *path, const char *text);
/* tf_named, for the first value at a path. */
struct tf_instance *tf_named_at(const struct tf_draft *from, const char *path, const char *type);

/* Returns how many facts it added. */
uint32_t tf_put(struct tf_draft *draft, const struct tf_field *fields);
uint32_t tf_put_path(struct tf_draft *draft, const char *path, enum aws_key key);
/* For an attribute that AWS may fill in: until it has, the model needs no fact. */
uint32_t tf_put_own(struct tf_draft *draft, const char *path, enum aws_key key);
/* Adds a value that was found at `path`, with `prefix` before it. */
void tf_put_value(struct tf_draft *draft, enum aws_key key, const char *prefix, hcl_ref value,
                  const char *path);
/* Says one of two things, as the value at `path` is `text` or not. Without a value, nothing. */
void tf_put_choice(struct tf_draft *draft, const char *path, enum aws_key key, const char *text,
                   const char *if_so, const char *if_not);
/* Adds "PREFIX80-90" for each block at `path`. */
void tf_put_port_ranges(struct tf_draft *draft, const char *path, enum aws_key key,
                        const char *prefix, char between);
/* `why` follows the resource's address. */
void tf_put_doubt(struct tf_draft *draft, enum aws_key key, const char *why);
void tf_doubt(struct tf_draft *draft, const char *why);
/* Likewise for the model's records from index `first` on, which the resource has just added. */
void tf_doubt_since(const struct tf_draft *parent, uint32_t first, const char *why);

/* Starts another record of the same resource, made from `block`, which was found at `path`; with
 * NULL for both, from what `parent` is made from. */
void tf_begin(struct tf_draft *child, const struct tf_draft *parent, enum aws_kind kind,
              const char *path, hcl_ref block);
void tf_end(struct tf_draft *draft);
/* For reading a nested block. */
struct tf_draft tf_view_block(const struct tf_draft *parent, hcl_ref block);
/* Adds a record for each block at `path`, with the resource as its parent. */
void tf_each(struct tf_draft *parent, const char *path, enum aws_kind kind,
             const struct tf_field *fields, void (*more)(struct tf_draft *));
/* Adds a record with these fields, unless the first gives nothing. */
void tf_also(struct tf_draft *parent, enum aws_kind kind, const struct tf_field *fields);

/* questions.c */

void tf_put_question(struct tf_draft *path);
/* Looks at the model's records, so it comes after them. */
void tf_put_access_scope(struct tf_instance *instance);

/* tags.c */

void tf_put_tags(struct tf_draft *draft);
/* Adds a tag that is a block or a resource, with a `key` and a `value`. */
void tf_put_tag(struct tf_draft *draft, const struct tf_draft *tag);

/* templates.c */

void tf_put_launch_template(struct tf_draft *template);
/* Adds the template that the block at this path names by PREFIXid or PREFIXname. Returns it, if it
 * is a resource and describes the version that is used. */
struct tf_instance *tf_put_template_use(struct tf_draft *host, const char *block,
                                        const char *prefix);

/* dynamic.c */

/* Whether blocks that are tf_unmentioned can be there all the same. */
bool tf_may_be_dynamic(struct tf_instance *instance, const char *name);

/* mirrors.c */

/* Notes what a deployed resource manages. */
void tf_claim(struct tf_instance *instance);
/* Whether an item of the attribute at `path` is only the image of another resource. */
bool tf_is_mirrored(const struct tf_draft *from, const char *path, const char *item);
/* Like tf_each, for blocks among which there may be such images. */
void tf_each_listed(struct tf_draft *parent, const char *path, enum aws_kind kind,
                    const struct tf_field *fields, void (*more)(struct tf_draft *));
/* Whether the side that is read has another value than is deployed; for NULL, in any attribute. */
bool tf_is_changed(const struct tf_instance *instance, const char *name);
/* The main table that a VPC had before an association replaced it, or NULL. */
const char *tf_original_table(struct tf_instance *vpc);
/* What a rule of a group is claimed as, for one peer. NULL if part of it is unknown. */
const char *tf_rule_item(const struct tf_draft *rule, const char *peer);
/* A group in another account is written ACCOUNT/GROUP. */
const char *tf_without_account(const char *group);

/* vpc.c */

/* For an aws_default_* resource: adds the id of what it adopts, which is at `path`. */
void tf_put_adopted(struct tf_draft *draft, const char *path);

/* others.c */

/* The mapping for a type that no table lists, or NULL if it has no bearing on the network. */
const struct tf_type *tf_other_type(const struct tf_block *block);
/* Says whether it has a public address, or that this is not known. */
void tf_put_unstated_public(struct tf_draft *host);

#endif
