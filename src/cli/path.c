#include "cli/network.h"

static struct canreach_results *ask(struct cli *cli, struct canreach_network *network)
{
    struct canreach_query query = cli_query(cli);
    const char *failures = cli_value(cli, "failures");
    query.failures = failures ? (unsigned)g_ascii_strtoull(failures, NULL, 10) : 0;
    return canreach_path(network, &query);
}

static int run(struct cli *cli)
{
    uint64_t failures;
    if (!cli_value(cli, "from") || !cli_value(cli, "to"))
        return cli_fail("path needs --from and --to");
    return cli_number(cli, "failures", 0, 1000, &failures) ? cli_ask_network(cli, ask)
                                                           : EXIT_BAD_INPUT;
}

static const struct cli_option options[] = {
    {"from", "A", "The sender: a name, an address, internet, or NETWORK:INTERFACE"},
    {"to", "B", "The receiver, named likewise"},
    {"protocol", "P", "A protocol's name or number (default: tcp if a port is given)"},
    {"port", "N", "The destination port as sent, a range, or a list"},
    {"source-port", "N", "The source port (default: a client's usual ones)"},
    {"via", "X", "Count only paths that cross X, in the order given", .repeats = true},
    {"avoid", "X", "Count only paths that do not cross X", .repeats = true},
    {"forward-only", NULL, "Do not require the reply to come back"},
    {"direct", NULL, "End paths at a load balancer"},
    {"all", NULL, "Exit 1 unless every packet arrives, by every path"},
    {"failures", "K", "Require a path whichever K links, risks or zones fail"},
    {0},
};

const struct cli_command path_command = {
    .name = "path",
    .usage = "INPUT... --from A --to B [OPTIONS]",
    .summary = "Can A reach B, and how or why not?",
    .example = "canreach path examples/aws/web-stack.yaml --from Web --to Database --port 5432",
    .options = options,
    .shared_options = cli_network_options,
    .run = run,
    .is_watched = true,
};
