#include "cli/changes.h"

static int run(struct cli *cli)
{
    static const char *const gates[] = {[CANREACH_FAIL_ON_ANY] = "any",
                                        [CANREACH_FAIL_ON_OPENED] = "opened",
                                        [CANREACH_FAIL_ON_CLOSED] = "closed",
                                        [CANREACH_FAIL_ON_NEVER] = "never"};
    enum canreach_fail_on fail_on = CANREACH_FAIL_ON_NEVER;
    while (fail_on && g_strcmp0(gates[fail_on], cli_value(cli, "fail-on")) != 0)
        fail_on--;
    struct canreach_change change = cli_change(cli);
    struct canreach_query query = cli_query(cli);
    return cli_finish(cli, canreach_diff(cli->context, &change, &query, fail_on));
}

static const struct cli_option options[] = {
    CLI_SIDE_OPTIONS,
    {"fail-on", "KIND", "Which differences make the exit status 1 (default: any)",
     .choices = "opened|closed|any|never"},
    {"from", "GLOB", "Only these senders"},
    {"to", "GLOB", "Only these receivers"},
    {"protocol", "P", "Only this protocol"},
    {"port", "N", "Only this destination port, range or list"},
    {"direct", NULL, "End paths at a load balancer"},
    {0},
};

const struct cli_command diff_command = {
    .name = "diff",
    .usage = "--before INPUT --after INPUT [INPUT...] [OPTIONS]",
    .summary = "What does a change open and close?",
    .description = "Both sides also read the plain INPUTs. A Terraform plan alone stands for both.",
    .example = "canreach diff --before examples/diff/before.yaml --after examples/diff/after.yaml",
    .options = options,
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
