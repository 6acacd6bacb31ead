/* Terraform's functions on lists, sets and maps, and its type conversions. */
#include "network/aws/terraform/hcl/functions.h"

#include <math.h>
#include <string.h>

enum { MAX_ITEMS = 1 << 20 };

static hcl_vec items_of(hcl_ref collection)
{
    return (hcl_vec){(hcl_ref *)collection->items, collection->count};
}

static hcl_ref first_argument(const struct hcl_call *call)
{
    return call->args[0];
}

static hcl_ref length(const struct hcl_call *call)
{
    hcl_ref value = hcl_force(call->arena, call->args[0]);
    if (value->kind == HCL_STRING)
        return value->open || !g_str_is_ascii(value->text) ? call_unknown(call)
                                                           : hcl_number(call->arena, value->weight);
    return hcl_failed(value)         ? value
           : value->kind >= HCL_LIST ? hcl_number(call->arena, value->count)
                                     : call_error(call);
}

static hcl_ref element(const struct hcl_call *call)
{
    hcl_ref list = call->args[0];
    if (!list->count)
        return call_error(call);
    double index = fmod(fmod(call->args[1]->number, list->count) + list->count, list->count);
    return hcl_index(call->arena, list, hcl_number(call->arena, index));
}

static hcl_ref one(const struct hcl_call *call)
{
    hcl_ref list = call->args[0];
    return list->count > 1 ? call_error(call) : list->count ? list->items[0] : &hcl_null;
}

static hcl_ref lookup(const struct hcl_call *call)
{
    hcl_ref found = hcl_get(call->args[0], call->args[1]->text);
    if (!found && hcl_is_object(call->args[0]) && call->count == 3)
        return call->args[2];
    return found ? found : call_error(call);
}

static bool is_blank(hcl_ref value)
{
    return value->kind == HCL_NULL || (value->kind == HCL_STRING && !*value->text);
}

static hcl_ref coalesce(const struct hcl_call *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (!is_blank(call->args[i]))
            return call->args[i];
    return call_error(call);
}

static hcl_ref coalescelist(const struct hcl_call *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (hcl_failed(call->args[i]) || call->args[i]->count)
            return call->args[i];
    return call_error(call);
}

/* Also serves for setunion. */
static hcl_ref concat(const struct hcl_call *call)
{
    hcl_vec items = {0};
    bool unordered = false;
    for (uint32_t i = 0; i < call->count; i++) {
        if (items.count > MAX_ITEMS)
            return call_unknown(call);
        unordered |= call->args[i]->unordered;
        for (uint32_t j = 0; j < call->args[i]->count; j++)
            vec_push(call->arena, &items, call->args[i]->items[j]);
    }
    return call_is(call, "setunion") ? hcl_set(call->arena, &items)
                                     : hcl_list(call->arena, &items, unordered);
}

static hcl_ref compact(const struct hcl_call *call)
{
    hcl_vec items = {0};
    for (uint32_t i = 0; i < call->args[0]->count; i++)
        if (!is_blank(call->args[0]->items[i]))
            vec_push(call->arena, &items, hcl_to_string(call->arena, call->args[0]->items[i]));
    return hcl_list(call->arena, &items, call->args[0]->unordered);
}

static hcl_ref distinct(const struct hcl_call *call)
{
    hcl_vec items = hcl_distinct(call->arena, call->args[0]->items, call->args[0]->count);
    return hcl_list(call->arena, &items, call->args[0]->unordered);
}

/* Returns NULL, or an unknown item, which may be a list of any length. */
static hcl_ref add_leaves(struct arena *arena, hcl_ref list, hcl_vec *out, bool *unordered)
{
    *unordered |= list->unordered;
    for (uint32_t i = 0; i < list->count; i++) {
        hcl_ref item = list->items[i];
        if (!hcl_is_sequence(item))
            vec_push(arena, out, item);
        else
            item = add_leaves(arena, item, out, unordered);
        if (item && hcl_failed(item))
            return item;
    }
    return NULL;
}

static hcl_ref flatten(const struct hcl_call *call)
{
    hcl_vec items = {0};
    bool unordered = false;
    hcl_ref unknown = add_leaves(call->arena, call->args[0], &items, &unordered);
    return unknown ? unknown : hcl_list(call->arena, &items, unordered);
}

static hcl_ref reverse(const struct hcl_call *call)
{
    hcl_vec items = {0};
    for (uint32_t i = call->args[0]->count; i > 0; i--)
        vec_push(call->arena, &items, call->args[0]->items[i - 1]);
    return hcl_list(call->arena, &items, call->args[0]->unordered);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp((*(const hcl_ref *)a)->text, (*(const hcl_ref *)b)->text);
}

static hcl_ref sort(const struct hcl_call *call)
{
    hcl_vec items = {0};
    for (uint32_t i = 0; i < call->args[0]->count; i++)
        vec_push(call->arena, &items, hcl_to_string(call->arena, call->args[0]->items[i]));
    vec_sort(&items, compare_strings);
    return hcl_list(call->arena, &items, call->args[0]->open);
}

static hcl_ref slice(const struct hcl_call *call)
{
    hcl_ref list = call->args[0];
    double from = call->args[1]->number, to = call->args[2]->number;
    if (from < 0 || from > to || to > list->count)
        return call_error(call);
    if (list->unordered)
        return call_unknown(call);
    hcl_vec part = {0};
    for (uint32_t i = (uint32_t)from; i < (uint32_t)to; i++)
        vec_push(call->arena, &part, list->items[i]);
    return hcl_list(call->arena, &part, false);
}

static hcl_ref chunklist(const struct hcl_call *call)
{
    hcl_ref list = call->args[0];
    if (call->args[1]->number < 1 || list->unordered)
        return call_unknown(call);
    uint32_t size = (uint32_t)MIN(call->args[1]->number, MAX_ITEMS);
    hcl_vec chunks = {0};
    for (uint32_t i = 0; i < list->count; i += size) {
        hcl_vec chunk = {(hcl_ref *)list->items + i, MIN(size, list->count - i)};
        vec_push(call->arena, &chunks, hcl_list(call->arena, &chunk, false));
    }
    return hcl_list(call->arena, &chunks, false);
}

/* Lists convert their items to one type, so "1" may be an item that was written as 1. */
static enum hcl_answer matches(const struct hcl_call *call, hcl_ref a, hcl_ref b)
{
    if (a->kind == b->kind || (a->kind != HCL_STRING && b->kind != HCL_STRING))
        return hcl_equal(a, b);
    a = hcl_to_string(call->arena, a);
    b = hcl_to_string(call->arena, b);
    return a->kind == HCL_ERROR || b->kind == HCL_ERROR || hcl_equal(a, b) == HCL_NO ? HCL_NO
                                                                                     : HCL_MAYBE;
}

static enum hcl_answer has_item(const struct hcl_call *call, hcl_ref list, hcl_ref wanted)
{
    enum hcl_answer found = HCL_NO;
    call->evaluator->fuel -= list->count / 16;
    for (uint32_t i = 0; i < list->count && found != HCL_YES; i++) {
        enum hcl_answer answer = matches(call, list->items[i], wanted);
        if (answer != HCL_NO)
            found = answer;
    }
    return found;
}

static hcl_ref contains(const struct hcl_call *call)
{
    enum hcl_answer found = has_item(call, call->args[0], call->args[1]);
    return found == HCL_MAYBE ? call_unknown(call) : hcl_bool(found == HCL_YES);
}

static hcl_ref index_of(const struct hcl_call *call)
{
    for (uint32_t i = 0; i < call->args[0]->count; i++) {
        enum hcl_answer answer = matches(call, call->args[0]->items[i], call->args[1]);
        if (answer != HCL_NO)
            return answer == HCL_MAYBE || call->args[0]->unordered ? call_unknown(call)
                                                                   : hcl_number(call->arena, i);
    }
    return call_error(call);
}

static hcl_ref matchkeys(const struct hcl_call *call)
{
    hcl_ref items = call->args[0], names = call->args[1];
    if (items->count != names->count)
        return call_error(call);
    hcl_vec found = {0};
    for (uint32_t i = 0; i < items->count; i++) {
        enum hcl_answer answer = has_item(call, call->args[2], names->items[i]);
        if (answer == HCL_MAYBE || items->unordered || names->unordered ||
            call->evaluator->fuel < 0)
            return call_unknown(call);
        if (answer == HCL_YES)
            vec_push(call->arena, &found, items->items[i]);
    }
    return hcl_list(call->arena, &found, false);
}

/* setintersection and setsubtract */
static hcl_ref filter_set(const struct hcl_call *call)
{
    enum hcl_answer wanted = call_is(call, "setsubtract") ? HCL_NO : HCL_YES;
    hcl_vec items = {0};
    for (uint32_t i = 0; i < call->args[0]->count; i++) {
        hcl_ref item = call->args[0]->items[i];
        enum hcl_answer answer = wanted;
        for (uint32_t j = 1; j < call->count && answer == wanted; j++)
            answer = has_item(call, call->args[j], item);
        if (answer == HCL_MAYBE || call->evaluator->fuel < 0)
            return call_unknown(call);
        if (answer == wanted)
            vec_push(call->arena, &items, item);
    }
    return hcl_set(call->arena, &items);
}

static hcl_ref setproduct(const struct hcl_call *call)
{
    double total = 1;
    bool of_sets = false, unordered = false;
    for (uint32_t i = 0; i < call->count; i++) {
        total *= call->args[i]->count;
        of_sets |= call->args[i]->kind == HCL_SET;
        unordered |= call->args[i]->unordered;
    }
    if (!(total * call->count <= MAX_ITEMS))
        return call_unknown(call);
    hcl_vec rows = {0};
    for (uint32_t row = 0; row < (uint32_t)total; row++) {
        hcl_vec cells = {ARENA_ARRAY(call->arena, hcl_ref, call->count), call->count};
        for (uint32_t i = call->count, rest = row; i-- > 0; rest /= call->args[i]->count)
            cells.items[i] = call->args[i]->items[rest % call->args[i]->count];
        vec_push(call->arena, &rows, hcl_list(call->arena, &cells, false));
    }
    return of_sets ? hcl_set(call->arena, &rows) : hcl_list(call->arena, &rows, unordered);
}

/* alltrue and anytrue */
static hcl_ref quantify(const struct hcl_call *call)
{
    bool decisive = call_is(call, "anytrue");
    for (uint32_t i = 0; i < call->args[0]->count; i++) {
        hcl_ref item = call->args[0]->items[i];
        item = item->kind == HCL_NULL ? &hcl_false : hcl_to_bool(call->arena, item);
        if (hcl_failed(item) || item->truth == decisive)
            return item;
    }
    return hcl_bool(!decisive);
}

static hcl_ref keys(const struct hcl_call *call)
{
    hcl_vec items = {0};
    for (uint32_t i = 0; i < call->args[0]->count; i++)
        vec_push(call->arena, &items, hcl_string(call->arena, call->args[0]->keys[i]));
    return hcl_list(call->arena, &items, false);
}

static hcl_ref values(const struct hcl_call *call)
{
    hcl_vec items = items_of(call->args[0]);
    return hcl_list(call->arena, &items, false);
}

static hcl_ref merge(const struct hcl_call *call)
{
    hcl_entries entries = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        hcl_ref map = hcl_force(call->arena, call->args[i]);
        if (map->kind != HCL_MAP && map->kind != HCL_NULL)
            return hcl_failed(map) ? map : call_error(call);
        for (uint32_t j = 0; j < map->count; j++)
            vec_push(call->arena, &entries, (struct hcl_entry){map->keys[j], map->items[j]});
    }
    return hcl_map(call->arena, &entries, NO_SPAN);
}

static hcl_ref zipmap(const struct hcl_call *call)
{
    hcl_ref names = call->args[0], items = call->args[1];
    if (names->count != items->count)
        return call_error(call);
    if (names->open || names->unordered || items->unordered)
        return call_unknown(call);
    hcl_entries entries = {0};
    for (uint32_t i = 0; i < names->count; i++) {
        hcl_ref name = hcl_to_string(call->arena, names->items[i]);
        if (hcl_failed(name))
            return name;
        vec_push(call->arena, &entries, (struct hcl_entry){name->text, items->items[i]});
    }
    return hcl_map(call->arena, &entries, NO_SPAN);
}

/* One string among primitives makes strings of them all. */
static hcl_vec unify(struct arena *arena, hcl_ref list)
{
    bool has_string = false;
    for (uint32_t i = 0; i < list->count; i++)
        has_string |= list->items[i]->kind == HCL_STRING;
    hcl_vec items = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        hcl_ref item = list->items[i];
        vec_push(arena, &items,
                 has_string && item->kind != HCL_NULL ? hcl_to_string(arena, item) : item);
    }
    return items;
}

static hcl_ref convert(const struct hcl_call *call)
{
    hcl_ref value = call->args[0];
    if (value->kind == HCL_NULL)
        return value;
    if (call_is(call, "tostring"))
        return hcl_to_string(call->arena, value);
    if (call_is(call, "tonumber"))
        return hcl_to_number(call->arena, value);
    if (call_is(call, "tobool"))
        return hcl_to_bool(call->arena, value);
    if (call_is(call, "tomap"))
        return hcl_is_object(value) ? value : call_error(call);
    if (!hcl_is_sequence(value))
        return call_error(call);
    hcl_vec items = unify(call->arena, value);
    return call_is(call, "toset") ? hcl_set(call->arena, &items)
                                  : hcl_list(call->arena, &items, value->unordered);
}

const struct hcl_function hcl_collection_functions[] = {
    {"alltrue", "l", quantify},
    {"anytrue", "l", quantify},
    {"chunklist", "li", chunklist},
    {"coalesce", "?*", coalesce, .picks = true},
    {"coalescelist", "?*", coalescelist, .picks = true},
    {"compact", "L", compact},
    {"concat", "l*", concat},
    {"contains", "la", contains},
    {"distinct", "L", distinct},
    {"element", "li", element, .picks = true},
    {"flatten", "l", flatten},
    {"index", "la", index_of},
    {"keys", "m", keys},
    {"length", "a", length},
    {"lookup", "as|?", lookup, .picks = true},
    {"matchkeys", "lLL", matchkeys},
    {"merge", "|a*", merge},
    {"nonsensitive", "a", first_argument, .picks = true},
    {"one", "l", one, .picks = true},
    {"reverse", "l", reverse},
    {"sensitive", "a", first_argument, .picks = true},
    {"setintersection", "L*", filter_set},
    {"setproduct", "ll*", setproduct},
    {"setsubtract", "LL", filter_set},
    {"setunion", "L*", concat},
    {"slice", "lii", slice},
    {"sort", "L", sort},
    {"tobool", "a", convert},
    {"tolist", "a", convert},
    {"tomap", "a", convert, .picks = true},
    {"tonumber", "a", convert},
    {"toset", "a", convert},
    {"tostring", "a", convert},
    {"values", "m", values},
    {"zipmap", "ll", zipmap},
    {0},
};
