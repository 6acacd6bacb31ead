/* What the fuzzing driver (src/program/fuzz/) and one worker say to each other. It lies in the
 * control block's extension. The worker searches; the driver owns the files and the solver. */
#ifndef FUZZ_EXCHANGE_H
#define FUZZ_EXCHANGE_H

#include "fuzz/ring.h"
#include "fuzz/trace/formula.h"
#include "protocol.h"

#define FORK_SERVER_OBJECT "canreach-forking.o"
#define UNDEFINED_OBJECT "canreach-undefined.o"
#define HARNESS_LIBRARY "libcanreach-harness.a"

enum {
    EXCHANGE_VERSION = 1, /* a program built with AddressSanitizer may hold an earlier worker */
    FUZZ_MAX_INPUT = 1 << 22,
    FUZZ_MAX_TOKEN = 128,
    FUZZ_MAX_MOVES = 1 << 18,
    FUZZ_MAX_PROBES = 1 << 23,
};

enum message_kind {
    MESSAGE_INPUT, /* one to try; or, to the driver, one that did something new */
    /* To the worker. */
    MESSAGE_TOKEN,
    MESSAGE_SOLUTION,
    MESSAGE_END, /* of the first inputs, or of the solutions to a formula */
    /* To the driver. */
    MESSAGE_FAILURE, /* struct fuzz_failure, its moves, then its input */
    MESSAGE_FORMULA, /* `formula` is filled in for this input */
};

struct fuzz_failure {
    struct failure failure;
    uint64_t frames[MAX_FRAMES]; /* return addresses, innermost first, ended by 0 */
    uint64_t cause;              /* equal for failures of one kind at one place */
    uint64_t max_events;         /* of a hang: how long a replay must wait */
    double start_seconds;        /* that the program took to reach its input */
    uint32_t move_count, input_size;
    bool minimal; /* otherwise a smaller input follows */
};

struct fuzz_settings {
    uint32_t max_length;
    uint64_t max_runs; /* besides those of the first inputs */
    double run_seconds;
    bool uniform, keep_going, solver;
    bool probing; /* do not search: see which probes the inputs pass */
};

enum technique { BY_IMPORT, BY_MUTATION, BY_SUBSTITUTION, BY_VALUES, BY_SOLVER, TECHNIQUES };

struct fuzz_counts {
    _Atomic uint64_t executions, edges, entries;
    _Atomic uint64_t abandoned;  /* runs that met something unmodelled, or a false assumption */
    _Atomic uint64_t unfinished; /* slow inputs that wait to be run to their end */
    _Atomic uint64_t edges_by[TECHNIQUES];
    _Atomic bool reads_input, ended_unread; /* what the program did when it was started */
    _Atomic bool ran_corpus, threaded;
};

struct exchange {
    uint32_t version;
    struct fuzz_settings settings;
    struct fuzz_counts counts;
    struct ring to_worker, to_driver;
    struct formula formula;
    uint32_t probe_count;
    uint64_t probes[FUZZ_MAX_PROBES]; /* addresses of instructions, ascending */
    bool passed[FUZZ_MAX_PROBES];
};

_Static_assert(sizeof(struct exchange) <= EXTENSION_SIZE, "the exchange must fit");

static inline struct exchange *exchange_of(struct control *block)
{
    return (struct exchange *)block->extension;
}

#endif
