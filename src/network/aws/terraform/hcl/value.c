#include "network/aws/terraform/hcl/value.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MAX_WEIGHT = 1 << 24, MAX_HEIGHT = 2 * DOCUMENT_MAX_DEPTH, SYMBOL_LENGTH = 9 };

const struct hcl_value hcl_null = {.kind = HCL_NULL};
const struct hcl_value hcl_true = {.kind = HCL_BOOL, .truth = true};
const struct hcl_value hcl_false = {.kind = HCL_BOOL};
static const struct hcl_value too_large = {
    .kind = HCL_UNKNOWN, .open = true, .text = "a value is too large to evaluate"};

static hcl_ref keep(struct arena *arena, struct hcl_value value)
{
    return arena_copy(arena, &value, sizeof value);
}

hcl_ref hcl_number(struct arena *arena, double number)
{
    /* Terraform's numbers have 512 bits; a double holds whole numbers only this far. */
    if (!(fabs(number) <= 0x1p53))
        return &too_large;
    return keep(arena, (struct hcl_value){.kind = HCL_NUMBER, .number = number + 0.0});
}

hcl_ref hcl_string(struct arena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length > MAX_WEIGHT)
        return &too_large;
    return keep(arena, (struct hcl_value){.kind = HCL_STRING,
                                          .text = text,
                                          .weight = (uint32_t)length,
                                          .open = memchr(text, HCL_SYMBOL_MARK, length) != NULL});
}

hcl_ref hcl_symbol(struct arena *arena, uint32_t number)
{
    return hcl_string(arena, arena_printf(arena, "%c%08x", HCL_SYMBOL_MARK, number));
}

bool hcl_is_symbol(hcl_ref value, uint32_t *number)
{
    if (value->kind != HCL_STRING || value->text[0] != HCL_SYMBOL_MARK ||
        value->weight != SYMBOL_LENGTH)
        return false;
    *number = (uint32_t)strtoul(value->text + 1, NULL, 16);
    return true;
}

hcl_ref hcl_lazy(struct arena *arena, struct hcl_lazy *lazy)
{
    return keep(arena, (struct hcl_value){.kind = HCL_LAZY, .lazy = lazy, .open = true});
}

hcl_ref hcl_unknown(struct arena *arena, const char *cause)
{
    return keep(arena, (struct hcl_value){.kind = HCL_UNKNOWN, .text = cause, .open = true});
}

hcl_ref hcl_error(struct arena *arena, const char *cause)
{
    return keep(arena, (struct hcl_value){.kind = HCL_ERROR, .text = cause, .open = true});
}

static hcl_ref collection(struct arena *arena, struct hcl_value value)
{
    uint64_t weight = value.count;
    for (uint32_t i = 0; i < value.count; i++) {
        hcl_ref item = value.items[i];
        if (item->kind == HCL_ERROR)
            return item;
        weight += item->weight;
        value.open |= item->open;
        value.height = MAX(value.height, (uint16_t)(item->height + 1));
    }
    if (weight > MAX_WEIGHT || value.height > MAX_HEIGHT)
        return &too_large;
    value.weight = (uint32_t)weight;
    value.unordered &= value.count > 1;
    return keep(arena, value);
}

hcl_ref hcl_list(struct arena *arena, const hcl_vec *items, bool unordered)
{
    return collection(arena, (struct hcl_value){.kind = HCL_LIST,
                                                .items = items->items,
                                                .count = items->count,
                                                .unordered = unordered});
}

static guint hash_value(gconstpointer data)
{
    hcl_ref value = data;
    guint hash = value->kind == HCL_STRING   ? g_str_hash(value->text)
                 : value->kind == HCL_NUMBER ? (guint)(int64_t)value->number
                 : value->kind >= HCL_LAZY   ? g_direct_hash(value)
                                             : 0;
    for (uint32_t i = 0; i < value->count; i++)
        hash = hash * 31 + hash_value(value->items[i]);
    return hash;
}

static gboolean surely_equal(gconstpointer a, gconstpointer b)
{
    return hcl_equal(a, b) == HCL_YES;
}

hcl_vec hcl_distinct(struct arena *arena, const hcl_ref *items, uint32_t count)
{
    hcl_vec distinct = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_value, surely_equal);
    for (uint32_t i = 0; i < count; i++)
        if (g_hash_table_add(seen, (gpointer)items[i]))
            vec_push(arena, &distinct, items[i]);
    return distinct;
}

static int compare_primitives(const void *left, const void *right)
{
    hcl_ref a = *(const hcl_ref *)left, b = *(const hcl_ref *)right;
    return a->kind == HCL_STRING ? strcmp(a->text, b->text)
                                 : (a->number > b->number) - (a->number < b->number);
}

hcl_ref hcl_set(struct arena *arena, const hcl_vec *items)
{
    hcl_vec distinct = hcl_distinct(arena, items->items, items->count);
    bool sortable = true;
    VEC_EACH (item, &distinct) {
        if (hcl_failed(*item) && distinct.count > 1)
            return *item; /* It may repeat another, so not even the size is known. */
        sortable &= !(*item)->open && (*item)->kind == distinct.items[0]->kind &&
                    ((*item)->kind == HCL_STRING || (*item)->kind == HCL_NUMBER);
    }
    if (sortable)
        vec_sort(&distinct, compare_primitives);
    return collection(arena, (struct hcl_value){.kind = HCL_SET,
                                                .items = distinct.items,
                                                .count = distinct.count,
                                                .unordered = !sortable});
}

static int compare_entries(const void *left, const void *right)
{
    const struct hcl_entry *a = *(const struct hcl_entry *const *)left;
    const struct hcl_entry *b = *(const struct hcl_entry *const *)right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a > b) - (a < b);
}

hcl_ref hcl_map(struct arena *arena, const hcl_entries *entries, span at)
{
    VEC(const struct hcl_entry *) sorted = {0};
    VEC_EACH (entry, entries)
        vec_push(NULL, &sorted, entry);
    vec_sort(&sorted, compare_entries);

    const char **keys = ARENA_ARRAY(arena, const char *, sorted.count);
    hcl_ref *items = ARENA_ARRAY(arena, hcl_ref, sorted.count);
    uint32_t count = 0;
    VEC_EACH (entry, &sorted) {
        if (count && strcmp(keys[count - 1], (*entry)->key) == 0)
            count--;
        keys[count] = (*entry)->key;
        items[count++] = (*entry)->value;
    }
    vec_free(&sorted);
    return collection(arena,
                      (struct hcl_value){
                          .kind = HCL_MAP, .items = items, .keys = keys, .count = count, .at = at});
}

hcl_ref hcl_from_json(struct arena *arena, const struct node *node)
{
    if (node_is(node, NODE_LIST)) {
        hcl_vec items = {0};
        NODE_EACH (item, node)
            vec_push(arena, &items, hcl_from_json(arena, item));
        return hcl_list(arena, &items, false);
    }
    if (node_is(node, NODE_MAP)) {
        hcl_entries entries = {0};
        NODE_EACH (item, node)
            vec_push(NULL, &entries, (struct hcl_entry){item->key, hcl_from_json(arena, item)});
        hcl_ref map = hcl_map(arena, &entries, NO_SPAN);
        vec_free(&entries);
        return map;
    }
    if (node_is(node, NODE_RAW))
        return hcl_unknown(arena, "it comes from an attribute that is not read");
    const char *text = node_text(node);
    if (!text)
        return &hcl_null;
    if (!node->quoted && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
        return hcl_bool(text[0] == 't');
    hcl_ref string = hcl_string(arena, text);
    hcl_ref number = node->quoted ? string : hcl_to_number(arena, string);
    return number->kind == HCL_ERROR ? string : number;
}

static int compare_keys(const void *name, const void *key)
{
    return strcmp(name, *(const char *const *)key);
}

hcl_ref hcl_get(hcl_ref object, const char *name)
{
    if (object->kind == HCL_LAZY)
        return object->lazy->get(object->lazy, name);
    if (object->kind != HCL_MAP || !object->count)
        return NULL;
    const char *const *key = bsearch(name, object->keys, object->count, sizeof *key, compare_keys);
    return key ? object->items[key - object->keys] : NULL;
}

hcl_ref hcl_force(struct arena *arena, hcl_ref value)
{
    if (value->kind != HCL_LAZY)
        return value;
    if (!value->lazy->names)
        return hcl_unknown(arena, "an object's attributes are not all known");
    string_vec names = {0};
    hcl_entries entries = {0};
    value->lazy->names(value->lazy, &names);
    VEC_EACH (name, &names) {
        hcl_ref item = hcl_get(value, *name);
        if (item)
            vec_push(arena, &entries, (struct hcl_entry){*name, item});
    }
    return hcl_map(arena, &entries, NO_SPAN);
}

static enum hcl_answer equal_items(hcl_ref a, hcl_ref b)
{
    if (a->count != b->count)
        return HCL_NO;
    if (a->unordered || b->unordered)
        return HCL_MAYBE;
    enum hcl_answer all = HCL_YES;
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->keys && strcmp(a->keys[i], b->keys[i]) != 0)
            return HCL_NO;
        enum hcl_answer one = hcl_equal(a->items[i], b->items[i]);
        if (one == HCL_NO)
            return HCL_NO;
        if (one == HCL_MAYBE)
            all = HCL_MAYBE;
    }
    return all;
}

enum hcl_answer hcl_equal(hcl_ref a, hcl_ref b)
{
    if (hcl_failed(a) || hcl_failed(b))
        return HCL_MAYBE;
    if (hcl_is_object(a) && hcl_is_object(b) && (a->kind == HCL_LAZY || b->kind == HCL_LAZY))
        return a == b ? HCL_YES : HCL_MAYBE;
    if (a->kind != b->kind && !(hcl_is_sequence(a) && hcl_is_sequence(b)))
        return HCL_NO;
    switch (a->kind) {
    case HCL_NULL:
        return HCL_YES;
    case HCL_BOOL:
        return a->truth == b->truth ? HCL_YES : HCL_NO;
    case HCL_NUMBER:
        return a->number == b->number ? HCL_YES : HCL_NO;
    case HCL_STRING:
        if (strcmp(a->text, b->text) == 0)
            return HCL_YES;
        return (a->open || b->open) && *a->text && *b->text ? HCL_MAYBE : HCL_NO;
    default:
        return equal_items(a, b);
    }
}

hcl_ref hcl_to_string(struct arena *arena, hcl_ref value)
{
    if (value->kind == HCL_STRING || hcl_failed(value))
        return value;
    if (value->kind == HCL_BOOL)
        return hcl_string(arena, value->truth ? "true" : "false");
    if (value->kind != HCL_NUMBER)
        return hcl_error(arena, "a string is required");
    if (value->number == floor(value->number))
        return hcl_string(arena, arena_printf(arena, "%lld", (long long)value->number));
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", value->number);
    if (strchr(text, 'e') || g_ascii_strtod(text, NULL) != value->number)
        return hcl_unknown(arena, "a fraction has more digits than are kept");
    return hcl_string(arena, arena_strdup(arena, text));
}

static hcl_ref not_yet(struct arena *arena)
{
    return hcl_unknown(arena, "it is computed from a value known only after apply");
}

hcl_ref hcl_to_number(struct arena *arena, hcl_ref value)
{
    if (value->kind == HCL_NUMBER || hcl_failed(value))
        return value;
    if (value->kind == HCL_STRING) {
        if (value->open)
            return not_yet(arena);
        char *end;
        double number = g_ascii_strtod(value->text, &end);
        if (end != value->text && !*end && !value->text[strspn(value->text, "0123456789+-.eE")])
            return hcl_number(arena, number);
    }
    return hcl_error(arena, "a number is required");
}

hcl_ref hcl_to_bool(struct arena *arena, hcl_ref value)
{
    if (value->kind == HCL_BOOL || hcl_failed(value))
        return value;
    if (value->kind == HCL_STRING) {
        if (value->open)
            return not_yet(arena);
        if (strcmp(value->text, "true") == 0 || strcmp(value->text, "1") == 0)
            return &hcl_true;
        if (strcmp(value->text, "false") == 0 || strcmp(value->text, "0") == 0)
            return &hcl_false;
    }
    return hcl_error(arena, "a bool is required");
}
