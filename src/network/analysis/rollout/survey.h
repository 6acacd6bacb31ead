/* What the parts of a rollout share: the state being looked at, and what is known of the others. */
#ifndef NETWORK_ANALYSIS_ROLLOUT_SURVEY_H
#define NETWORK_ANALYSIS_ROLLOUT_SURVEY_H

#include "network/graph/change.h"
#include "network/graph/graph.h"
#include "result/network.h"

/* Some changes and their standings. It stands for every state that agrees with it, whether or not
 * the changes' needs allow that state. */
typedef u32_vec cube;

static inline uint32_t literal_of(uint32_t change, enum standing standing)
{
    return 2 * change + standing;
}

static inline uint32_t literal_change(uint32_t literal)
{
    return literal / 2;
}

static inline enum standing literal_standing(uint32_t literal)
{
    return literal % 2;
}

/* Every state of the cube breaks the duty. */
struct pitfall {
    cube states;
    struct duty *duty;
};

typedef VEC(const struct pitfall *) pitfall_vec;

struct survey {
    struct transition *transition; /* the rollout's own or its stand-ins', as the duty has it */
    struct graph *graph;
    struct results *results;
    struct arena *arena;
    uint32_t count;      /* of changes */
    u32_vec *needed_by;  /* by change */
    GHashTable *renewed; /* the creation that replaces a thing, by its name and by its old self's */

    uint8_t *standings;
    u32_vec trail;    /* the literals that survey_settle made true, in order */
    uint32_t applied; /* how many of those */

    struct moment moment; /* the state last entered */
    const struct network *network;
    uint32_t states_examined;

    pitfall_vec pitfalls;
    string_vec doubts; /* what left some state undecided, in the results' arena */
};

void survey_begin(struct survey *survey, struct transition *transition, struct graph *graph,
                  struct results *results);
void survey_end(struct survey *survey);
bool survey_is_spent(const struct survey *survey);
void survey_doubt(struct survey *survey, const char *doubt);

/* Settles an open change, and with it all that it needs or all that need it. */
void survey_settle(struct survey *survey, uint32_t change, enum standing standing);
/* Opens the changes again that were settled since the trail had this length. */
void survey_reopen(struct survey *survey, uint32_t length);
/* Settles the fewest changes that a state of the cube has applied. Returns false if their needs
 * allow no such state. */
bool survey_reach(struct survey *survey, const cube *states);
bool survey_agrees(const struct survey *survey, const cube *states);
/* Adds a need, or with `add` false takes it away. */
void survey_set_need(struct survey *survey, uint32_t change, uint32_t needed, bool add);

/* Returns the network in that state. It lives until another state is entered. */
const struct network *survey_enter(struct survey *survey, const uint8_t *standings);

#endif
