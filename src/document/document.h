/* YAML and JSON as one tree in which every key and value knows its position. */
#ifndef DOCUMENT_DOCUMENT_H
#define DOCUMENT_DOCUMENT_H

#include "base/budget.h"
#include "base/diag.h"

enum node_kind {
    NODE_NULL,
    NODE_SCALAR, /* strings, numbers and booleans alike, as text */
    NODE_RAW,    /* a JSON list or map left as it is in the source: see struct item_sink */
    NODE_LIST,
    NODE_MAP,
    NODE_TAGGED, /* `!Ref x`: one item, whose key is the tag, "!Ref" */
};

struct node {
    const char *key; /* in a map; otherwise NULL */
    union {
        const char *text;
        const struct node *items; /* aliases share them */
    };
    span at, key_at;
    uint32_t count; /* of items, or of bytes in the text */
    uint8_t kind;
    bool quoted; /* a scalar written as a string, so no number or boolean */
};

enum { DOCUMENT_MAX_DEPTH = 200 };

/* Returns the documents in `source` as a list, allocated in `arena`. Merge keys are applied and
 * duplicate keys refused. Returns NULL after reporting an error, or once `budget` is spent. */
const struct node *document_parse(struct arena *arena, struct source *source, struct diags *diags,
                                  struct budget *budget);

/* Takes the items of long lists as they are read, so that a large file is never a whole tree. */
struct item_sink {
    /* Is offered each mapping in a list that lies directly under a JSON document's key. If it takes
     * the item, that is freed and left out of the list. If not, it is offered no more of the list.
     */
    bool (*take)(void *data, struct source *source, const char *key, const struct node *item);
    void *data;
    /* Optional. Whether to leave the JSON list or map under `key` as NODE_RAW, of which only the
     * brackets and strings are checked. It lies within the document's key `top`, in the map under
     * `parent`, which is "" for an item of a list. */
    bool (*defers)(const char *top, const char *parent, const char *key);
};

/* Like document_parse. Items may have been taken even if it fails. */
const struct node *document_stream(struct arena *arena, struct source *source, struct diags *diags,
                                   struct budget *budget, const struct item_sink *sink);
/* Parses a NODE_RAW, whose source must still have its text, and returns any other node or NULL as
 * it is. Returns NULL after reporting an error. */
const struct node *document_expand(struct arena *arena, const struct node *node,
                                   struct diags *diags);

/* These accept NULL and nodes of any kind, so that look-ups can be chained. */

/* Returns NULL for a missing key and for a null value. */
const struct node *node_get(const struct node *map, const char *key);
/* Returns NULL unless it is a scalar. */
const char *node_text(const struct node *node);
const char *node_get_text(const struct node *map, const char *key);

static inline bool node_is(const struct node *node, enum node_kind kind)
{
    return node && node->kind == kind;
}

static inline uint32_t node_count(const struct node *node)
{
    return node && node->kind >= NODE_LIST ? node->count : 0;
}

/* Where to point at a node: its key if it has one. */
static inline span node_span(const struct node *node)
{
    return !node ? NO_SPAN : node->key ? node->key_at : node->at;
}

/* Loops over the items of a list or map. */
#define NODE_EACH(item, parent)                                                     \
    for (const struct node *item##_of = (parent),                                   \
                           *item = node_count(item##_of) ? item##_of->items : NULL; \
         item && item != item##_of->items + item##_of->count; item++)

#endif
