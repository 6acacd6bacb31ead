/* The many ends of a question, in groups that one search can serve. */
#ifndef NETWORK_ANALYSIS_PARTIES_H
#define NETWORK_ANALYSIS_PARTIES_H

#include "network/analysis/call.h"

/* A member, as one of an endpoint's, with the address in question. */
struct party {
    uint32_t endpoint;
    const struct member *member;
    const struct address *address;
};

typedef VEC(struct party) party_vec;

static inline bool party_blurs(const struct party *party)
{
    return party->address->blurs && party->member->part->class->blur;
}

/* Packets are for addresses with no owner, or for one of two kinds that are not assigned yet. */
enum aim { AIM_OPEN, AIM_PRIVATE, AIM_PUBLIC, AIM_COUNT };

struct senders {
    party_vec parties;
    packet_set packets[AIM_COUNT]; /* still to be tried; the caller fills them in */
};

/* Receivers that have one unassigned address. */
struct callees {
    party_vec parties;
    packet_set packets; /* to that address */
    enum aim aim;       /* AIM_OPEN if it does not blur */
};

typedef VEC(struct senders *) senders_vec;
typedef VEC(const struct callees *) callees_vec;

struct receivers {
    party_vec members;    /* with no address */
    GHashTable *sites;    /* to a party_vec of those */
    packet_set addressed; /* to any of their assigned addresses */
    callees_vec unassigned;
};

/* These live in the inquiry's arena. */
senders_vec gather_senders(struct inquiry *inquiry, uint32_t first, uint32_t count);
/* Leaves out the addresses for which `is_wanted`, if given, is false. */
struct receivers gather_receivers(struct inquiry *inquiry, bool (*is_wanted)(const struct party *));

/* The packets with any of the parties' addresses in the field. */
packet_set parties_packets(struct graph *graph, enum field field, const party_vec *parties);

#endif
