#include "cli/network.h"

static struct canreach_results *ask(struct cli *cli, struct canreach_network *network)
{
    (void)cli;
    return canreach_lint(network);
}

static int run(struct cli *cli)
{
    return cli_ask_network(cli, ask);
}

const struct cli_command lint_command = {
    .name = "lint",
    .usage = "INPUT... [OPTIONS]",
    .summary = "Loops, shadowed rules, black holes, one-way connections and open doors",
    .example = "canreach lint examples/designs/office.yaml",
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
