/* What the parts of model_prove share: the schedule (prove.c), the checks of the model as a whole
 * (sanity.c), and the decision of one specification (decide.c). */
#ifndef MODEL_PROVER_H
#define MODEL_PROVER_H

#include "model/prove.h"
#include "model/temporal/monitor.h"

/* ANSWER_LATER: more work could settle it. ANSWER_NEVER: it could not. */
enum answer { ANSWER_LATER, ANSWER_YES, ANSWER_NO, ANSWER_NEVER };

struct prover {
    struct model *model;
    const struct prove_options *options;
    struct results *results;
    struct limits limits; /* for each search in this turn */
    enum answer has_fair_run, can_deadlock;
    uint32_t longest_run;   /* in steps; 0 if no end is known */
    uint64_t deadlock_work; /* the most that has been tried */
    struct model_trace *deadlock;
    const struct model_trace *last_trace; /* that a specification was given */
    struct prover *whole; /* if the model is a slice: the prover of the model as read */
};

/* What a search for a run found. */
struct search {
    struct circuit circuit; /* that the finding is about */
    struct finding finding;
    bool loops;
    uint32_t loop_start;
    struct cegar_story *story;
};

/* With `chosen`, these use the engine that the user chose; otherwise all of them. The caller
 * releases the finding. */
struct search search_bad(struct prover *prover, const struct circuit *circuit, bool chosen);
/* Looks for an endless run of `circuit` that meets the fairness. */
struct search search_endless(struct prover *prover, const struct circuit *circuit,
                             const fairness_list *fairness, bool chosen);

/* Whether `bad` can be reached from each of the model's initial states. If not, `start` gets one
 * from which it cannot, as a trace of one step. The model's constraints must not read inputs. */
enum answer search_from_every_start(struct prover *prover, const struct circuit *circuit,
                                    struct trace *start);

/* sanity.c. Answers are remembered. */
/* Whether the constraints allow a first step. Sets `longest_run` if they plainly end every run. */
enum answer model_has_start(struct prover *prover);
/* Reports the hazard as an error, if it can be reached. */
enum answer model_meets_hazard(struct prover *prover, struct diags *diags);
enum answer model_has_fair_run(struct prover *prover);
enum answer model_can_deadlock(struct prover *prover);

/* decide.c. Fills in the result, which starts as unknown. Returns false if more work could change
 * it. */
bool model_decide(struct prover *prover, const struct spec *spec, struct result *result);
/* What can be said of an undecided specification. */
const char *depth_headline(struct arena *arena, uint32_t depth);

#endif
