/* Ref and Fn::GetAtt: names, and what they stand for. */
#include "network/aws/cloudformation/stack.h"

#include <string.h>

/* Why the stack may have resources that it does not declare, or NULL. */
static const char *why_open(const struct stack *stack)
{
    if (stack->is_serverless && !stack->missing)
        return "it is a resource that the SAM transform adds";
    if (stack->has_modules && !stack->missing)
        return "it is a resource of a module, which is not expanded";
    return stack->macro ?: stack->missing;
}

static struct datum undefined(struct stack *stack, const char *name, bool only_resources, span at)
{
    struct cfn *cfn = stack->cfn;
    if (why_open(stack))
        return datum_unknown(arena_printf(cfn->arena, "%s is not declared in %s; %s", name,
                                          stack->file->source->path, why_open(stack)),
                             at);
    if (!charge(cfn, 0))
        return too_much_work(cfn, at);
    string_vec names = {0};
    if (!only_resources)
        parameter_names(stack, &names);
    VEC_EACH (declaration, &stack->declarations)
        vec_push(cfn->arena, &names, (*declaration)->logical_id);
    return datum_misspelt(cfn, at, only_resources ? "resource" : "parameter or resource", name,
                          &names);
}

static struct datum resource_value(const struct scope *scope, const char *name,
                                   const char *attribute, span at)
{
    struct declaration *declaration = g_hash_table_lookup(scope->stack->declared, name);
    if (!declaration)
        return undefined(scope->stack, name, attribute != NULL, at);
    if (existence(declaration) != IS_FALSE)
        return attribute_value(declaration, attribute, at);
    /* Under a condition that is not decided, this use may well never be made. */
    for (; scope; scope = scope->outer)
        if (scope->condition)
            return datum_unknown(arena_printf(declaration->stack->cfn->arena,
                                              "the condition %s is not decided", scope->condition),
                                 at);
    return datum_fault(declaration->stack->cfn, at,
                       "%s is not created, since its condition %s is false", name,
                       node_get_text(declaration->node, "Condition") ?: "");
}

static struct datum ref(const struct scope *scope, const char *name, span at)
{
    const char *variable = scope_variable(scope, name);
    struct datum value;
    if (variable)
        return datum_text(variable, at);
    if (parameter_value(scope->stack, name, at, &value))
        return value;
    return resource_value(scope, name, NULL, at);
}

struct datum reference(const struct scope *scope, const char *name, span at)
{
    const char *dot = strchr(name, '.');
    if (!dot)
        return ref(scope, name, at);
    const char *owner = arena_strndup(scope->stack->cfn->arena, name, (size_t)(dot - name));
    return resource_value(scope, owner, dot + 1, at);
}

struct datum call_ref(const struct call *call)
{
    struct datum name = call_plain_text(call, evaluate(call->scope, call->argument));
    if (name.kind != DATUM_TEXT)
        return name;
    /* SAM has Ref: Function.Alias. */
    return call->scope->stack->is_serverless ? reference(call->scope, name.text, call->at)
                                             : ref(call->scope, name.text, call->at);
}

struct datum call_get_att(const struct call *call)
{
    if (!node_is(call->argument, NODE_LIST)) {
        struct datum name = call_plain_text(call, evaluate(call->scope, call->argument));
        if (name.kind != DATUM_TEXT)
            return name;
        return strchr(name.text, '.') ? reference(call->scope, name.text, call->at)
                                      : call_misused(call);
    }
    if (!call_takes(call, 2, 3))
        return call_misused(call);
    string_vec parts = {0};
    for (uint32_t i = 0; i < call->argument->count; i++) {
        struct datum part = call_plain_text(call, call_argument(call, i));
        if (part.kind != DATUM_TEXT)
            return part;
        vec_push(call->cfn->arena, &parts, part.text);
    }
    return reference(call->scope, strings_join(call->cfn->arena, &parts, "."), call->at);
}

/* The walk below reads names without evaluating what they stand for. */
struct walk {
    struct declaration *from;
    void (*visit)(struct declaration *from, struct declaration *to);
};

static void meet_name(const struct walk *walk, const struct scope *scope, const char *name,
                      bool only_resources, span at)
{
    struct stack *stack = scope->stack;
    g_autofree char *owner = g_strndup(name, strcspn(name, "."));
    struct declaration *to = g_hash_table_lookup(stack->declared, owner);
    struct datum value;
    if (to && existence(to) != IS_FALSE)
        walk->visit(walk->from, to);
    if (to || why_open(stack) || scope_variable(scope, name) ||
        (!only_resources && parameter_value(stack, name, at, &value)))
        return;
    report(stack->cfn, undefined(stack, owner, only_resources, at));
}

static void meet_computed_name(const struct walk *walk, const struct scope *scope,
                               const struct node *node, bool only_resources, span at)
{
    struct datum name = evaluate(scope, node);
    if (name.kind == DATUM_TEXT && !datum_doubt(scope->stack->cfn, name))
        meet_name(walk, scope, name.text, only_resources, at);
}

static void meet_substitutions(const struct walk *walk, const struct scope *scope,
                               const struct node *argument, span at)
{
    bool listed = node_is(argument, NODE_LIST) && argument->count;
    const char *text = node_text(listed ? argument->items : argument), *close;
    struct datum variables = {DATUM_MAP};
    if (listed && argument->count > 1)
        variables = evaluate_entries(scope, &argument->items[1]);
    for (; text && (text = strstr(text, "${")) && (close = strchr(text, '}')); text = close) {
        g_autofree char *name = g_strstrip(g_strndup(text + 2, (size_t)(close - text - 2)));
        if (*name != '!' && !map_entry(variables, name) && !variables.why)
            meet_name(walk, scope, name, false, at);
    }
}

static void walk_node(const struct walk *walk, const struct scope *scope, const struct node *node);

static void walk_call(const struct walk *walk, const struct scope *scope, const char *function,
                      const struct node *argument, span at)
{
    bool listed = node_is(argument, NODE_LIST) && argument->count;
    if (strcmp(function, "Ref") == 0) {
        meet_computed_name(walk, scope, argument, false, at);
    } else if (strcmp(function, "GetAtt") == 0) {
        meet_computed_name(walk, scope, listed ? argument->items : argument, true, at);
    } else if (strcmp(function, "ImportValue") == 0) {
        /* So that a --parameter that names this export counts as used. */
        call_import_value(&(struct call){scope->stack->cfn, scope, function, argument, at});
    } else if (strcmp(function, "Sub") == 0) {
        meet_substitutions(walk, scope, argument, at);
    } else if (strcmp(function, "If") == 0 && listed && argument->count == 3 &&
               node_text(argument->items)) {
        /* The branch that is not taken orders nothing. */
        enum truth truth = truth_of(condition_value(scope, argument->items->text, at));
        if (truth != IS_UNDECIDED)
            argument = &argument->items[truth == IS_TRUE ? 1 : 2];
    }
    walk_node(walk, scope, argument);
}

static void walk_node(const struct walk *walk, const struct scope *scope, const struct node *node)
{
    if (!node_count(node) || !charge(scope->stack->cfn, node->count))
        return;
    const struct node *argument;
    const char *function = intrinsic_called(node, &argument);
    if (function) {
        walk_call(walk, scope, function, argument, node->at);
        return;
    }
    NODE_EACH (item, node) {
        if (!item->key || !g_str_has_prefix(item->key, "Fn::ForEach::")) {
            walk_node(walk, scope, item);
            continue;
        }
        struct node loop = {.kind = NODE_MAP, .items = item, .count = 1};
        struct datum map = evaluate_entries(scope, &loop);
        for (uint32_t i = 0; map.kind == DATUM_MAP && i < map.count; i++)
            walk_node(walk, map.entries[i].scope, map.entries[i].node);
    }
}

void visit_references(struct declaration *declaration,
                      void (*visit)(struct declaration *from, struct declaration *to))
{
    struct walk walk = {declaration, visit};
    const struct node *after = node_get(declaration->node, "DependsOn");
    if (after && after->kind != NODE_LIST)
        meet_computed_name(&walk, declaration->scope, after, true, after->at);
    else
        NODE_EACH (name, after)
            meet_computed_name(&walk, declaration->scope, name, true, name->at);
    walk_node(&walk, declaration->scope, node_get(declaration->node, "Properties"));
}
