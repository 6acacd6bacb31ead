#include "program/confirm.h"

#include "program/output.h"
#include "program/story.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

/* Takes over the launch, which is NULL or has ended. */
static bool tell_if_repeated(struct launch *launch, const struct witness *witness,
                             struct results *results, struct result *result)
{
    bool repeated = launch && launch->control->done &&
                    launch->control->failure.kind != FAILURE_NONE &&
                    (launch->control->failure.kind == witness->kind || !witness->kind);
    if (repeated)
        story_tell(launch->target, launch->control, results, result);
    launch_free(launch);
    return repeated;
}

/* Returns the ended launch, or NULL. It may go on for `overtime` once the budget is spent. */
static struct launch *run(const struct target *target, const struct witness *witness,
                          enum mode mode, struct budget *budget, double overtime)
{
    struct launch *launch = witness_launch(target, witness, mode);
    if (launch) {
        launch->overtime = overtime;
        /* While fuzzing, the budget's memory is the heap's limit, and passing it is the failure. */
        launch_limit_memory(launch,
                            budget->bytes == witness->settings.heap_limit ? 0 : budget->bytes);
    }
    if (launch && launch_start(launch) && launch_finish(launch, budget, NULL))
        return launch;
    launch_free(launch);
    return NULL;
}

void program_replay(const struct target *target, const struct witness *witness,
                    struct budget *budget, struct results *results, struct result *result)
{
    struct launch *launch = run(target, witness, MODE_REPLAY, budget, 0);
    const char *limit = launch ? launch_limit_reached(launch->control, budget) : NULL;
    if (tell_if_repeated(launch, witness, results, result))
        return;
    result_set_verdict(result, VERDICT_UNKNOWN);
    result->headline = "The failure did not happen again.";
    vec_push(results->arena, &result->unknowns,
             limit ? limit : "the program's libraries, files or environment may have changed");
}

static struct witness shrunk(const struct target *target, const struct witness *witness,
                             struct budget *budget)
{
    bool chooses = false;
    for (uint32_t i = 0; i < witness->move_count; i++)
        chooses |= witness->moves[i].thread || witness->moves[i].variant;
    struct launch *launch = chooses ? run(target, witness, MODE_SHRINK, budget, 0) : NULL;
    struct witness best = launch && launch->control->done
                              ? witness_of(target->diags->arena, launch->control)
                              : *witness;
    launch_free(launch);
    return best;
}

void program_save_witness(const struct target *target, const struct witness *witness,
                          const char *path, struct results *results, struct result *result)
{
    const char *text = witness_text(target, witness);
    g_autofree char *program = g_path_get_basename(target->path);
    bool here = access(".", W_OK) == 0;
    if (!path)
        path = arena_printf(results->arena, "%s%s%s-%s-%06x.witness", here ? "" : g_get_tmp_dir(),
                            here ? "" : "/", program, failure_name(witness->kind),
                            g_str_hash(text) & 0xffffff);
    if (output_write(path, text, strlen(text), 0666))
        program_evidence_of(results, result)->witness = arena_strdup(results->arena, path);
    else
        vec_push(results->arena, &result->notes,
                 arena_printf(results->arena, "the witness could not be saved as %s: %s", path,
                              g_strerror(errno)));
}

static bool repeats(const struct target *target, const struct witness *witness,
                    struct budget *budget, struct results *results, struct result *result)
{
    /* A failure that was found at the last moment is still worth a little, and a hang its time. */
    enum { OVERTIME_SECONDS = 3 };
    double overtime = OVERTIME_SECONDS + 3 * witness->settings.step_seconds;
    return tell_if_repeated(run(target, witness, MODE_REPLAY, budget, overtime), witness, results,
                            result);
}

bool program_confirm(const struct target *target, struct witness *witness, const char *path,
                     struct budget *budget, struct results *results, struct result *result)
{
    struct witness best = shrunk(target, witness, budget);
    if (best.moves != witness->moves && repeats(target, &best, budget, results, result))
        *witness = best;
    else if (!repeats(target, witness, budget, results, result))
        return false;
    witness->kind = failure_named(result->kind);
    program_save_witness(target, witness, path, results, result);
    return true;
}
