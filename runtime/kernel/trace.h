/* Telling the driver what happened, as events with call stacks. */
#ifndef KERNEL_TRACE_H
#define KERNEL_TRACE_H

#include "kernel/model.h"

/* Whether requests go into the story. Plain accesses do only if they are known to be shared. */
extern HIDDEN bool tracing;
/* The block in the memory error that an earlier run of the same moves ended in. */
extern HIDDEN uintptr_t trace_culprit_block;

void trace_init(void);
/* Call stacks are dear, so a long run is traced twice: to count its events, and then to tell of
 * those that the story has room for. */
void trace_only_count(void);
void trace_only_the_end(void);
/* Call before the request is performed. */
void trace_request(const struct request *request);
/* Replaces the verb of the request being performed, or adds to what is said of it. */
void trace_verb(const char *format, ...) PRINTF_LIKE(1);
void trace_detail(const char *format, ...) PRINTF_LIKE(1);
/* Notes where the block in a memory error came from or went. */
void trace_block(uintptr_t block, bool freed);
void trace_output(const void *text, size_t size);
/* Starts an event of the current thread, with its call stack. */
void trace_here(struct event *event, uintptr_t object);
/* Notes something that rules out a proof, once. */
void trace_gap(const char *text);
/* The same for something that is no loss to a search that only samples. */
void trace_doubt(const char *text);
/* Describes what every thread is paused at. */
void trace_threads(void);
/* Describes the failure. */
void trace_ending(void);

/* Stores the return addresses of a paused guest, or with NULL those of a signal's victim, and ends
 * them with 0 if there is room. Returns how many there are. */
unsigned trace_stack(struct saved_registers *guest, uint64_t *pcs, unsigned max);
/* Called on a fault. Does not return if it was the unwinder's. */
void trace_recover(void);

#endif
