/* What the public handles are inside. */
#ifndef API_CONTEXT_H
#define API_CONTEXT_H

#include "base/budget.h"
#include "base/diag.h"
#include "canreach/core.h"
#include "result/result.h"

#include <glib.h>

struct canreach {
    struct budget budget;
    GString *error;
};

/* Ends a public call: moves any errors in `diags` to the context. Returns true if there were
 * none. */
bool api_finish(struct canreach *context, struct diags *diags);
/* Adds the result of a question that a limit kept from being asked. */
void api_add_unknown(struct results *results, const char *headline, const char *reason);

static inline struct canreach_results *api_export(struct results *results)
{
    return (struct canreach_results *)results;
}

static inline const struct results *api_results(const struct canreach_results *results)
{
    return (const struct results *)results;
}

#endif
