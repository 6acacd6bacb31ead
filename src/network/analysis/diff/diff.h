/* Which connections a change opens and closes, and why. */
#ifndef NETWORK_ANALYSIS_DIFF_DIFF_H
#define NETWORK_ANALYSIS_DIFF_DIFF_H

#include "network/analysis/inquiry.h"
#include "network/graph/change.h"

/* Compares the question's packets between its ends on the two sides. Adds a result for each pair
 * and direction of change, and an `unknown` one where that is undecided. What arrives only on a
 * side that `fails` is the bad answer. Returns false after reporting an error in the question. */
bool diff(const struct transition *transition, struct graph *graph, const struct question *question,
          const bool fails[SIDE_COUNT], struct results *results);

#endif
