#include "network/aws/terraform/hcl/scanner.h"

#include <glib.h>
#include <string.h>

span scan_span(const struct scanner *s)
{
    return source_span(s->source, (size_t)(s->next - s->source->text));
}

void *scan_error(struct scanner *s, const char *message)
{
    if (!s->failed)
        diag_error(s->diags, scan_span(s), "%s%s", message,
                   s->source->path && s->next == s->source->text + s->source->size
                       ? ": the file is cut short"
                       : "");
    s->failed = true;
    /* Every loop ends at the end of the text. */
    s->next = s->source->text + s->source->size;
    return NULL;
}

char scan_peek(struct scanner *s)
{
    for (;;) {
        s->next += strspn(s->next, s->in_brackets ? " \t\r\n" : " \t\r");
        if (s->next[0] == '#' || (s->next[0] == '/' && s->next[1] == '/')) {
            s->next += strcspn(s->next, "\n");
        } else if (s->next[0] == '/' && s->next[1] == '*') {
            const char *end = strstr(s->next + 2, "*/");
            if (end)
                s->next = end + 2;
            else
                scan_error(s, "this comment is never closed");
        } else {
            return *s->next;
        }
    }
}

char scan_peek_past_lines(struct scanner *s)
{
    while (scan_peek(s) == '\n')
        s->next++;
    return *s->next;
}

bool scan_accept(struct scanner *s, const char *symbol)
{
    if (scan_peek(s) != symbol[0] || strncmp(s->next, symbol, strlen(symbol)) != 0)
        return false;
    s->next += strlen(symbol);
    return true;
}

static bool starts_name(char c)
{
    return g_ascii_isalpha(c) || c == '_' || (c & 0x80);
}

static size_t name_length(struct scanner *s)
{
    if (!starts_name(scan_peek(s)))
        return 0;
    const char *end = s->next;
    while (starts_name(*end) || g_ascii_isdigit(*end) || *end == '-')
        end++;
    return (size_t)(end - s->next);
}

bool scan_accept_word(struct scanner *s, const char *word)
{
    return name_length(s) == strlen(word) && scan_accept(s, word);
}

bool scan_expect(struct scanner *s, const char *symbol)
{
    if (scan_accept(s, symbol))
        return true;
    scan_error(s, arena_printf(s->arena, "expected '%s'", symbol));
    return false;
}

void scan_check_text(struct scanner *s, const char *text, size_t length)
{
    if (!g_utf8_validate_len(text, length, NULL))
        scan_error(s, "this is not UTF-8 text");
}

const char *scan_name(struct scanner *s)
{
    size_t length = name_length(s);
    const char *name = s->next;
    s->next += length;
    scan_check_text(s, name, length);
    return length && !s->failed ? arena_strndup(s->arena, name, length) : NULL;
}

static void too_deep(struct scanner *s)
{
    scan_error(s, arena_printf(s->arena, "nested more than %d levels deep", HCL_MAX_DEPTH));
}

bool scan_descend(struct scanner *s)
{
    if (++s->depth > HCL_MAX_DEPTH)
        too_deep(s);
    return !s->failed;
}

struct hcl_expr *expr_new(struct scanner *s, enum hcl_form form, span at)
{
    struct hcl_expr *expr = ARENA_NEW(s->arena, struct hcl_expr);
    expr->form = form;
    expr->at = at;
    return expr;
}

struct hcl_expr *expr_literal(struct scanner *s, hcl_ref value, span at)
{
    struct hcl_expr *expr = expr_new(s, FORM_LITERAL, at);
    expr->literal = value;
    return expr;
}

struct hcl_expr *expr_add(struct scanner *s, struct hcl_expr *expr, const struct hcl_expr *operand)
{
    vec_push(s->arena, &expr->operands, operand);
    /* A chain such as a + b + c grows deep without the parser descending. */
    if (operand && operand->height >= expr->height)
        expr->height = (uint16_t)(operand->height + 1);
    if (expr->height > HCL_MAX_DEPTH)
        too_deep(s);
    return expr;
}
