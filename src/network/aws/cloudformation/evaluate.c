/* The evaluator's core. Lists are worked out at once, but a map's values only when asked for, so
 * that a property which has nothing to do with the network costs nothing and cannot fail. */
#include "network/aws/cloudformation/stack.h"

#include "base/digest.h"

#include <string.h>

enum { MAX_DEPTH = 400, BYTES_IN_A_VALUE = 32, LARGE_MAP = 32 };
static const uint64_t most_work = 10 * 1000 * 1000;

static struct datum call_opaque(const struct call *call);

static const struct function {
    const char *name;
    struct datum (*call)(const struct call *call);
    const char *usage;
} functions[] = {
    {"Ref", call_ref, "the name of a parameter or resource"},
    {"GetAtt", call_get_att, "[resource, attribute] or resource.attribute"},
    {"Sub", call_sub, "text, or [text, {name: value}]"},
    {"Join", call_join, "[delimiter, list]"},
    {"Select", call_select, "[index, list]"},
    {"Split", call_split, "[delimiter, text]"},
    {"If", call_if, "[condition, value if true, value if false]"},
    {"FindInMap", call_find_in_map, "[mapping, top-level key, second-level key]"},
    {"ImportValue", call_import_value, "the name of an export"},
    {"GetAZs", call_get_azs, "a Region, or ''"},
    {"Cidr", call_cidr, "[block, count from 1 to 256, host bits]"},
    {"Length", call_length, "a list"},
    {"Equals", call_logic, "[value, value]"},
    {"And", call_logic, "a list of conditions"},
    {"Or", call_logic, "a list of conditions"},
    {"Not", call_logic, "[condition]"},
    {"Condition", call_logic, "the name of a condition"},
    {"Base64", call_opaque},
    {"ToJsonString", call_opaque},
    {"Transform", call_opaque},
    {"GetStackOutput", call_opaque},
};

static const struct function *find_function(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

static struct datum call_opaque(const struct call *call)
{
    return datum_unknown(arena_printf(call->cfn->arena,
                                      "%s is not evaluated; give the template with its result",
                                      call->name),
                         call->at);
}

bool charge(struct cfn *cfn, size_t work)
{
    cfn->work += work;
    return cfn->work < most_work + cfn->input_size && !budget_spent(cfn->reading->budget);
}

struct datum too_much_work(struct cfn *cfn, span at)
{
    return datum_fault(cfn, at, "the template expands to more than 10 million values");
}

static struct datum too_deep(struct cfn *cfn, span at)
{
    return datum_fault(cfn, at, "references run more than %d levels deep", MAX_DEPTH);
}

bool report(struct cfn *cfn, struct datum fault)
{
    const char *key = arena_printf(cfn->arena, "%u %s", fault.origin, fault.why);
    if (g_hash_table_add(cfn->reported, (char *)key) && !budget_spent(cfn->reading->budget))
        diag_error(cfn->diags, fault.origin, "%s", fault.why);
    return false;
}

bool call_takes(const struct call *call, uint32_t least, uint32_t most)
{
    return node_is(call->argument, NODE_LIST) && call->argument->count >= least &&
           call->argument->count <= most;
}

struct datum call_argument(const struct call *call, uint32_t index)
{
    return evaluate(call->scope, &call->argument->items[index]);
}

struct datum call_misused(const struct call *call)
{
    return datum_fault(call->cfn, call->at, "%s takes %s", call->name,
                       find_function(call->name)->usage);
}

struct datum call_stopped_by(const struct call *call, struct datum datum, const char *wanted)
{
    if (datum.kind == DATUM_FAULT)
        return datum;
    const char *why = datum_doubt(call->cfn, datum);
    return why ? datum_unknown(why, call->at)
               : datum_fault(call->cfn, datum.at, "%s needs %s here", call->name, wanted);
}

struct datum call_plain_text(const struct call *call, struct datum datum)
{
    return datum.kind == DATUM_TEXT && !datum_doubt(call->cfn, datum)
               ? datum
               : call_stopped_by(call, datum, "text");
}

const struct scope *scope_assuming(const struct scope *scope, const char *condition, bool holds)
{
    struct scope inner = {scope->stack, scope, .condition = condition, .holds = holds};
    return arena_copy(scope->stack->cfn->arena, &inner, sizeof inner);
}

const char *scope_variable(const struct scope *scope, const char *name)
{
    for (; scope; scope = scope->outer)
        if (scope->variable && strcmp(scope->variable, name) == 0)
            return scope->value;
    return NULL;
}

static bool is_loop(const char *key)
{
    return g_str_has_prefix(key, "Fn::ForEach::");
}

const char *intrinsic_called(const struct node *node, const struct node **argument)
{
    if (node->kind < NODE_MAP || node->count != 1)
        return NULL;
    const char *key = node->items->key;
    *argument = node->items;
    if (node->kind == NODE_TAGGED)
        return key + 1;
    if (g_str_has_prefix(key, "Fn::") && !is_loop(key))
        return key + strlen("Fn::");
    bool bare = strcmp(key, "Ref") == 0 ||
                (strcmp(key, "Condition") == 0 && node->items->kind == NODE_SCALAR);
    return bare ? key : NULL;
}

/* Puts loop variables into a key: ${Name} as it is, &{Name} with only its letters and digits. */
static const char *expand_key(const struct scope *scope, const char *key)
{
    if (!scope->outer || !strchr(key, '{'))
        return key;
    g_autoptr(GString) out = g_string_new(NULL);
    while (*key) {
        const char *end = strchr("$&", *key) && key[1] == '{' ? strchr(key, '}') : NULL;
        g_autofree char *name = end ? g_strndup(key + 2, (size_t)(end - key - 2)) : NULL;
        const char *value = name ? scope_variable(scope, name) : NULL;
        if (!value) {
            g_string_append_c(out, *key++);
            continue;
        }
        if (!charge(scope->stack->cfn, strlen(value) / BYTES_IN_A_VALUE))
            break;
        for (; *value; value++)
            if (*key == '$' || g_ascii_isalnum(*value))
                g_string_append_c(out, *value);
        key = end + 1;
    }
    return arena_strdup(scope->stack->cfn->arena, out->str);
}

struct expansion {
    VEC(struct entry) entries;
    struct datum stop; /* a fault, or why entries are missing */
};

static void add_entries(struct expansion *out, const struct scope *scope, const struct node *map);

static void add_loop(struct expansion *out, const struct scope *scope, const struct node *loop)
{
    struct cfn *cfn = scope->stack->cfn;
    struct call call = {cfn, scope, "Fn::ForEach", loop, node_span(loop)};
    if (!call_takes(&call, 3, 3) || !node_text(loop->items) || loop->items[2].kind != NODE_MAP) {
        out->stop = datum_fault(cfn, call.at, "Fn::ForEach takes [name, list, {key: value}]");
        return;
    }
    struct datum list = call_argument(&call, 1);
    if (list.kind != DATUM_LIST || list.why) {
        out->stop = call_stopped_by(&call, list, "a list");
        return;
    }
    for (uint32_t i = 0; i < list.count && out->stop.kind != DATUM_FAULT; i++) {
        struct datum item = call_plain_text(&call, list.items[i]);
        if (item.kind != DATUM_TEXT) {
            out->stop = item;
            continue;
        }
        struct scope inner = {scope->stack, scope, loop->items->text, item.text};
        add_entries(out, arena_copy(cfn->arena, &inner, sizeof inner), &loop->items[2]);
    }
}

static void add_entries(struct expansion *out, const struct scope *scope, const struct node *map)
{
    struct cfn *cfn = scope->stack->cfn;
    if (!charge(cfn, (1 + (size_t)map->count) * (scope->variable ? 10 : 1)))
        out->stop = too_much_work(cfn, map->at);
    NODE_EACH (item, map) {
        if (out->stop.kind == DATUM_FAULT)
            return;
        if (is_loop(item->key))
            add_loop(out, scope, item);
        else if (strcmp(item->key, "Fn::Transform") == 0)
            out->stop = call_opaque(&(struct call){cfn, scope, item->key, item, item->key_at});
        else
            vec_push(cfn->arena, &out->entries,
                     (struct entry){expand_key(scope, item->key), item, scope});
    }
}

struct datum evaluate_entries(const struct scope *scope, const struct node *node)
{
    struct cfn *cfn = scope->stack->cfn;
    if (!node)
        return (struct datum){DATUM_MAP};
    if (node->kind != NODE_MAP)
        return datum_fault(cfn, node->at, "%s must be a mapping", node->key);
    struct expansion out = {0};
    vec_reserve(cfn->arena, &out.entries, node->count);
    add_entries(&out, scope, node);
    if (out.stop.kind == DATUM_FAULT)
        return out.stop;
    return (struct datum){DATUM_MAP, node->at, out.entries.count, .entries = out.entries.items,
                          .why = out.stop.why};
}

static struct datum evaluate_list(const struct scope *scope, const struct node *node)
{
    struct datum *items = ARENA_ARRAY(scope->stack->cfn->arena, struct datum, node->count);
    uint32_t count = 0;
    NODE_EACH (item, node) {
        items[count] = evaluate(scope, item);
        count += items[count].kind != DATUM_NONE;
    }
    return datum_list(items, count, node->at);
}

static struct datum evaluate_scalar(const struct node *node)
{
    /* CloudFormation reads YAML's booleans, and compares them as these words. */
    if (!node->quoted && g_ascii_strcasecmp(node->text, "true") == 0)
        return datum_text("true", node->at);
    if (!node->quoted && g_ascii_strcasecmp(node->text, "false") == 0)
        return datum_text("false", node->at);
    struct datum datum = datum_literal(node->text, node->at);
    datum.is_bare = !node->quoted;
    return datum;
}

static struct datum evaluate_call(struct call call)
{
    const struct function *function = find_function(call.name);
    if (function) {
        struct datum result = function->call(&call);
        result.at = call.at;
        return result;
    }
    /* A packaging tool's own tag, as in !Rain::Include, or one that a macro will replace. */
    if (strstr(call.name, "::") || call.scope->stack->macro)
        return call_opaque(&call);
    string_vec names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        vec_push(call.cfn->arena, &names, functions[i].name);
    return datum_misspelt(call.cfn, call.at, "function", call.name, &names);
}

/* A node, and what is directly in it, since calls read some arguments without evaluating them. */
static void note_wording(struct cfn *cfn, const struct node *node)
{
    /* A call is noted when it is made, so that its short and long forms are alike. */
    if (node && intrinsic_called(node, &(const struct node *){0}))
        return;
    uint64_t digest = digest_text(node_text(node), cfn->wording.all + 1);
    NODE_EACH (item, node)
        digest = digest_text(node_text(item), digest_text(item->key, digest + 1));
    cfn->wording.all = digest;
}

static void add_wording(struct cfn *cfn, struct wording inner)
{
    cfn->wording.all = digest_chain(cfn->wording.all, inner.all);
    cfn->wording.undecided += inner.undecided;
}

/* An id or an address that has a stand-in is as good as known. */
static bool is_undecided(struct cfn *cfn, struct datum datum)
{
    const char *start, *text = datum.kind == DATUM_TEXT ? datum.text : "";
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &text));)
        if (!symbol->stand_in)
            return true;
    return datum.why;
}

static struct datum evaluate_worded(struct call call)
{
    struct cfn *cfn = call.cfn;
    struct wording outer = cfn->wording;
    cfn->wording = (struct wording){digest_text(call.name, 0)};
    note_wording(cfn, call.argument);
    struct datum result = evaluate_call(call);
    struct wording own = {cfn->wording.all, is_undecided(cfn, result) ? cfn->wording.all : 0};
    /* A list or a map may have items that are not known. */
    own.undecided += result.kind == DATUM_TEXT ? 0 : cfn->wording.undecided;
    cfn->wording = outer;
    add_wording(cfn, own);
    return result;
}

struct datum evaluate(const struct scope *scope, const struct node *node)
{
    struct cfn *cfn = scope->stack->cfn;
    note_wording(cfn, node);
    if (!node || node->kind == NODE_NULL)
        return (struct datum){DATUM_NONE, node ? node->at : NO_SPAN};
    if (node->kind == NODE_SCALAR)
        return node->count < BYTES_IN_A_VALUE || charge(cfn, node->count / BYTES_IN_A_VALUE)
                   ? evaluate_scalar(node)
                   : too_much_work(cfn, node->at);
    if (!charge(cfn, 1 + node->count))
        return too_much_work(cfn, node->at);
    if (cfn->depth >= MAX_DEPTH)
        return too_deep(cfn, node->at);

    cfn->depth++;
    const struct node *argument;
    const char *name = intrinsic_called(node, &argument);
    struct datum result = name
                              ? evaluate_worded((struct call){cfn, scope, name, argument, node->at})
                          : node->kind == NODE_LIST ? evaluate_list(scope, node)
                                                    : evaluate_entries(scope, node);
    cfn->depth--;
    return result;
}

void assume(struct cfn *cfn, const char *sentence)
{
    if (cfn->assumed && charge(cfn, cfn->assumed->count / 16))
        strings_add_once(cfn->arena, cfn->assumed, sentence);
}

/* A value may be used twice in another, and so on, and whatever reads the last walks every use.
 * Plain short text and maps, whose values are worked out apart, weigh nothing. */
static size_t weight_of(struct datum datum)
{
    if (datum.kind == DATUM_TEXT)
        return strlen(datum.text) / BYTES_IN_A_VALUE;
    size_t weight = 0;
    for (uint32_t i = 0; datum.kind != DATUM_MAP && i < datum.count; i++)
        weight += 1 + weight_of(datum.items[i]);
    return weight;
}

struct datum entry_work_out(struct entry *entry, struct datum (*how)(struct entry *entry))
{
    struct cfn *cfn = entry->scope->stack->cfn;
    if (entry->busy)
        return datum_fault(cfn, node_span(entry->node), "%s depends on itself", entry->key);
    if (!entry->value) {
        string_vec *outer = cfn->assumed;
        struct wording around = cfn->wording;
        entry->busy = true;
        cfn->wording = (struct wording){0};
        cfn->assumed = &entry->assumed;
        struct datum value = how(entry);
        cfn->assumed = outer;
        entry->wording = cfn->wording;
        cfn->wording = around;
        entry->busy = false;
        entry->value = arena_copy(cfn->arena, &value, sizeof value);
        entry->weight = (uint32_t)weight_of(value);
    } else if (entry->weight && !charge(cfn, entry->weight)) {
        return too_much_work(cfn, node_span(entry->node));
    }
    VEC_EACH (sentence, &entry->assumed)
        assume(cfn, *sentence);
    add_wording(cfn, entry->wording);
    return *entry->value;
}

static struct datum evaluate_entry(struct entry *entry)
{
    return evaluate(entry->scope, entry->node);
}

struct datum entry_value(struct entry *entry)
{
    return entry_work_out(entry, evaluate_entry);
}

void each_value(struct cfn *cfn, struct datum datum, value_visitor *visit, void *data)
{
    /* A map's values are worked out late, so it can turn out to hold itself. */
    if (datum.count && cfn->walk_depth == MAX_DEPTH) {
        report(cfn, too_deep(cfn, datum.at));
        return;
    }
    cfn->walk_depth++;
    for (uint32_t i = 0; i < datum.count && charge(cfn, 1) && !cfn->diags->error_count; i++)
        if (datum.kind == DATUM_MAP)
            visit(data, datum.entries[i].key, entry_value(&datum.entries[i]));
        else
            visit(data, NULL, datum.items[i]);
    cfn->walk_depth--;
}

static GHashTable *index_of(struct datum map)
{
    if (!map.entries->index) {
        map.entries->index = table_by_name(map.entries->scope->stack->cfn->arena);
        for (uint32_t i = map.count; i--;)
            g_hash_table_insert(map.entries->index, (char *)map.entries[i].key, &map.entries[i]);
    }
    return map.entries->index;
}

struct entry *map_entry(struct datum map, const char *key)
{
    if (map.kind == DATUM_MAP && map.count > LARGE_MAP)
        return g_hash_table_lookup(index_of(map), key);
    for (uint32_t i = 0; map.kind == DATUM_MAP && i < map.count; i++)
        if (strcmp(map.entries[i].key, key) == 0)
            return &map.entries[i];
    return NULL;
}

struct datum datum_field(struct cfn *cfn, struct datum map, const char *key)
{
    if (map.kind == DATUM_EITHER)
        return datum_either(cfn, datum_field(cfn, map.items[0], key),
                            datum_field(cfn, map.items[1], key), map.why);
    if (map.kind == DATUM_NONE || map.kind == DATUM_FAULT)
        return map;
    struct entry *entry = map_entry(map, key);
    if (entry)
        return entry_value(entry);
    const char *why = datum_doubt(cfn, map);
    if (why)
        return datum_unknown(why, map.at);
    return map.kind == DATUM_MAP ? (struct datum){DATUM_NONE, map.at}
                                 : datum_fault(cfn, map.at, "expected a mapping, with %s", key);
}
