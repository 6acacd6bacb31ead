#include "network/packets/packets.h"

#include <glib.h>

typedef VEC(struct interval) interval_vec;

static packet_set in_family(struct packet_space *space, enum family family, packet_set then)
{
    struct interval codes = {family == FAMILY_V6, family == FAMILY_V6 ? 255 : 0};
    return family ? packets_in_intervals(space, VARIABLE_FAMILY, 1, &codes, 1, then) : then;
}

packet_set packets_of_family(struct packet_space *space, enum family family)
{
    return in_family(space, family, ALL_PACKETS);
}

/* A field's largest value also stands for the codes above it, so that "any" is every code. */
static struct interval interval_of(enum field field, const struct value *range)
{
    bool top = field >= FIELD_VLAN && range->high == field_max(field, NO_FAMILY);
    return (struct interval){range->low, top ? (1U << 8 * field_bytes(field, 0)) - 1 : range->high};
}

static int compare_intervals(const void *a, const void *b)
{
    u128 left = ((const struct interval *)a)->low, right = ((const struct interval *)b)->low;
    return (left > right) - (left < right);
}

static void merge_intervals(interval_vec *intervals)
{
    vec_sort(intervals, compare_intervals);
    uint32_t kept = 0;
    VEC_EACH (interval, intervals) {
        if (kept && interval->low <= intervals->items[kept - 1].high)
            intervals->items[kept - 1].high = MAX(intervals->items[kept - 1].high, interval->high);
        else
            intervals->items[kept++] = *interval;
    }
    intervals->count = kept;
}

/* Sets the plain ranges aside by family, for one sweep each, and returns the rest as a set. */
static packet_set gather(struct packet_space *space, enum field field, unsigned variable,
                         const struct value *value, interval_vec ranges[])
{
    packet_set set = NO_PACKETS;
    switch (value->kind) {
    case VALUE_RANGE:
        vec_push(NULL, &ranges[value->family], interval_of(field, value));
        return set;
    case VALUE_MASKED:
        return in_family(space, value->family,
                         packets_masked(space, variable, field_bytes(field, value->family),
                                        value->low, value->high));
    case VALUE_NOT:
        return packets_minus(space, ALL_PACKETS,
                             packets_of_value(space, field, variable, value->items));
    default:
        for (uint32_t i = 0; i < value->count; i++)
            set = packets_or(space, set, gather(space, field, variable, &value->items[i], ranges));
        return set;
    }
}

static packet_set in_range(struct packet_space *space, enum field field, unsigned variable,
                           const struct value *range, packet_set then)
{
    struct interval interval = interval_of(field, range);
    return packets_in_intervals(space, variable, field_bytes(field, range->family), &interval, 1,
                                then);
}

packet_set packets_of_value(struct packet_space *space, enum field field, unsigned variable,
                            const struct value *value)
{
    if (!value)
        return ALL_PACKETS;
    if (value->kind == VALUE_RANGE)
        return in_family(space, value->family,
                         in_range(space, field, variable, value, ALL_PACKETS));
    interval_vec ranges[FAMILY_V6 + 1] = {0};
    packet_set set = gather(space, field, variable, value, ranges);
    for (enum family family = NO_FAMILY; family <= FAMILY_V6; family++) {
        merge_intervals(&ranges[family]);
        packet_set swept =
            packets_in_intervals(space, variable, field_bytes(field, family), ranges[family].items,
                                 ranges[family].count, ALL_PACKETS);
        set = packets_or(space, set, in_family(space, family, swept));
        vec_free(&ranges[family]);
    }
    return set;
}

/* Plain ranges are stacked from the last variable up, which leaves no garbage. */
packet_set packets_of_match(struct packet_space *space, struct match match,
                            const uint8_t variables[FIELD_COUNT])
{
    const struct term *stacked[VARIABLE_COUNT];
    uint32_t used = 0;
    enum family family = NO_FAMILY;
    packet_set others = ALL_PACKETS, set = ALL_PACKETS;
    for (const struct term *term = match.terms; match.count--; term++) {
        unsigned variable = variables ? variables[term->field] : field_variable(term->field);
        enum family own = term->value->family;
        if (term->value->kind != VALUE_RANGE || used >> variable & 1 ||
            (own && family && own != family)) {
            others = packets_and(space, others,
                                 packets_of_value(space, term->field, variable, term->value));
            continue;
        }
        stacked[variable] = term;
        used |= 1U << variable;
        family = own ? own : family;
    }
    while (used) {
        unsigned variable = 31 - (unsigned)__builtin_clz(used);
        used ^= 1U << variable;
        set = in_range(space, stacked[variable]->field, variable, stacked[variable]->value, set);
    }
    return packets_and(space, in_family(space, family, set), others);
}

packet_set packets_of_header(struct packet_space *space, const struct header *header)
{
    packet_set set = ALL_PACKETS;
    for (enum field field = FIELD_STATE; field--;) {
        struct value value = value_range(header->fields[field], header->fields[field]);
        value.family = (uint8_t)header->family;
        set = in_range(space, field, field_variable(field), &value, set);
    }
    return in_family(space, header->family, set);
}

packet_set packets_of_assignment(struct packet_space *space, const struct assignment *assignment,
                                 packet_set set)
{
    struct header header = assignment_header(assignment);
    packet_set one = packets_of_header(space, &header);
    for (unsigned slot = FIRST_SLOT;
         slot < VARIABLE_COUNT && packets_exists(space, set, UINT32_MAX << slot) != set; slot++) {
        u128 value = assignment_value(assignment, header.family, FIELD_IP_SRC, slot);
        one =
            packets_and(space, one,
                        packets_in_intervals(space, slot, field_bytes(FIELD_IP_SRC, header.family),
                                             &(struct interval){value, value}, 1, ALL_PACKETS));
    }
    return one;
}

packet_set packets_or_all(struct packet_space *space, const packet_set *sets, uint32_t count)
{
    if (count <= 1)
        return count ? *sets : NO_PACKETS;
    return packets_or(space, packets_or_all(space, sets, count / 2),
                      packets_or_all(space, sets + count / 2, count - count / 2));
}

packet_set packets_for_all(struct packet_space *space, packet_set set, uint32_t variables,
                           packet_set domain)
{
    return packets_minus(space, packets_exists(space, domain, variables),
                         packets_exists(space, packets_minus(space, domain, set), variables));
}

packet_set packets_image(struct packet_space *space, packet_set set, enum field field,
                         const struct value *value)
{
    unsigned variable = field_variable(field);
    return packets_and(space, packets_exists(space, set, 1U << variable),
                       packets_of_value(space, field, variable, value));
}
