/* Random designs through the library: each gets answers whose evidence checks out. */
#include "support/test.h"

#include "canreach/canreach.h"
#include "network/engine/sample.h"
#include "parsers/parsers.h"

#include <unistd.h>

static void try_design(const GString *design)
{
    struct scratch_file file = scratch_file((const uint8_t *)design->str, design->len);
    struct canreach *context = canreach_new();
    struct canreach_network *network = canreach_network_load(
        context, &(struct canreach_inputs){(const char *[]){file.path, NULL}, .draw = true});
    assert_non_null(network);
    check_outcome(context, canreach_check(network, NULL));
    check_outcome(context, canreach_lint(network));
    check_outcome(context, canreach_matrix(network, &(struct canreach_query){0}));
    canreach_network_free(network);
    canreach_free(context);
    close(file.fd);
}

static void no_design_breaks_anything(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 500; seed++) {
        struct rng rng = {seed};
        g_autoptr(GString) design = g_string_new("");
        struct sample sample;
        sample_generate(&sample, &rng, seed % 2);
        sample_write(&sample, design);
        struct sample_property property = sample_property(&sample, &rng);
        sample_write_property(&property, design);
        try_design(design);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_design_breaks_anything)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
