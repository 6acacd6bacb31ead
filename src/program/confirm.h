/* No failure is reported until it has happened again in a fresh process. */
#ifndef PROGRAM_CONFIRM_H
#define PROGRAM_CONFIRM_H

#include "program/witness.h"
#include "result/result.h"

/* Replays the witness. If it fails as it says, fills in the verdict, kind, headline, places and
 * story; otherwise the verdict is unknown. Reports an error only if the program could not be run.
 */
void program_replay(const struct target *target, const struct witness *witness,
                    struct budget *budget, struct results *results, struct result *result);
/* Shrinks the witness's schedule, replays it likewise, and saves it: at `path`, or if that is NULL
 * under a name of its own in the working directory. Goes on for a few seconds after the budget is
 * spent. Returns false, with nothing saved, if it does not fail again. */
bool program_confirm(const struct target *target, struct witness *witness, const char *path,
                     struct budget *budget, struct results *results, struct result *result);

/* Saves it as `path`, or under a new name for NULL, and tells in the result where or why not. */
void program_save_witness(const struct target *target, const struct witness *witness,
                          const char *path, struct results *results, struct result *result);

#endif
