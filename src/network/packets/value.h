/* Header fields, and conditions on them as plain data. This is how readers state a rule; the
 * evidence check evaluates it directly, and packets.h turns it into a set. */
#ifndef NETWORK_PACKETS_VALUE_H
#define NETWORK_PACKETS_VALUE_H

#include "base/vec.h"

#include <stdbool.h>

typedef unsigned __int128 u128;

/* In the order that decision diagrams test them. */
enum field {
    FIELD_IP_DST,
    FIELD_IP_SRC,
    FIELD_PROTOCOL,
    FIELD_DST_PORT,
    FIELD_SRC_PORT,
    FIELD_ICMP_TYPE,
    FIELD_ICMP_CODE,
    FIELD_VLAN, /* 0 is untagged */
    FIELD_DSCP,
    FIELD_STATE, /* not on the wire: 0 for new, 1 for a tracked connection's reply */
    FIELD_COUNT,
};

enum family { NO_FAMILY, FAMILY_V4, FAMILY_V6 };
enum { PROTOCOL_ICMP = 1, PROTOCOL_TCP = 6, PROTOCOL_UDP = 17, PROTOCOL_ICMPV6 = 58 };

static inline bool field_is_address(enum field field)
{
    return field <= FIELD_IP_SRC;
}

/* As in designs and JSON: "ip_dst". */
const char *field_name(enum field field);
/* The family matters only for addresses. */
u128 field_max(enum field field, enum family family);

/* One packet. */
struct header {
    enum family family;
    u128 fields[FIELD_COUNT];
};

enum value_kind {
    VALUE_RANGE,  /* low to high, both included */
    VALUE_MASKED, /* the bits of `high` must equal those of `low` */
    VALUE_ANY_OF, /* of the items; with none, nothing matches */
    VALUE_NOT,    /* the one item does not match, whichever the family */
};

struct value {
    union {
        struct {
            u128 low, high;
        };
        struct {
            const struct value *items;
            uint32_t count;
        };
    };
    const char *name; /* if the input gave it one */
    uint8_t kind;
    uint8_t family; /* of a range or masked address */
};

struct term {
    enum field field;
    const struct value *value;
};

/* Every term must hold; with none, every packet matches. A field may appear more than once. */
struct match {
    const struct term *terms;
    uint32_t count;
};

static inline struct value value_range(u128 low, u128 high)
{
    return (struct value){.low = low, .high = high};
}

struct value value_prefix(enum family family, u128 address, unsigned length);
/* Returns -1 unless the value is exactly one CIDR block. */
int value_prefix_length(const struct value *value);
static inline bool value_is_single(const struct value *value)
{
    return value->kind == VALUE_RANGE && value->low == value->high;
}

/* Orders ranges by family and address, the wider first. */
static inline int value_compare(const struct value *a, const struct value *b)
{
    if (a->family != b->family)
        return a->family - b->family;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    return (a->high < b->high) - (a->high > b->high);
}

/* These copy their arguments into the arena. */
const struct value *value_keep(struct arena *arena, struct value value);
const struct value *value_any_of(struct arena *arena, const struct value *items, uint32_t count);
const struct value *value_not(struct arena *arena, const struct value *value);
/* Returns `match` and one more term. NULL stands for any value, and adds none. */
struct match match_with(struct arena *arena, struct match match, enum field field,
                        const struct value *value);

/* Every address that the internet routes, the documentation ranges included. */
const struct value *value_public_addresses(struct arena *arena);

bool value_contains(const struct value *value, enum family family, u128 number);
bool match_contains(struct match match, const struct header *header);
bool match_mentions(struct match match, enum field field);

#endif
