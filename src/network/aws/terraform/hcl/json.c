/* Terraform's JSON syntax, as the same tree.
 *
 * Only a provider's schema tells a nested block from an object, so a block is read as an attribute
 * whose value is an object or a list of them, unless it holds or joins a dynamic block. */
#include "network/aws/terraform/hcl/scanner.h"

#include <glib.h>
#include <string.h>

#define AMONG(word, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, word)

/* How a string is read. */
enum string_form { AS_TEXT, AS_TEMPLATE, AS_EXPRESSION };

static const struct hcl_expr *read_string(struct scanner *s, const char *text, span at,
                                          enum string_form form)
{
    if (form == AS_TEXT || (form == AS_TEMPLATE && !strchr(text, '{')))
        return expr_literal(s, hcl_string(s->arena, arena_strdup(s->arena, text)), at);
    struct source source = {.text = text, .size = strlen(text), .start = at + 1};
    struct scanner inner = {s->arena, &source, s->diags, text, .failed = s->failed};
    const struct hcl_expr *expr = (form == AS_TEMPLATE ? scan_template : scan_expression)(&inner);
    if (scan_peek(&inner))
        scan_error(&inner, "expected the end of the string");
    s->failed |= inner.failed;
    return expr;
}

static const struct hcl_expr *read_value(struct scanner *s, const struct node *node,
                                         enum string_form form)
{
    if (node->kind == NODE_SCALAR && node->quoted)
        return read_string(s, node->text, node->at, form);
    if (node->kind != NODE_LIST && node->kind != NODE_MAP)
        return expr_literal(s, hcl_from_json(s->arena, node), node->at);
    struct hcl_expr *expr =
        expr_new(s, node->kind == NODE_MAP ? FORM_OBJECT : FORM_TUPLE, node->at);
    NODE_EACH (item, node) {
        if (item->key)
            expr_add(s, expr, read_string(s, item->key, item->key_at, form));
        expr_add(s, expr, read_value(s, item, form));
    }
    return expr;
}

static bool holds_dynamic(const struct node *node)
{
    NODE_EACH (item, node)
        if (g_strcmp0(item->key, "content") == 0 ? node_get(node, "for_each") != NULL
                                                 : holds_dynamic(item))
            return true;
    return false;
}

static bool has_label(const struct node *dynamic, const char *label)
{
    NODE_EACH (item, dynamic)
        if (item->key ? strcmp(item->key, label) == 0 : has_label(item, label))
            return true;
    return false;
}

static enum string_form form_of(const struct hcl_block *block, const char *name)
{
    if (strcmp(block->type, "variable") == 0)
        return strcmp(name, "type") == 0 ? AS_EXPRESSION : AS_TEXT;
    if (strcmp(block->type, "output") == 0 && strcmp(name, "description") == 0)
        return AS_TEXT;
    return block->labels.count && strcmp(name, "depends_on") == 0 ? AS_EXPRESSION : AS_TEMPLATE;
}

static void read_blocks(struct scanner *s, struct hcl_block *parent, struct hcl_block block,
                        const struct node *node, int labels);

static void read_body(struct scanner *s, struct hcl_block *block, const struct node *body)
{
    bool has_blocks = !AMONG(block->type, "locals", "module", "output", "variable");
    NODE_EACH (item, body) {
        struct hcl_block child = {item->key};
        if (strcmp(item->key, "//") == 0)
            continue;
        if (has_blocks && AMONG(item->key, "dynamic", "provisioner"))
            read_blocks(s, block, child, item, 1);
        else if (has_blocks &&
                 (AMONG(item->key, "lifecycle", "connection") || holds_dynamic(item) ||
                  has_label(node_get(body, "dynamic"), item->key) ||
                  (hcl_is_dynamic(block) && strcmp(item->key, "content") == 0)))
            read_blocks(s, block, child, item, 0);
        else
            vec_push(s->arena, &block->attributes,
                     (struct hcl_attribute){item->key, item->key_at,
                                            read_value(s, item, form_of(block, item->key))});
    }
}

/* Each label is one more level of object, and at any level a list holds several. */
static void read_blocks(struct scanner *s, struct hcl_block *parent, struct hcl_block block,
                        const struct node *node, int labels)
{
    if (node->kind == NODE_SCALAR && !s->failed) {
        s->failed = !diag_error(s->diags, node->at, "expected an object");
    } else if (node->kind == NODE_MAP && !labels) {
        block.at = node_span(node);
        read_body(s, &block, node);
        vec_push(s->arena, &parent->blocks, block);
        return;
    }
    NODE_EACH (item, node) {
        struct hcl_block inner = block;
        inner.labels.capacity = inner.labels.count; /* so that a push copies it */
        if (item->key)
            vec_push(s->arena, &inner.labels, item->key);
        read_blocks(s, parent, inner, item, labels - (item->key != NULL));
    }
}

const struct hcl_block *hcl_parse_json(struct arena *arena, const struct node *document,
                                       struct diags *diags)
{
    struct scanner s = {.arena = arena,
                        .source = &(struct source){.text = "", .start = document->at},
                        .diags = diags};
    s.next = s.source->text;
    struct hcl_block *file = ARENA_NEW(arena, struct hcl_block);
    NODE_EACH (item, node_is(document, NODE_MAP) ? document : NULL) {
        int labels = AMONG(item->key, "resource", "data")               ? 2
                     : AMONG(item->key, "module", "variable", "output") ? 1
                                                                        : 0;
        if (labels || strcmp(item->key, "locals") == 0)
            read_blocks(&s, file, (struct hcl_block){item->key}, item, labels);
    }
    return s.failed ? NULL : file;
}
