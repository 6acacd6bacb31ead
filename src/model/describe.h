/* Puts an engine's evidence into the model's own names. */
#ifndef MODEL_DESCRIBE_H
#define MODEL_DESCRIBE_H

#include "model/model.h"
#include "result/model.h"

/* Plays a trace on `circuit`, which is the model's with something added or abstracted. `shown`
 * has a flag for each of the model's variables, or is NULL for all. `like` is NULL, or an earlier
 * trace of the same variables in these results, with which it shares what it can. */
struct model_trace *describe_trace(struct results *results, const struct model *model,
                                   const struct circuit *circuit, const struct trace *trace,
                                   const bool *shown, const struct model_trace *like);
struct model_invariant *describe_proof(struct results *results, const struct model *model,
                                       const struct circuit *circuit, const struct proof *proof);

/* How many values a variable has; 0 if that is 2^64 or more. */
static inline uint64_t variable_size(const struct variable *variable)
{
    return variable->size              ? variable->size
           : variable->bits.width < 64 ? UINT64_C(1) << variable->bits.width
                                       : 0;
}

/* Whether any of its bits is among the flagged nodes. */
bool variable_is_in(const struct variable *variable, const bool *cone);
/* The number of its present value, or the low 64 bits of a word. */
uint64_t variable_code(const struct variable *variable, const struct simulation *simulation);
/* The value that a code stands for. */
const char *variable_label(struct arena *arena, const struct variable *variable, uint64_t code);

#endif
