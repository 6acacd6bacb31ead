/* The way from one network to another, in changes that each happen at once.
 *
 * In a *state*, each change is pending, applied or left open. An open change is one more unknown
 * to the engine, so one search bounds every state that settling the open ones can give. */
#ifndef NETWORK_GRAPH_CHANGE_H
#define NETWORK_GRAPH_CHANGE_H

#include "network/graph/network.h"

#include <glib.h>

enum side { SIDE_BEFORE, SIDE_AFTER, SIDE_COUNT };
/* A settled change shows the side with the same number. */
enum standing { STANDING_PENDING, STANDING_APPLIED, STANDING_OPEN };
enum change_action { CHANGE_CREATE, CHANGE_UPDATE, CHANGE_DELETE };

#define NO_CHANGE UINT32_MAX

struct change {
    const char *name;
    enum change_action action;
    span at;
    u32_vec needs;           /* changes that always come first; they form no cycle */
    uint32_t replaces;       /* of a creation: the deletion of the thing's old self, or NO_CHANGE */
    bool may_overlap;        /* it needs that deletion, but could be told to come before it */
    bool is_rigid;           /* no bounds can be had if it is read while open */
    const char *doubt;       /* what parts say while it is open */
    void *data;              /* its maker's own */
    const char *order_doubt; /* why it may have more needs, or NULL */
};

struct transition;

/* One state, while it is being looked at. */
struct moment {
    struct transition *transition;
    struct arena *arena; /* lives as long as the state's network */
    uint8_t *standings;
    bool *was_read;
    u32_vec reads; /* the changes that parts have asked about; nothing else has mattered so far */
};

struct advice {
    const char *resource, *line, *text; /* see struct rollout_advice */
    span at;
};

struct transition {
    struct arena *arena;
    const struct network *sides[SIDE_COUNT];
    VEC(struct change) changes;
    GHashTable *edits[SIDE_COUNT]; /* the spans of settings that the other side lacks */
    string_vec reworded;           /* doubts that stand for other unknowns on the two sides */
    string_vec borders;            /* the names of ends past which the inputs describe nothing */
    bool reroutes;                 /* something changes on the way, and not just at an end */
    bool touches_replies;          /* a reply's fate can change while that of every request stays */
    bool tracks;       /* a design remembers connections, so its ends expect replies too */
    bool makes_tables; /* a state's network has tables of its own, which go with it */

    /* The same changes, between members that stand in for those that changed security groups have
     * elsewhere. NULL if none need to. */
    struct transition *stand_ins;

    /* Returns the network in the moment's state, which must not change while that is used. */
    const struct network *(*at)(struct moment *moment);
    /* For an endpoint of either side. No state differs from another between two ends that the
     * changes concern on neither side. */
    bool (*concerns)(const struct transition *transition, const struct endpoint *endpoint);
    /* Likewise: between two ends for which this is false, every state is as one of the sides. */
    bool (*wavers)(const struct transition *transition, const struct endpoint *endpoint);
    /* Whether the end's own settings may change. */
    bool (*edits_end)(const struct transition *transition, const struct endpoint *endpoint);
    /* A digest of the setting at this place on either side, whatever it is called and whatever
     * holds it. */
    uint64_t (*meaning)(const struct transition *transition, span at);
    /* Says how to make `then` wait for `first`. Returns false if no tool orders them. */
    bool (*advise)(const struct transition *transition, uint32_t first, uint32_t then,
                   struct advice *advice);
};

/* Returns the change's number. */
uint32_t transition_add(struct transition *transition, const char *name, enum change_action action,
                        span at);
void transition_mark_edit(struct transition *transition, enum side side, span at);
bool transition_rewords(const struct transition *transition, const char *doubt);
/* The open change that a doubt speaks of, or NO_CHANGE. */
uint32_t change_in_doubt(const struct transition *transition, const char *doubt);

/* NO_CHANGE counts as applied. */
enum standing moment_read(struct moment *moment, uint32_t change);

#endif
