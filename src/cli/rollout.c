#include "cli/changes.h"

static int run(struct cli *cli)
{
    struct canreach_change change = cli_change(cli);
    return cli_finish(cli, canreach_rollout(cli->context, &change));
}

static const struct cli_option options[] = {CLI_SIDE_OPTIONS, {0}};

const struct cli_command rollout_command = {
    .name = "rollout",
    .usage = "--before INPUT --after INPUT [PROPERTIES...] [OPTIONS]",
    .summary = "Is every order of applying a change safe? Which order is?",
    .description = "With no properties, what is reachable both before and after must stay so, and\n"
                   "so must what is blocked. A Terraform plan alone stands for both sides.",
    .example = "canreach rollout --before examples/rollout/core/before.yaml "
               "--after examples/rollout/core/after.yaml",
    .options = options,
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
