/* The evidence for a verdict about a state machine. */
#ifndef RESULT_MODEL_H
#define RESULT_MODEL_H

#include "result/result.h"

enum signal_role { SIGNAL_STATE, SIGNAL_INPUT, SIGNAL_DERIVED };

struct model_signal {
    const char *name;
    enum signal_role role;
    uint32_t width;
    struct place source;
    string_vec labels; /* of an enumeration, by code */
    /* For witnesses: its number among the file's states or inputs, its index if it is an element
     * of an array, and whether the model leaves a state open at the first step or later. */
    uint32_t position, index, index_width;
    bool free_at_start, free_later;
};

struct model_change {
    uint32_t signal;
    const char *value; /* as the model would write it */
    const char *bits;  /* '0' and '1', highest first */
};

typedef VEC(struct model_change) model_step;

/* The first step lists every signal, and each later one those that differ from the step before.
 * The inputs of a step lead to the next. */
struct model_trace {
    VEC(struct model_signal) signals; /* traces may share them */
    const bool *relevant;             /* by signal: it can influence the specification */
    VEC(model_step) steps;
    bool loops;
    uint32_t loop_start; /* if it loops: the step that follows the last */
    bool last_inputs_matter;
};

/* Facts that hold in every reachable state and rule out a violation. */
struct model_invariant {
    string_vec clauses, variables;
    uint32_t unnamed; /* further facts, about gates that have no name in the model */
    uint32_t depth;   /* the k of k-induction, or 0 */
};

struct graph_state {
    const char *label; /* a value for each variable, and * for one that is left out */
    bool initial, bad, reachable;
    u32_vec successors;
};

struct state_graph {
    string_vec variables;
    VEC(struct graph_state) states;
};

enum round_outcome { ROUND_PROVED, ROUND_SPURIOUS, ROUND_REAL, ROUND_UNFINISHED };

struct cegar_round {
    string_vec kept;
    const char *state_count; /* a decimal number, or "about 2^N" */
    enum round_outcome outcome;
    /* These only when an explanation was asked for: */
    struct model_trace *path;  /* the abstraction's counterexample, or NULL */
    struct state_graph *graph; /* for a small model, or NULL */
    u32_vec graph_path;        /* the path, as states of that graph */
    string_vec unhelpful;      /* variables that would not have ruled the path out */
    /* If spurious: */
    uint32_t breaks_at; /* the first step that the real model cannot take */
    string_vec added;
};

struct cegar_story {
    bool explained;
    const char *state_count;
    struct state_graph *graph; /* of the real model, or NULL */
    VEC(struct cegar_round) rounds;
};

enum witness_format { WITNESS_NONE, WITNESS_AIGER, WITNESS_BTOR2 };

struct model_evidence {
    const char *specification; /* as written, or NULL */
    const char *engine;        /* that decided it, or NULL */
    uint32_t depth;            /* if unknown: there is no violation within this many steps */
    struct model_trace *trace;
    struct model_invariant *invariant;
    struct model_trace *deadlock; /* a run to a state with no successor */
    struct cegar_story *cegar;
    enum witness_format witness_format;
    const char *witness_name;
};

/* Whether a change is worth showing: the last inputs of a run often lead nowhere. */
static inline bool model_change_matters(const struct model_trace *trace, const model_step *step,
                                        const struct model_change *change)
{
    return trace->last_inputs_matter || step != &vec_last(&trace->steps) ||
           trace->signals.items[change->signal].role != SIGNAL_INPUT;
}

#endif
