#include "document/builder.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

bool builder_error(struct builder *builder, size_t offset, const char *message)
{
    return diag_error(builder->diags, source_span(builder->source, offset), "%s", message);
}

bool builder_too_deep(struct builder *builder, size_t offset)
{
    return diag_error(builder->diags, source_span(builder->source, offset),
                      "nested more than %d levels deep", DOCUMENT_MAX_DEPTH);
}

/* A NUL would silently cut a name or an address short. */
static bool check_text(struct builder *builder, const char *text, size_t length, size_t offset)
{
    return !memchr(text, 0, length) || builder_error(builder, offset, "text contains a NUL");
}

struct known_key {
    size_t length;
    uint32_t last_map; /* the value of `closed` at the last mapping that had it, plus 1 */
    char text[];
};

static struct known_key *known_key_of(const char *text)
{
    return (struct known_key *)(void *)(text - offsetof(struct known_key, text));
}

static const char *add_key(struct builder *builder, struct known_key **slot, const char *text,
                           size_t length)
{
    if (builder->key_count == BUILDER_KEY_CACHE / 2 || (length == 2 && !memcmp(text, "<<", 2))) {
        builder->has_other_keys = true;
        return arena_strndup(builder->arena, text, length);
    }
    *slot = arena_alloc(builder->lasting, sizeof **slot + length + 1);
    (*slot)->length = length;
    builder->key_count++;
    return memcpy((*slot)->text, text, length);
}

bool builder_key(struct builder *builder, const char *text, size_t length, size_t offset)
{
    size_t slot = XXH3_64bits(text, length) % BUILDER_KEY_CACHE;
    struct known_key *known;
    while ((known = builder->keys[slot]) &&
           (known->length != length || memcmp(known->text, text, length) != 0))
        slot = (slot + 1) % BUILDER_KEY_CACHE;
    builder->key = known ? known->text : add_key(builder, &builder->keys[slot], text, length);
    builder->key_at = source_span(builder->source, offset);
    return known || check_text(builder, text, length, offset);
}

/* Filling the node in place is much faster than passing one in. */
static struct node *add_node(struct builder *builder, enum node_kind kind, span at)
{
    vec_reserve(NULL, &builder->nodes, (size_t)builder->nodes.count + 1);
    struct node *node = &builder->nodes.items[builder->nodes.count++];
    *node = (struct node){builder->key, .at = at, .key_at = builder->key_at, .kind = (uint8_t)kind};
    builder->key = NULL;
    return node;
}

void builder_add(struct builder *builder, struct node node)
{
    struct node *added = add_node(builder, node.kind, node.at);
    added->items = node.items;
    added->count = node.count;
    added->quoted = node.quoted;
}

void builder_plain(struct builder *builder, const char *text, size_t length, bool quoted,
                   size_t offset)
{
    struct node *node = add_node(builder, NODE_SCALAR, source_span(builder->source, offset));
    node->text = arena_strndup(builder->arena, text, length);
    node->count = (uint32_t)length;
    node->quoted = quoted;
}

bool builder_scalar(struct builder *builder, const char *text, size_t length, bool quoted,
                    size_t offset)
{
    builder_plain(builder, text, length, quoted, offset);
    return check_text(builder, text, length, offset);
}

void builder_null(struct builder *builder, size_t offset)
{
    add_node(builder, NODE_NULL, source_span(builder->source, offset));
}

/* The list of documents, a document and one of its lists are open. */
enum { ITEM_DEPTH = 3 };

/* Whether a mapping that begins now is for the sink, which has taken all before it. */
static bool is_for_sink(const struct builder *builder)
{
    if (builder->depth != ITEM_DEPTH || !builder->sink)
        return false;
    const struct node *list = &vec_last(&builder->nodes);
    return builder->open[ITEM_DEPTH - 1] == builder->nodes.count - 1 && list->kind == NODE_LIST &&
           list->key;
}

bool builder_defers(const struct builder *builder)
{
    if (builder->depth < ITEM_DEPTH || !builder->key || !builder->sink || !builder->sink->defers)
        return false;
    const char *top = builder->nodes.items[builder->open[ITEM_DEPTH - 1]].key;
    const char *parent = builder->nodes.items[builder->open[builder->depth - 1]].key;
    return top && builder->sink->defers(top, parent ? parent : "", builder->key);
}

void builder_raw(struct builder *builder, size_t length, size_t offset)
{
    struct node *node = add_node(builder, NODE_RAW, source_span(builder->source, offset));
    node->text = builder->source->text + offset;
    node->count = (uint32_t)length;
}

static void offer_item(struct builder *builder)
{
    const struct node *item = &vec_last(&builder->nodes);
    if (builder->sink->take(builder->sink->data, builder->source, item[-1].key, item)) {
        builder->nodes.count--;
        arena_free(builder->arena);
    } else {
        arena_defer(builder->lasting, (void (*)(void *))arena_free, builder->arena);
    }
    builder->arena = builder->lasting;
}

bool builder_open(struct builder *builder, enum node_kind kind, size_t offset)
{
    span at = source_span(builder->source, offset);
    if (builder->depth > DOCUMENT_MAX_DEPTH)
        return builder_too_deep(builder, offset);
    if (kind == NODE_MAP && is_for_sink(builder))
        builder->arena = arena_new();
    builder->open[builder->depth++] = builder->nodes.count;
    add_node(builder, kind, at);
    return true;
}

/* The quick check, for when every key is a known one. */
static bool has_distinct_keys(struct builder *builder, uint32_t first)
{
    for (uint32_t i = first; i < builder->nodes.count; i++) {
        struct known_key *key = known_key_of(builder->nodes.items[i].key);
        if (key->last_map == builder->closed + 1)
            return false;
        key->last_map = builder->closed + 1;
    }
    return true;
}

/* Returns the index of an earlier item with the same key as item `index`, or else `index`. */
static uint32_t first_with_key(struct builder *builder, const struct node *items, uint32_t index)
{
    const char *key = items[index].key;
    uint32_t mask = builder->slots.count - 1, *slots = builder->slots.items;
    uint32_t slot = (uint32_t)XXH3_64bits(key, strlen(key)) & mask;
    for (; slots[slot]; slot = (slot + 1) & mask)
        if (strcmp(items[slots[slot] - 1].key, key) == 0)
            return slots[slot] - 1;
    slots[slot] = index + 1;
    return index;
}

/* Items from index `written` on came from merge keys, and give way to earlier ones. */
static bool settle_keys(struct builder *builder, uint32_t first, uint32_t written)
{
    struct node *items = builder->nodes.items + first;
    uint32_t count = builder->nodes.count - first, size = 8, kept = 0;
    while (size < count * 2)
        size *= 2;
    vec_reserve(NULL, &builder->slots, size);
    builder->slots.count = size;
    memset(builder->slots.items, 0, size * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        items[kept] = items[i];
        uint32_t earlier = first_with_key(builder, items, kept);
        if (earlier == kept) {
            kept++;
        } else if (i < written) {
            diag_error(builder->diags, items[i].key_at, "the key '%s' appears twice", items[i].key);
            diag_note(builder->diags, items[earlier].key_at, "first here");
            return false;
        }
    }
    builder->nodes.count = first + kept;
    return true;
}

static bool append_merged(struct builder *builder, const struct node *map)
{
    if (map->kind != NODE_MAP)
        return diag_error(builder->diags, map->at, "'<<' can merge only mappings");
    NODE_EACH (item, map)
        vec_push(NULL, &builder->nodes, *item);
    return true;
}

/* Replaces the `<<` item at `index` with the items that it names, at the end. */
static bool expand_merge(struct builder *builder, uint32_t index)
{
    struct node *items = builder->nodes.items, merge = items[index];
    memmove(items + index, items + index + 1, (--builder->nodes.count - index) * sizeof *items);
    if (merge.kind != NODE_LIST)
        return append_merged(builder, &merge);
    NODE_EACH (map, &merge)
        if (!append_merged(builder, map))
            return false;
    return true;
}

static bool settle_map(struct builder *builder, uint32_t first)
{
    if (!builder->has_other_keys && has_distinct_keys(builder, first))
        return true;
    uint32_t end = builder->nodes.count;
    for (uint32_t i = first; i < end;) {
        const char *key = builder->nodes.items[i].key;
        if (key[0] != '<' || strcmp(key, "<<") != 0) {
            i++;
            continue;
        }
        if (!expand_merge(builder, i))
            return false;
        end--;
    }
    return builder->nodes.count - first < 2 || settle_keys(builder, first, end - first);
}

bool builder_close(struct builder *builder)
{
    uint32_t index = builder->open[--builder->depth], first = index + 1;
    if (builder->nodes.items[index].kind == NODE_MAP && !settle_map(builder, first))
        return false;
    struct node *node = &builder->nodes.items[index];
    node->count = builder->nodes.count - first;
    node->items = arena_copy(builder->arena, node + 1, node->count * sizeof *node);
    builder->nodes.count = first;
    if (builder->depth == ITEM_DEPTH && builder->arena != builder->lasting)
        offer_item(builder);
    return ++builder->closed % 1024 || !builder->budget || !budget_spent(builder->budget);
}
