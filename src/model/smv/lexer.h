/* SMV text as tokens. */
#ifndef MODEL_SMV_LEXER_H
#define MODEL_SMV_LEXER_H

#include "base/diag.h"

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_WORD, TOKEN_MARK };

struct token {
    enum token_kind kind;
    span at;
    uint32_t length;
    const char *text; /* "" at the end */
};

/* Returns the tokens, the last of kind TOKEN_END, or NULL after reporting an error or once the
 * budget is spent. They live in the arena of `diags`. */
const struct token *smv_tokens(struct diags *diags, const struct source *source,
                               struct budget *budget);

#endif
