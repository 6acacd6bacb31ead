#include "cli/cli.h"

#include <stdio.h>

static const struct {
    const char *option;
    enum canreach_model_file kind;
    const char *lacking;
} files[] = {
    {"vcd", CANREACH_FILE_VCD, "there is no trace"},
    {"witness", CANREACH_FILE_WITNESS, "there is no violation"},
    {"graph", CANREACH_FILE_GRAPHS, "only invariants of models with at most 64 states are drawn"},
};

static bool is(const struct cli *cli, const char *option, const char *value)
{
    return g_strcmp0(cli_value(cli, option), value) == 0;
}

static bool read_options(const struct cli *cli, struct canreach_prove_options *options)
{
    uint64_t depth = 0;
    if (!cli_number(cli, "depth", 1, UINT32_MAX - 1, &depth))
        return false;
    bool explain = cli_flag(cli, "explain") || cli_flag(cli, "graph");
    *options = (struct canreach_prove_options){
        is(cli, "engine", "ic3")                ? CANREACH_ENGINE_IC3
        : is(cli, "engine", "bmc")              ? CANREACH_ENGINE_BMC
        : is(cli, "engine", "cegar") || explain ? CANREACH_ENGINE_CEGAR
        : depth                                 ? CANREACH_ENGINE_BMC
                                                : CANREACH_ENGINE_ALL,
        explain || is(cli, "format", "html"), (uint32_t)depth, cli_values(cli, "spec")};
    if (explain && options->engine != CANREACH_ENGINE_CEGAR)
        return !cli_fail("--explain and --graph need --engine cegar");
    return !depth || options->engine == CANREACH_ENGINE_BMC ||
           !cli_fail("--depth needs --engine bmc");
}

static bool write_files(const struct cli *cli, const struct canreach_results *results)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *path = cli_value(cli, files[i].option);
        g_autofree char *text = path ? canreach_model_file(results, files[i].kind) : NULL;
        if (text && !cli_write(path, text))
            return false;
        if (path && !text)
            fprintf(stderr, "canreach: %s was not written: %s\n", path, files[i].lacking);
    }
    return true;
}

static int run(struct cli *cli)
{
    struct canreach_prove_options options;
    if (cli->operand_count != 1)
        return cli_fail("prove takes one model; see 'canreach prove --help'");
    if (!read_options(cli, &options))
        return EXIT_BAD_INPUT;
    struct canreach_model *model = canreach_model_load(cli->context, cli->operands[0]);
    if (model && cli_flag(cli, "witness") && !canreach_limit_reached(cli->context) &&
        g_str_equal(canreach_model_format(model), "smv")) {
        canreach_model_free(model);
        return cli_fail("--witness needs an AIGER or BTOR2 model; for SMV, use --vcd");
    }
    struct canreach_results *results = model ? canreach_prove(cli->context, model, &options) : NULL;
    canreach_model_free(model);
    if (!results || write_files(cli, results))
        return cli_finish(cli, results);
    canreach_results_free(results);
    return EXIT_BAD_INPUT;
}

const struct cli_command prove_command = {
    "prove",
    "MODEL [OPTIONS]",
    "Do a state machine's specifications hold?",
    "MODEL is SMV, AIGER or BTOR2. Each verdict comes with a trace or a proof.",
    "canreach prove examples/models/login.smv --engine cegar --explain",
    (const struct cli_option[]){
        {"engine", "NAME", "Use one engine (default: all at once)", .choices = "cegar|ic3|bmc"},
        {"explain", NULL, "Tell each round of CEGAR"},
        {"spec", "ID", "Check only this specification", .repeats = true},
        {"depth", "N", "Search at most N steps with bmc (default: 1000)"},
        {"vcd", "FILE", "Write the trace as a waveform"},
        {"witness", "FILE", "Write the violations as AIGER or BTOR2 witnesses"},
        {"graph", "FILE", "Write the state graphs of --explain for Graphviz"},
        {0},
    },
    .run = run,
    .is_watched = true,
};
