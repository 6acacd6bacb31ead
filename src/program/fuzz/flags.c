#include "program/fuzz/flags.h"

#include "fuzz/exchange.h"

#include <glib.h>

#define SANITIZE "-fsanitize="

const char *fuzz_filter_flag(struct arena *arena, const char *flag)
{
    if (g_str_has_prefix(flag, "-fsanitize-coverage="))
        return NULL;
    if (!g_str_has_prefix(flag, SANITIZE))
        return flag;
    g_auto(GStrv) names = g_strsplit(flag + strlen(SANITIZE), ",", -1);
    string_vec kept = {0};
    for (char **name = names; *name; name++)
        if (!g_str_has_prefix(*name, "fuzzer"))
            vec_push(arena, &kept, *name);
    return kept.count ? arena_printf(arena, SANITIZE "%s", strings_join(arena, &kept, ",")) : NULL;
}

/* After the user's objects and libraries, and out of the reach of their -x. */
static void add_to_link(struct arena *arena, string_vec *command, const char *argument)
{
    vec_push(arena, command, "-Xlinker");
    vec_push(arena, command, argument);
}

void fuzz_add_flags(struct arena *arena, string_vec *command, const char *folder, bool clang,
                    bool links)
{
    bool address = false, undefined = false, shared = false;
    VEC_EACH (flag, command) {
        bool sanitizes = g_str_has_prefix(*flag, SANITIZE);
        address |= sanitizes && strstr(*flag, "address");
        /* Any other name is one of UndefinedBehaviorSanitizer's many checks. */
        undefined |=
            sanitizes && !g_regex_match_simple("=((address|leak|thread),?)*$", *flag, 0, 0);
        shared |= strcmp(*flag, "-shared") == 0;
    }
    vec_push(arena, command, "-fsanitize-coverage=trace-pc,trace-cmp");
    if (address)
        vec_push(arena, command, "-UNDEBUG");
    if (links && undefined && clang && !address) /* which has been told to link no sanitizer */
        vec_push(arena, command, "-lubsan");
    if (!links || shared)
        return;
    if (address)
        add_to_link(arena, command, arena_printf(arena, "%s/" FORK_SERVER_OBJECT, folder));
    /* The driver looks for the first two, and shared libraries call the last. */
    add_to_link(arena, command, "--export-dynamic-symbol=canreach_fork_server");
    add_to_link(arena, command, "--export-dynamic-symbol=canreach_reports_undefined");
    add_to_link(arena, command, "--export-dynamic-symbol=__sanitizer_cov_trace_*");
    if (undefined)
        add_to_link(arena, command, arena_printf(arena, "%s/" UNDEFINED_OBJECT, folder));
    add_to_link(arena, command, arena_printf(arena, "%s/" HARNESS_LIBRARY, folder));
}
