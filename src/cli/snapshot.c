#include "cli/cli.h"

#include <string.h>

static const struct cli_option options[] = {
    {"session", "NAME", "Which session (default: $CANREACH_SESSION, or 'default')"},
    {"input", "FILE", "start: the program's standard input"},
    {"base", "FILE", "save: write only the difference from this snapshot"},
    {"from", "FILE", "choices, hash, inspect: look at this snapshot, not at a session"},
    {"wait", NULL, "continue: wait for the end, or for --timeout"},
    {"spurious", NULL, "choices: list spurious wake-ups and failures too"},
    {0},
};

/* What a verb works on. */
enum needs { NEEDS_NOTHING, NEEDS_SESSION, NEEDS_STATE };

struct verb {
    const char *name, *usage;
    unsigned min_operands, max_operands;
    enum needs needs;
    const char *option; /* the one that only it takes */
    int (*run)(struct cli *cli, struct canreach_session *session);
};

static const char *session_name(const struct cli *cli)
{
    const char *name = cli_value(cli, "session");
    name = name ? name : g_getenv("CANREACH_SESSION");
    return name ? name : "default";
}

static const char *const *operands(const struct cli *cli)
{
    return (const char *const *)cli->operands;
}

static int quietly(struct cli *cli, bool done)
{
    return done ? 0 : cli_finish(cli, NULL);
}

static int with_status(struct cli *cli, struct canreach_session *session, bool done)
{
    return cli_finish(cli, done ? canreach_session_status(session) : NULL);
}

static int with_status_of_new(struct cli *cli, struct canreach_session *session)
{
    int status = with_status(cli, session, session != NULL);
    canreach_session_close(session);
    return status;
}

static int start(struct cli *cli, struct canreach_session *none)
{
    (void)none;
    return with_status_of_new(cli, canreach_session_start(cli->context, session_name(cli),
                                                          operands(cli), cli_value(cli, "input")));
}

static int restore(struct cli *cli, struct canreach_session *none)
{
    (void)none;
    return with_status_of_new(
        cli, canreach_session_load(cli->context, session_name(cli), cli->operands[0]));
}

static int freeze(struct cli *cli, struct canreach_session *session)
{
    return with_status(cli, session, canreach_session_freeze(session));
}

static int go_on(struct cli *cli, struct canreach_session *session)
{
    return with_status(cli, session, canreach_session_continue(session, cli_flag(cli, "wait")));
}

static int choices(struct cli *cli, struct canreach_session *session)
{
    const struct canreach_choice *list;
    size_t count;
    if (!canreach_session_choices(session, &list, &count))
        return cli_finish(cli, NULL);
    g_autoptr(GString) text = g_string_new("");
    for (const struct canreach_choice *choice = list; choice < list + count; choice++) {
        if (choice->spurious && !cli_flag(cli, "spurious"))
            continue;
        g_string_append_printf(text, "%d", choice->thread);
        if (choice->variant)
            g_string_append_printf(text, ".%u", choice->variant);
        g_string_append_c(text, '\n');
    }
    return cli_write(cli_value(cli, "output"), text->str) ? 0 : EXIT_BAD_INPUT;
}

/* Reads "A" or "A<separator>B", where A is not negative. */
static bool parse_pair(const char *text, const char *separator, gint64 pair[2], bool needs_both)
{
    g_auto(GStrv) parts = g_strsplit(text, separator, 2);
    return parts[0] && g_ascii_string_to_signed(parts[0], 10, 0, INT32_MAX, &pair[0], NULL) &&
           (parts[1] ? g_ascii_string_to_signed(parts[1], 10, INT32_MIN, INT32_MAX, &pair[1], NULL)
                     : !needs_both);
}

static int step(struct cli *cli, struct canreach_session *session)
{
    gint64 choice[2] = {-1, 0};
    if (cli->operand_count && !parse_pair(cli->operands[0], ".", choice, false))
        return cli_fail("'%s' is not a choice, such as 2 or 2.1", cli->operands[0]);
    return with_status(cli, session,
                       canreach_session_step(session, (int)choice[0], (unsigned)choice[1]));
}

static int schedule(struct cli *cli, struct canreach_session *session)
{
    for (const char *const *text = operands(cli); *text; text++) {
        gint64 pair[2] = {0};
        if (!parse_pair(*text, "=", pair, true))
            return cli_fail("'%s' is not THREAD=PRIORITY", *text);
        if (!canreach_session_schedule(session, (unsigned)pair[0], (int)pair[1]))
            return cli_finish(cli, NULL);
    }
    return 0;
}

static int save(struct cli *cli, struct canreach_session *session)
{
    return quietly(cli, canreach_session_save(session, cli->operands[0], cli_value(cli, "base")));
}

static int merge(struct cli *cli, struct canreach_session *none)
{
    (void)none;
    return quietly(cli, canreach_snapshot_merge(cli->context, cli->operands[0], cli->operands[1]));
}

static int hash(struct cli *cli, struct canreach_session *session)
{
    char line[CANREACH_HASH_SIZE + 1];
    if (!canreach_session_hash(session, line))
        return cli_finish(cli, NULL);
    g_strlcat(line, "\n", sizeof line);
    return cli_write(cli_value(cli, "output"), line) ? 0 : EXIT_BAD_INPUT;
}

static int inspect(struct cli *cli, struct canreach_session *session)
{
    return cli_finish(cli, canreach_session_inspect(session, operands(cli)));
}

static int diff(struct cli *cli, struct canreach_session *none)
{
    (void)none;
    struct canreach_session *before = canreach_session_load(cli->context, NULL, cli->operands[0]),
                            *after = NULL;
    if (before && cli->operands[1])
        after = canreach_session_load(cli->context, NULL, cli->operands[1]);
    else if (before)
        after = canreach_session_open(cli->context, session_name(cli));
    int status = cli_finish(cli, after ? canreach_session_diff(before, after) : NULL);
    canreach_session_close(before);
    canreach_session_close(after);
    return status;
}

static int list(struct cli *cli, struct canreach_session *none)
{
    (void)none;
    return cli_finish(cli, canreach_snapshot_list(cli->context, operands(cli)));
}

static int stop(struct cli *cli, struct canreach_session *none)
{
    (void)none;
    struct canreach_session *session = canreach_session_open(cli->context, session_name(cli));
    if (session)
        canreach_session_stop(session);
    return quietly(cli, session != NULL);
}

static const struct verb verbs[] = {
    {"start", "PROGRAM [ARGS...]", 1, UINT_MAX, NEEDS_NOTHING, "input", start},
    {"freeze", "", 0, 0, NEEDS_SESSION, NULL, freeze},
    {"continue", "", 0, 0, NEEDS_SESSION, "wait", go_on},
    {"choices", "", 0, 0, NEEDS_STATE, "spurious", choices},
    {"step", "[CHOICE]", 0, 1, NEEDS_SESSION, NULL, step},
    {"schedule", "THREAD=PRIORITY...", 1, UINT_MAX, NEEDS_SESSION, NULL, schedule},
    {"save", "FILE", 1, 1, NEEDS_SESSION, "base", save},
    {"restore", "FILE", 1, 1, NEEDS_NOTHING, NULL, restore},
    {"merge", "FILE MERGED", 2, 2, NEEDS_NOTHING, NULL, merge},
    {"hash", "", 0, 0, NEEDS_STATE, NULL, hash},
    {"inspect", "[VARIABLE...]", 0, UINT_MAX, NEEDS_STATE, NULL, inspect},
    {"diff", "FILE [FILE]", 1, 2, NEEDS_NOTHING, NULL, diff},
    {"list", "[PATH...]", 0, UINT_MAX, NEEDS_NOTHING, NULL, list},
    {"stop", "", 0, 0, NEEDS_NOTHING, NULL, stop},
};

static bool check_usage(const struct cli *cli, const struct verb *verb)
{
    for (const struct verb *other = verbs; other < verbs + G_N_ELEMENTS(verbs); other++)
        if (other != verb && other->option && cli_flag(cli, other->option))
            return !cli_fail("--%s is for 'snapshot %s'", other->option, other->name);
    if (verb->needs != NEEDS_STATE && cli_flag(cli, "from"))
        return !cli_fail("--from is for 'snapshot choices', 'hash' and 'inspect'");
    if (cli->operand_count < verb->min_operands || cli->operand_count > verb->max_operands)
        return !cli_fail("usage: canreach snapshot %s [OPTIONS] %s", verb->name, verb->usage);
    return true;
}

static int run_verb(struct cli *cli, const struct verb *verb)
{
    double seconds = 0;
    size_t bytes = 0;
    if (!check_usage(cli, verb) || !cli_seconds(cli, "timeout", &seconds) ||
        !cli_size(cli, "memory", &bytes))
        return EXIT_BAD_INPUT;
    canreach_set_limits(cli->context, seconds, bytes);
    struct canreach_session *session = NULL;
    if (cli_flag(cli, "from"))
        session = canreach_session_load(cli->context, NULL, cli_value(cli, "from"));
    else if (verb->needs != NEEDS_NOTHING)
        session = canreach_session_open(cli->context, session_name(cli));
    int status =
        session || verb->needs == NEEDS_NOTHING ? verb->run(cli, session) : cli_finish(cli, NULL);
    canreach_session_close(session);
    return status;
}

static int run(struct cli *cli)
{
    const struct verb *verb = verbs, *end = verbs + G_N_ELEMENTS(verbs);
    while (verb < end && g_strcmp0(verb->name, cli->operands[0]) != 0)
        verb++;
    if (verb == end)
        return cli_fail("snapshot needs one of its verbs; see 'canreach snapshot --help'");
    /* Options may follow the verb too. */
    struct cli_command command = *cli->command;
    struct cli rest = *cli;
    command.operands = verb->run == start ? OPERANDS_END_OPTIONS : OPERANDS_ANYWHERE;
    rest.command = &command;
    if (!cli_parse(&rest, cli->operands))
        return EXIT_BAD_INPUT;
    if (!cli_flag(&rest, "help"))
        return run_verb(&rest, verb);
    cli_help(cli->command);
    return 0;
}

const struct cli_command snapshot_command = {
    "snapshot",
    "VERB [OPTIONS] ...",
    "Freeze, step, save, restore and inspect a run from a script",
    "  start PROGRAM [ARGS...]      Start a session, frozen at its first choice\n"
    "  choices                      List the steps that can come next\n"
    "  step [CHOICE]                Take one (default: by priority)\n"
    "  schedule THREAD=PRIORITY...  Set priorities; the highest goes first\n"
    "  continue, freeze             Let it run by priority, and stop it again\n"
    "  save FILE, restore FILE      Write its state, and go back to one\n"
    "  merge FILE MERGED            Make one whole snapshot of a chain of differences\n"
    "  hash                         Print a hash that is equal for equal states\n"
    "  inspect [VARIABLE...]        Show threads, stacks, locks and globals\n"
    "  diff FILE [FILE]             Compare a snapshot with another, or with the session\n"
    "  list [PATH...]               List the sessions, or snapshot files\n"
    "  stop                         End the session",
    "canreach snapshot start ./philosophers 3",
    options,
    .operands = OPERANDS_END_OPTIONS,
    .run = run,
    .verbs = "start|choices|step|schedule|continue|freeze|save|restore|merge|hash|inspect|diff|"
             "list|stop"};
