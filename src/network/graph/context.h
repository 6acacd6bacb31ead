/* What has happened to a packet on its way: rewrites, and the connections that remember it.
 *
 * Packet sets are never rewritten. They always speak of packets as they entered, and of values
 * that NAT picked; the context says which of those variables, or which constant, each field now
 * holds. So an answer needs no mapping back, and undoing NAT is exact: the old binding returns. */
#ifndef NETWORK_GRAPH_CONTEXT_H
#define NETWORK_GRAPH_CONTEXT_H

#include "network/graph/compiler.h"
#include "network/graph/part.h"

/* A variable, or VARIABLE_COUNT plus a constant. An address is a number in `addresses`. */
typedef uint32_t binding;

/* The fields that name a connection come first. */
enum { TUPLE_FIELDS = FIELD_SRC_PORT + 1, ADDRESS_FIELDS = 2 };

/* What NAT replaced. 0 where it replaced nothing. */
struct saved {
    const void *owners[ADDRESS_FIELDS];
    binding fields[TUPLE_FIELDS];
    uint16_t owed; /* the reply is lost unless it comes back for it */
    uint16_t family;
};

struct context {
    const void *owners[ADDRESS_FIELDS];
    struct saved saved; /* until a tracker takes it */
    binding fields[FIELD_COUNT];
    uint32_t connections, slots; /* lists: 0, or a cell's number plus one */
    uint8_t family, entered;     /* as it is now, and as the packet sets have it */
    uint16_t reply;
    uint16_t tracking; /* connections are remembered, since a reply will be sent */
    uint16_t loose;    /* the search only rules things out, so it may go too far */
};

struct contexts {
    struct compiler *compiler;
    struct interner all, addresses, connections, slots;
};

/* The slots that a move fills, and the values that they may take. */
struct picks {
    uint32_t chosen, unassigned; /* variables */
    uint32_t forgotten;          /* by a loose search, since no field holds them any more */
    packet_set chosen_values, unassigned_values;
    const char *doubt;
};

void contexts_start(struct contexts *contexts, struct compiler *compiler);
void contexts_clear(struct contexts *contexts);

struct context context_new(enum family family, const void *src_owner, const void *dst_owner,
                           bool tracking);
/* Runs a move's actions. Returns false if the slots run out. */
bool context_act(struct contexts *contexts, struct context *context, const struct move *move,
                 struct picks *picks);
/* Makes it the reply's context. */
void context_turn(struct context *context);
void context_set(struct contexts *contexts, struct context *context, enum field field, u128 value);

/* Sorts replies into exit 0 for strangers, and exit N for the context's Nth connection. One that
 * they match only if NAT picked alike twice is doubted, and counts only if N is past `after`. */
classifier context_recognise(struct contexts *contexts, const struct context *context,
                             const void *tracker, uint32_t after);
/* Undoes the NAT of the Nth connection. */
void context_recall(struct contexts *contexts, struct context *context, uint32_t nth);
/* Whether the reply has yet to pass a tracker that it must, or has been translated afresh. */
bool context_is_translated(const struct contexts *contexts, const struct context *context);

classifier context_classifier(struct contexts *contexts, const struct context *context,
                              struct table_view view);
/* The packets that match as they are now. */
packet_set context_match(struct contexts *contexts, const struct context *context,
                         struct match match);
struct header context_header(const struct contexts *contexts, const struct context *context,
                             const struct assignment *assignment);
/* The values that a field has now, over these packets. NULL: any. */
const struct value *context_values(struct contexts *contexts, const struct context *context,
                                   enum field field, packet_set packets, struct arena *arena);

#endif
