#include "support/test.h"

#include "base/random.h"
#include "model/run.h"

#include <glib.h>

#define MAIN "MODULE main "

struct example {
    const char *text, *wanted;
};

static void models_get_their_verdicts(void **state)
{
    static const struct example examples[] = {
        /* Modules, parameters, and names defined from outside. */
        {"MODULE cell(in-1, peer) VAR v : boolean; ASSIGN init(v) := FALSE; next(v) := in-1;"
         "DEFINE peer.echo := v; INVARSPEC v -> peer.echo\n" MAIN
         "VAR a : cell(TRUE, b); b : cell(a.v, self); INVARSPEC echo -> b.echo INVARSPEC !b.v",
         "hhhv"},
        {"MODULE base VAR x : 0..3; ASSIGN init(x) := 2;\n" MAIN
         "ISA base ASSIGN next(x) := x; INVARSPEC x = 2",
         "h"},
        {"MODULE m(n) VAR x : 0..n; INVARSPEC x < 3\n" MAIN
         "VAR a : m(2); b : array 1..2 of m(1 + 2); INVARSPEC x < 3 IN a",
         "hvvh"},
        /* Only one process moves at a time, and fairness makes each move. */
        {"MODULE flip(x) ASSIGN next(x) := !x; FAIRNESS running\n" MAIN
         "VAR a : boolean; b : boolean; p : process flip(a); q : process flip(b); INIT !a & !b "
         "LTLSPEC G (!a & !b -> X !(a & b)) SPEC AG AF a INVARSPEC !(a & b)",
         "hhv"},
        {"MODULE flip(x) ASSIGN next(x) := !x;\n" MAIN
         "VAR a : boolean; p : process flip(a); SPEC AG AF a",
         "v"},
        /* Kinds of variables and assignments. */
        {MAIN "FROZENVAR k : 1..5; VAR x : 1..5; ASSIGN init(x) := k; next(x) := x; INVARSPEC x = "
              "k INVARSPEC k < 5",
         "hv"},
        {MAIN "IVAR i : {a, b, c}; VAR x : {a, b, c}; ASSIGN next(x) := i; INVARSPEC x in {a, b, "
              "c} INVARSPEC next(x) = i INVARSPEC x != c",
         "hhv"},
        {MAIN "VAR x : 0..7; y : 0..8; z : 0..8; ASSIGN y := x + 1; z := {x, y}; INVARSPEC z - x "
              "<= 1 & z >= x INVARSPEC z = x INVARSPEC z = y",
         "hvv"},
        {MAIN
         "VAR x : -3..3; y : -3..3; ASSIGN next(y) := -next(x); init(y) := -x; INVARSPEC x + y = 0",
         "h"},
        {MAIN "VAR s : {1, 2, done}; ASSIGN init(s) := 1; next(s) := case s = 1 : 2; TRUE : done; "
              "esac; SPEC AF AG s = done INVARSPEC s in 1..2",
         "hv"},
        {MAIN "VAR x : 0..9; ASSIGN init(x) := 2..4; next(x) := x union 9; INVARSPEC x in 2..4 "
              "union 9 INVARSPEC x != 4",
         "hv"},
        {MAIN "VAR x : 0..9; INIT x = 0 TRANS next(x) = x + 2 | next(x) = 0 INVAR x != 6 INVARSPEC "
              "x < 6 INVARSPEC x < 4",
         "hv"},
        {MAIN "VAR b : boolean; ASSIGN init(b) := 0; next(b) := case b : 0; 1 : {0, 1}; esac; SPEC "
              "AG (b -> AX !b)",
         "h"},
        /* Arrays and words. */
        {MAIN "VAR a : array 1..3 of 0..3; i : 1..3; ASSIGN a[1] := 1; a[2] := 2; a[3] := 3; "
              "INVARSPEC a[i] = i INVARSPEC a[i] < 3",
         "hv"},
        {MAIN "VAR a : array 0..1 of array 0..1 of boolean; i : 0..1; DEFINE t := [[TRUE, FALSE], "
              "[FALSE, TRUE]];"
              "ASSIGN init(a) := t; next(a) := a; INVARSPEC a[i][i] & !a[i][1 - i] LTLSPEC G "
              "next(a[i][i])",
         "hh"},
        {MAIN "VAR m : array word[2] of word[3]; IVAR i : word[2]; INIT m = CONSTARRAY(typeof(m), "
              "0ud3_0)"
              "TRANS next(m) = WRITE(m, i, 0ub3_101) INVARSPEC READ(m, 0ud2_3)[1:1] = 0b1_0 "
              "INVARSPEC m[2] = 0d3_0",
         "hv"},
        {MAIN "VAR w : unsigned word[8]; s : signed word[4]; INVARSPEC w[3:0] :: w[7:4] = (w << 4 "
              "| w >> 4)"
              "INVARSPEC toint(s) >= -8 & toint(s) < 8 INVARSPEC extend(s, 4) < 0sd8_8 INVARSPEC w "
              "+ 0uh_01 > w "
              "INVARSPEC resize(-0sd8_128 , 4) = -0sd4_8 & swconst(-1, 4) >> 2 = !0sb4_0 & "
              "sizeof(w) = 8 "
              "INVARSPEC bool(word1(s < 0sd4_0)) <-> unsigned(s) >= uwconst(8, 4)",
         "hhhvhh"},
        {MAIN "VAR a : boolean; x : -2..5; INVARSPEC count(a, !a, TRUE) = 2 & abs(x) = max(x, -x) "
              "& min(x, 0) <= 0 & (a ? 1 : 2) = 2 - toint(a)",
         "h"},
        /* Spelling. */
        {"\xef\xbb\xbf-- c\r\nMODULE main /-- long\r\n --/ VAR \"a b\" : boolean; x-1$#y : "
         "boolean; p.0 : boolean;\r\n"
         "ASSIGN x-1$#y := \"a b\"; p.0 := x-1$#y;--c\r\nINVARSPEC NAME same := p.0->\"a b\";",
         "h"},
        {MAIN "VAR s : {A, E}; F : boolean; ASSIGN init(s) := A; F := TRUE; SPEC s = A & A [s = A "
              "U F] LTLSPEC G F",
         "hh"},
        /* Invariants however spelt, and bounded operators. */
        {MAIN "VAR x : 0..3; ASSIGN init(x) := 0; next(x) := (x + 1) mod 3;"
              "INVARSPEC x < 3 SPEC AG x < 3 CTLSPEC !EF x = 3 LTLSPEC G x < 3 LTLSPEC !F x = 2 "
              "SPEC EF x = 2 SPEC EF x = 3 SPEC AG EF x = 0 "
              "SPEC ABF 1..2 x = 2 SPEC ABG 0..2 x < 2 SPEC E [x < 2 BU 2..3 x = 2] LTLSPEC F "
              "[0,1] x = 2 LTLSPEC G (x = 2 -> H [1,2] x < 2)"
              "COMPUTE MIN [x = 0, x = 2] PSLSPEC always {x = 0; x = 1}",
         "hhhhvhvhhvhvhuu"},
        {MAIN
         "VAR a : boolean; b : boolean; COMPASSION (a, b) LTLSPEC G F a -> G F b LTLSPEC G F b",
         "hv"},
        /* CTL that only looks like LTL. */
        {MAIN "VAR x : boolean; SPEC AX x | AX !x LTLSPEC X x | X !x SPEC AF x | AG !x", "vhv"},
        /* A step that TRANS forbids breaks nothing. */
        {MAIN "VAR x : 0..2; IVAR i : boolean; TRANS next(x) != x & i LTLSPEC G next(x) != x "
              "LTLSPEC X i INVARSPEC i LTLSPEC G next(x) > 0",
         "hhhv"},
        /* EF needs a run from each initial state, here far too many to enumerate. */
        {MAIN "FROZENVAR a : word[32]; b : word[32]; VAR n : 0..3; ASSIGN init(n) := 0; next(n) := "
              "n < 3 & a * b != a + 0ud32_6 ? n + 1 : n;"
              "SPEC EF (n = 3 | a * b = a + 0ud32_6) SPEC EF n = 3",
         "hv"},
        /* Nothing passes for want of runs. */
        {MAIN "VAR x : boolean; INIT x & !x INVARSPEC FALSE SPEC AG x", "uu"},
        {MAIN "VAR x : 0..3; INIT x = 0 TRANS next(x) = x + 1 SPEC AG x < 2 SPEC AF FALSE "
              "INVARSPEC x < 2",
         "uuv"},
        {MAIN "VAR x : boolean; INIT x TRANS FALSE SPEC AX FALSE SPEC AG x", "uh"},
        {MAIN "VAR x : boolean; FAIRNESS FALSE LTLSPEC G x SPEC AF x", "uu"},
        /* A bad state on no fair run breaks only the invariant. */
        {MAIN "VAR x : boolean; ASSIGN init(x) := FALSE; next(x) := x ? TRUE : {FALSE, TRUE}; "
              "FAIRNESS !x SPEC AG !x INVARSPEC !x",
         "hv"},
        /* A state whose only successor INVAR forbids is a deadlock, and no run goes through it. */
        {MAIN "VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x = 0 ? {0, 1} : 2; INVAR x != 2 "
              "LTLSPEC G x = 0",
         "u"},
        /* TRANS holds at every step, whichever process takes it. */
        {"MODULE flip(x) TRANS next(x) = !x\n" MAIN
         "VAR a : boolean; p : process flip(a); LTLSPEC G (a -> X !a) LTLSPEC G p.running",
         "hv"},
        {MAIN "VAR a : array -2..0 of 0..3; i : -2..0; INVAR a[-2] = 0 & a[-1] = 1 & a[0] = 2 "
              "INVARSPEC a[i] = i + 2",
         "h"},
        {MAIN "VAR c : boolean; INVARSPEC (1 in (c ? {1, 2} : {3, 4})) = c", "h"},
        /* What could go wrong but cannot be reached is no error. */
        {"MODULE set(x) ASSIGN next(x) := running ? 1 : 9;\n" MAIN
         "VAR a : 0..1; p : process set(a); INVARSPEC a < 2",
         "h"},
        {MAIN "VAR x : 0..7; y : 0..7; ASSIGN init(x) := 0; next(x) := case x < 3 : x + 5; x = 5 : "
              "0; esac; INVARSPEC y != 0 -> x / y <= x",
         "h"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const char *got = verdicts_of(*state, examples[i].text);
        if (strcmp(got, examples[i].wanted) != 0)
            fail_msg("%s\ngave %s, not %s", examples[i].text, got, examples[i].wanted);
    }
}

static void errors_have_a_place_and_a_cause(void **state)
{
    static const struct example examples[] = {
        {"", "model:1:1: error: the file is empty"},
        {MAIN "VAR x : boolean\nINVARSPEC x", "model:2:1: error: expected ';', not 'INVARSPEC'"},
        {MAIN "VAR x : boolean;", "nothing to check"},
        {"MODULE other", "there must be a MODULE main"},
        {MAIN "VAR ready : boolean;\nINVARSPEC redy",
         "model:2:11: error: unknown name 'redy'; did you mean 'ready'?"},
        {MAIN "VAR x : 0..3; INVARSPEC x-1 < 3", "a hyphen is part of a name"},
        {MAIN "VAR x : 0..3;\nINVARSPEC x & TRUE",
         "model:2:13: error: type error: expected a Boolean, not an integer"},
        {MAIN "VAR x : 0..3; ASSIGN next(x) := TRUE; SPEC TRUE",
         "expected an integer, not a Boolean"},
        {MAIN "VAR b : boolean; ASSIGN init(b) := 2; SPEC b", "expected a Boolean, not an integer"},
        {MAIN "VAR s : {a, b}; INVARSPEC s = 1", "expected a symbolic value, not an integer"},
        {MAIN "VAR w : word[4]; INVARSPEC w = 0ud5_1",
         "expected an unsigned word[4], not an unsigned word[5]"},
        {MAIN "VAR w : word[4]; INVARSPEC w = 0ud4_16", "whose value fits its width"},
        {MAIN "VAR x : integer; SPEC TRUE", "has no bounds"},
        {MAIN "VAR x : 3..1; SPEC TRUE", "is empty"},
        {MAIN "VAR x : 1..3; ASSIGN init(x) := 2; next(x) := x - 1; SPEC TRUE",
         "outside its type at step 1"},
        {MAIN "VAR x : 0..3; y : 0..x; SPEC TRUE", "expected a constant"},
        {MAIN "VAR x : boolean; x : boolean;", "'x' is declared twice"},
        {MAIN "VAR x : boolean; ASSIGN next(x) := x; next(x) := !x;", "'x' is assigned twice"},
        {MAIN "DEFINE a := !b; b := !a; SPEC a", "is defined in terms of itself"},
        {MAIN "DEFINE a := b; b := a; SPEC a", "is defined in terms of itself"},
        {MAIN "VAR a : boolean; b : boolean; ASSIGN next(a) := next(b); next(b) := next(a); SPEC a",
         "in terms of itself"},
        {"MODULE m VAR i : m; " MAIN "VAR i : m;", "the module 'm' contains itself"},
        {"MODULE m(a) " MAIN "VAR i : m;", "'m' takes 1 parameters, not 0"},
        {MAIN "IVAR i : boolean; INIT i SPEC TRUE", "cannot depend on an input"},
        {MAIN "VAR x : boolean; INVAR next(x) SPEC TRUE", "cannot depend on next()"},
        {MAIN "VAR x : 0..3; ASSIGN init(x) := 0;\nnext(x) := x + 1; SPEC TRUE",
         "model:2:1: error: 'x' is given a value outside its type at step 3, with x = 3"},
        {MAIN "VAR x : 0..3; ASSIGN init(x) := {1, 7}; SPEC TRUE", "outside its type at step 0"},
        {MAIN "VAR s : {a, b}; t : {c}; ASSIGN next(s) := c; SPEC TRUE", "outside its type"},
        {MAIN "VAR x : 0..3; ASSIGN next(x) := case x < 3 : 0; esac; SPEC TRUE",
         "no condition of this case is true"},
        {MAIN "VAR x : 0..3; INVAR 6 / x > 1 SPEC TRUE",
         "this divides by zero at step 0, with x = 0"},
        {MAIN "VAR a : array 0..2 of boolean; i : 0..3; INVARSPEC a[i]",
         "this index is outside its array"},
        {MAIN "VAR w : word[5000]; SPEC w * w = w", "'*' takes at most 4096 bits"},
        {MAIN "VAR w : word[70000]; SPEC TRUE", "expected a number from 1 to 65536"},
        {MAIN "VAR a : array 0..99999 of boolean; SPEC TRUE", "at most 2^16 elements"},
        {MAIN "VAR x : 0..4000000000; INVARSPEC x * x > 0", "limit of 2^62"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        assert_contains(verdicts_of(*state, examples[i].text), examples[i].wanted);
}

static const char *repeated(struct diags *diags, const char *head, const char *part, int count,
                            const char *tail)
{
    GString *text = g_string_new(head);
    while (count--)
        g_string_append(text, part);
    return arena_defer(diags->arena, g_free, g_string_free(g_string_append(text, tail), FALSE));
}

static void depth_is_limited(void **state)
{
    const char *head = MAIN "VAR x : boolean; LTLSPEC ";
    static const char *const nests[] = {"(",        "!", "X ",        "x -> ",
                                        "x ? x : ", "{", "case x : ", "next("};
    for (size_t i = 0; i < G_N_ELEMENTS(nests); i++)
        assert_contains(verdicts_of(*state, repeated(*state, head, nests[i], 5000, "x")),
                        "nested more than 2000 levels");
    assert_string_equal(verdicts_of(*state, repeated(*state, head, "x | ", 40000, "!x")), "h");
    assert_contains(verdicts_of(*state, repeated(*state, head, "x | ", 60000, "!x")),
                    "chain more than 50000 deep");
    assert_string_equal(verdicts_of(*state, repeated(*state, head, "X x <-> ", 100, "x")), "u");
}

/* Writes a random expression over x and y, and gives its value at each of their values. */
enum { LOW = -4, COUNT = 9 };

static void random_sum(struct rng *rng, int depth, GString *out, int64_t values[COUNT * COUNT])
{
    static const char *const ops[] = {"+", "-", "*", "/", "mod", "<", ">=", "="};
    uint32_t choice = rng_below(rng, depth ? G_N_ELEMENTS(ops) : 3);
    int64_t right[COUNT * COUNT], constant = (int64_t)rng_below(rng, 15) - 7;
    if (!depth) {
        g_string_append_printf(out, choice == 0 ? "x" : choice == 1 ? "y" : "(%ld)", constant);
        for (int i = 0; i < COUNT * COUNT; i++)
            values[i] = choice == 0 ? LOW + i / COUNT : choice == 1 ? LOW + i % COUNT : constant;
        return;
    }
    g_autoptr(GString) second = g_string_new("");
    g_string_append(out, choice > 4 ? "toint(" : "(");
    random_sum(rng, (int)rng_below(rng, (uint32_t)depth), out, values);
    random_sum(rng, depth - 1, second, right);
    bool divides = choice == 3 || choice == 4;
    g_string_append_printf(out, divides ? " %s (%s = 0 ? 3 : %s))" : " %s %s)", ops[choice],
                           second->str, second->str);
    for (int i = 0; i < COUNT * COUNT; i++) {
        int64_t a = values[i], b = right[i], divisor = b ? b : 3;
        values[i] = (int64_t[]){a + b,       a - b, a * b,  a / divisor,
                                a % divisor, a < b, a >= b, a == b}[choice];
    }
}

static void arithmetic_agrees_with_c(void **state)
{
    g_autoptr(GString) text = g_string_new("");
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct rng rng = {seed};
        int64_t values[COUNT * COUNT];
        g_string_assign(text,
                        MAIN "VAR x : -4..4; y : {-4, -3, -2, -1, 0, 1, 2, 3, 4}; INVARSPEC ");
        random_sum(&rng, 3, text, values);
        g_string_append(text, " = case ");
        for (int i = 0; i < COUNT * COUNT; i++)
            g_string_append_printf(text, "x = %d & y = %d : %ld; ", LOW + i / COUNT,
                                   LOW + i % COUNT, values[i]);
        const char *got = verdicts_of(*state, g_string_append(text, "esac")->str);
        if (strcmp(got, "h") != 0)
            fail_msg("seed %lu gave %s for %s", seed, got, text->str);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(models_get_their_verdicts),
        test_with_diags(errors_have_a_place_and_a_cause),
        test_with_diags(depth_is_limited),
        test_with_diags(arithmetic_agrees_with_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
