/* The answer of a command that is cut off can be written in every format that holds a verdict. */
#include "support/test.h"

#include "canreach/canreach.h"

#include <glib.h>

static void every_format_gives_the_reason(void **state)
{
    (void)state;
    static const char *const commands[] = {"path", "check", "show",    "matrix",
                                           "lint", "diff",  "rollout", "prove"};
    static const char *const formats[] = {"text", "json", "html", "sarif", "junit", "markdown"};
    struct canreach *context = canreach_new();
    assert_null(canreach_limit_reached(context));
    canreach_cancel(context);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        struct canreach_results *results =
            canreach_results_unknown(commands[i], canreach_limit_reached(context));
        assert_int_equal(canreach_results_status(results), 3);
        for (size_t j = 0; j < G_N_ELEMENTS(formats); j++) {
            g_autofree char *text = canreach_results_render(context, results, formats[j], 0);
            assert_contains(text, "the run was interrupted");
        }
        free(canreach_results_render(context, results, "dot", 0));
        free(canreach_results_render(context, results, "aws", 0));
        canreach_results_free(results);
    }
    canreach_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_format_gives_the_reason)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
