/* What the parsers of blocks, expressions and templates share. They read characters directly,
 * since what a token is depends on where it stands. */
#ifndef NETWORK_AWS_TERRAFORM_HCL_SCANNER_H
#define NETWORK_AWS_TERRAFORM_HCL_SCANNER_H

#include "network/aws/terraform/hcl/syntax.h"

struct scanner {
    struct arena *arena;
    const struct source *source;
    struct diags *diags;
    const char *next;
    unsigned depth;
    bool in_brackets; /* where a line break is only space */
    bool failed;
};

span scan_span(const struct scanner *s);
/* Reports the first error only. Returns NULL. */
void *scan_error(struct scanner *s, const char *message);
/* Skips space and comments, and returns the next character. */
char scan_peek(struct scanner *s);
/* Skips line breaks too. */
char scan_peek_past_lines(struct scanner *s);
bool scan_accept(struct scanner *s, const char *symbol);
bool scan_accept_word(struct scanner *s, const char *word);
bool scan_expect(struct scanner *s, const char *symbol);
/* Only comments may be in another encoding than UTF-8. */
void scan_check_text(struct scanner *s, const char *text, size_t length);
/* Returns NULL, without an error, if no name comes next. */
const char *scan_name(struct scanner *s);
/* Counts one more level of nesting, which the caller takes off `depth` again. */
bool scan_descend(struct scanner *s);

struct hcl_expr *expr_new(struct scanner *s, enum hcl_form form, span at);
struct hcl_expr *expr_literal(struct scanner *s, hcl_ref value, span at);
/* Adds an operand, which is NULL after an error and for the parts that a `for` lacks. */
struct hcl_expr *expr_add(struct scanner *s, struct hcl_expr *expr, const struct hcl_expr *operand);

/* After an error these return anything, and `failed` is set. */
const struct hcl_expr *scan_expression(struct scanner *s);
/* Reads `k, v in collection`. */
struct hcl_expr *scan_for_head(struct scanner *s);
/* These start after the opening `"` or `<<`. */
const struct hcl_expr *scan_quoted(struct scanner *s);
const struct hcl_expr *scan_heredoc(struct scanner *s);
/* Reads all the rest as a template without escapes. */
const struct hcl_expr *scan_template(struct scanner *s);

#endif
