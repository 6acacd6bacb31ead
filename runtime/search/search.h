/* The things that the driver can ask for. Each starts before the program has run. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "machine.h"

void explore_main(void);
void sample_main(void);
void shrink_main(void);
void replay_main(void);
void session_main(void);
void fuzz_main(void);

/* Like schedule_run, with a limit on the steps too. */
enum status schedule_run_steps(uint64_t seed, uint64_t max_events, uint32_t max_steps);

/* Runs the program up to its first choice, and marks that state. Returns false if that settled
 * the question. */
bool search_begin(struct mark *root);
/* Records the failure that a step has ended in, and stops the search unless it is to go on. */
void search_found_failure(void);
/* Makes random runs from `root` until they have taken about this many steps. */
void sample_for(struct mark root, uint64_t steps, uint64_t runs);
/* The most steps that one of them took to come to its end. */
extern HIDDEN uint32_t longest_sample;
/* Stops the search, and returns true, if it has outgrown its memory. */
bool search_out_of_memory(void);
void search_found_end(void);

/* Forks into `count` processes, and returns this one's number. */
unsigned workers_start(unsigned count);
/* Gives up if a worker has died. */
void workers_check(void);
/* Ends every worker but the first, which waits for them. */
void workers_finish(void);
extern HIDDEN unsigned worker_number;

#endif
