#include "report/model.h"
#include "report/text.h"

#include <string.h>

/* Past these, the text is a summary; JSON and VCD have everything. */
enum { MOST_SIGNALS = 48, MOST_STEPS = 200, MOST_CLAUSES = 12, MOST_NAMES = 12 };
enum { LINE_WIDTH = 100, LABEL_WIDTH = 12 };

static void write_names(struct report *report, const string_vec *names)
{
    for (uint32_t i = 0; i < MIN(names->count, MOST_NAMES); i++)
        text_printf(report, STYLE_PLAIN, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MOST_NAMES)
        text_printf(report, STYLE_PLAIN, " and %u more", names->count - MOST_NAMES);
    if (!names->count)
        text_put(report, STYLE_PLAIN, "no variable");
}

/* Writes a step's inputs, or all else, wrapping long lines. */
static void write_changes(struct report *report, const struct model_trace *trace,
                          const model_step *step, bool inputs, int indent)
{
    g_autofree char *label =
        inputs ? g_strdup("  input") : g_strdup_printf("step %td", step - trace->steps.items);
    size_t column = 0, count = 0;
    VEC_EACH (change, step) {
        const struct model_signal *signal = &trace->signals.items[change->signal];
        if ((signal->role == SIGNAL_INPUT) != inputs ||
            !model_change_matters(trace, step, change) ||
            (!trace->relevant[change->signal] && trace->signals.count > MOST_SIGNALS) ||
            count++ >= MOST_SIGNALS)
            continue;
        size_t length = strlen(signal->name) + strlen(change->value) + strlen(",  = ");
        if (column && column + length <= LINE_WIDTH) {
            text_put(report, STYLE_PLAIN, ", ");
        } else {
            if (column)
                text_printf(report, STYLE_PLAIN, ",\n");
            text_printf(report, inputs ? STYLE_FAINT : STYLE_STRONG, "%*s%-*s", indent, "",
                        LABEL_WIDTH, column ? "" : label);
            column = (size_t)indent + LABEL_WIDTH;
        }
        text_printf(report, STYLE_PLAIN, "%s = %s", signal->name, change->value);
        column += length;
    }
    if (count > MOST_SIGNALS)
        text_printf(report, STYLE_FAINT, " and %zu more", count - MOST_SIGNALS);
    if (!count && !inputs)
        text_printf(report, STYLE_STRONG, "%*s%s", indent, "", label);
    if (count || !inputs)
        text_printf(report, STYLE_PLAIN, "\n");
}

static void write_trace(struct report *report, const struct model_trace *trace, int indent)
{
    uint32_t count = trace->steps.count;
    for (uint32_t i = 0; i < count; i++) {
        if (i == MOST_STEPS / 2 && count > MOST_STEPS) {
            i = count - MOST_STEPS / 2;
            text_printf(report, STYLE_FAINT, "%*s... %u steps; --vcd or --format json has them\n",
                        indent, "", count - MOST_STEPS);
        }
        if (trace->loops && i == trace->loop_start)
            text_printf(report, STYLE_UNSURE, "%*sloop:\n", indent, "");
        write_changes(report, trace, &trace->steps.items[i], false, indent);
        write_changes(report, trace, &trace->steps.items[i], true, indent);
    }
    if (trace->loops)
        text_printf(report, STYLE_UNSURE, "%*sback to step %u, for ever\n", indent, "",
                    trace->loop_start);
}

/* Clauses about the latches that watch a temporal formula mean little to a reader. */
static void write_invariant(struct report *report, const struct model_invariant *invariant)
{
    uint32_t shown = 0;
    VEC_EACH (clause, &invariant->clauses) {
        if (shown == MOST_CLAUSES || strstr(*clause, "@monitor"))
            continue;
        if (!shown++)
            text_printf(report, STYLE_FAINT, "  in every reachable state:\n");
        text_printf(report, STYLE_PLAIN, "    %s\n", *clause);
    }
    if (shown && shown < invariant->clauses.count)
        text_printf(report, STYLE_FAINT, "    and %u more; --format json lists them\n",
                    invariant->clauses.count - shown);
}

static void write_graph(struct report *report, const struct state_graph *graph)
{
    int width = 0;
    VEC_EACH (state, &graph->states)
        width = MAX(width, (int)strlen(state->label));
    VEC_EACH (state, &graph->states) {
        enum text_style style = !state->reachable ? STYLE_FAINT
                                : state->bad      ? STYLE_BAD
                                                  : STYLE_PLAIN;
        text_printf(report, style, "    %s %-*s %s",
                    state->initial     ? "▶"
                    : state->reachable ? "●"
                                       : "○",
                    width, state->label, state->bad ? "✗" : " ");
        text_put(report, STYLE_FAINT, state->successors.count ? " →" : " (no successor)");
        VEC_EACH (successor, &state->successors)
            text_printf(report, state->reachable ? STYLE_PLAIN : STYLE_FAINT, " %s",
                        graph->states.items[*successor].label);
        text_printf(report, STYLE_PLAIN, "\n");
    }
}

static void write_refinement(struct report *report, const struct cegar_round *round)
{
    if (round->breaks_at)
        text_printf(
            report, STYLE_PLAIN,
            "    It is spurious: the real model follows it to step %u, but cannot take step %u.\n",
            round->breaks_at - 1, round->breaks_at);
    else
        text_printf(report, STYLE_PLAIN,
                    "    It is spurious: the real model cannot start at step 0.\n");
    text_put(report, STYLE_PLAIN, "    Adding ");
    write_names(report, &round->added);
    text_printf(report, STYLE_PLAIN, " rules it out.\n");
    if (round->unhelpful.count) {
        text_put(report, STYLE_PLAIN,
                 round->unhelpful.count > 1 ? "    Adding any one of " : "    Adding ");
        write_names(report, &round->unhelpful);
        text_printf(report, STYLE_PLAIN, " would not have helped.\n");
    }
}

static void write_round(struct report *report, const struct cegar_round *round, uint32_t number)
{
    text_printf(report, STYLE_PLAIN, "\n");
    text_printf(report, STYLE_STRONG, "  Round %u", number);
    text_put(report, STYLE_PLAIN, " keeps ");
    write_names(report, &round->kept);
    text_printf(report, STYLE_PLAIN, ": %s states.\n", round->state_count);
    if (round->graph)
        write_graph(report, round->graph);
    if (round->path) {
        text_put(report, STYLE_PLAIN, "    The abstraction has a counterexample:");
        VEC_EACH (state, &round->graph_path)
            text_printf(report, STYLE_PLAIN, "%s %s", state == round->graph_path.items ? "" : " →",
                        round->graph->states.items[*state].label);
        text_printf(report, STYLE_PLAIN, "\n");
        write_trace(report, round->path, 6);
    }
    if (round->outcome == ROUND_SPURIOUS)
        write_refinement(report, round);
    else if (round->outcome == ROUND_REAL)
        text_printf(report, STYLE_BAD, "    The real model can follow it.\n");
    else if (round->outcome == ROUND_PROVED)
        text_printf(report, STYLE_GOOD,
                    "    The abstraction reaches no bad state, so neither does the real model.\n");
}

static void write_story(struct report *report, const struct cegar_story *story)
{
    if (!story->explained) {
        text_put(report, STYLE_FAINT, "  abstraction: ");
        write_names(report, &vec_last(&story->rounds).kept);
        text_printf(report, STYLE_FAINT, " (round %u)\n", story->rounds.count);
        return;
    }
    text_printf(report, STYLE_PLAIN, "\n");
    text_printf(report, STYLE_STRONG, "  The real model");
    text_printf(report, STYLE_PLAIN, " has %s states", story->state_count);
    if (story->graph) {
        text_put(report, STYLE_PLAIN, ", written as ");
        write_names(report, &story->graph->variables);
    }
    text_printf(report, STYLE_PLAIN, ".\n");
    if (story->graph) {
        text_printf(report, STYLE_FAINT,
                    "    ▶ initial  ● reachable  ○ unreachable  ✗ bad  * left out\n");
        write_graph(report, story->graph);
    }
    for (uint32_t i = 0; i < story->rounds.count; i++)
        write_round(report, &story->rounds.items[i], i + 1);
    text_printf(report, STYLE_PLAIN, "\n");
}

static void write_specification(struct report *report, const struct result *result)
{
    const char *text = result->model->specification;
    if (!text)
        return;
    text_printf(report, STYLE_PLAIN, "  %.*s%s  ", 2 * LINE_WIDTH, text,
                strlen(text) > 2 * LINE_WIDTH ? "..." : "");
    text_place(report, result->source);
    text_printf(report, STYLE_PLAIN, "\n");
}

void model_write_text(struct report *report)
{
    const struct model_trace *deadlock = NULL;
    VEC_EACH (item, &report->results->list) {
        const struct model_evidence *evidence = (*item)->model;
        if (item != report->results->list.items)
            text_printf(report, STYLE_PLAIN, "\n");
        text_headline(report, *item);
        write_specification(report, *item);
        if (evidence->cegar)
            write_story(report, evidence->cegar);
        if (evidence->trace)
            write_trace(report, evidence->trace, 2);
        if (evidence->invariant)
            write_invariant(report, evidence->invariant);
        text_remarks(report, *item);
        deadlock = evidence->deadlock ? evidence->deadlock : deadlock;
    }
    if (deadlock) {
        text_printf(report, STYLE_PLAIN, "\n");
        text_printf(report, STYLE_UNSURE, "deadlock: ");
        text_printf(report, STYLE_PLAIN, "this run ends in a state that has no successor.\n");
        write_trace(report, deadlock, 2);
    }
}
