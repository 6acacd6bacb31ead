/* A change small enough to try every subset of. Each state is written out as an input of its own
 * and given to `check`, which knows nothing of changes. A state is a bit for each change applied.
 */
#ifndef NETWORK_CHANGES_SCENARIO_H
#define NETWORK_CHANGES_SCENARIO_H

#include "base/random.h"
#include "result/rollout.h"

#include <glib.h>

enum { MOST_CHANGES = 9 };

struct scenario {
    unsigned seed, count;
    char names[MOST_CHANGES][24];
    unsigned needs[MOST_CHANGES];
    void (*write)(const struct scenario *scenario, unsigned state, GString *out);
    void *data;
    GPtrArray *properties; /* lines of a YAML list */
    bool is_natural; /* the rollout is not told the properties, which spell the natural ones */
};

/* How often each outcome came up, to show that the cases are not all alike. */
struct tally {
    unsigned safe, ordered, impossible, three_waves;
};

/* CANREACH_SEEDS=N tries more. */
unsigned scenario_seeds(unsigned usual);
struct results *scenario_check(const struct scenario *scenario, unsigned state);
struct results *scenario_diff(const struct scenario *scenario);
struct results *scenario_rollout(const struct scenario *scenario);
/* The diff's headlines and counts, to be freed. */
char *scenario_rows(const struct scenario *scenario);
/* Keeps at most `most` of the properties that hold at both ends, first those that break between. */
void scenario_choose_properties(struct scenario *scenario, unsigned most);
/* Fails the test unless the rollout agrees with every subset. Frees the properties. */
void scenario_verify(struct scenario *scenario, struct tally *tally);

/* These judge by `safe`, which has an item for each state. */

/* Whether the wave can follow what is done, in any order. */
bool wave_is_safe(const struct scenario *scenario, const bool *safe, unsigned done, unsigned wave);
/* 0 if no order is safe. */
unsigned fewest_waves(const struct scenario *scenario, const bool *safe);

#endif
