#include "cli/network.h"

static struct canreach_results *ask(struct cli *cli, struct canreach_network *network)
{
    return canreach_check(network, cli_value(cli, "baseline"));
}

static int run(struct cli *cli)
{
    return cli_ask_network(cli, ask);
}

static const struct cli_option options[] = {
    {"baseline", "FILE", "Accept the violations in FILE, an earlier 'check --format json'"},
    {0},
};

const struct cli_command check_command = {
    .name = "check",
    .usage = "INPUT... [OPTIONS]",
    .summary = "Do the properties stated in the inputs hold?",
    .example = "canreach check examples/designs/event.yaml",
    .options = options,
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
