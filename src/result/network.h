/* Evidence about networks. */
#ifndef RESULT_NETWORK_H
#define RESULT_NETWORK_H

#include "result/result.h"

/* A field and its values, as a design would write them: "10.0.0.0/8", "1024-65535", "tcp". */
struct field_values {
    const char *field;
    bool negated;
    string_vec values;
    const char *name; /* that says it better than the values do, or NULL */
};

/* Every combination of these values. A field that is left out may have any. */
struct packet_box {
    VEC(struct field_values) fields;
};

/* Boxes that do not overlap. */
struct packet_list {
    VEC(struct packet_box) boxes;
    bool incomplete; /* there are more than could be listed */
};

struct hop {
    const char *kind;      /* "security-group", "policy"; "endpoint" is a VPC endpoint */
    const char *component; /* the user's name for it */
    const char *node;      /* its id on the map */
    const char *text;
    struct place source;      /* no file where it is implicit */
    struct packet_box header; /* the example packet as it comes to this hop */
    const char *rewritten;    /* the example in a few words, if it changed since the last hop */
    string_vec details;       /* key, value, key, value */
    const char *side;         /* of a cause in a diff: "before" or "after" */
    bool in_reply;
    bool blocks;
    bool uncertain;   /* the inputs do not say whether the packet passes */
    bool fixed;       /* no setting can change it */
    const char *fix;  /* or NULL */
    const char *code; /* Reachability Analyzer's, or NULL */
};

typedef VEC(struct hop *) hop_vec;

/* The packets of one pair, where a result speaks of many. */
struct pair_packets {
    const char *from, *to;
    struct packet_list packets;
    bool accepted; /* all of them, by a baseline */
};

struct network_evidence {
    const char *from, *to;
    bool from_host, to_host;    /* the addresses at that end are simply its own */
    struct packet_list packets; /* those that the verdict or finding is about, as they enter */
    bool has_packets;
    const char *count; /* in decimal, or NULL */

    /* One path, where there is one to show. */
    struct packet_box example;
    const char *example_text; /* NULL without a path */
    const char *sender, *receiver, *sender_address, *receiver_address;
    hop_vec hops, reply_hops;
    bool arrives;     /* the hops lead to the receiver, if the blockers are changed */
    bool complete;    /* so does the reply, if there is one: no blocker is missing */
    hop_vec blockers; /* also among the hops; those that can be edited come first */

    /* path */
    bool partial;
    struct network_evidence *rest; /* if partial: what does not arrive, and why */

    /* check */
    VEC(struct pair_packets) violations; /* every offending pair */
    bool accepted;                       /* by the baseline */
    hop_vec failed;                      /* a smallest set of failures that breaks it */

    /* diff and lint */
    const char *change;    /* "opened" or "closed" */
    const char *component; /* that a finding is about */
    hop_vec causes;        /* the rules behind it */

    /* rollout */
    struct rollout_evidence *rollout;
};

/* The network, for drawing and browsing. */

struct map_rule {
    const char *text; /* with each name beside its value */
    struct place source;
};

struct map_node {
    const char *id; /* unique; what hops refer to */
    const char *label;
    /* "network" in a design; "vpc", "zone", "subnet", "instance", "security-group" and so on. */
    const char *kind;
    const char *parent; /* the id of the box that it is drawn in, or NULL */
    const char *detail; /* such as its addresses; or NULL */
    struct place source;
    bool is_setting; /* browsed, but not drawn: a security group, a route table */
    string_vec uses; /* ids of the settings that apply to it */
    VEC(struct map_rule) rules;
};

struct map_link {
    const char *from, *to;             /* ids of nodes */
    const char *from_label, *to_label; /* interfaces; or NULL */
    const char *id;                    /* what hops refer to; or NULL */
    bool one_way;
    struct place source;
};

struct network_map {
    VEC(struct map_node) nodes;
    VEC(struct map_link) links;
    string_vec quotes; /* "file:line:column", the text of the rule there, and so on */
};

#endif
