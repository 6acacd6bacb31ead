/* A duty is a property between some of its ends. Pairs that hang on different changes become
 * different duties, so that the cases of one are not multiplied by those of another. */
#ifndef NETWORK_ANALYSIS_ROLLOUT_DUTY_H
#define NETWORK_ANALYSIS_ROLLOUT_DUTY_H

#include "network/analysis/rollout/roster.h"

struct probe;

struct property {
    const struct question *question;
    struct roster from, to;
    VEC(struct roster) via, avoid;
    /* Judges the question, which has been put in the terms of the state's network. */
    void (*judge)(struct probe *probe, const struct network *network,
                  const struct question *question);
    void *data; /* the judge's own */
    struct transition *transition;
};

struct duty {
    const struct property *property;
    entry_vec from, to;
    VEC(cube) safe;
    pitfall_vec pitfalls;
    bool is_exhausted; /* every state that the needs allow is safe or among the pitfalls */
};

typedef VEC(struct duty *) duty_vec;

enum finding { FINDING_SAFE, FINDING_UNSAFE, FINDING_OPEN };

/* A pair that the bounds leave undecided. A NULL end stands for every one. */
struct gap {
    const struct roster_entry *from, *to;
    u32_vec changes; /* the open ones that make a difference */
};

/* One look at one duty in one state. */
struct probe {
    struct survey *survey;
    const struct duty *duty;
    struct arena *arena;
    struct results *evidence; /* gets a result that shows the violation; NULL for none */
    enum finding finding;
    VEC(struct gap) gaps;
    string_vec doubts; /* those that no change is behind */
};

/* Release it with probe_end. The survey's moment then tells which changes it read. */
struct probe duty_probe(struct survey *survey, const struct duty *duty, const uint8_t *standings,
                        struct results *evidence);
void probe_end(struct probe *probe);
/* For judges. `data` is the probe. */
void probe_undecided(void *data, const struct endpoint *from, const struct endpoint *to,
                     const string_vec *doubts);
/* Adds a duty for each set of changes that the probe's gaps hang on. */
void duty_divide(const struct probe *probe, duty_vec *parts);

/* For a property that an input states. Returns NULL if it has no ends on the way, and so concerns
 * only the end state. */
struct duty *stated_duty(struct survey *survey, const struct question *question);
/* What is reachable on both sides stays so, and so does what is blocked on both. */
void natural_duties(struct survey *survey, duty_vec *duties);

#endif
