#include "model/cegar/cegar.h"

#include "model/cegar/graph.h"
#include "model/safety/certify.h"
#include "model/safety/unroll.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

#define NO_VARIABLE UINT32_MAX
enum { FIRST_STRETCH_NODES = 10000 };

struct cegar {
    const struct model *model;
    const struct circuit *circuit;
    struct budget *budget;
    struct results *results;
    struct cegar_story *story;
    uint32_t *owner; /* by node: the state variable that it is a bit of */
    bool *cone;      /* by node */
    bool *kept;      /* by variable */
};

static bool is_hidden(const struct cegar *cegar, const struct latch *latch)
{
    uint32_t owner = cegar->owner[latch->now >> 1];
    return owner != NO_VARIABLE && !cegar->kept[owner];
}

static struct circuit abstraction(const struct cegar *cegar)
{
    struct circuit abstract = circuit_fork(cegar->circuit);
    abstract.latches.count = 0;
    VEC_EACH (latch, &cegar->circuit->latches) {
        if (is_hidden(cegar, latch))
            vec_push(abstract.aig->arena, &abstract.inputs, latch->now);
        else
            abstract.latches.items[abstract.latches.count++] = *latch;
    }
    return abstract;
}

/* An abstract counterexample, laid over the real model. A hidden variable follows its real rules
 * only while its switch is on. */
struct replay {
    const struct trace *path;
    struct simulation simulation; /* of the path, in the abstraction */
    struct unrolling unrolling;
    struct cnf cnf;
    int *switches;  /* by variable; 0 if it is kept, or cannot matter */
    u32_vec hidden; /* the variables with a switch */
    VEC(int) steps; /* each says that the run follows the path up to and including that step */
};

static void link_hidden(const struct cegar *cegar, struct replay *replay, uint32_t step)
{
    VEC_EACH (latch, &cegar->circuit->latches) {
        if (!is_hidden(cegar, latch) || !cegar->cone[latch->now >> 1])
            continue;
        uint32_t owner = cegar->owner[latch->now >> 1];
        if (!replay->switches[owner]) {
            replay->switches[owner] = sat_variable(replay->cnf.sat);
            vec_push(NULL, &replay->hidden, owner);
        }
        int now = cnf_literal(&replay->cnf, unrolled(&replay->unrolling, latch->now, step));
        int real =
            cnf_literal(&replay->cnf, unrolled(&replay->unrolling, step ? latch->next : latch->init,
                                               step ? step - 1 : 0));
        sat_add(replay->cnf.sat, -replay->switches[owner], -now, real);
        sat_add(replay->cnf.sat, -replay->switches[owner], now, -real);
    }
}

static void require(struct replay *replay, aig_lit a, uint32_t step)
{
    int literal = cnf_literal(&replay->cnf, unrolled(&replay->unrolling, a, step));
    sat_add(replay->cnf.sat, -replay->steps.items[step], literal);
}

static void replay_start(const struct cegar *cegar, struct replay *replay,
                         const struct circuit *abstract, const struct trace *path)
{
    *replay = (struct replay){path, simulation_start(abstract), unrolling_start(abstract, true),
                              .switches = g_new0(int, cegar->model->variables.count)};
    replay->cnf = (struct cnf){replay->unrolling.aig, sat_new(cegar->budget)};
}

static bool is_whole(const struct replay *replay)
{
    return replay->steps.count == replay->path->ends.count;
}

static void replay_add_step(const struct cegar *cegar, struct replay *replay)
{
    const struct circuit *abstract = replay->simulation.circuit;
    uint32_t step = vec_push(NULL, &replay->steps, sat_variable(replay->cnf.sat));
    simulation_follow(&replay->simulation, replay->path, step);
    if (step)
        sat_add(replay->cnf.sat, -replay->steps.items[step], replay->steps.items[step - 1]);
    link_hidden(cegar, replay, step);
    VEC_EACH (latch, &abstract->latches)
        if (cegar->cone[latch->now >> 1])
            require(replay, latch->now ^ !simulation_value(&replay->simulation, latch->now), step);
    VEC_EACH (constraint, &abstract->constraints)
        require(replay, *constraint, step);
    if (is_whole(replay))
        require(replay, abstract->bad, step);
}

static void replay_release(struct replay *replay)
{
    sat_free(replay->cnf.sat);
    cnf_release(&replay->cnf);
    unrolling_release(&replay->unrolling);
    simulation_release(&replay->simulation);
    g_free(replay->switches);
    vec_free(&replay->hidden);
    vec_free(&replay->steps);
}

/* Whether the path can be followed as far as `step`, with these variables made real. */
static enum sat_answer can_follow(struct replay *replay, uint32_t step, const uint32_t *variables,
                                  uint32_t count)
{
    sat_assume(replay->cnf.sat, replay->steps.items[step]);
    for (uint32_t i = 0; i < count; i++)
        sat_assume(replay->cnf.sat, replay->switches[variables[i]]);
    return sat_solve(replay->cnf.sat);
}

/* A spurious path tends to break early, so a long one is laid out in growing stretches. */
static enum sat_answer try_path(const struct cegar *cegar, struct replay *replay)
{
    enum sat_answer answer = SAT_YES;
    for (uint64_t nodes = FIRST_STRETCH_NODES; answer == SAT_YES && !is_whole(replay); nodes *= 2) {
        do {
            if (budget_spent(cegar->budget))
                return SAT_UNKNOWN;
            replay_add_step(cegar, replay);
        } while (!is_whole(replay) && replay->unrolling.aig->nodes.count < nodes);
        answer =
            can_follow(replay, replay->steps.count - 1, replay->hidden.items, replay->hidden.count);
    }
    return replay->unrolling.aig->full ? SAT_UNKNOWN : answer;
}

static uint32_t find_break(struct replay *replay)
{
    uint32_t low = 0, high = replay->steps.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (can_follow(replay, middle, replay->hidden.items, replay->hidden.count) == SAT_YES)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns variables that rule the path out by `step`, none of which can be spared. */
static u32_vec find_culprits(struct replay *replay, uint32_t step)
{
    u32_vec culprits = {0};
    VEC_EACH (variable, &replay->hidden)
        vec_push(NULL, &culprits, *variable);
    /* The first `needed` are known to be so. Each turn tries to do without the last. */
    for (uint32_t needed = 0; needed < culprits.count;) {
        uint32_t tried = vec_pop(&culprits), kept = needed;
        if (can_follow(replay, step, culprits.items, culprits.count) != SAT_NO) {
            vec_push(NULL, &culprits, culprits.count > needed ? culprits.items[needed] : tried);
            culprits.items[needed++] = tried;
            continue;
        }
        for (uint32_t i = needed; i < culprits.count; i++)
            if (sat_failed(replay->cnf.sat, replay->switches[culprits.items[i]]))
                culprits.items[kept++] = culprits.items[i];
        culprits.count = kept;
    }
    return culprits;
}

static void add_name(struct cegar *cegar, string_vec *names, uint32_t variable)
{
    struct arena *arena = cegar->results->arena;
    vec_push(arena, names, arena_strdup(arena, cegar->model->variables.items[variable].name));
}

static void refine(struct cegar *cegar, struct replay *replay, struct cegar_round *round)
{
    round->outcome = ROUND_SPURIOUS;
    round->breaks_at = find_break(replay);
    u32_vec culprits = find_culprits(replay, round->breaks_at);
    g_autofree bool *added = g_new0(bool, cegar->model->variables.count);
    VEC_EACH (variable, &culprits)
        added[*variable] = true;
    vec_free(&culprits);
    for (uint32_t i = 0; i < cegar->model->variables.count; i++) {
        if (added[i])
            add_name(cegar, &round->added, i);
        else if (cegar->story->explained && !cegar->kept[i] &&
                 cegar->model->variables.items[i].role == ROLE_STATE &&
                 (!replay->switches[i] ||
                  (is_whole(replay) &&
                   can_follow(replay, replay->steps.count - 1, &i, 1) == SAT_YES)))
            add_name(cegar, &round->unhelpful, i);
        cegar->kept[i] |= added[i];
    }
}

/* Returns the number of states as text, and in `*exact` too unless that overflows. */
static const char *count_states(struct cegar *cegar, const bool *kept, uint64_t *exact)
{
    double bits = 0;
    *exact = 1;
    VEC_EACH (variable, &cegar->model->variables)
        if (variable->role == ROLE_STATE && kept[variable - cegar->model->variables.items]) {
            bits += variable->size ? log2((double)variable->size) : variable->bits.width;
            *exact = bits < 63 ? *exact * variable_size(variable) : UINT64_MAX;
        }
    return bits < 63 ? arena_printf(cegar->results->arena, "%" PRIu64, *exact)
                     : arena_printf(cegar->results->arena, "about 2^%.0f", bits);
}

static void tell_round(struct cegar *cegar, struct cegar_round *round,
                       const struct circuit *abstract, const struct finding *finding)
{
    struct arena *arena = cegar->results->arena;
    uint64_t count;
    round->state_count = count_states(cegar, cegar->kept, &count);
    for (uint32_t i = 0; i < cegar->model->variables.count; i++)
        if (cegar->kept[i])
            add_name(cegar, &round->kept, i);
    if (cegar->story->graph)
        round->graph = graph_draw(arena, cegar->model, cegar->kept, abstract->bad, cegar->budget);
    if (cegar->story->explained && finding->outcome == OUTCOME_UNSAFE)
        round->path = describe_trace(cegar->results, cegar->model, abstract, &finding->trace,
                                     cegar->kept, NULL);
    if (round->graph && round->path)
        round->graph_path =
            graph_locate(arena, cegar->model, cegar->kept, abstract, &finding->trace);
}

/* Returns whether another round is needed. */
static bool play_round(struct cegar *cegar, const struct limits *limits, struct finding *finding)
{
    struct circuit abstract = abstraction(cegar);
    struct cegar_round round = {.outcome = ROUND_UNFINISHED};
    *finding = safety_check(&abstract, &(struct safety_options){SAFETY_ALL, *limits});
    tell_round(cegar, &round, &abstract, finding);
    if (finding->outcome == OUTCOME_SAFE)
        round.outcome = ROUND_PROVED;
    if (finding->outcome == OUTCOME_UNSAFE) {
        struct replay replay;
        struct trace path = finding->trace;
        finding->trace = (struct trace){0};
        replay_start(cegar, &replay, &abstract, &path);
        enum sat_answer answer = try_path(cegar, &replay);
        finding->outcome = answer == SAT_YES ? OUTCOME_UNSAFE : OUTCOME_OPEN;
        if (answer == SAT_YES) {
            round.outcome = ROUND_REAL;
            finding->trace = unrolling_trace(&replay.unrolling, &replay.cnf, path.ends.count);
        } else if (answer == SAT_NO) {
            refine(cegar, &replay, &round);
        }
        replay_release(&replay);
        trace_release(&path);
    }
    vec_push(cegar->results->arena, &cegar->story->rounds, round);
    budget_progress(cegar->budget, "proving: round %u of CEGAR keeps %u variables",
                    cegar->story->rounds.count, round.kept.count);
    return round.added.count && !budget_spent(cegar->budget);
}

/* Tells of the whole model. Only a question about the model's own latches can be drawn. */
static void tell_model(struct cegar *cegar)
{
    const struct model *model = cegar->model;
    g_autofree bool *all = g_new(bool, model->variables.count + 1);
    uint64_t count;
    memset(all, true, model->variables.count);
    cegar->story->state_count = count_states(cegar, all, &count);
    if (cegar->story->explained && count <= GRAPH_MAX_STATES &&
        cegar->circuit->latches.count == model->circuit.latches.count)
        cegar->story->graph =
            graph_draw(cegar->results->arena, model, all, cegar->circuit->bad, cegar->budget);
}

struct finding cegar_check(const struct model *model, const struct circuit *circuit,
                           const struct limits *limits, struct results *results,
                           struct cegar_story *story)
{
    uint32_t node_count = circuit->aig->nodes.count;
    g_autofree uint32_t *owner = g_new(uint32_t, node_count);
    g_autofree bool *cone = circuit_cone(circuit), *kept = g_new0(bool, model->variables.count);
    g_autofree bool *in_property = g_new0(bool, node_count);
    struct cegar cegar = {model, circuit, limits->budget, results, story, owner, cone, kept};
    memset(owner, 0xff, node_count * sizeof *owner);
    cone_mark(circuit->aig, circuit->bad, in_property);
    for (uint32_t i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        for (uint32_t bit = 0; variable->role == ROLE_STATE && bit < variable->bits.width; bit++) {
            owner[variable->bits.bits[bit] >> 1] = i;
            kept[i] |= in_property[variable->bits.bits[bit] >> 1];
        }
    }
    tell_model(&cegar);

    struct finding finding;
    uint32_t clear_steps = 0;
    while (play_round(&cegar, limits, &finding))
        clear_steps = MAX(clear_steps, finding.clear_steps);
    finding.clear_steps = MAX(clear_steps, finding.clear_steps);
    finding.engine = "cegar";
    certify(circuit, limits->budget, &finding);
    return finding;
}
