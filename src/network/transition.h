/* Finds the changes between two loaded networks. */
#ifndef NETWORK_TRANSITION_H
#define NETWORK_TRANSITION_H

#include "network/graph/change.h"
#include "network/graph/reading.h"

/* Both networks must have been read with this reading's arena and diagnostics, and the transition
 * lives as long as they do. */
struct transition *transition_new(struct reading *reading, const struct network *before,
                                  const struct network *after);

#endif
