/* Builds the tree from a parser's events. Functions that return bool report their own errors.
 * Offsets are bytes into the source. */
#ifndef DOCUMENT_BUILDER_H
#define DOCUMENT_BUILDER_H

#include "document/document.h"

enum { BUILDER_KEY_CACHE = 1024 };

struct builder {
    struct arena *arena; /* `lasting`, or one for the item that the sink may take */
    struct arena *lasting;
    struct source *source;
    struct diags *diags;
    struct budget *budget;
    const struct item_sink *sink; /* or NULL */

    VEC(struct node) nodes; /* each open collection, followed by its items so far */
    uint32_t open[DOCUMENT_MAX_DEPTH + 1];
    uint32_t depth;
    const char *key; /* for the next value */
    span key_at;
    /* Dumps repeat a few keys a million times. Until this is half full, it has every key once. */
    struct known_key *keys[BUILDER_KEY_CACHE];
    uint32_t key_count;
    bool has_other_keys; /* that are not in `keys`, or that merge */
    u32_vec slots;       /* scratch for finding duplicate keys */
    uint32_t closed;
};

bool builder_key(struct builder *builder, const char *text, size_t length, size_t offset);
bool builder_scalar(struct builder *builder, const char *text, size_t length, bool quoted,
                    size_t offset);
/* Like builder_scalar, for text that is known to have no NUL. */
void builder_plain(struct builder *builder, const char *text, size_t length, bool quoted,
                   size_t offset);
void builder_null(struct builder *builder, size_t offset);
/* Whether the sink wants the collection that begins now left as text. */
bool builder_defers(const struct builder *builder);
void builder_raw(struct builder *builder, size_t length, size_t offset);
/* Adds a finished node under the pending key. */
void builder_add(struct builder *builder, struct node node);
bool builder_open(struct builder *builder, enum node_kind kind, size_t offset);
bool builder_close(struct builder *builder);
bool builder_error(struct builder *builder, size_t offset, const char *message);
bool builder_too_deep(struct builder *builder, size_t offset);

bool read_yaml(struct builder *builder);
bool read_json(struct builder *builder);

#endif
