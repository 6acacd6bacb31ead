/* A program under test, and launches of it under the runtime. */
#ifndef PROGRAM_TARGET_H
#define PROGRAM_TARGET_H

#include "base/budget.h"
#include "program/runtime.h"
#include "protocol.h"

struct target {
    struct diags *diags;
    const char *path; /* absolute */
    const char *const *argv;
    const char *directory; /* where it runs */
    const char *identity;  /* changes when it is rebuilt */
    const struct runtime *runtime;
    bool instrumented; /* built by `canreach cc` */
    bool sanitized;    /* it has a sanitizer's runtime, which cannot live with ours */
    bool forks;        /* and so has a fork server, which can fuzz and replay it */
    bool checks_undefined;
};

/* Finds and checks the executable. The result lives in the arena of `diags`. Returns NULL after
 * reporting an error. */
struct target *target_open(struct diags *diags, const char *const *argv);
/* The same, with no runtime, for a program that was run before. If the one at `path` is gone or
 * has another identity, it is looked for from here as its arguments name it. */
struct target *target_reopen(struct diags *diags, const char *path, const char *const *argv,
                             const char *directory, const char *identity);

struct launch {
    const struct target *target;
    struct control *control;
    int control_file, error_file;
    int pid; /* 0 unless it is running */
    int wait_status;
    double overtime; /* for how long launch_finish lets it outlast the budget */
};

/* Fill in the rest of the control block before starting it. Returns NULL after reporting an
 * error. */
struct launch *launch_new(const struct target *target, enum mode mode,
                          const struct settings *settings);
/* The same with the control block in an open file, which it takes over. */
struct launch *launch_in_file(const struct target *target, int file, enum mode mode,
                              const struct settings *settings);
/* Has the runtime stop at this much memory, or for 0 at half of the machine's. */
void launch_limit_memory(struct launch *launch, size_t bytes);
/* Says which limit has stopped it, as a clause, or returns NULL. */
const char *launch_limit_reached(const struct control *control, struct budget *budget);
/* Returns false after reporting an error. */
bool launch_start(struct launch *launch);
/* Starts it under gdb, on the caller's terminal. `commands` ends with NULL. */
bool launch_debug(struct launch *launch, const char *const *commands);
/* Returns whether it has ended, waiting at most this long. */
bool launch_wait(struct launch *launch, double seconds);
/* Waits for the end, and brings it about once the budget is spent. Calls `poll`, unless it is
 * NULL, now and then. Returns false after reporting that the runtime did not do its job. */
bool launch_finish(struct launch *launch, struct budget *budget,
                   void (*poll)(const struct launch *launch, struct budget *budget));
/* Reports why an ended launch went wrong and returns false, or returns true if it did not. */
bool launch_check(const struct launch *launch);
/* Kills it if it is running. Accepts NULL. */
void launch_free(struct launch *launch);

#endif
