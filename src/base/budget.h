/* The time and memory that one question may use. Engines poll it and answer `unknown` once it
 * is spent. Any thread may poll or cancel. */
#ifndef BASE_BUDGET_H
#define BASE_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum budget_stop { BUDGET_RUNNING, BUDGET_TIME, BUDGET_MEMORY, BUDGET_CANCELLED };

struct budget {
    double seconds; /* 0: no limit */
    size_t bytes;   /* resident memory of the process; 0: no limit */
    unsigned jobs;
    uint64_t seed;
    void (*progress)(const char *line, void *data);
    void *progress_data;

    double started;
    _Atomic double next_memory_check, next_progress;
    _Atomic bool has_status; /* an engine has reported progress */
    _Atomic enum budget_stop stop;
};

/* Starts the clock, and forgets an earlier stop. */
void budget_start(struct budget *budget);
/* Costs a few nanoseconds. Once true, stays true until the next start. */
bool budget_spent(struct budget *budget);
/* The same, but reports no progress. */
bool budget_spent_quietly(struct budget *budget);
/* Safe in a signal handler. */
void budget_cancel(struct budget *budget);
/* Says why it is spent, as a clause: "the time limit was reached". */
const char *budget_reason(const struct budget *budget);
double budget_elapsed(const struct budget *budget);
/* Reports a status line, but not in the first second and at most a few times a second. */
void budget_progress(struct budget *budget, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
