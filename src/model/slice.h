/* The part of a model that one specification can depend on, as a model of its own. Work on a slice
 * costs nothing for the rest, so many small specifications do not each pay for the whole. */
#ifndef MODEL_SLICE_H
#define MODEL_SLICE_H

#include "model/model.h"

struct slicer;

/* It lives in the model's arena, and knows only the nodes that the model has now. */
struct slicer *slicer_new(const struct model *model);
/* The slice has the same runs, as far as its variables show, and just this specification. Returns
 * NULL if it would be much of the model. Otherwise, release it with slice_free. */
struct model *slice_new(struct slicer *slicer, const struct spec *spec);
void slice_free(struct model *slice);

#endif
