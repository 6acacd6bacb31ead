/* Turns declarations into the model's records. Each resource type is mostly a table that says which
 * property goes under which key. */
#ifndef NETWORK_AWS_CLOUDFORMATION_MAKING_H
#define NETWORK_AWS_CLOUDFORMATION_MAKING_H

#include "network/aws/cloudformation/stack.h"

/* A record in the making. */
struct making {
    struct cfn *cfn;
    struct declaration *declaration;
    struct datum properties; /* the resource's, or one item's of a list in them */
    struct aws_draft draft;
    const char *doubt; /* why that item may not be there, or NULL */
    string_vec tag_keys;
};

struct property {
    const char *path; /* keys joined by dots; "[]" follows a list's */
    enum aws_key key;
    const char *named; /* the type of resource that plain text here names, or NULL */
};

/* A list of properties ends with a zeroed one. */
#define PROPERTIES(...) ((const struct property[]){__VA_ARGS__, {0}})

struct resource_type {
    const char *name;
    enum aws_kind kind;
    const char *word; /* its AWS_TYPE, or NULL */
    const struct property *properties;
    void (*more)(struct making *making);           /* may be NULL */
    bool (*applies)(struct declaration *resource); /* if not NULL, whether to use this entry */
};

/* Each ends with a zeroed one. */
extern const struct resource_type vpc_types[], gateway_types[], host_types[], balancer_types[],
    firewall_types[], question_types[];

/* Returns NULL for what can neither carry nor filter traffic. */
const struct resource_type *other_type(struct declaration *declaration);
/* What an item of an ECS service's LoadBalancers registers it with. */
extern const struct property service_balancers[];
/* An ECS service whose tasks have no interfaces of their own. */
void put_placement(struct making *host);
void put_tasks_on_instances(struct making *service);
void put_access_scope(struct cfn *cfn, const char *name, struct datum scope, const char *doubt);

/* Makes the declaration's resource and records. */
void make_resource(struct declaration *declaration, const struct resource_type *type);
/* Makes only the records. `name` adds names and tags to the first, and may be NULL. */
void make_records(struct declaration *declaration, const struct resource_type *type,
                  void (*name)(struct making *making));

/* Begins one more record of the same resource, from these properties. */
void making_begin(struct making *part, const struct making *whole, enum aws_kind kind,
                  struct datum properties);
/* The datum at a path that runs through no list. */
struct datum making_get(const struct making *making, const char *path);
bool making_has(const struct making *making, const char *path);
/* Whether the datum at the path is this word, in any letter case. */
enum truth making_is(const struct making *making, const char *path, const char *word);

/* Each returns whether it put anything. */
bool put_datum(struct making *making, enum aws_key key, struct datum datum);
bool put_path(struct making *making, const char *path, enum aws_key key);
void put_properties(struct making *making, const struct property *properties);
/* If the property is there, puts whether it is anything but the word `off`. */
void put_unless(struct making *making, enum aws_key key, const char *path, const char *off);
void put_own_id(struct making *making, enum aws_key key);
/* Puts PREFIX and the datum's text as one fact. */
void put_prefixed(struct making *making, enum aws_key key, const char *prefix, struct datum datum);
/* Puts PREFIX, and the range's FromPort and ToPort with the separator between. */
void put_port_range(struct making *making, enum aws_key key, const char *prefix, char separator,
                    const struct making *range);
/* The resource that text names, by itself or at the end of an ARN or a service's name; or NULL. */
struct declaration *resource_in(struct cfn *cfn, const char *text);

/* Calls `visit` with each item of the list at the path as `item->properties`. An item stands for
 * any number if it is unknown. Its draft is the caller's to begin. */
void each_item(struct making *making, const char *path,
               void (*visit)(struct making *making, const struct making *item));
/* Makes a record of the item, with the resource as its AWS_PARENT. The caller ends it. */
void begin_child(struct making *child, const struct making *item, enum aws_kind kind,
                 const struct property *properties);
/* The Value of the item with this Key, in a list of attributes. */
struct datum attribute_setting(struct making *making, const char *path, const char *key);

#endif
