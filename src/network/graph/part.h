/* What an input format tells the engine. A network is made of parts: its designs, its AWS estate.
 *
 * A packet is always at a *port*. The part describes the *stage* there, which sorts packets into
 * exits, and the *move* that each exit makes. The engine asks only about ports that a question
 * reaches, and remembers the answers, which must depend on nothing but the arguments. */
#ifndef NETWORK_GRAPH_PART_H
#define NETWORK_GRAPH_PART_H

#include "base/diag.h"
#include "network/graph/table.h"

struct endpoint;
struct member;
struct part;
struct results;

/* All but `part` mean what the part likes. Ports are compared bytewise, and have no padding. The
 * less a port tells apart, the more searches merge there. */
struct port {
    struct part *part;
    uint32_t kind, number;
    const void *object, *detail;
};

/* A port, and what is known there besides the header. */
struct spot {
    struct port port;
    /* Whose the source and the destination address are, or NULL. An owner travels with its
     * address: a rewrite sets it, a reply swaps the two, and undoing NAT brings the old one back.
     * It is how a part knows an interface whose address is not assigned yet. */
    const void *src_owner, *dst_owner;
    bool reply;
};

/* Something that can fail: a link, a shared risk, a zone. Known by its address. */
struct hazard {
    const char *name;
    span at;
    const char *doubt; /* why it may be the same as any other, and what to supply; or NULL */
};

struct stage {
    const struct table *table; /* NULL: every packet takes exit 0 */
    /* Instead of a table: the reply of a connection that this tracker remembers has its NAT
     * undone and takes exit 1. All else takes exit 0. */
    const void *tracker;
    /* Packets here have arrived at this site (see struct member). If that is not where they were
     * going, they carry on through the table. Both requests and replies arrive. */
    const void *site;
    struct port back; /* with a site: where a reply starts */
    bool relays;      /* with a site: a load balancer, past which `direct` paths do not run */
    const struct hazard *const *hazards; /* the stage passes nothing if any of them fails */
    uint32_t hazard_count;
};

enum action_kind {
    /* The field gets the value. Where that has several, the device picks any of them. An address
     * of the other family than the packet's leaves the packet alone. */
    ACTION_SET,
    /* The field gets one fixed value out of these, but nobody knows which yet. */
    ACTION_SET_UNASSIGNED,
    /* Only the owner of the address field changes. */
    ACTION_OWN,
    /* The tracker remembers the connection: the header as it is now, and what to undo. */
    ACTION_REMEMBER,
    /* Only in a loose search: the request starts afresh. Its source gets this owner, which stands
     * for any, and the devices that it has crossed are forgotten, so its reply ends here. */
    ACTION_BLUR,
};

struct action {
    enum action_kind kind;
    enum field field;
    /* A value with several choices is known by its address: if a packet meets it again, it gets
     * the same choice. So give each unassigned address one value of its own, for good. */
    const struct value *value;
    const void *owner; /* for an address field; for ACTION_REMEMBER, the tracker */
    /* NAT, of an address or a port: the next ACTION_REMEMBER keeps the old value, and the reply
     * counts as lost unless it gets that back at the tracker. On ACTION_REMEMBER itself: it must
     * come back through the tracker, NAT or not. */
    bool undone;
    const char *doubt; /* ACTION_SET_UNASSIGNED: what to say if the answer depends on it */
    /* Many devices each set a value of their own here, and their packets then go the same ways.
     * Where no reply needs it, the value is kept in the packet sets, so that searches merge. */
    bool one_of_many;
    /* An address of the other family makes the packet one of that family. The same move must set
     * the other address too. */
    bool translates;
};

enum move_kind {
    MOVE_DROP,
    MOVE_END,     /* delivered; nothing is wrong */
    MOVE_PICK,    /* to any one of the ports, as the device likes; the usual move, to one port */
    MOVE_COPY,    /* to each of the ports */
    MOVE_EITHER,  /* to one of the ports, but the input does not say which: see `doubt` */
    MOVE_UNKNOWN, /* into something that is not modelled, where anything may happen */
};

/* Its vectors grow in `arena`. Strings and values must live as long as the part. */
struct move {
    struct arena *arena;
    enum move_kind kind;
    VEC(struct action) actions; /* run in order, before the packet goes on */
    VEC(struct port) ports;
    const char *doubt;      /* for MOVE_EITHER and MOVE_UNKNOWN: the cause, and what to supply */
    const char *assumption; /* printed with answers that rest on this move */
};

static inline void move_to(struct move *move, struct port port)
{
    if (move->kind == MOVE_DROP)
        move->kind = MOVE_PICK;
    vec_push(move->arena, &move->ports, port);
}

static inline void move_act(struct move *move, struct action action)
{
    vec_push(move->arena, &move->actions, action);
}

/* The explanation of a blocked path is the cheapest way through. With these costs it follows the
 * routes as they are, and prefers what the user can edit. */
enum { COST_EDIT = 4, COST_FIXED = 16, COST_REROUTE = 64 };

/* What an exit would do instead, if one setting were changed. */
struct repair {
    struct move move;
    uint32_t cost;
    uint32_t number; /* these two are the part's own, for explain */
    const void *data;
    const void *change; /* if not NULL: a path pays once for all repairs that share it */
};

struct repairs {
    struct arena *arena;
    const struct member *sender, *receiver; /* of the request; a reply goes to the sender */
    bool hurried;                           /* offer only what leads straight there */
    VEC(struct repair) list;
};

/* Adds a repair, and returns it for its move to be filled in. */
static inline struct repair *repairs_add(struct repairs *repairs, uint32_t cost)
{
    vec_push(repairs->arena, &repairs->list, (struct repair){{repairs->arena}, cost});
    return &vec_last(&repairs->list);
}

/* One step of a path, for a part to put into words. */
struct step {
    struct arena *arena; /* for the words */
    struct spot spot;
    uint32_t exit;
    const struct rule *rule;     /* that chose the exit, or NULL */
    const struct repair *repair; /* taken instead of the exit, or NULL */
    bool waived;                 /* the rule matches, and the fix is to exempt the packet */
    bool arrived;                /* this is the site that the packet was going to; no exit */
    const struct port *next;     /* where the packet goes; NULL at the end */
    struct header header;        /* the example packet, as it is here */
    /* The values that the path's packets have here, for the narrowest fix. NULL: any. Filled in
     * only for a repair, a waiver or a drop. */
    const struct value *values[FIELD_COUNT];
};

struct account {
    const char *kind;       /* as blockers have it: "security-group", "policy" */
    const char *component;  /* the user's name for it; NULL leaves the step out of the path */
    const char *node;       /* its id on the map, if that is not `component` */
    const char *text;       /* "inbound: no rule admits tcp/5432" */
    span at;                /* NO_SPAN for what is implicit */
    const char *fix;        /* for a repair, a waiver or a drop */
    bool fixed;             /* no setting can change it */
    const char *code;       /* Reachability Analyzer's explanation code */
    string_vec details;     /* key, value, key, value: more facts, for formats that want them */
    string_vec assumptions; /* that this step rests on */
};

/* An address that a member sends from or is called by. */
struct address {
    const struct value *value; /* NULL: any */
    bool unassigned;           /* it is one of `value`, but nobody knows which yet */
    const void *owner;         /* an assigned target is also called with no owner */
    /* For a source: where its packets start. Assigned sources with the same start and owner are
     * searched together, so members that behave alike should share both. */
    struct port start;
    const char *how; /* for a target: "its public address"; or NULL */
    bool relayed;    /* for a target: it is a load balancer's, so not for `direct` paths */
    bool is_public;  /* for a target: it is a host's address on the internet */
    bool blurs;      /* see struct part_class */
};

enum { FIRST_CLIENT_PORT = 32768 };

/* One thing that sends or receives: an interface, a service's tasks in one subnet, the internet. */
struct member {
    struct part *part;
    const char *name;
    const void *site; /* see struct stage; several members may share one */
    /* Each source is another way to send, and each target another way to be called. The targets
     * must include every address that can lead to the site within the part. Put the usual first. */
    VEC(struct address) sources, targets;
    /* A host is satisfied with any one of its addresses. Otherwise the member stands for all of
     * them and no others, as `internet` does, or an endpoint named by its address. */
    bool is_host;
    /* Where it stands for any address: those that really live there, if they can be guessed.
     * Examples prefer them; verdicts ignore them. */
    const struct value *usual;
    uint16_t first_source_port;  /* that it uses; 0 means FIRST_CLIENT_PORT */
    const struct hazard *hazard; /* that takes the member itself away, or NULL */
    const void *data;            /* the part's own */
    const char *doubt;           /* why its endpoint may do without it, or NULL */
};

/* What a name stands for. Endpoints and members are known by their addresses, and live as long as
 * the part. */
struct endpoint {
    const char *name;
    span at;
    VEC(const struct member *) members;
    bool expects_reply; /* by default */
    const char *doubt;  /* why nothing can be said about it, or NULL */
    const char *assumption;
    const char
        *one_of;      /* why only one of the members will exist, and nobody knows which; or NULL */
    bool perhaps_all; /* with `one_of`: even that is not known */
};

typedef VEC(const struct endpoint *) endpoint_vec;

struct filter {
    const char *key; /* "tag", "type", "subnet", "vpc" */
    const char *value;
    span at;
};

/* Endpoints that have the name, if there is one, and pass every filter. With neither, those that
 * `matrix` lists by default. */
struct pattern {
    const char *name;
    bool is_glob; /* the name has `*` or `?`, as in g_pattern_match_simple */
    VEC(struct filter) filters;
    span at;
};

/* A link from a design to another part. */
struct attachment {
    const char *name; /* of the gateway, connection or attachment */
    span at;
    const struct value *announces; /* the routes learnt over it, or NULL */
    struct port outward; /* where packets go that leave by it; its part is NULL if one-way */
};

struct part_class {
    /* `stage` and `move` come zeroed, but for the move's arena. */
    void (*describe)(const struct spot *spot, struct stage *stage);
    void (*follow)(const struct spot *spot, uint32_t exit, struct move *move);
    /* Offers ways past an exit: past a drop, above all. A repair may jump ahead, where the fix is
     * something that does not exist yet. Without any, the path shown ends at the drop. */
    void (*repair)(const struct spot *spot, uint32_t exit, struct repairs *repairs);
    void (*explain)(const struct step *step, struct account *account);
    /* For `via` and `avoid`. The endpoint may be another part's. */
    bool (*crosses)(const struct spot *spot, const struct endpoint *endpoint);

    /* Adds what the pattern selects. Several for a plain name mean that it is ambiguous. Returns
     * false after reporting an error, such as an unknown type in a filter. */
    bool (*select)(struct part *part, const struct pattern *pattern, struct arena *arena,
                   endpoint_vec *found, struct diags *diags);
    /* Adds the names that a misspelt one could mean. */
    void (*names)(struct part *part, struct arena *arena, string_vec *names);

    /* The rest may be NULL. */

    /* Joins a link before any question is asked, and gives the port where its packets come in.
     * Returns false after reporting an error. */
    bool (*attach)(struct part *part, const struct attachment *attachment, struct port *inward,
                   struct diags *diags);
    /* Adds the part to `results->map`. */
    void (*draw)(struct part *part, struct results *results);
    /* Whether nothing that could be set joins the two, which are both the part's own. */
    bool (*apart)(const struct member *a, const struct member *b);
    /* One owner for all these addresses, which blur, and are all public or all not. Its requests go
     * wherever any of theirs can, and perhaps further; its replies may be lost wherever any of
     * theirs can. So it can rule things out, but proves nothing else. */
    const void *(*blur)(struct part *part, const struct address *const *addresses, uint32_t count);
    /* Gives the blocker where the sender has no way to address the receiver, which is the part's.
     */
    void (*explain_no_call)(const struct member *sender, const struct member *receiver,
                            struct arena *arena, struct account *account);
};

/* The first member of a part's own structure. */
struct part {
    const struct part_class *class;
};

#endif
