/* Parses files and blocks, and finds things in them. */
#include "network/aws/terraform/hcl/scanner.h"

#include <glib.h>
#include <string.h>

static void parse_body(struct scanner *s, struct hcl_block *block);

static const char *parse_label(struct scanner *s)
{
    if (!scan_accept(s, "\""))
        return scan_name(s);
    const struct hcl_expr *label = scan_quoted(s);
    if (s->failed || label->form != FORM_LITERAL || label->literal->kind != HCL_STRING)
        return scan_error(s, "a block's label must be a plain string");
    return label->literal->text;
}

/* item = name "=" expression | name {label} "{" body "}" */
static void parse_item(struct scanner *s, struct hcl_block *parent)
{
    span at = scan_span(s);
    const char *name = scan_name(s);
    if (!name) {
        scan_error(s, "expected an attribute or a block");
    } else if (scan_accept(s, "=")) {
        vec_push(s->arena, &parent->attributes,
                 (struct hcl_attribute){name, at, scan_expression(s)});
    } else {
        struct hcl_block block = {name, at};
        for (const char *label; (label = parse_label(s));)
            vec_push(s->arena, &block.labels, label);
        if (scan_descend(s) && scan_expect(s, "{"))
            parse_body(s, &block);
        s->depth--;
        scan_expect(s, "}");
        vec_push(s->arena, &parent->blocks, block);
    }
}

static void parse_body(struct scanner *s, struct hcl_block *block)
{
    while (scan_peek_past_lines(s) && *s->next != '}') {
        parse_item(s, block);
        if (scan_peek(s) && *s->next != '\n' && *s->next != '}')
            scan_error(s, "expected a line break");
    }
}

const struct hcl_block *hcl_parse(struct arena *arena, const struct source *source,
                                  struct diags *diags)
{
    struct scanner s = {.arena = arena, .source = source, .diags = diags, .next = source->text};
    struct hcl_block *file = ARENA_NEW(arena, struct hcl_block);
    if (strlen(source->text) < source->size) {
        s.next += strlen(source->text);
        return scan_error(&s, "this is not UTF-8 text");
    }
    file->at = scan_span(&s);
    parse_body(&s, file);
    if (*s.next)
        scan_error(&s, "this '}' closes nothing");
    return s.failed ? NULL : file;
}

const struct hcl_attribute *hcl_find_attribute(const struct hcl_block *block, const char *name)
{
    if (block)
        VEC_EACH (attribute, &block->attributes)
            if (strcmp(attribute->name, name) == 0)
                return attribute;
    return NULL;
}

const struct hcl_expr *hcl_find_expr(const struct hcl_block *block, const char *name)
{
    const struct hcl_attribute *attribute = hcl_find_attribute(block, name);
    return attribute ? attribute->expr : NULL;
}

const struct hcl_block *hcl_find_block(const struct hcl_block *block, const char *type)
{
    if (block)
        VEC_EACH (child, &block->blocks)
            if (strcmp(child->type, type) == 0)
                return child;
    return NULL;
}

bool hcl_has_member(const struct hcl_block *block, const char *name)
{
    if (block)
        VEC_EACH (child, &block->blocks)
            if (strcmp(hcl_block_kind(child), name) == 0)
                return true;
    return hcl_find_attribute(block, name) != NULL;
}

bool hcl_is_dynamic(const struct hcl_block *block)
{
    return strcmp(block->type, "dynamic") == 0 && block->labels.count == 1;
}

const char *hcl_block_kind(const struct hcl_block *block)
{
    return hcl_is_dynamic(block) ? block->labels.items[0] : block->type;
}

const char *hcl_iterator_name(const struct hcl_block *dynamic)
{
    const struct hcl_expr *iterator = hcl_find_expr(dynamic, "iterator");
    if (iterator && iterator->form == FORM_VARIABLE)
        return iterator->name;
    if (iterator && iterator->form == FORM_LITERAL && iterator->literal->kind == HCL_STRING)
        return iterator->literal->text;
    return hcl_block_kind(dynamic);
}
