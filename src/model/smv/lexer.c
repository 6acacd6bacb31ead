#include "model/smv/lexer.h"

#include <glib.h>
#include <string.h>

static const char *const marks[] = {
    "<->", "->", ":=", "::", "..", "!=", "<=", ">=", "<<", ">>", "(", ")", "[", "]", "{", "}",
    ",",   ";",  ":",  ".",  "!",  "&",  "|",  "=",  "<",  ">",  "+", "-", "*", "/", "?", "@"};

/* Returns the first token from `at` on, or the start of a comment that is never closed. */
static const char *skip_blanks(const char *at)
{
    for (;;) {
        const char *close = strncmp(at, "/--", 3) ? NULL : strstr(at + 3, "--/");
        if (g_ascii_isspace(*at) || *at == '\v')
            at++;
        else if (close)
            at = close + 3;
        else if (strncmp(at, "--", 2) == 0)
            at += strcspn(at, "\r\n");
        else if (strncmp(at, "\xc2\xa0", 2) == 0) /* a no-break space, pasted from a web page */
            at += 2;
        else
            return at;
    }
}

/* A hyphen is part of a name, unless it starts "->" or a comment. */
static bool continues_name(const char *at)
{
    return g_ascii_isalnum(*at) || *at == '_' || *at == '$' || *at == '#' ||
           (*at == '-' && at[1] != '>' && at[1] != '-');
}

/* Returns an error message, or NULL. */
static const char *measure(const char *at, struct token *token)
{
    const char *end = at + 1;
    if (g_ascii_isalpha(*at) || *at == '_') {
        token->kind = TOKEN_NAME;
        while (continues_name(end))
            end++;
    } else if (*at == '"') {
        token->kind = TOKEN_NAME;
        end += strcspn(end, "\"\r\n");
        if (*end++ != '"')
            return "this quoted name is not closed";
    } else if (g_ascii_isdigit(*at)) {
        token->kind = *at == '0' && *end && strchr("usbBoOdDhH", *end) ? TOKEN_WORD : TOKEN_NUMBER;
        while (token->kind == TOKEN_WORD ? g_ascii_isalnum(*end) || *end == '_'
                                         : g_ascii_isdigit(*end))
            end++;
    } else if (strncmp(at, "/--", 3) == 0) {
        return "this comment is not closed";
    } else {
        token->kind = TOKEN_MARK;
        for (size_t i = 0; i < G_N_ELEMENTS(marks) && !token->text; i++)
            if (*at == *marks[i] && strncmp(at, marks[i], strlen(marks[i])) == 0)
                token->text = marks[i];
        if (!token->text)
            return "unexpected character";
        end = at + strlen(token->text);
    }
    token->length = (uint32_t)(end - at);
    return NULL;
}

const struct token *smv_tokens(struct diags *diags, const struct source *source,
                               struct budget *budget)
{
    VEC(struct token) tokens = {0};
    const char *at = source->text, *problem = NULL;
    while (!problem && (at = skip_blanks(at)) < source->text + source->size) {
        struct token token = {.at = source_span(source, (size_t)(at - source->text))};
        if ((problem = measure(at, &token)))
            diag_error(diags, token.at, "%s", problem);
        if (!token.text)
            token.text = arena_strndup(diags->arena, at, token.length);
        at += token.length;
        if (vec_push(NULL, &tokens, token) % 4096 == 0 && budget_spent(budget))
            problem = "";
    }
    /* An error at the end is shown just after the last token. */
    span end = tokens.count ? vec_last(&tokens).at + vec_last(&tokens).length : source->start;
    vec_push(NULL, &tokens, (struct token){TOKEN_END, end, .text = ""});
    arena_defer(diags->arena, free, tokens.items);
    return problem ? NULL : tokens.items;
}
