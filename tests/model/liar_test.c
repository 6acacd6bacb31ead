/* An engine that lies, linked in place of IC3, must never get a verdict printed. */
#include "support/test.h"

#include "model/ic3/ic3.h"
#include "model/run.h"

static enum outcome claim;

void ic3_run(const struct circuit *compact, struct task *task, struct finding *finding)
{
    (void)compact, (void)task;
    if ((finding->outcome = claim) == OUTCOME_UNSAFE)
        trace_end_step(&finding->trace);
}

void ic3_run_thorough(const struct circuit *compact, struct task *task, struct finding *finding)
{
    ic3_run(compact, task, finding);
}

static void a_false_claim_is_withheld(void **state)
{
    static const char model[] = "MODULE main VAR x : boolean; ASSIGN init(x) := FALSE;"
                                "next(x) := !x; INVARSPEC !x";
    for (claim = OUTCOME_SAFE; claim <= OUTCOME_UNSAFE; claim++) {
        for (enum test_engine engine = 0; engine < TEST_ENGINE_COUNT; engine++) {
            if (engine == TEST_BMC)
                continue;
            const struct result *result = prove_text(*state, model, engine)->list.items[0];
            assert_int_equal(result->verdict, VERDICT_UNKNOWN);
            assert_contains(result->unknowns.items[0], "evidence failed its check");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_with_diags(a_false_claim_is_withheld)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
