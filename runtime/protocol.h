/* What the driver (src/program/) and the runtime inside the program under test say to each other:
 * one block of shared memory, whose descriptor is named by an environment variable.
 *
 * Witnesses and snapshots hold the runtime that made them, and a program built with
 * AddressSanitizer holds its fork server, so a driver meets the runtimes of all earlier releases.
 * Nothing here may therefore change its place, size, value or meaning. An enum may grow at its end;
 * so may the control block, by fields that an earlier runtime can ignore or leave zero. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define RUNTIME_LIBRARY "libcanreach-rt.so"
#define CONTROL_VARIABLE "CANREACH_CONTROL"

enum {
    PROTOCOL_VERSION = 1,
    MAX_THREADS = 256, /* alive at once, over all processes */
    MAX_MOVES = 1 << 22,
    MAX_FRAMES = 24,
    MAX_EVENTS = 1000,
    MAX_GAPS = 16,
    MAX_MODULES = 128,
    MAX_CHOICES = 4096,
    MAX_PATH = 4096,
    MAX_OUTPUT = 4096,
    MAX_INPUT_BYTES = 1 << 28,
    EXTENSION_SIZE = 1 << 28,
    PAGE_BYTES = 4096,
};

enum mode { MODE_EXPLORE, MODE_SAMPLE, MODE_SHRINK, MODE_REPLAY, MODE_SESSION, MODE_FUZZ };

/* What decides how a run behaves, and so belongs in a witness. */
struct settings {
    bool exit_is_failure;
    bool allow_races;
    bool no_spurious;    /* no spurious wake-ups or failures of a weak compare-exchange */
    bool patient;        /* a wait times out only when no thread can run */
    bool quick_reuse;    /* freed blocks are soon reused, so that endless programs stay finite */
    uint64_t heap_limit; /* bytes in use at once; 0: no limit */
    uint64_t max_events; /* a replay that goes past this hangs; 0: no limit */
    double step_seconds; /* so does this much CPU time without an event; 0: no limit */
};

/* An event is one memory access or call that the runtime sees. In a move, one thread takes one
 * of the variants of the event that it is paused at, and runs for that many events in all. */
struct move {
    uint32_t thread, variant, events;
};

enum status { RUNNING, FINISHED, FAILED, WANTS_INPUT, ABANDONED, OUT_OF_STEPS };

enum failure_kind {
    FAILURE_NONE,
    FAILURE_DEADLOCK,
    FAILURE_ASSERTION,
    FAILURE_RACE,
    FAILURE_MEMORY,
    FAILURE_CRASH,
    FAILURE_HANG,
    FAILURE_EXIT,
};

struct failure {
    enum failure_kind kind;
    uint32_t thread;
    uint64_t pc;
    char message[256]; /* what the thread does: "fails assert(n > 0)" */
};

enum event_role {
    EVENT_DONE,
    EVENT_WAITING, /* what a thread is paused at */
    EVENT_HOLDING, /* a lock that a waiting thread has */
    EVENT_FAILING,
    EVENT_RELATED, /* where the block in a memory error came from or went */
};

/* A line of a story: "VERB OBJECT DETAIL". */
struct event {
    enum event_role role;
    uint32_t thread, process;
    int32_t other;   /* the thread that it waits for, or -1 */
    uint64_t object; /* an address for the driver to name, or 0 */
    uint64_t size;
    /* For an object on a stack, the frame that holds it. */
    uint64_t frame_pc, frame_top, frame_bottom;
    /* For one on the heap, its block, and the calls that allocated that. */
    uint64_t block, origin[MAX_FRAMES];
    char verb[64];
    char object_name[80]; /* where the runtime knows better */
    char detail[96];
    uint64_t frames[MAX_FRAMES]; /* return addresses, innermost first, ended by 0 */
};

struct module {
    uint64_t base;
    char path[1024];
};

struct choice {
    uint32_t thread, variant;
    bool spurious;
};

/* A page of a memory image. */
struct image_page {
    uint64_t address;
    uint8_t bytes[PAGE_BYTES];
};

/* What an image needs besides its pages. */
struct image_state {
    uint64_t layout; /* a hash of where everything is mapped */
    uint64_t hash[2];
    uint64_t steps;
    enum status status;
    struct failure failure;
};

enum session_command {
    SESSION_LOOK,
    SESSION_WAIT,     /* the same; but as the first command, it keeps the program from starting */
    SESSION_INSPECT,  /* describes the threads in the control block's `ending` */
    SESSION_STEP,     /* of `thread` with `variant`, or by priority if `thread` is -1 */
    SESSION_CONTINUE, /* by priority, between commands */
    SESSION_FREEZE,
    SESSION_DUMP, /* writes every page to `file` */
    SESSION_LOAD, /* from `file`, whose pages are in order, and `loaded` */
    SESSION_READ, /* `size` bytes at `address` into the control block's `extension` */
};

struct session {
    _Atomic uint32_t asked, answered; /* futex words that count commands */
    _Atomic bool running;
    bool detached; /* it outlives the driver */
    int32_t pid;
    enum session_command command;
    int32_t thread;
    uint32_t variant;
    uint64_t address, size;
    char file[MAX_PATH];
    int32_t priorities[MAX_THREADS];
    struct image_state loaded;

    char refusal[160]; /* empty if the command was done */
    struct image_state state;
    uint32_t choice_count;
    struct choice choices[MAX_CHOICES];
};

/* Counts distinct values, and sums them to compare two such sets. */
struct tally {
    _Atomic uint64_t count, digest;
};

struct control {
    /* From the driver. */
    uint32_t version;
    enum mode mode;
    struct settings settings;
    bool instrumented;
    bool unreduced;  /* switch threads at every event, and try every thread */
    bool keep_going; /* do not stop at the first failure */
    bool debugged;   /* trap at the failure */
    uint32_t jobs;
    uint64_t seed;
    uint64_t max_executions; /* of sampling; 0: no limit */
    uint64_t max_bytes;
    _Atomic bool stop;
    char input_path[MAX_PATH]; /* a file that holds the input, as standard input does */
    uint64_t input_size;

    /* From the runtime. */
    _Atomic bool started, done;
    bool exhausted, out_of_memory;
    _Atomic bool concurrent; /* the program had a second thread or process */
    char error[256];         /* why the runtime itself gave up */
    _Atomic uint64_t states, transitions, executions, table_bytes, rounds;
    struct tally final_states, failures;
    _Atomic uint32_t failure_kinds; /* a bit for each */
    _Atomic bool failure_claimed;
    struct failure failure;
    _Atomic uint32_t gap_count;
    struct event gaps[MAX_GAPS]; /* what was not modelled */
    uint32_t weak_count;
    struct event weak[MAX_GAPS];   /* atomics with a weaker order than sequential consistency */
    _Atomic uint32_t module_count; /* may pass MAX_MODULES */
    struct module modules[MAX_MODULES];
    uint64_t event_count; /* of which the last MAX_EVENTS are kept, as a ring */
    struct event events[MAX_EVENTS];
    uint32_t ending_count;
    struct event ending[MAX_THREADS * 4];
    uint64_t output_size; /* likewise a ring */
    char output[MAX_OUTPUT];

    /* Both ways. */
    struct session session;
    uint32_t move_count;
    struct move moves[MAX_MOVES];
    uint8_t input[MAX_INPUT_BYTES];
    _Alignas(PAGE_BYTES) uint8_t extension[EXTENSION_SIZE];

    /* From the runtime. */
    _Atomic bool ends;  /* some run has come to its end */
    _Atomic bool idles; /* some run has come to a loop that changes nothing */
};

#endif
