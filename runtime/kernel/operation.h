/* What the machine needs to know about each kind of request. */
#ifndef KERNEL_OPERATION_H
#define KERNEL_OPERATION_H

#include "kernel/model.h"
#include "machine.h"

/* Decides where threads may switch. An object is contended if several threads use it, one writes,
 * and no lock covers them all. */
enum role {
    ROLE_LOCAL,   /* commutes with everything */
    ROLE_PLAIN,   /* a memory access, which may race */
    ROLE_SYNC,    /* threads may switch before it, if its object is contended */
    ROLE_RELEASE, /* can only unblock others, so it needs no switch unless it is observed */
    ROLE_FINAL,   /* ends other threads, so they may always go first */
};

struct operation {
    const char *verb;    /* for the story; NULL leaves it out */
    const char *waiting; /* the same, of a thread that is paused at it */
    enum role role;
    bool writes;
    bool observes;    /* can tell that a release has not happened yet */
    bool memory;      /* its object must be valid memory, and conflicts with plain accesses */
    bool sized;       /* `a` is the object's size, which is otherwise 4 */
    bool cancellable; /* returns -ECANCELED to a cancelled thread */
    bool yields;      /* a fair scheduler lets others run now */
    /* NULL if it can always be done, in one way. May be asked about any thread. */
    struct offer (*offer)(const struct thread *thread, const struct request *request);
    /* For the current thread. NULL does nothing. */
    long (*perform)(const struct request *request, unsigned variant);
    /* The one thread that must move before a blocked request can, or NO_THREAD if any user of the
     * object may do. */
    int (*blocker)(const struct thread *thread, const struct request *request);
};

#define AS_DECLARATION(name) extern HIDDEN const struct operation op_##name;
OPERATIONS(AS_DECLARATION)
extern HIDDEN const struct operation *const operations[OP_COUNT];

#define BLOCKED ((struct offer){0})
#define READY ((struct offer){1, 1})

/* Blocked, unless the wait has a deadline. */
static inline struct offer offer_wait(bool ready, long deadline)
{
    return ready ? READY : deadline == FOREVER ? BLOCKED : (struct offer){1, 1, true, deadline};
}

static inline size_t request_size(const struct request *request)
{
    return operations[request->op]->sized ? (size_t)request->a : 4;
}

/* Reads an aligned 32-bit word as the thread's process sees it. */
uint32_t thread_peek(const struct thread *thread, uintptr_t address);
/* Makes the running step depend on one more object, as a writer and observer. */
void machine_touch(uintptr_t object);
/* The same as a reader: it commutes with others that do so. */
void machine_touch_lightly(uintptr_t object);
/* Ends the step, and the run unless `status` is RUNNING. */
_Noreturn void machine_stop(enum status status);
/* Records what is not modelled, and abandons the run. */
_Noreturn void machine_unmodelled(const char *format, ...) PRINTF_LIKE(1);

enum { ALL_STACKS = MAX_THREADS };
/* Marks the stack as written, so that the next commit looks at all of it. */
void stack_touch(unsigned stack);
/* Makes memory what the process sees, until overlay_leave. */
void process_enter(unsigned process);
/* Zeroes the dead part of a stack after a step. `sp` is 0 if its thread has ended. */
void stack_tidy(unsigned stack, uintptr_t old_sp, uintptr_t sp);
uintptr_t stack_top(unsigned stack);
/* Fails the run if the address is in a frame that another thread has left. */
void stack_check(uintptr_t address);
/* Reserves a slot, as the current thread's child. */
struct thread *thread_reserve(void);
/* Ends a thread. Its slot stays taken if it can be joined, or is the first of its process. */
void thread_finish(struct thread *thread, bool joinable);
void thread_release(struct thread *thread);
/* Marks the locks that an ending thread holds, since its slot may get a new owner. */
void locks_abandon(struct thread *thread);

/* The virtual time, in nanoseconds. */
uint64_t clock_now(void);
/* Moves the clock on to a deadline. Returns -ETIMEDOUT. */
long clock_time_out(long deadline);

#endif
