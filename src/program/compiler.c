#include "program/compiler.h"

#include "program/fuzz/flags.h"
#include "program/runtime.h"
#include "protocol.h"

#include <glib.h>
#include <string.h>

/* These come after the user's, so that they win. */
static const char *const compile_flags[] = {
    "-D__CANREACH__", "-UNDEBUG", "-Wp,-UNDEBUG",
    /* Calls to the C library must stay calls, and to its plain names, for the runtime to see. */
    "-fno-builtin", "-U_FORTIFY_SOURCE", "-Wp,-U_FORTIFY_SOURCE",
    /* With this, std::string is compiled into the program and not taken from the library. */
    "-D_GLIBCXX_ASSERTIONS", "-fno-lto", "-fno-plt", "-fno-optimize-sibling-calls",
    "-fasynchronous-unwind-tables", NULL};

static const char *const gcc_flags[] = {"--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan",
                                        "-grecord-gcc-switches", NULL};

static const char *const clang_flags[] = {"-fsanitize=thread",
                                          "-fsanitize=array-bounds",
                                          "-fno-integrated-as",
                                          "-fno-sanitize-link-runtime",
                                          "-mllvm",
                                          "-tsan-instrument-read-before-write",
                                          "-mllvm",
                                          "-tsan-instrument-func-entry-exit=0",
                                          "-grecord-command-line",
                                          "-Wno-unused-command-line-argument",
                                          NULL};

/* Reports and proofs need the symbols, and our assembler needs a file. */
static const char *const dropped[] = {
    "-s", "-Wl,-s", "-Wl,--strip-all", "-g0", "-gsplit-dwarf", "-pipe", "-fsanitize=thread", NULL};
static const char *const without_link[] = {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only",
                                           NULL};

struct build {
    struct diags *diags;
    const char *const *arguments;
    string_vec command;
    bool clang, has_inputs, links, sanitized;
};

static void add(struct build *build, const char *argument)
{
    vec_push(build->diags->arena, &build->command, argument);
}

static void add_all(struct build *build, const char *const *arguments)
{
    for (; *arguments; arguments++)
        add(build, *arguments);
}

static bool add_compiler(struct build *build, bool cplusplus)
{
    const char *variable = cplusplus ? "CANREACH_CXX" : "CANREACH_CC", *name = g_getenv(variable);
    name = name && *name ? name : cplusplus ? "c++" : "cc";
    char **words = NULL;
    if (!g_shell_parse_argv(name, NULL, &words, NULL))
        return diag_error(build->diags, NO_SPAN, "%s is not a command: %s", variable, name);
    add_all(build, arena_defer(build->diags->arena, (void (*)(void *))g_strfreev, words));
    g_autofree char *found = g_find_program_in_path(words[0]);
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    if (!real)
        return diag_error(build->diags, NO_SPAN, "cannot find the compiler '%s'; %s names another",
                          words[0], variable);
    build->clang = strstr(strrchr(real, '/'), "clang") || strstr(name, "clang");
    return true;
}

static bool survey(struct build *build)
{
    build->links = true;
    for (const char *const *at = build->arguments; *at; at++) {
        build->has_inputs |= **at != '-' || strcmp(*at, "-") == 0;
        build->links &= !g_strv_contains(without_link, *at);
        build->sanitized |= g_str_has_prefix(*at, "-fsanitize=") && strstr(*at, "address");
    }
    if (build->links && (g_strv_contains(build->arguments, "-static") ||
                         g_strv_contains(build->arguments, "-static-pie")))
        return diag_error(build->diags, NO_SPAN, "a static executable cannot load the runtime");
    return true;
}

/* First, so that the runtime's functions are found before the C library's. */
static void add_runtime(struct build *build, const char *folder)
{
    add(build, "-Wl,--push-state,--no-as-needed");
    add(build, arena_printf(build->diags->arena, "%s/" RUNTIME_LIBRARY, folder));
    add_all(build,
            (const char *[]){"-Wl,--pop-state", "-Xlinker", "-rpath", "-Xlinker", folder, NULL});
}

static void add_hooks(struct build *build, const char *folder)
{
    add_all(build, compile_flags);
    add_all(build, build->clang ? clang_flags : gcc_flags);
    add(build, arena_printf(build->diags->arena, "-B%s", folder));
    if (!build->clang)
        add(build, arena_printf(build->diags->arena, "-specs=%s/hooks.specs", folder));
}

const char *const *compiler_command(struct diags *diags, bool cplusplus,
                                    const char *const *arguments)
{
    struct build build = {diags, arguments};
    const char *runtime = runtime_path(diags, RUNTIME_LIBRARY);
    if (!runtime || !add_compiler(&build, cplusplus) || !survey(&build))
        return NULL;
    const char *folder = arena_defer(diags->arena, g_free, g_path_get_dirname(runtime));
    if (build.has_inputs && build.links && !build.sanitized)
        add_runtime(&build, folder);
    add(&build, "-g");
    for (; *arguments; arguments++) {
        const char *argument = fuzz_filter_flag(diags->arena, *arguments);
        if (argument && !g_strv_contains(dropped, argument))
            add(&build, argument);
    }
    if (build.has_inputs) {
        add(&build, "-idirafter");
        add(&build, arena_printf(diags->arena, "%s/include", folder));
    }
    if (build.has_inputs)
        fuzz_add_flags(diags->arena, &build.command, folder, build.clang, build.links);
    if (build.has_inputs && !build.sanitized)
        add_hooks(&build, folder);
    add(&build, NULL);
    return build.command.items;
}
