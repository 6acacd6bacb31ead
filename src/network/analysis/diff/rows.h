/* What a change does between one pair of ends. */
#ifndef NETWORK_ANALYSIS_DIFF_ROWS_H
#define NETWORK_ANALYSIS_DIFF_ROWS_H

#include "network/analysis/diff/causes.h"
#include "network/analysis/sweep.h"

/* Adds a result for each difference. `flows` has each side's requests, and `direct` those that need
 * no load balancer, where the receiver has one. A flow is NULL if it is empty. */
void compare_connection(struct comparer *comparer, const struct connection *connection,
                        const struct flow *const flows[SIDE_COUNT],
                        const struct flow *const direct[SIDE_COUNT]);

#endif
