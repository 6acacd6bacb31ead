/* Parses quoted strings and heredocs: first into a flat row of pieces, so that white space can be
 * trimmed between neighbours, then into a tree. */
#include "network/aws/terraform/hcl/scanner.h"

#include <glib.h>
#include <string.h>

enum piece_kind { TEXT, VALUE, IF, ELSE, END_IF, FOR, END_FOR, END };

struct piece {
    enum piece_kind kind;
    char *text; /* in a heredoc, at most one line */
    const struct hcl_expr *expr;
    bool trim_before, trim_after; /* ${~ and ~} */
    bool starts_line;
};
typedef VEC(struct piece) piece_vec;

static void read_unicode_escape(struct scanner *s, GString *text, int digits)
{
    gunichar code = 0;
    for (int i = 0; i < digits; i++, s->next++) {
        if (!g_ascii_isxdigit(*s->next)) {
            scan_error(s, "expected a hexadecimal digit");
            return;
        }
        code = code << 4 | (gunichar)g_ascii_xdigit_value(*s->next);
    }
    if (g_unichar_validate(code))
        g_string_append_unichar(text, code);
    else
        scan_error(s, "this escape names no character");
}

static void read_escape(struct scanner *s, GString *text)
{
    static const char written[] = "nrt\"\\", meant[] = "\n\r\t\"\\";
    char letter = s->next[1];
    const char *found = letter ? strchr(written, letter) : NULL;
    if (!found && letter != 'u' && letter != 'U') {
        scan_error(s, "unknown escape in a string");
        return;
    }
    s->next += 2;
    if (found)
        g_string_append_c(text, meant[found - written]);
    else
        read_unicode_escape(s, text, letter == 'u' ? 4 : 8);
}

static bool opens_sequence(const char *text)
{
    return (text[0] == '$' || text[0] == '%') && text[1] == '{';
}

static struct piece read_text(struct scanner *s, bool quoted)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (*s->next && !opens_sequence(s->next) && !(quoted && strchr("\"\n", *s->next))) {
        if (quoted && *s->next == '\\') {
            read_escape(s, text);
        } else if (s->next[0] == s->next[1] && opens_sequence(s->next + 1)) {
            g_string_append_len(text, s->next + 1, 2);
            s->next += 3;
        } else {
            g_string_append_c(text, *s->next);
            if (*s->next++ == '\n')
                break;
        }
    }
    scan_check_text(s, text->str, text->len);
    return (struct piece){TEXT, arena_strdup(s->arena, text->str)};
}

static struct piece read_directive(struct scanner *s)
{
    if (scan_accept_word(s, "if"))
        return (struct piece){IF, .expr = scan_expression(s)};
    if (scan_accept_word(s, "for"))
        return (struct piece){FOR, .expr = scan_for_head(s)};
    if (scan_accept_word(s, "else"))
        return (struct piece){ELSE};
    if (scan_accept_word(s, "endif"))
        return (struct piece){END_IF};
    if (!scan_accept_word(s, "endfor"))
        scan_error(s, "expected if, else, endif, for or endfor");
    return (struct piece){END_FOR};
}

static struct piece read_piece(struct scanner *s, bool quoted)
{
    if (!opens_sequence(s->next))
        return read_text(s, quoted);
    bool is_value = s->next[0] == '$', trim = s->next[2] == '~', outer = s->in_brackets;
    s->next += 2 + trim;
    s->in_brackets = true;
    struct piece piece =
        is_value ? (struct piece){VALUE, .expr = scan_expression(s)} : read_directive(s);
    piece.trim_before = trim;
    piece.trim_after = scan_accept(s, "~");
    scan_expect(s, "}");
    s->in_brackets = outer;
    return piece;
}

static void trim_around_markers(piece_vec *pieces)
{
    for (uint32_t i = 0; i + 1 < pieces->count; i++) {
        struct piece *left = &pieces->items[i], *right = left + 1;
        if (left->trim_after && right->kind == TEXT)
            g_strchug(right->text);
        if (right->trim_before && left->kind == TEXT)
            g_strchomp(left->text);
    }
}

static bool is_blank_line(const struct piece *piece)
{
    return piece->kind == TEXT && g_str_has_suffix(piece->text, "\n") &&
           !piece->text[strspn(piece->text, " \t\r\n")];
}

/* For <<-: takes the smallest indentation off every line that is not blank. */
static void unindent(piece_vec *pieces)
{
    size_t least = SIZE_MAX;
    bool starts_line = true;
    VEC_EACH (piece, pieces) {
        piece->starts_line = starts_line && !is_blank_line(piece);
        starts_line = piece->kind == TEXT && g_str_has_suffix(piece->text, "\n");
        if (piece->starts_line)
            least = piece->kind == TEXT ? MIN(least, strspn(piece->text, " \t")) : 0;
    }
    VEC_EACH (piece, pieces)
        if (piece->starts_line && piece->kind == TEXT)
            piece->text += least;
}

static bool accept_piece(const struct piece **next, enum piece_kind kind)
{
    bool found = (*next)->kind == kind;
    *next += found;
    return found;
}

static const struct hcl_expr *build_parts(struct scanner *s, const struct piece **next, span at);

static const struct hcl_expr *build_part(struct scanner *s, const struct piece **next, span at)
{
    const struct piece *piece = (*next)++;
    if (piece->kind == TEXT)
        return expr_literal(s, hcl_string(s->arena, piece->text), at);
    if (piece->kind == VALUE)
        return piece->expr;
    const struct hcl_expr *body = build_parts(s, next, at);
    if (piece->kind == FOR) {
        struct hcl_expr *loop = (struct hcl_expr *)piece->expr;
        expr_add(s, expr_add(s, expr_add(s, loop, NULL), body), NULL);
        if (!accept_piece(next, END_FOR))
            scan_error(s, "a %{for} in this string has no %{endfor}");
        return expr_add(s, expr_new(s, FORM_JOIN, at), loop);
    }
    struct hcl_expr *choice = expr_add(s, expr_new(s, FORM_CONDITIONAL, at), piece->expr);
    expr_add(s, choice, body);
    expr_add(s, choice,
             accept_piece(next, ELSE) ? build_parts(s, next, at) : expr_new(s, FORM_TEMPLATE, at));
    if (!accept_piece(next, END_IF))
        scan_error(s, "an %{if} in this string has no %{endif}");
    return choice;
}

static const struct hcl_expr *build_parts(struct scanner *s, const struct piece **next, span at)
{
    struct hcl_expr *parts = expr_new(s, FORM_TEMPLATE, at);
    scan_descend(s);
    while (!s->failed && ((*next)->kind <= IF || (*next)->kind == FOR))
        expr_add(s, parts, build_part(s, next, at));
    s->depth--;
    return parts;
}

/* Frees the pieces. */
static const struct hcl_expr *build(struct scanner *s, piece_vec *pieces, span at)
{
    /* "${x}" is x itself, whatever its type. */
    bool single = pieces->count == 1 && pieces->items[0].kind <= VALUE;
    vec_push(NULL, pieces, (struct piece){END});
    const struct piece *next = pieces->items;
    const struct hcl_expr *expr = single ? build_part(s, &next, at) : build_parts(s, &next, at);
    if (next->kind != END)
        scan_error(s, "a directive in this string closes nothing");
    vec_free(pieces);
    return expr;
}

const struct hcl_expr *scan_quoted(struct scanner *s)
{
    span at = scan_span(s) - 1;
    piece_vec pieces = {0};
    while (*s->next && *s->next != '"' && *s->next != '\n')
        vec_push(NULL, &pieces, read_piece(s, true));
    if (*s->next == '"')
        s->next++;
    else
        scan_error(s, "this string is not closed on its line");
    if (!pieces.count)
        return expr_literal(s, hcl_string(s->arena, ""), at);
    trim_around_markers(&pieces);
    return build(s, &pieces, at);
}

const struct hcl_expr *scan_template(struct scanner *s)
{
    span at = scan_span(s);
    piece_vec pieces = {0};
    while (*s->next)
        vec_push(NULL, &pieces, read_piece(s, false));
    trim_around_markers(&pieces);
    return build(s, &pieces, at);
}

static bool accept_closing_line(struct scanner *s, const char *marker)
{
    const char *word = s->next + strspn(s->next, " \t");
    if (s->next[-1] != '\n' || strncmp(word, marker, strlen(marker)) != 0)
        return false;
    const char *end = word + strlen(marker);
    end += strspn(end, " \t\r");
    if (*end && *end != '\n')
        return false;
    s->next = end;
    return true;
}

const struct hcl_expr *scan_heredoc(struct scanner *s)
{
    span at = scan_span(s) - 2;
    bool indented = *s->next == '-';
    s->next += indented;
    const char *marker = scan_name(s);
    s->next += *s->next == '\r';
    if (!marker || *s->next != '\n')
        return scan_error(s, "expected a marker and a line break after '<<'");
    s->next++;

    piece_vec pieces = {0};
    while (!s->failed && !accept_closing_line(s, marker)) {
        if (*s->next)
            vec_push(NULL, &pieces, read_piece(s, false));
        else
            scan_error(s, "a heredoc is never closed");
    }
    trim_around_markers(&pieces);
    if (indented)
        unindent(&pieces);
    return build(s, &pieces, at);
}
