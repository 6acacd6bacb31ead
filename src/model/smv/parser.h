/* What the parsers of modules (parser.c) and of expressions (expressions.c) share. */
#ifndef MODEL_SMV_PARSER_H
#define MODEL_SMV_PARSER_H

#include "model/smv/lexer.h"
#include "model/smv/syntax.h"

struct parser {
    struct diags *diags;
    const struct token *token;
    /* Letters such as F and U are operators only in a specification of their logic. */
    enum { LOGIC_NONE, LOGIC_CTL, LOGIC_LTL } logic;
    unsigned depth;
    struct budget *budget;
};

static inline bool sees(const struct parser *p, const char *text)
{
    return *p->token->text == *text && strcmp(p->token->text, text) == 0;
}

static inline bool take(struct parser *p, const char *text)
{
    return sees(p, text) && ++p->token;
}

/* These return false, or NULL, after reporting an error. */
bool smv_parse_expected(struct parser *p, const char *what);
bool smv_parse_mark(struct parser *p, const char *text);
/* Counts a level of nesting. The caller takes it off `depth` again. */
bool smv_parse_deeper(struct parser *p);
struct expr *smv_parse_name(struct parser *p);
/* reference = name {"." name | "[" expression "]"} */
const struct expr *smv_parse_reference(struct parser *p);
const struct expr *smv_parse_expression(struct parser *p);
/* A range, or a set. */
const struct expr *smv_parse_set(struct parser *p);
/* Adds expressions to `list`, separated by commas, up to the closing mark. */
bool smv_parse_list(struct parser *p, struct expr *list, const char *close);
const struct type *smv_parse_type(struct parser *p);

/* Whether the token starts a section or a module, or ends the file. */
bool smv_ends_section(const struct token *token);

#endif
