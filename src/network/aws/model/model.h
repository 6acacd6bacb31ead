/* The one model that every AWS reader fills.
 *
 * A *resource* is what a tool declares. It gives rise to *records*: one for the thing itself, and
 * one for each rule, route or association inside it. A record is a list of *facts*, each a key and
 * some text (see schema.h). Records refer to each other by ids, which are joined after everything
 * is read, so order does not matter and an id may lead nowhere. The model checks and normalises
 * text, so a reader only says which property goes under which key. */
#ifndef NETWORK_AWS_MODEL_MODEL_H
#define NETWORK_AWS_MODEL_MODEL_H

#include "network/aws/model/schema.h"
#include "network/graph/reading.h"

/* Where resources come from: a stack, a Terraform root, one account and Region of a dump. */
struct aws_scope {
    const char *name;   /* of the stack, so that "STACK/NAME" tells equal names apart; or NULL */
    const char *region; /* or NULL */
    const char *account;
    /* A dump shows what AWS made unasked too, and of a kind that it does not list, nothing is
     * known. Listing ROUTE_TABLE, ACL or GROUP covers their rules and associations. The routes of
     * a TRANSIT_TABLE and the REGISTRATIONs of a TARGET_GROUP are listed for each on its own: see
     * aws_put_listed. */
    bool is_dump;
    uint64_t listed; /* bit 1 << kind */
};

enum aws_side { AWS_BOTH_SIDES, AWS_BEFORE, AWS_AFTER };

/* Its strings must live as long as the model: see aws_intern. */
struct aws_resource {
    const char *name; /* as its tool has it: logical id, Terraform address, resource id */
    const char *type; /* as its tool has it, or NULL */
    const struct aws_scope *scope;
    const char *doubt; /* why it may not exist, and what to supply; NULL if it does */
    span at;
    /* It is only looked up (a data source, a cached context value). A full description with the
     * same id takes its place. Without one, it may have rules and associations that are not seen.
     */
    bool is_lookup;
    /* Sentences to print with an answer that rests on it: "the parameter Port has its default". */
    string_vec assumptions;

    /* For rollouts. */
    bool replaced; /* the plan says so */
    bool create_before_destroy;
    uint8_t side;    /* enum aws_side; set when two models are merged */
    uint32_t change; /* likewise */
    /* A digest of how its values that are not known are written. Their doubts may not tell. */
    uint64_t wording;
    const char *identity; /* its properties whose change replaces it, as any text; or NULL */
    /* Names of resources, or of blocks, in scopes of the same name: those it refers to and those it
     * waits for explicitly. Not closed under transitivity. Resources may share the items. */
    string_vec depends_on;
    const char *block;       /* Terraform: its name without the index of count or for_each */
    const char *order_doubt; /* why `depends_on` may lack some, and what to supply; or NULL */
};

enum aws_form {
    AWS_KNOWN,
    AWS_UNKNOWN, /* the text says why, and what to supply. In a list, any number of items. */
    AWS_SYMBOL,  /* like AWS_UNKNOWN, but one value, and the same wherever the text is the same */
    AWS_CHOICE,  /* follows an unknown fact, which is then some of its choices, or none */
};

struct aws_fact {
    const char *text; /* interned */
    span at;
    uint8_t key, form;
};

struct aws_record {
    struct aws_resource *resource;
    span at;
    uint32_t kind : 8, count : 24;
    struct aws_fact facts[];
};

struct aws_model {
    struct reading *reading;
    struct arena *arena;
    VEC(struct aws_record *) records; /* in the order read */
    struct aws_symbols *symbols;
};

/* A record in the making. Several may be open at once. */
struct aws_draft {
    struct aws_model *model;
    struct aws_resource *resource;
    enum aws_kind kind;
    span at;
    uint32_t count;
    struct aws_fact first[24];
    VEC(struct aws_fact) rest;
};

struct aws_model *aws_model_new(struct reading *reading);

/* Returns the model's one copy of the text, so that equal texts have equal addresses. NULL gives
 * NULL. */
const char *aws_intern(struct aws_model *model, const char *text);

struct aws_scope *aws_scope_new(struct aws_model *model, const char *name);
/* Copies the name and the type. */
struct aws_resource *aws_resource_new(struct aws_model *model, const struct aws_scope *scope,
                                      const char *name, const char *type, span at);

void aws_begin(struct aws_draft *draft, struct aws_model *model, struct aws_resource *resource,
               enum aws_kind kind, span at);
/* Copies the text. NULL and "" add nothing. Reports text that does not suit the key. */
void aws_put(struct aws_draft *draft, enum aws_key key, const char *text, span at);
/* Likewise, in any form. */
void aws_put_form(struct aws_draft *draft, enum aws_key key, enum aws_form form, const char *text,
                  span at);
/* `doubt` is a sentence: "the parameter AdminCidr has no value; give --parameter AdminCidr=...". */
void aws_put_unknown(struct aws_draft *draft, enum aws_key key, const char *doubt, span at);
void aws_put_truth(struct aws_draft *draft, enum aws_key key, bool truth);
/* A `Name` tag names the record too. A NULL value is unknown. */
void aws_put_tag(struct aws_draft *draft, const char *key, const char *value, span at);
/* Adds the record to the model. Returns NULL if its state says that it is gone. */
struct aws_record *aws_end(struct aws_draft *draft);

/* Says that a dump lists all the routes of this transit gateway table, or all the targets of this
 * target group, be there none. */
void aws_put_listed(struct aws_model *model, struct aws_resource *resource, const char *id);

/* Ids for what AWS makes unasked, before it has real ones. */
enum aws_implied {
    AWS_ITS_DEFAULT_GROUP,     /* of a VPC; of an EKS cluster, its cluster group */
    AWS_ITS_DEFAULT_ACL,       /* of a VPC */
    AWS_ITS_MAIN_TABLE,        /* of a VPC or a transit gateway */
    AWS_ITS_PRIMARY_INTERFACE, /* of an instance */
};
const char *aws_implied_id(struct aws_model *model, const char *id, enum aws_implied what);

/* Text that stands for the address of a host, interface, NAT gateway or Elastic IP, assigned or
 * not. It may go wherever an address may, also with "/32" after it. */
const char *aws_address_of(struct aws_model *model, const char *id, bool is_public);

/* A /56 that stands for the block that AWS will give to a VPC, to be cut up like any other. It
 * depends only on the id, and lies in 3ffe::/16, which is public but never given out. */
const char *aws_provided_ipv6(struct aws_model *model, const char *id);

/* With a key, EKS opens SSH to a node group in a group of its own: to the peers that `rule` has
 * been given, or else to everyone. Adds that group, and leaves `rule` for the caller to end. */
void aws_put_remote_access(struct aws_draft *nodes, const char *id, struct aws_draft *rule,
                           bool has_peers);

/* The port that a database or cache engine listens on unless told otherwise, or NULL. */
const char *aws_engine_port(const char *engine);

#endif
