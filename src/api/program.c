#include "canreach/program.h"

#include "api/program.h"
#include "program/compiler.h"
#include "program/confirm.h"
#include "program/explore.h"
#include "program/story.h"

bool api_end(struct canreach *context, struct diags *diags)
{
    bool clean = api_finish(context, diags);
    arena_free(diags->arena);
    return clean;
}

struct canreach_results *api_end_with(struct canreach *context, struct diags *diags,
                                      struct results *results)
{
    if (api_end(context, diags))
        return api_export(results);
    results_free(results);
    return NULL;
}

char **canreach_compiler_command(struct canreach *context, bool cplusplus,
                                 const char *const *arguments)
{
    struct diags *diags = diags_new(arena_new());
    char **command = g_strdupv((char **)compiler_command(diags, cplusplus, arguments));
    api_end(context, diags);
    return command;
}

struct canreach_results *canreach_explore(struct canreach *context, const char *const *argv,
                                          const struct canreach_explore_options *options)
{
    static const struct canreach_explore_options defaults;
    struct diags *diags = diags_new(arena_new());
    struct results *results = results_new("explore", SUBJECT_PROGRAM);
    const struct target *target = target_open(diags, argv);
    if (target)
        program_explore(target, options ? options : &defaults, &context->budget, results);
    return api_end_with(context, diags, results);
}

struct canreach_results *canreach_replay(struct canreach *context, const char *path)
{
    struct diags *diags = diags_new(arena_new());
    struct results *results = results_new("replay", SUBJECT_PROGRAM);
    struct result *result = results_add(results);
    struct witness witness = {0};
    const struct target *target = witness_read(diags, path, &witness);
    struct program_evidence *evidence = program_evidence_of(results, result);
    evidence->witness = arena_strdup(results->arena, path);
    evidence->executions = 1;
    if (target)
        program_replay(target, &witness, &context->budget, results, result);
    return api_end_with(context, diags, results);
}

bool canreach_replay_in_gdb(struct canreach *context, const char *path, const char *const *commands)
{
    struct diags *diags = diags_new(arena_new());
    struct witness witness = {0};
    const struct target *target = witness_read(diags, path, &witness);
    struct launch *launch = target ? witness_launch(target, &witness, MODE_REPLAY) : NULL;
    if (launch && launch_debug(launch, commands))
        while (!launch_wait(launch, 60))
            continue;
    launch_free(launch);
    return api_end(context, diags);
}
