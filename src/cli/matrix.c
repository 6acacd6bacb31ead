#include "cli/network.h"

static struct canreach_results *ask(struct cli *cli, struct canreach_network *network)
{
    struct canreach_query query = cli_query(cli);
    return canreach_matrix(network, &query);
}

static int run(struct cli *cli)
{
    return cli_ask_network(cli, ask);
}

static const struct cli_option options[] = {
    {"from", "GLOB", "The senders (default: every end); internet gives the exposure report"},
    {"to", "GLOB", "The receivers (default: every end)"},
    {"protocol", "P", "Only this protocol"},
    {"port", "N", "Only this destination port, range or list"},
    {"direct", NULL, "End paths at a load balancer"},
    {"count", NULL, "Give only how many 5-tuples arrive"},
    {0},
};

const struct cli_command matrix_command = {
    .name = "matrix",
    .usage = "INPUT... [OPTIONS]",
    .summary = "Who reaches whom, with which packets?",
    .example = "canreach matrix examples/aws/web-stack.yaml --from internet",
    .options = options,
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
