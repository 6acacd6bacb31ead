/* Diagrams against evaluating the same conditions on one packet at a time. */
#include "support/test.h"

#include "base/random.h"
#include "network/graph/compiler.h"
#include "network/packets/notation.h"

#include <glib.h>

struct fixture {
    struct arena *arena;
    struct rng rng;
    struct budget budget;
    struct compiler compiler;
    struct packet_space *space;
};

static int set_up(void **state)
{
    struct fixture *f = *state = g_new0(struct fixture, 1);
    f->arena = arena_new();
    compiler_start(&f->compiler, &f->budget);
    f->space = f->compiler.space;
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *f = *state;
    compiler_release(&f->compiler);
    arena_free(f->arena);
    g_free(f);
    return 0;
}

/* Bytes come from a few, so that rules overlap and packets land on their edges. */
static u128 random_number(struct fixture *f, enum field field, enum family family)
{
    static const uint8_t bytes[] = {0, 0, 1, 10, 127, 128, 254, 255, 255};
    u128 number = 0;
    for (unsigned i = 0; i < field_bytes(field, family); i++)
        number = number << 8 |
                 (i > 1 && i < 14 && family == FAMILY_V6 ? (uint8_t)number
                                                         : bytes[rng_below(&f->rng, sizeof bytes)]);
    return MIN(number, field_max(field, family));
}

static struct value random_prefix(struct fixture *f)
{
    enum family family = FAMILY_V4 + rng_below(&f->rng, 2);
    return value_prefix(family, random_number(f, FIELD_IP_DST, family),
                        rng_below(&f->rng, family == FAMILY_V4 ? 33 : 129));
}

static struct value random_value(struct fixture *f, enum field field, unsigned depth)
{
    enum family family = field_is_address(field) ? FAMILY_V4 + rng_below(&f->rng, 2) : NO_FAMILY;
    u128 a = random_number(f, field, family), b = random_number(f, field, family);
    unsigned roll = rng_below(&f->rng, depth ? 8 : 5);
    if (roll >= 5) {
        struct value items[] = {random_value(f, field, depth - 1),
                                random_value(f, field, depth - 1)};
        return roll == 5 ? *value_not(f->arena, items) : *value_any_of(f->arena, items, 2);
    }
    if (roll == 0 && family == FAMILY_V4)
        return (struct value){.low = a & b, .high = b, .kind = VALUE_MASKED, .family = FAMILY_V4};
    if (roll == 1 && family)
        return random_prefix(f);
    return (struct value){.low = MIN(a, b), .high = MAX(a, b), .family = (uint8_t)family};
}

static struct match random_match(struct fixture *f)
{
    struct match match = {0};
    for (unsigned left = 1 + rng_below(&f->rng, 3); left; left--) {
        enum field field =
            rng_below(&f->rng, 2) ? rng_below(&f->rng, 2) : rng_below(&f->rng, FIELD_STATE);
        match = match_with(f->arena, match, field, value_keep(f->arena, random_value(f, field, 2)));
    }
    return match;
}

static struct header random_header(struct fixture *f)
{
    struct header header = {FAMILY_V4 + rng_below(&f->rng, 2)};
    for (enum field field = 0; field < FIELD_STATE; field++)
        header.fields[field] = random_number(f, field, header.family);
    return header;
}

static bool has(struct fixture *f, packet_set set, const struct header *header)
{
    return packets_and(f->space, set, packets_of_header(f->space, header));
}

static void set_operations_agree(void **state)
{
    struct fixture *f = *state;
    for (unsigned round = 0; round < 1000; round++) {
        struct match a = random_match(f), b = random_match(f);
        packet_set left = packets_of_match(f->space, a, NULL),
                   right = compiler_match(&f->compiler, b, NULL);
        packet_set either = packets_or(f->space, left, right);
        enum field field = rng_below(&f->rng, FIELD_STATE);
        assert_int_equal(packets_minus(f->space, either, packets_minus(f->space, right, left)),
                         left);
        match_vec boxes = {0};
        bool complete = packets_list(f->space, either, 2000, f->arena, &boxes);
        for (unsigned i = 0; i < 20; i++) {
            struct header header = random_header(f), rewritten = header;
            bool in_a = match_contains(a, &header), in_b = match_contains(b, &header);
            assert_int_equal(has(f, either, &header), in_a || in_b);
            assert_int_equal(has(f, packets_and(f->space, left, right), &header), in_a && in_b);
            assert_int_equal(has(f, packets_minus(f->space, left, right), &header), in_a && !in_b);

            unsigned listed = 0;
            VEC_EACH (box, &boxes)
                listed += match_contains(*box, &header);
            assert_in_range(listed, complete && (in_a || in_b), in_a || in_b);

            u128 number = rewritten.fields[field] = random_number(f, field, header.family);
            struct value value = {.low = number,
                                  .high = number,
                                  .family = field_is_address(field) ? (uint8_t)header.family : 0};
            assert_true(!in_a || has(f, packets_image(f->space, left, field, &value), &rewritten));
        }
        if (left) {
            struct assignment example;
            packets_example(f->space, left, &example);
            struct header header = assignment_header(&example);
            assert_true(match_contains(a, &header));
        }
    }
}

/* A byte has few enough values to try them all. */
static void quantifiers_agree(void **state)
{
    struct fixture *f = *state;
    unsigned variable = field_variable(FIELD_PROTOCOL);
    for (unsigned round = 0; round < 300; round++) {
        struct match cases[4];
        packet_set set = NO_PACKETS;
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
            cases[i] = match_with(f->arena, (struct match){0}, FIELD_PROTOCOL,
                                  value_keep(f->arena, random_value(f, FIELD_PROTOCOL, 1)));
            cases[i] = match_with(f->arena, cases[i], FIELD_DST_PORT,
                                  value_keep(f->arena, random_value(f, FIELD_DST_PORT, 1)));
            set = packets_or(f->space, set, packets_of_match(f->space, cases[i], NULL));
        }
        struct header header = random_header(f), other = header;
        unsigned members = 0;
        for (unsigned byte = 0; byte < 256; byte++) {
            bool is_member = false;
            other.fields[FIELD_PROTOCOL] = byte;
            for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
                is_member |= match_contains(cases[i], &other);
            members += is_member;
        }
        assert_int_equal(has(f, packets_exists(f->space, set, 1U << variable), &header),
                         members > 0);
        assert_int_equal(
            has(f, packets_for_all(f->space, set, 1U << variable, ALL_PACKETS), &header),
            members == 256);
    }
}

static void a_moved_set_is_the_same_on_the_other_field(void **state)
{
    struct fixture *f = *state;
    unsigned from = field_variable(FIELD_IP_DST), to = field_variable(FIELD_IP_SRC);
    for (unsigned round = 0; round < 300; round++) {
        struct value value = random_value(f, FIELD_IP_DST, 2);
        assert_int_equal(packets_move(f->space,
                                      packets_of_value(f->space, FIELD_IP_DST, from, &value), from,
                                      to),
                         packets_of_value(f->space, FIELD_IP_SRC, to, &value));
    }
}

static void compiled_tables_agree(void **state)
{
    struct fixture *f = *state;
    share_vec shares = {0};
    for (unsigned round = 0; round < 600; round++) {
        struct table *table = ARENA_NEW(f->arena, struct table);
        struct rule *rules = ARENA_ARRAY(f->arena, struct rule, 24);
        *table = (struct table){rules, 1 + rng_below(&f->rng, round % 3 == 2 ? 8 : 24),
                                round % 3 == 0, 9};
        for (uint32_t i = 0; i < table->count; i++)
            rules[i] = (struct rule){round % 3 == 2 && rng_below(&f->rng, 2)
                                         ? random_match(f)
                                         : match_with(f->arena, (struct match){0}, FIELD_IP_DST,
                                                      value_keep(f->arena, random_prefix(f))),
                                     rng_below(&f->rng, 5),
                                     .doubt = rng_below(&f->rng, 8) ? NULL : "perhaps"};
        struct table_view view = {table, rng_below(&f->rng, 2) ? NO_RULE
                                                               : rng_below(&f->rng, table->count)};
        for (enum field field = 0; field < FIELD_COUNT; field++)
            view.variables[field] = (uint8_t)field_variable(field);
        compiler_classifier(&f->compiler, view);
        if (round % 100 == 0)
            compiler_collect(&f->compiler);
        packets_split(f->space, ALL_PACKETS, compiler_classifier(&f->compiler, view), &shares);
        for (unsigned i = 0; i < 30; i++) {
            struct header header = random_header(f);
            uint32_t index = table_lookup(table, view.after, &header), found = 0;
            VEC_EACH (share, &shares) {
                struct choice choice = choice_of_class(table, share->class);
                if (!has(f, share->packets, &header))
                    continue;
                assert_int_equal(choice.exit,
                                 index == NO_RULE ? table->otherwise : rules[index].exit);
                assert_int_equal(choice.doubted,
                                 index != NO_RULE && rules[index].doubt ? index : NO_RULE);
                found++;
            }
            assert_int_equal(found, 1);
        }
    }
    vec_free(&shares);
}

static packet_set with(struct fixture *f, packet_set set, enum field field, const char *text)
{
    struct value value;
    assert_true(parse_field(field, text, &value));
    return packets_and(f->space, set,
                       packets_of_value(f->space, field, field_variable(field), &value));
}

static void counts_are_exact(void **state)
{
    struct fixture *f = *state;
    packet_set set = with(f, ALL_PACKETS, FIELD_IP_SRC, "10.0.0.250-10.0.1.4");
    assert_string_equal(packets_count(f->space, NO_PACKETS, f->arena), "0");
    /* 2^104 + 2^296 */
    assert_string_equal(packets_count(f->space, ALL_PACKETS, f->arena),
                        "12731474852090538039177785552558613506571677460412101566477906049425248290"
                        "5632491387748352");
    assert_string_equal(packets_count(f->space, set, f->arena), "51946031311566097350656");
    set =
        with(f, with(f, with(f, set, FIELD_IP_DST, "1.2.3.4/255.255.1.255"), FIELD_PROTOCOL, "TCP"),
             FIELD_VLAN, "7");
    set = with(f, with(f, set, FIELD_DST_PORT, "80-82"), FIELD_SRC_PORT, "1024-65535");
    assert_string_equal(packets_count(f->space, set, f->arena), "272498688");
    assert_string_equal(
        packets_count(f->space, with(f, ALL_PACKETS, FIELD_IP_DST, "2001:db8::/33"), f->arena),
        "14821387422376473014217086081112052205218558037201992197050570753012880593911808");
}

static void lists_are_short(void **state)
{
    struct fixture *f = *state;
    packet_set set = packets_or(f->space, with(f, ALL_PACKETS, FIELD_IP_DST, "10.57.0.0/18"),
                                with(f, ALL_PACKETS, FIELD_IP_DST, "10.57.64.0/22"));
    match_vec boxes = {0};
    set = packets_minus(f->space, with(f, set, FIELD_VLAN, "4000-4094"),
                        with(f, ALL_PACKETS, FIELD_DST_PORT, "22"));
    assert_true(packets_list(f->space, set, 100, f->arena, &boxes));
    assert_int_equal(boxes.count, 1);
    assert_string_equal(format_match(f->arena, boxes.items[0]),
                        "ip_dst 10.57.0.0/18, 10.57.64.0/22, dst_port not 22, vlan 4000-4094");
}

/* Among this many nodes of one shape, some have equal hashes. */
static void different_sets_stay_different(void **state)
{
    struct fixture *f = *state;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < 400000; i++) {
        u128 address = (u128)100 << 24 | i * 40503U % (1U << 24);
        packet_set set = packets_in_intervals(f->space, 1, 4, &(struct interval){address, address},
                                              1, ALL_PACKETS);
        assert_true(g_hash_table_add(seen, GUINT_TO_POINTER(set)));
    }
}

static void garbage_is_reclaimed(void **state)
{
    struct fixture *f = *state;
    while (!compiler_is_cluttered(&f->compiler))
        packets_or(f->space, packets_of_match(f->space, random_match(f), NULL),
                   packets_in_intervals(
                       f->space, 1, 16,
                       &(struct interval){rng_next(&f->rng), (u128)rng_next(&f->rng) << 64}, 1,
                       ALL_PACKETS));
    compiler_collect(&f->compiler);
    assert_int_equal(packet_space_bytes(f->space), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(set_operations_agree, set_up, tear_down),
        cmocka_unit_test_setup_teardown(quantifiers_agree, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_moved_set_is_the_same_on_the_other_field, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(compiled_tables_agree, set_up, tear_down),
        cmocka_unit_test_setup_teardown(counts_are_exact, set_up, tear_down),
        cmocka_unit_test_setup_teardown(lists_are_short, set_up, tear_down),
        cmocka_unit_test_setup_teardown(different_sets_stay_different, set_up, tear_down),
        cmocka_unit_test_setup_teardown(garbage_is_reclaimed, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
