#include "report/json.h"
#include "report/model.h"

static json_t *from_numbers(const u32_vec *numbers)
{
    json_t *array = json_array();
    VEC_EACH (number, numbers)
        json_array_append_new(array, json_integer(*number));
    return array;
}

static json_t *from_trace(const struct model_trace *trace)
{
    json_t *steps = json_array();
    VEC_EACH (step, &trace->steps) {
        json_t *changes = json_object();
        VEC_EACH (change, step)
            if (model_change_matters(trace, step, change))
                json_set_text(changes, trace->signals.items[change->signal].name, change->value);
        json_array_append_new(steps, json_pack("{s:I, s:o}", "step",
                                               (json_int_t)(step - trace->steps.items), "changes",
                                               changes));
    }
    return steps;
}

static json_t *from_signals(const struct model_trace *trace)
{
    static const char *const roles[] = {
        [SIGNAL_STATE] = "state", [SIGNAL_INPUT] = "input", [SIGNAL_DERIVED] = "derived"};
    json_t *signals = json_array();
    VEC_EACH (signal, &trace->signals)
        json_array_append_new(
            signals, json_pack("{s:o, s:s, s:i, s:b, s:o}", "name", json_from_text(signal->name),
                               "role", roles[signal->role], "width", (int)signal->width, "relevant",
                               trace->relevant[signal - trace->signals.items], "source",
                               json_from_place(signal->source)));
    return signals;
}

static json_t *from_invariant(const struct model_invariant *invariant)
{
    return json_pack("{s:o, s:o, s:i, s:i}", "clauses", json_from_strings(&invariant->clauses),
                     "variables", json_from_strings(&invariant->variables), "unnamed",
                     (int)invariant->unnamed, "induction_depth", (int)invariant->depth);
}

static json_t *from_graph(const struct state_graph *graph)
{
    json_t *states = json_array();
    VEC_EACH (state, &graph->states)
        json_array_append_new(
            states, json_pack("{s:o, s:b, s:b, s:b, s:o}", "label", json_from_text(state->label),
                              "initial", state->initial, "bad", state->bad, "reachable",
                              state->reachable, "successors", from_numbers(&state->successors)));
    return json_pack("{s:o, s:o}", "variables", json_from_strings(&graph->variables), "states",
                     states);
}

static json_t *from_round(const struct cegar_round *round, bool explained)
{
    static const char *const outcomes[] = {[ROUND_PROVED] = "proved",
                                           [ROUND_SPURIOUS] = "spurious",
                                           [ROUND_REAL] = "real",
                                           [ROUND_UNFINISHED] = "unfinished"};
    json_t *object = json_pack("{s:o, s:s, s:s}", "kept", json_from_strings(&round->kept), "states",
                               round->state_count, "outcome", outcomes[round->outcome]);
    if (round->path)
        json_object_set_new(object, "path", from_trace(round->path));
    if (round->outcome == ROUND_SPURIOUS) {
        json_object_set_new(object, "breaks_at", json_integer(round->breaks_at));
        json_object_set_new(object, "added", json_from_strings(&round->added));
        if (explained)
            json_object_set_new(object, "unhelpful", json_from_strings(&round->unhelpful));
    }
    if (round->graph) {
        json_object_set_new(object, "graph", from_graph(round->graph));
        json_object_set_new(object, "graph_path", from_numbers(&round->graph_path));
    }
    return object;
}

static void add_story(json_t *object, const struct cegar_story *story)
{
    json_t *rounds = json_array();
    VEC_EACH (round, &story->rounds)
        json_array_append_new(rounds, from_round(round, story->explained));
    json_object_set_new(object, "abstraction", json_from_strings(&vec_last(&story->rounds).kept));
    json_object_set_new(object, "refinements", json_integer(story->rounds.count - 1));
    json_set_text(object, "states", story->state_count);
    if (story->graph)
        json_object_set_new(object, "graph", from_graph(story->graph));
    json_object_set_new(object, "rounds", rounds);
}

void model_add_json(json_t *object, const struct model_evidence *evidence)
{
    json_set_text(object, "specification", evidence->specification);
    json_set_text(object, "engine", evidence->engine);
    if (!evidence->engine)
        json_object_set_new(object, "depth", json_integer(evidence->depth));
    if (evidence->trace) {
        json_object_set_new(object, "signals", from_signals(evidence->trace));
        json_object_set_new(object, "trace", from_trace(evidence->trace));
        if (evidence->trace->loops)
            json_object_set_new(object, "loop", json_integer(evidence->trace->loop_start));
    }
    if (evidence->invariant)
        json_object_set_new(object, "invariant", from_invariant(evidence->invariant));
    if (evidence->deadlock)
        json_object_set_new(object, "deadlock", from_trace(evidence->deadlock));
    if (evidence->cegar)
        add_story(object, evidence->cegar);
}
