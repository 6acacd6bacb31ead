/* The intrinsic functions on text, lists and mappings. */
#include "network/aws/cloudformation/stack.h"

#include <string.h>

/* A symbol for a piece that is not known, so that the text around it still is. */
static bool append_piece(const struct call *call, GString *out, struct datum *piece)
{
    struct cfn *cfn = call->cfn;
    if (piece->kind != DATUM_TEXT)
        *piece = call_stopped_by(call, *piece, "text");
    if (piece->kind == DATUM_UNKNOWN)
        *piece = datum_text(
            symbol_text(cfn, NULL, (struct symbol){.label = "?", .why = piece->why}), piece->at);
    if (piece->kind == DATUM_TEXT && !charge(cfn, 1 + strlen(piece->text) / 4))
        *piece = too_much_work(cfn, call->at);
    if (piece->kind == DATUM_TEXT)
        g_string_append(out, piece->text);
    return piece->kind == DATUM_TEXT;
}

/* Whether a list's item could turn out to be AWS::NoValue, which is left out. */
static bool may_vanish(struct datum item)
{
    return item.kind == DATUM_NONE || item.kind == DATUM_UNKNOWN ||
           (item.kind == DATUM_EITHER && (may_vanish(item.items[0]) || may_vanish(item.items[1])));
}

static struct datum join(const struct call *call, struct datum delimiter, struct datum list)
{
    if (list.kind == DATUM_EITHER)
        return datum_either(call->cfn, join(call, delimiter, list.items[0]),
                            join(call, delimiter, list.items[1]), list.why);
    if (list.kind != DATUM_LIST || list.why)
        return call_stopped_by(call, list, "a list");
    g_autoptr(GString) out = g_string_new(NULL);
    for (uint32_t i = 0; i < list.count; i++) {
        struct datum item = list.items[i];
        if (*delimiter.text && may_vanish(item))
            return call_stopped_by(call, item, "text");
        if (i && !append_piece(call, out, &delimiter))
            return delimiter;
        if (!append_piece(call, out, &item))
            return item;
    }
    return datum_text(arena_strdup(call->cfn->arena, out->str), call->at);
}

struct datum call_join(const struct call *call)
{
    if (!call_takes(call, 2, 2))
        return call_misused(call);
    struct datum delimiter = call_plain_text(call, call_argument(call, 0));
    return delimiter.kind == DATUM_TEXT ? join(call, delimiter, call_argument(call, 1)) : delimiter;
}

struct datum split_text(struct cfn *cfn, struct datum text, const char *delimiter)
{
    g_auto(GStrv) pieces = g_strsplit(text.text, delimiter, -1);
    uint32_t count = MAX(g_strv_length(pieces), 1);
    if (!charge(cfn, count))
        return too_much_work(cfn, text.at);
    struct datum *items = ARENA_ARRAY(cfn->arena, struct datum, count);
    struct datum list = datum_list(items, 0, text.at);
    for (uint32_t i = 0; i < count; i++) {
        const char *piece = pieces[0] ? arena_strdup(cfn->arena, pieces[i]) : "";
        const struct symbol *hiding = symbol_hiding(cfn, piece, delimiter);
        if (hiding) {
            list.why = hiding->why;
            break;
        }
        items[list.count++] = datum_text(piece, text.at);
    }
    return list;
}

static struct datum split(const struct call *call, const char *delimiter, struct datum text)
{
    if (text.kind == DATUM_EITHER)
        return datum_either(call->cfn, split(call, delimiter, text.items[0]),
                            split(call, delimiter, text.items[1]), text.why);
    return text.kind == DATUM_TEXT ? split_text(call->cfn, text, delimiter)
                                   : call_stopped_by(call, text, "text");
}

struct datum call_split(const struct call *call)
{
    if (!call_takes(call, 2, 2))
        return call_misused(call);
    struct datum delimiter = call_plain_text(call, call_argument(call, 0));
    if (delimiter.kind != DATUM_TEXT)
        return delimiter;
    return *delimiter.text ? split(call, delimiter.text, call_argument(call, 1))
                           : call_misused(call);
}

static struct datum select_item(const struct call *call, uint64_t index, struct datum list)
{
    if (list.kind == DATUM_EITHER)
        return datum_either(call->cfn, select_item(call, index, list.items[0]),
                            select_item(call, index, list.items[1]), list.why);
    if (list.kind != DATUM_LIST)
        return call_stopped_by(call, list, "a list");
    for (uint32_t i = 0; i < list.count && i <= index; i++)
        if (may_vanish(list.items[i]))
            return datum_unknown(list.items[i].why, call->at);
    if (index < list.count)
        return list.items[index];
    return list.why ? datum_unknown(list.why, call->at)
                    : datum_fault(call->cfn, call->at, "Select has no item %u in a list of %u",
                                  (unsigned)index, list.count);
}

struct datum call_select(const struct call *call)
{
    if (!call_takes(call, 2, 2))
        return call_misused(call);
    struct datum index = call_plain_text(call, call_argument(call, 0));
    guint64 number;
    if (index.kind != DATUM_TEXT)
        return index;
    if (!g_ascii_string_to_unsigned(index.text, 10, 0, UINT32_MAX, &number, NULL))
        return call_misused(call);
    return select_item(call, number, call_argument(call, 1));
}

struct datum call_length(const struct call *call)
{
    struct datum list = evaluate(call->scope, call->argument);
    if (list.kind != DATUM_LIST || list.why)
        return call_stopped_by(call, list, "a list");
    for (uint32_t i = 0; i < list.count; i++)
        if (may_vanish(list.items[i]))
            return datum_unknown(list.items[i].why, call->at);
    return datum_text(arena_printf(call->cfn->arena, "%u", list.count), call->at);
}

static struct datum substitute(const struct call *call, const char *text, struct datum variables)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const char *whole = text;
    for (const char *open; (open = strstr(text, "${"));) {
        const char *close = strchr(open, '}');
        if (!close)
            break;
        g_string_append_len(out, text, open - text);
        text = close + 1;
        if (open[2] == '!') {
            g_string_append_printf(out, "${%.*s}", (int)(close - open - 3), open + 3);
            continue;
        }
        char *name =
            g_strstrip(arena_strndup(call->cfn->arena, open + 2, (size_t)(close - open - 2)));
        struct datum value = map_entry(variables, name) || variables.why
                                 ? datum_field(call->cfn, variables, name)
                                 : reference(call->scope, name, call->at);
        if (open == whole && !*text && value.kind == DATUM_EITHER)
            return value;
        if (value.kind == DATUM_NONE)
            continue;
        if (!append_piece(call, out, &value))
            return value;
    }
    if (!charge(call->cfn, strlen(whole) / 4))
        return too_much_work(call->cfn, call->at);
    return datum_text(arena_printf(call->cfn->arena, "%s%s", out->str, text), call->at);
}

struct datum call_sub(const struct call *call)
{
    bool listed = call_takes(call, 1, 2);
    struct datum text = listed ? call_argument(call, 0) : evaluate(call->scope, call->argument);
    struct datum variables = {DATUM_MAP};
    if (listed && call->argument->count == 2)
        variables = evaluate_entries(call->scope, &call->argument->items[1]);
    if (variables.kind != DATUM_MAP || text.kind == DATUM_LIST)
        return call_misused(call);
    return text.kind == DATUM_TEXT ? substitute(call, text.text, variables)
                                   : call_stopped_by(call, text, "text");
}

struct lookup {
    const struct call *call;
    struct datum keys[3], fallback;
    struct datum found; /* the value, if every key that is possible gives the same */
    uint32_t count;
    const char *why;
};

static void lookup_found(struct lookup *lookup, struct datum value)
{
    if (lookup->count++)
        value = datum_either(lookup->call->cfn, lookup->found, value, lookup->why);
    lookup->found = value.kind == DATUM_EITHER && lookup->count > 1
                        ? datum_unknown(lookup->why, value.at)
                        : value;
}

static struct datum lookup_missed(struct lookup *lookup, struct datum map, uint32_t level)
{
    struct cfn *cfn = lookup->call->cfn;
    string_vec keys = {0};
    for (uint32_t i = 0; i < map.count; i++)
        vec_push(cfn->arena, &keys, map.entries[i].key);
    return datum_misspelt(cfn, lookup->keys[level].at, level ? "mapping key" : "mapping",
                          lookup->keys[level].text, &keys);
}

static bool may_be_key(struct cfn *cfn, struct datum key, const char *name)
{
    const char *why = datum_doubt(cfn, key);
    if (why)
        return datum_equal(cfn, key, datum_text(name, NO_SPAN), &why) != IS_FALSE;
    /* A key written True is a boolean too. */
    bool is_truth = strcmp(key.text, "true") == 0 || strcmp(key.text, "false") == 0;
    return (is_truth ? g_ascii_strcasecmp : strcmp)(key.text, name) == 0;
}

static struct datum entries_of(struct entry *entry)
{
    return evaluate_entries(entry->scope, entry->node);
}

static void look_up(struct lookup *lookup, struct datum map, uint32_t level)
{
    struct cfn *cfn = lookup->call->cfn;
    if (level == 3 || map.kind != DATUM_MAP || map.why) {
        lookup_found(lookup, level == 3 ? map : call_stopped_by(lookup->call, map, "a mapping"));
        return;
    }
    struct datum key = lookup->keys[level];
    const char *why = datum_doubt(cfn, key);
    bool matched = false;
    lookup->why = lookup->why ?: why;
    const struct entry *exact = why ? NULL : map_entry(map, key.text);
    uint32_t first = exact ? (uint32_t)(exact - map.entries) : 0;
    for (uint32_t i = first; i < map.count && !matched && charge(cfn, 1); i++) {
        struct entry *entry = &map.entries[i];
        if (!may_be_key(cfn, key, entry->key))
            continue;
        matched = !why;
        look_up(lookup, level < 2 ? entry_work_out(entry, entries_of) : entry_value(entry),
                level + 1);
    }
    if (!matched && lookup->call->argument->count == 4)
        lookup_found(lookup, lookup->fallback);
    else if (!matched && !lookup->why)
        lookup_found(lookup, lookup_missed(lookup, map, level));
}

/* Where a key is not known, a deployment succeeds only with one that the mapping has. */
struct datum call_find_in_map(const struct call *call)
{
    struct stack *stack = call->scope->stack;
    if (!call_takes(call, 3, 4))
        return call_misused(call);
    struct lookup lookup = {call};
    for (uint32_t i = 0; i < 3; i++) {
        struct datum key = lookup.keys[i] = call_argument(call, i);
        if (key.kind == DATUM_FAULT || (key.kind != DATUM_TEXT && !key.why))
            return call_stopped_by(call, key, "text");
    }
    if (call->argument->count == 4) {
        struct datum options = call_argument(call, 3);
        if (!map_entry(options, "DefaultValue"))
            return call_misused(call);
        lookup.fallback = datum_field(call->cfn, options, "DefaultValue");
    }
    look_up(&lookup, entry_work_out(&stack->mappings, entries_of), 0);
    if (!charge(call->cfn, 0))
        return too_much_work(call->cfn, call->at);
    return lookup.count ? lookup.found : datum_unknown(lookup.why, call->at);
}
