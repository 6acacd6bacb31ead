/* Conditions, in three values. One that is not decided stays so, and Fn::If keeps both branches. */
#include "network/aws/cloudformation/stack.h"

#include <string.h>

enum truth truth_of(struct datum condition)
{
    if (condition.kind != DATUM_TEXT)
        return IS_UNDECIDED;
    return strcmp(condition.text, "true") == 0 ? IS_TRUE : IS_FALSE;
}

static struct datum decided(bool holds, span at)
{
    return datum_text(holds ? "true" : "false", at);
}

/* Returns "true", "false", an unknown or a fault. */
static struct datum as_condition(struct cfn *cfn, struct datum datum)
{
    const char *why = datum_doubt(cfn, datum);
    if (datum.kind == DATUM_FAULT)
        return datum;
    if (why)
        return datum_unknown(why, datum.at);
    if (datum.kind == DATUM_TEXT && (!strcmp(datum.text, "true") || !strcmp(datum.text, "false")))
        return datum;
    return datum_fault(cfn, datum.at, "expected a condition, such as Fn::Equals or Condition");
}

struct datum condition_value(const struct scope *scope, const char *name, span at)
{
    struct stack *stack = scope->stack;
    for (const struct scope *around = scope; around; around = around->outer)
        if (around->condition && strcmp(around->condition, name) == 0)
            return decided(around->holds, at);
    if (map_entry(stack->conditions, name) || stack->conditions.why)
        return as_condition(stack->cfn, datum_field(stack->cfn, stack->conditions, name));
    if (stack->macro)
        return datum_unknown(stack->macro, at);
    string_vec names = {0};
    for (uint32_t i = 0; i < stack->conditions.count; i++)
        vec_push(stack->cfn->arena, &names, stack->conditions.entries[i].key);
    return datum_misspelt(stack->cfn, at, "condition", name, &names);
}

/* YAML 1.1 has more words for true and false than 1.2, and tools differ in which they read. */
static const char *in_old_yaml(struct datum text)
{
    static const char *const words[] = {"no", "yes", "off", "on"};
    for (size_t i = 0; text.is_bare && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text.text, words[i]) == 0)
            return i % 2 ? "true" : "false";
    return text.text;
}

static struct datum equals(const struct call *call)
{
    struct datum a = call_argument(call, 0), b = call_argument(call, 1);
    if (a.kind == DATUM_FAULT || b.kind == DATUM_FAULT)
        return a.kind == DATUM_FAULT ? a : b;
    if (a.kind == DATUM_TEXT && b.kind == DATUM_TEXT &&
        g_str_equal(a.text, b.text) != g_str_equal(in_old_yaml(a), in_old_yaml(b)))
        return datum_unknown("a yes, no, on or off without quotes may be read as true or false; "
                             "quote it",
                             call->at);
    const char *why = NULL;
    enum truth truth = datum_equal(call->cfn, a, b, &why);
    return truth == IS_UNDECIDED ? datum_unknown(why, call->at)
                                 : decided(truth == IS_TRUE, call->at);
}

/* Fn::Or is settled by one item that is true, and Fn::And by one that is false. */
static struct datum combine(const struct call *call, enum truth settling)
{
    struct datum result = decided(settling == IS_FALSE, call->at);
    bool settled = false;
    for (uint32_t i = 0; i < call->argument->count; i++) {
        struct datum item = as_condition(call->cfn, call_argument(call, i));
        if (item.kind == DATUM_FAULT)
            return item;
        settled |= truth_of(item) == settling;
        if (item.kind == DATUM_UNKNOWN && result.kind != DATUM_UNKNOWN)
            result = item;
    }
    return settled ? decided(settling == IS_TRUE, call->at) : result;
}

struct datum call_logic(const struct call *call)
{
    if (strcmp(call->name, "Condition") == 0) {
        struct datum name = call_plain_text(call, evaluate(call->scope, call->argument));
        return name.kind == DATUM_TEXT ? condition_value(call->scope, name.text, name.at) : name;
    }
    if (strcmp(call->name, "Equals") == 0)
        return call_takes(call, 2, 2) ? equals(call) : call_misused(call);
    bool negated = strcmp(call->name, "Not") == 0;
    if (!call_takes(call, 1, negated ? 1 : UINT32_MAX))
        return call_misused(call);
    struct datum result = combine(call, strcmp(call->name, "Or") == 0 ? IS_TRUE : IS_FALSE);
    return negated && result.kind == DATUM_TEXT ? decided(truth_of(result) == IS_FALSE, call->at)
                                                : result;
}

struct datum call_if(const struct call *call)
{
    if (!call_takes(call, 3, 3))
        return call_misused(call);
    struct datum name = call_plain_text(call, call_argument(call, 0));
    if (name.kind != DATUM_TEXT)
        return name;
    struct datum condition = condition_value(call->scope, name.text, name.at);
    if (condition.kind == DATUM_FAULT)
        return condition;
    if (condition.kind == DATUM_TEXT)
        return call_argument(call, truth_of(condition) == IS_TRUE ? 1 : 2);
    const struct node *branches = call->argument->items + 1;
    return datum_either(call->cfn,
                        evaluate(scope_assuming(call->scope, name.text, true), &branches[0]),
                        evaluate(scope_assuming(call->scope, name.text, false), &branches[1]),
                        arena_printf(call->cfn->arena, "the condition %s is not decided, since %s",
                                     name.text, condition.why));
}
