#include "cli/network.h"

static struct canreach_results *ask(struct cli *cli, struct canreach_network *network)
{
    (void)cli;
    return canreach_show(network);
}

static int run(struct cli *cli)
{
    return cli_ask_network(cli, ask);
}

const struct cli_command show_command = {
    .name = "show",
    .usage = "INPUT... [OPTIONS]",
    .summary = "The network as canreach understood it",
    .example = "canreach show examples/designs/office.yaml",
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
