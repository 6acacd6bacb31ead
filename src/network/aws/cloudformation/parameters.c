/* Parameters and pseudo-parameters. A value comes from the first of these that has one: the stack
 * that nests this one or else --parameter, a parameter file, the default. */
#include "network/aws/cloudformation/stack.h"

#include <string.h>

static const char *const pseudo_parameters[] = {
    "AWS::AccountId", "AWS::NotificationARNs", "AWS::NoValue",   "AWS::Partition",
    "AWS::Region",    "AWS::StackId",          "AWS::StackName", "AWS::URLSuffix",
};

/* Returns the value in "NAME=VALUE", or NULL if it is for another name. */
static const char *assigned(const char *assignment, const char *name)
{
    size_t length = strlen(name);
    return strncmp(assignment, name, length) == 0 && assignment[length] == '='
               ? assignment + length + 1
               : NULL;
}

const char *parameter_option(struct stack *stack, const char *name)
{
    const char *general = NULL, *own = NULL;
    size_t length = strlen(stack->label);
    VEC_EACH (option, &stack->cfn->reading->parameters) {
        bool labelled = strncmp(*option, stack->label, length) == 0 && (*option)[length] == ':';
        const char *value = assigned(labelled ? *option + length + 1 : *option, name);
        if (value) {
            *(labelled ? &own : &general) = value;
            g_hash_table_add(stack->cfn->used_options, (char *)*option);
        }
    }
    return own ?: general;
}

/* The CLI's list of keys and values, `deploy`'s list of KEY=VALUE, or the mapping in CodePipeline's
 * template configuration or a Git sync deployment file. */
static const struct node *file_parameters(const struct node *document)
{
    if (node_is(document, NODE_LIST))
        return document;
    return node_get(document, "template-file-path") ? node_get(document, "parameters")
                                                    : node_get(document, "Parameters");
}

static bool is_list_of_text(const struct node *node)
{
    NODE_EACH (item, node)
        if (item->key || !node_text(item))
            return false;
    return true;
}

bool is_parameter_file(const struct node *document)
{
    const struct node *items = file_parameters(document);
    NODE_EACH (item, node_is(items, NODE_LIST) ? items : NULL)
        if (node_get(item, "ParameterKey") || node_get(item, "ParameterValue"))
            return true;
    NODE_EACH (item, items) {
        bool fits =
            item->key ? is_list_of_text(item)
                      : node_text(item) && g_regex_match_simple("^[A-Za-z0-9]+=", item->text, 0, 0);
        if (!fits)
            return false;
    }
    return node_count(items) && !node_get(document, "Resources");
}

/* A list stands for its items with commas between them. */
static struct datum written_value(struct cfn *cfn, const struct node *node)
{
    string_vec items = {0};
    if (!is_list_of_text(node))
        return datum_fault(cfn, node->at, "a parameter's value is text");
    NODE_EACH (item, node)
        vec_push(cfn->arena, &items, item->text);
    return datum_literal(node_text(node) ?: strings_join(cfn->arena, &items, ","), node->at);
}

static struct datum value_in_item(struct cfn *cfn, const struct node *item, const char *name)
{
    if (item->key && strcmp(item->key, name) == 0)
        return written_value(cfn, item);
    if (!item->key && node_text(item) && assigned(item->text, name))
        return datum_literal(assigned(item->text, name), item->at);
    if (g_strcmp0(node_get_text(item, "ParameterKey"), name) != 0)
        return (struct datum){DATUM_NONE};
    if (node_get(item, "ParameterValue"))
        return written_value(cfn, node_get(item, "ParameterValue"));
    return datum_unknown(arena_printf(cfn->arena,
                                      "the parameter %s keeps its previous value; give "
                                      "--parameter %s=...",
                                      name, name),
                         item->at);
}

/* Returns nothing if the file does not give the parameter. */
static struct datum value_in_file(struct cfn *cfn, const struct file *file, const char *name)
{
    struct datum found = {DATUM_NONE};
    NODE_EACH (item, file_parameters(file->root)) {
        struct datum value = value_in_item(cfn, item, name);
        if (value.kind == DATUM_NONE)
            continue;
        if (found.kind != DATUM_NONE &&
            (value.why || found.why || strcmp(value.text, found.text) != 0))
            return datum_unknown(arena_printf(cfn->arena,
                                              "%s gives the parameter %s two values; keep one",
                                              file->source->path, name),
                                 value.at);
        found = value;
    }
    return found;
}

/* A parameter file is for the templates with the longest stem that its name begins with. */
static bool file_is_for(struct file *file, struct stack *stack)
{
    const file_vec *templates = &stack->cfn->templates;
    const char *path = file->compared == templates->count ? ""
                       : node_get_text(file->root, "template-file-path") ?: file->source->path;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (; file->compared < templates->count; file->compared++) {
        const char *stem = templates->items[file->compared]->stem;
        if (*stem == *name && g_str_has_prefix(name, stem) &&
            !g_ascii_isalnum(name[strlen(stem)]) && strlen(stem) > strlen(file->serves ?: ""))
            file->serves = stem;
    }
    return !file->serves || strcmp(file->serves, stack->file->stem) == 0;
}

static struct datum value_in_files(struct stack *stack, const char *name)
{
    struct cfn *cfn = stack->cfn;
    struct datum found = {DATUM_NONE};
    const struct file *giver = NULL;
    VEC_EACH (file, &cfn->parameter_files) {
        if (!file_is_for(*file, stack))
            continue;
        struct datum value = value_in_file(cfn, *file, name);
        if (value.kind == DATUM_NONE)
            continue;
        if (giver && (value.why || found.why || strcmp(value.text, found.text) != 0))
            return datum_unknown(arena_printf(cfn->arena,
                                              "%s and %s give the parameter %s different values; "
                                              "give only one of them",
                                              giver->source->path, (*file)->source->path, name),
                                 value.at);
        found = value;
        giver = *file;
    }
    return found;
}

static bool is_secret(const struct node *declared)
{
    return g_ascii_strcasecmp(node_get_text(declared, "NoEcho") ?: "", "true") == 0;
}

static bool is_list_type(const char *type)
{
    return strstr(type, "List<") || strstr(type, "CommaDelimitedList");
}

/* Stands for a parameter whose value cannot be had, or must not be shown. */
static struct datum unknown_value(struct entry *entry, const char *why, const char *hidden)
{
    struct stack *stack = entry->scope->stack;
    const char *type = node_get_text(entry->node, "Type") ?: "";
    if (is_list_type(type))
        return datum_unknown(why, entry->node->key_at);
    bool is_id = g_str_has_prefix(type, "AWS::EC2::") && !strstr(type, "Name");
    bool is_zone = strcmp(type, "AWS::EC2::AvailabilityZone::Name") == 0;
    struct symbol symbol = {is_id || is_zone ? ALPHABET_ID : ALPHABET_ANY, entry->key, why,
                            .hidden = hidden};
    if (!g_str_has_prefix(type, "AWS::SSM::"))
        symbol.allowed = node_get(entry->node, "AllowedValues");
    return datum_text(symbol_text(stack->cfn, NULL, symbol), entry->node->key_at);
}

static const char *lacking(struct entry *entry, const char *problem)
{
    struct stack *stack = entry->scope->stack;
    struct arena *arena = stack->cfn->arena;
    if (stack->parent || stack->cfn->templates.count > 1)
        return arena_printf(arena, "the parameter %s of %s %s; give --parameter %s:%s=...",
                            entry->key, stack->label, problem, stack->label, entry->key);
    return arena_printf(arena, "the parameter %s %s; give --parameter %s=...", entry->key, problem,
                        entry->key);
}

/* Sets `*from_option` for a value that comes from the command line. */
static struct datum given_value(struct entry *entry, bool *from_option)
{
    struct stack *stack = entry->scope->stack;
    struct datum value = {DATUM_NONE};
    if (stack->parent)
        value =
            datum_field(stack->cfn, declaration_property(stack->parent, "Parameters"), entry->key);
    const char *option = value.kind == DATUM_NONE ? parameter_option(stack, entry->key) : NULL;
    *from_option = option != NULL;
    if (option)
        return datum_literal(option, entry->node->key_at);
    return value.kind == DATUM_NONE && !stack->parent ? value_in_files(stack, entry->key) : value;
}

static struct datum as_list(struct cfn *cfn, struct datum value)
{
    if (value.kind == DATUM_EITHER)
        return datum_either(cfn, as_list(cfn, value.items[0]), as_list(cfn, value.items[1]),
                            value.why);
    struct datum list = value.kind == DATUM_TEXT ? split_text(cfn, value, ",") : value;
    for (uint32_t i = 0; value.kind == DATUM_TEXT && list.kind == DATUM_LIST && i < list.count; i++)
        g_strstrip((char *)list.items[i].text);
    return list;
}

static struct datum default_value(struct entry *entry)
{
    NODE_EACH (item, entry->node)
        if (item->key && strcmp(item->key, "Default") == 0)
            return item->kind == NODE_NULL ? datum_text("", item->at)
                                           : evaluate(entry->scope, item);
    return (struct datum){DATUM_NONE};
}

static struct datum work_out_parameter(struct entry *entry)
{
    struct cfn *cfn = entry->scope->stack->cfn;
    const char *type = node_get_text(entry->node, "Type") ?: "";
    bool from_option;
    struct datum value = given_value(entry, &from_option);
    /* Anything else names an SSM parameter, and says nothing of its value. */
    if (g_str_has_prefix(type, "AWS::SSM::Parameter::Value") &&
        (!from_option || value.why || *value.text == '/'))
        return unknown_value(entry, lacking(entry, "takes its value from Systems Manager"), NULL);

    bool is_default = value.kind == DATUM_NONE;
    if (is_default)
        value = default_value(entry);
    if (value.kind == DATUM_NONE)
        return unknown_value(entry, lacking(entry, "has no value"), NULL);
    enum { LONGEST_SHOWN = 200 };
    bool shows = !is_secret(entry->node) && value.kind == DATUM_TEXT &&
                 strnlen(value.text, LONGEST_SHOWN) < LONGEST_SHOWN;
    if (is_default)
        assume(cfn, arena_printf(cfn->arena, "the parameter %s has its default%s%s", entry->key,
                                 shows ? ", " : "",
                                 !shows        ? ""
                                 : *value.text ? text_shown(cfn, value.text)
                                               : "''"));
    if (is_secret(entry->node))
        return unknown_value(entry,
                             arena_printf(cfn->arena,
                                          "the parameter %s is NoEcho, so its value is kept out of "
                                          "answers; remove NoEcho if it is no secret",
                                          entry->key),
                             value.kind == DATUM_TEXT ? value.text : NULL);
    return is_list_type(type) ? as_list(cfn, value) : value;
}

static struct datum partition_value(struct stack *stack, const char *name, span at)
{
    bool is_suffix = strcmp(name, "AWS::URLSuffix") == 0;
    const char *region = stack->region, *text = is_suffix ? "amazonaws.com" : "aws";
    if (!region)
        text = symbol_text(stack->cfn, name,
                           (struct symbol){is_suffix ? ALPHABET_ARN : ALPHABET_ID, name,
                                           "the Region is not known; give --region", text});
    else if (g_str_has_prefix(region, "cn-"))
        text = is_suffix ? "amazonaws.com.cn" : "aws-cn";
    else if (g_str_has_prefix(region, "us-gov-") && !is_suffix)
        text = "aws-us-gov";
    return datum_text(text, at);
}

static struct datum pseudo_value(struct stack *stack, const char *name, span at)
{
    struct cfn *cfn = stack->cfn;
    if (strcmp(name, "AWS::NoValue") == 0)
        return (struct datum){DATUM_NONE, at};
    if (strcmp(name, "AWS::Region") == 0)
        return datum_text(region_text(stack), at);
    if (strcmp(name, "AWS::Partition") == 0 || strcmp(name, "AWS::URLSuffix") == 0)
        return partition_value(stack, name, at);
    if (strcmp(name, "AWS::AccountId") == 0)
        return datum_text(
            stack->account
                ?: symbol_text(cfn, name,
                               (struct symbol){ALPHABET_ID, name,
                                               "the account is not known; give --parameter "
                                               "AWS::AccountId=...",
                                               "${AWS::AccountId}"}),
            at);
    if (strcmp(name, "AWS::StackName") != 0)
        return datum_unknown(arena_printf(cfn->arena, "%s is not known before deployment", name),
                             at);
    if (stack->name)
        return datum_text(stack->name, at);
    struct symbol symbol = {
        ALPHABET_ID, name,
        arena_printf(cfn->arena, "the stack's name is not known; give --parameter %s:%s=...",
                     stack->label, name),
        stack->label, .named = stack};
    return datum_text(symbol_text(cfn, arena_printf(cfn->arena, "stack %p", (void *)stack), symbol),
                      at);
}

bool parameter_value(struct stack *stack, const char *name, span at, struct datum *value)
{
    struct entry *entry = map_entry(stack->parameters, name);
    if (entry) {
        *value = entry_work_out(entry, work_out_parameter);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pseudo_parameters); i++)
        if (strcmp(name, pseudo_parameters[i]) == 0) {
            *value = pseudo_value(stack, name, at);
            return true;
        }
    return false;
}

void parameter_names(struct stack *stack, string_vec *names)
{
    for (uint32_t i = 0; i < stack->parameters.count; i++)
        vec_push(stack->cfn->arena, names, stack->parameters.entries[i].key);
    for (size_t i = 0; i < G_N_ELEMENTS(pseudo_parameters); i++)
        vec_push(stack->cfn->arena, names, pseudo_parameters[i]);
}

static void check_allowed(struct entry *entry)
{
    struct cfn *cfn = entry->scope->stack->cfn;
    bool from_option;
    struct datum value = given_value(entry, &from_option);
    const char *type = node_get_text(entry->node, "Type") ?: "";
    if (value.kind != DATUM_TEXT || datum_doubt(cfn, value) || is_list_type(type) ||
        g_str_has_prefix(type, "AWS::SSM::") || is_secret(entry->node))
        return;
    string_vec allowed = {0};
    NODE_EACH (item, node_get(entry->node, "AllowedValues")) {
        struct datum one = evaluate(entry->scope, item);
        if (one.kind != DATUM_TEXT || strcmp(one.text, value.text) == 0)
            return;
        vec_push(cfn->arena, &allowed, one.text);
    }
    if (allowed.count)
        report(cfn, datum_fault(cfn, value.at, "the parameter %s cannot be '%s'; it allows %s",
                                entry->key, value.text, strings_join(cfn->arena, &allowed, ", ")));
}

static void check_name(struct stack *stack, const char *name, span at, bool must_be_known)
{
    string_vec names = {0};
    if (map_entry(stack->parameters, name) || stack->macro || stack->parameters.why)
        return;
    if (!g_regex_match_simple("^[A-Za-z0-9]+$", name, 0, 0)) {
        report(stack->cfn,
               datum_fault(stack->cfn, at, "a parameter's name is ASCII letters and digits"));
        return;
    }
    parameter_names(stack, &names);
    VEC_EACH (other, &stack->cfn->stacks)
        if (!must_be_known && map_entry((*other)->parameters, name))
            return;
    if (closest_word(name, names.items, names.count))
        report(stack->cfn, datum_misspelt(stack->cfn, at, "parameter", name, &names));
    else if (must_be_known)
        report(stack->cfn, datum_fault(stack->cfn, at, "%s has no parameter %s",
                                       stack->file->source->path, name));
}

void check_parameters(struct stack *stack)
{
    struct cfn *cfn = stack->cfn;
    for (uint32_t i = 0; i < stack->parameters.count; i++)
        check_allowed(&stack->parameters.entries[i]);
    if (stack->parent) {
        struct datum passed = declaration_property(stack->parent, "Parameters");
        for (uint32_t i = 0; passed.kind == DATUM_MAP && i < passed.count; i++)
            check_name(stack, passed.entries[i].key, passed.entries[i].node->key_at, true);
        return;
    }
    /* One file often serves several templates, so only a near miss is an error. */
    VEC_EACH (file, &cfn->parameter_files)
        NODE_EACH (item, file_is_for(*file, stack) ? file_parameters((*file)->root) : NULL) {
            const char *name = item->key ?: node_get_text(item, "ParameterKey");
            if (!name && !node_text(item)) {
                report(cfn, datum_fault(cfn, item->at, "this parameter has no ParameterKey"));
                continue;
            }
            check_name(stack,
                       name ?: arena_strndup(cfn->arena, item->text, strcspn(item->text, "=")),
                       node_span(node_get(item, "ParameterKey") ?: item), false);
        }
}

void check_options(struct cfn *cfn)
{
    /* The state before a change may lack a parameter that the change adds. */
    VEC_EACH (option, &cfn->reading->parameters) {
        if (g_hash_table_contains(cfn->used_options, *option) || cfn->reading->before)
            continue;
        string_vec own = {0}, names = {0};
        VEC_EACH (stack, &cfn->stacks) {
            own.count = 0;
            parameter_names(*stack, &own);
            VEC_EACH (name, &own) {
                vec_push(cfn->arena, &names, *name);
                vec_push(cfn->arena, &names,
                         arena_printf(cfn->arena, "%s:%s", (*stack)->label, *name));
            }
        }
        const char *name = arena_strndup(cfn->arena, *option, strcspn(*option, "="));
        const char *likely = closest_word(name, names.items, names.count);
        if (likely && strcmp(likely, name) == 0)
            diag_error(cfn->diags, NO_SPAN, "--parameter cannot set %s", name);
        else
            diag_unknown(cfn->diags, NO_SPAN, "parameter", name, names.items, names.count);
    }
}

static void blot(const struct source *source, const struct node *secret)
{
    if (!node_text(secret) || !source->text)
        return;
    char *text = (char *)source->text + (secret->at - source->start);
    for (uint32_t i = 0; i <= secret->count && text[i] && text[i] != '\n'; i++)
        if (!strchr("\"',}] \r", text[i]))
            text[i] = '*';
}

void conceal_secrets(struct stack *stack)
{
    NODE_EACH (declared, node_get(stack->file->root, "Parameters")) {
        if (!declared->key || !is_secret(declared))
            continue;
        blot(stack->file->source, node_get(declared, "Default"));
        VEC_EACH (file, &stack->cfn->parameter_files) {
            struct datum value = value_in_file(stack->cfn, *file, declared->key);
            if (value.kind == DATUM_TEXT)
                blot((*file)->source,
                     &(struct node){
                         .kind = NODE_SCALAR,
                         .text = value.text,
                         .at = value.at,
                         .count = (uint32_t)(strlen(value.text) + strlen(declared->key) + 1)});
        }
    }
}
