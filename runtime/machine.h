/* The program as a machine that the host steps, marks and restores.
 *
 * Every thread is paused at a request. A step performs one thread's request and lets it run on,
 * through further requests, up to the next one before which threads may switch. */
#ifndef MACHINE_H
#define MACHINE_H

#include "host.h"
#include "state/memory.h"

enum { NO_THREAD = -1 };

/* The ways in which a paused thread can go on. */
struct offer {
    uint32_t count;
    uint32_t real;  /* the variants after these are spurious, and cannot be waited for */
    bool times_out; /* the real one is a time-out */
    long deadline;
};

/* Where a step ends. */
enum grain {
    GRAIN_EXACT,    /* after the move's number of events */
    GRAIN_REDUCED,  /* at contended objects, taking a run of plain accesses as one */
    GRAIN_ACCESSES, /* at every contended object, and where the thread yields */
    GRAIN_SYNC,     /* before anything that synchronises, except a release */
    GRAIN_EVERY,    /* before every event that another thread could notice */
};

struct access {
    uintptr_t key;
    size_t size;
    uint32_t event; /* how many events of the step came before it */
    bool writes, plain, frees;
};

enum { MAX_ACCESSES = 512 };

/* What the last step did. */
struct footprint {
    uint64_t rivals; /* slots whose threads may, now or later, do something that conflicts */
    bool yielded;    /* it ended at a yield or a sleep, or ran for long */
    bool tried;      /* it did something that can tell whether a lock is held */
    bool watched;    /* it used an atomic, as a turn of a spin loop does */
    uint32_t count;
    struct access accesses[MAX_ACCESSES]; /* to contended memory */
};

struct path {
    struct move *moves;
    uint32_t count;
};

struct mark {
    struct memory_mark memory;
    uint32_t moves;
    uint64_t events;
};

extern HIDDEN struct path path; /* every move since the program began */
extern HIDDEN struct failure failure;
extern HIDDEN struct footprint footprint;
extern HIDDEN uint64_t events_run; /* along the path */
/* Whether steps wipe the dead part of the stack, which would make equal states hash apart. */
extern HIDDEN bool machine_tidies;
/* Whether exact steps, too, learn which objects are contended. */
extern HIDDEN bool machine_watches;

/* Makes the caller of context_boot the first thread. */
void machine_init(void);
/* What the thread in this slot, if there is one, can do. */
struct offer machine_offer(unsigned thread);
/* Fills in an offer for every slot in use, and returns how many there are. Applies the settings
 * that depend on other threads. `*stuck` tells whether no thread has a real move, or some wait
 * for each other. */
unsigned machine_offers(struct offer *offers, bool *stuck);
/* Makes a move that is on offer, and adds it to the path. `move.events` is a limit; 0 is the
 * default. */
enum status machine_step(struct move move, enum grain grain);
/* The rivals of the thread's next event, and whoever might unblock it. */
uint64_t machine_rivals(unsigned thread);
/* Nothing that the only thread does can race. */
bool machine_alone(void);
/* Runs the program until there is something to choose, or for a long time. */
enum status machine_run_alone(void);

/* These set `failure` and return FAILED. */
enum status machine_deadlock(void);
enum status machine_hang(unsigned thread, const char *message);
/* Ends the running step as FAILED. The message says what the current thread does. */
_Noreturn void machine_fail(enum failure_kind kind, const char *format, ...) PRINTF_LIKE(2);
/* Returns the number of return addresses stored, innermost first. */
unsigned failure_stack(uint64_t *pcs, unsigned max);
/* Hands the failure and the path to the driver, unless another worker was first. */
void failure_publish(void);

/* Marks nest: restoring one gives up those made after it. */
struct mark state_mark(void);
/* A quicker mark, for when no step has been made since the last commit. */
struct mark state_position(void);
/* Also rewinds `path` and clears `failure`. */
void state_restore(struct mark mark);
/* A quicker restore, for when no step has been made since the last mark or restore. */
void state_rewind(struct mark mark);

/* Sets what standard input and the control block's `input_path` hold. Does not copy it. */
void input_set(const uint8_t *data, size_t size);

/* Runs to the end under a random schedule, or for `max_events` more events. Returns WANTS_INPUT
 * at a read of the input while none is set. */
enum status schedule_run(uint64_t seed, uint64_t max_events);

#endif
