/* AIGER and BTOR2. */
#include "support/test.h"

#include "model/run.h"

#include <glib.h>

#define BITS "1 sort bitvec 1\n2 sort bitvec 4\n"

/* Two latches that count to 3 while the input is true, with symbols. */
static const char binary_counter[] = "aig 10 1 2 0 7 1\n12\n18\n20\n"
                                     "\x04\x02\x05\x02\x01\x02\x06\x02\x07\x02\x01\x02\x0e\x02"
                                     "i0 go\nl0 low\nl1 high\nb0 full\n";
static const char memory[] =
    BITS "3 sort array 1 2\n4 state 3 m\n5 zero 2\n6 init 3 4 5\n7 input 1 at\n"
         "8 read 2 4 7\n9 inc 2 8\n10 write 3 4 7 9\n11 next 3 4 10\n"
         "12 constd 2 3\n13 eq 1 8 12\n14 bad 13 three ; why\n";

static void check(struct diags *diags, const char *text, const char *wanted)
{
    const char *got = verdicts_of(diags, text);
    if (strlen(wanted) < 4 ? strcmp(got, wanted) != 0 : !strstr(got, wanted))
        fail_msg("%s\ngave %s, not %s", text, got, wanted);
}

static void aiger_means_what_it_says(void **state)
{
    check(*state, binary_counter, "v");
    /* A latch that keeps its value: starting at 0, at 1, and uninitialised. */
    check(*state, "aag 1 0 1 0 0 2\n2 2\n2\n3\n", "hv");
    check(*state, "aag 1 0 1 0 0 2\n2 2 1\n2\n3\n", "vh");
    check(*state, "aag 1 0 1 0 0 2\n2 2 2\n2\n3\n", "vv");
    /* A constraint must hold at every step, the bad one included. */
    check(*state, "aag 2 1 1 0 0 1 1\n2\n4 2\n4\n3\n", "h");
    check(*state, "aag 2 1 1 0 0 1 1\n2\n4 2\n4\n5\n", "h");
    check(*state, "aag 2 1 1 0 0 1 1\n2\n4 2\n4\n2\n", "v");
    check(*state, "aag 1 0 1 0 0 1 1\n2 2\n1\n2\n", "u");
    /* Outputs are bad states only where there are none; gates come in any order. */
    check(*state, "aag 3 1 0 1 2\r\n2\r\n6\r\n6 4 3\r\n4 2 2", "h");
    check(*state, "aag 1 1 0 1 0 1\n2\n2\n0\n", "h");
    /* A latch that sticks at 1: justice for "it is 0", without and with fairness for "input". */
    check(*state, "aag 3 1 1 0 1 0 0 1\n2\n4 7\n1\n5\n6 5 3\n", "v");
    check(*state, "aag 3 1 1 0 1 0 0 1 1\n2\n4 7\n1\n5\n2\n6 5 3\n", "h");

    check(*state, "aag 2 0 0 1 2\n2\n2 4 1\n4 2 1\n", "model:4:1: error: gate 2 depends on itself");
    check(*state, "aag 2 1 0 1 0\n2\n4\n", "model:3:1: error: literal 4 is not defined");
    check(*state, "aag 1 1 0 1 0\n2\n4\n", "a literal may be at most 3");
    check(*state, "aag 2 2 0 1 0\n2\n2\n2\n", "defined twice");
    check(*state, "aag 1 1 0 1 0\n2\n2\n2\n", "are the header's counts right?");
    check(*state, "aig 99999999 0 0 0 0\n", "may be at most 16777215");
    check(*state, "aig 1 1 0 1 0\r\n2\r\n", "conversion of line endings");
}

static void a_cut_off_binary_file_is_refused(void **state)
{
    size_t symbols = (size_t)(strstr(binary_counter, "i0") - binary_counter);
    for (size_t cut = 0; cut < strlen(binary_counter); cut++) {
        g_autofree char *text = g_strndup(binary_counter, cut);
        /* Whole lines of the symbol table are optional. */
        if (cut < symbols || (cut > symbols && text[cut - 1] != '\n'))
            check(*state, text, "error: ");
    }
}

static void btor2_means_what_it_says(void **state)
{
    check(*state, memory, "v");
    /* Every element starts at 6; only element 1 is then written, with 9. */
    check(*state,
          BITS "3 sort bitvec 2\n4 sort array 3 2\n5 state 4\n6 constd 2 6\n7 init 4 5 6\n8 one 3\n"
               "9 write 4 5 8 -6\n10 input 3\n11 read 2 9 10\n12 eq 1 10 8\n13 ite 2 12 -6 6\n14 "
               "neq 1 11 13\n"
               "15 next 4 5 5\n16 bad 14\n",
          "h");
    /* The bits 10 with their sign are 1110, with zeros 0010, and before 01 are 1001. */
    check(*state,
          BITS "3 sort bitvec 2\n4 const 3 10\n5 sext 2 4 2\n6 uext 2 4 2\n7 concat 2 4 -4\n"
               "8 const 2 1110\n9 const 2 0010\n10 const 2 1001\n11 neq 1 5 8\n12 neq 1 6 9\n13 "
               "neq 1 7 10\n"
               "14 bad 11\n15 bad 12\n16 bad 13\n",
          "hhh");
    /* With no `next` a state is free afterwards; with no `init`, at the start. */
    check(*state, BITS "3 state 1\n4 zero 1\n5 init 1 3 4\n6 bad 3\n", "v");
    check(*state, BITS "3 state 1\n4 next 1 3 3\n5 bad 3\n6 bad -3\n", "vv");
    check(*state,
          BITS
          "3 state 2\n4 state 2\n5 init 2 4 -3\n6 next 2 3 3\n7 next 2 4 4\n8 eq 1 3 4\n9 bad 8\n",
          "h");
    check(*state, "; old line ends\r1 sort bitvec 1\r\n2 input 1 ; c\r3 bad 2\r", "v");
    check(*state, BITS "3 input 1\n4 constraint -3\n5 bad 3\n", "h");
    check(*state, BITS "3 state 1\n4 next 1 3 3\n5 justice 1 3\n6 justice 2 3 -3\n", "vh");
    check(*state, BITS "3 state 1\n4 next 1 3 3\n5 justice 1 3\n6 fair -3\n", "h");

    check(*state, BITS "3 input 2\n4 bad 3\n",
          "model:4:7: error: expected the sort bitvec 1, not bitvec 4");
    check(*state, BITS "3 not 1 4\n", "model:3:9: error: no earlier line has the id 4");
    check(*state, BITS "3 frob 1 1\n", "unknown operator 'frob'");
    check(*state, BITS "3 constd 2 16\n", "expected a number of 4 bits");
    check(*state, BITS "3 input 2\n4 slice 1 3 4 4\n", "the upper bit, from 0 to 3");
    check(*state, BITS "2 input 1\n", "used twice");
    check(*state, "1 sort bitvec 32\n2 sort array 1 1\n", "too large to expand");
    check(*state, "1 sort bitvec 65537\n", "a width, from 1 to 65536");
}

static void btor2_operators_are_right(void **state)
{
    /* Applied to 9 (which is -7) and 3; then the sort and the result. */
    static const struct {
        const char *name;
        int sort, result;
    } cases[] = {
        {"and", 2, 1},   {"or", 2, 11},   {"xor", 2, 10},  {"nand", 2, 14}, {"nor", 2, 4},
        {"xnor", 2, 5},  {"eq", 1, 0},    {"neq", 1, 1},   {"ult", 1, 0},   {"ulte", 1, 0},
        {"ugt", 1, 1},   {"ugte", 1, 1},  {"slt", 1, 1},   {"slte", 1, 1},  {"sgt", 1, 0},
        {"sgte", 1, 0},  {"add", 2, 12},  {"sub", 2, 6},   {"mul", 2, 11},  {"udiv", 2, 3},
        {"urem", 2, 0},  {"sdiv", 2, -2}, {"srem", 2, -1}, {"smod", 2, 2},  {"sll", 2, 8},
        {"srl", 2, 1},   {"sra", 2, -1},  {"rol", 2, 12},  {"ror", 2, 3},   {"uaddo", 1, 0},
        {"saddo", 1, 0}, {"usubo", 1, 0}, {"ssubo", 1, 1}, {"umulo", 1, 1}, {"smulo", 1, 1},
        {"sdivo", 1, 0}, {"not", 2, 6},   {"neg", 2, 7},   {"dec", 2, 8},   {"redand", 1, 0},
        {"redor", 1, 1}, {"redxor", 1, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        /* After an operator of one operand, the second is just its symbol. */
        g_autofree char *text = g_strdup_printf(
            BITS
            "3 const 2 1001\n4 consth 2 3\n5 %s %d 3 4\n6 constd %d %d\n7 neq 1 5 6\n8 bad 7\n",
            cases[i].name, cases[i].sort, cases[i].sort, cases[i].result);
        check(*state, text, "h");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(aiger_means_what_it_says),
        test_with_diags(a_cut_off_binary_file_is_refused),
        test_with_diags(btor2_means_what_it_says),
        test_with_diags(btor2_operators_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
