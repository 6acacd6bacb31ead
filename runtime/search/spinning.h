/* A hang: every thread that can run goes round a short loop that changes nothing. */
#ifndef SEARCH_SPINNING_H
#define SEARCH_SPINNING_H

#include "machine.h"

/* Returns FAILED if the state is one. Loops that look at no atomic may be how an endless program
 * idles, so they count only if it `should_end`, and otherwise set the control block's `idles`.
 * Leaves the state as it was. */
enum status spinning_check(bool should_end);

#endif
