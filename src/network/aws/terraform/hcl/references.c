/* What expressions refer to, without evaluating them. */
#include "network/aws/terraform/hcl/syntax.h"

#include <glib.h>
#include <string.h>

/* A name that a `for` or a dynamic block gives a meaning of its own. */
struct bound {
    const char *name;
    const struct bound *outer;
};

const char *hcl_format_key(struct arena *arena, hcl_ref key)
{
    if (key->kind == HCL_NUMBER)
        return arena_printf(arena, "[%lld]", (long long)key->number);
    if (key->kind != HCL_STRING)
        return NULL;
    static const char meant[] = "\n\r\t\"\\", written[] = "nrt\"\\";
    g_autoptr(GString) text = g_string_new("[\"");
    for (const char *c = key->text; *c; c++) {
        const char *special = strchr(meant, *c);
        if (special)
            g_string_append_printf(text, "\\%c", written[special - meant]);
        else
            g_string_append_c(text, *c);
        if ((*c == '$' || *c == '%') && c[1] == '{')
            g_string_append_c(text, *c);
    }
    return arena_printf(arena, "%s\"]", text->str);
}

/* Returns the expression as a reference, if it is one so far; otherwise adds those within it. */
static const char *walk(struct arena *arena, const struct hcl_expr *expr, const struct bound *bound,
                        string_vec *out);

static void add_expr(struct arena *arena, const struct hcl_expr *expr, const struct bound *bound,
                     string_vec *out)
{
    const char *reference = expr ? walk(arena, expr, bound, out) : NULL;
    if (reference)
        vec_push(arena, out, reference);
}

static const char *walk(struct arena *arena, const struct hcl_expr *expr, const struct bound *bound,
                        string_vec *out)
{
    const struct hcl_expr *const *operands = expr->operands.items;
    if (expr->form == FORM_VARIABLE) {
        for (; bound; bound = bound->outer)
            if (bound->name && strcmp(bound->name, expr->name) == 0)
                return NULL;
        return expr->name;
    }
    const char *step = expr->form == FORM_ATTRIBUTE ? arena_printf(arena, ".%s", expr->name)
                       : expr->form == FORM_INDEX && operands[1]->form == FORM_LITERAL
                           ? hcl_format_key(arena, operands[1]->literal)
                           : NULL;
    if (step) {
        const char *start = walk(arena, operands[0], bound, out);
        return start ? arena_printf(arena, "%s%s", start, step) : NULL;
    }
    struct bound key = {expr->key_name, bound}, value = {expr->name, &key};
    for (uint32_t i = 0; i < expr->operands.count; i++)
        add_expr(arena, operands[i], expr->form == FORM_FOR && i != FOR_COLLECTION ? &value : bound,
                 out);
    return NULL;
}

void hcl_expr_references(struct arena *arena, const struct hcl_expr *expr, string_vec *references)
{
    add_expr(arena, expr, NULL, references);
}

static void add_block(struct arena *arena, const struct hcl_block *block, const struct bound *bound,
                      string_vec *out)
{
    VEC_EACH (attribute, &block->attributes)
        add_expr(arena, attribute->expr, bound, out);
    VEC_EACH (child, &block->blocks) {
        struct bound iterator = {hcl_is_dynamic(child) ? hcl_iterator_name(child) : NULL, bound};
        add_block(arena, child, &iterator, out);
    }
}

void hcl_block_references(struct arena *arena, const struct hcl_block *block,
                          string_vec *references)
{
    add_block(arena, block, NULL, references);
}
