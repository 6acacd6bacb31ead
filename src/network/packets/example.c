/* Picks one packet out of a set, byte by byte, as close to an everyday one as the set allows. */
#include "network/packets/packets.h"

#include <string.h>

enum { HOST_BYTE = 10 };

/* Addresses are from the ranges kept for documentation. */
static void wish_for(uint8_t *bytes, enum field field, enum family family)
{
    static const uint8_t v6[VARIABLE_BYTES] = {0x20, 0x01, 0x0d, 0xb8, [15] = HOST_BYTE};
    static const uint8_t usual[FIELD_COUNT][4] = {[FIELD_IP_DST] = {198, 51, 100, HOST_BYTE},
                                                  [FIELD_IP_SRC] = {203, 0, 113, HOST_BYTE},
                                                  [FIELD_PROTOCOL] = {PROTOCOL_TCP},
                                                  [FIELD_DST_PORT] = {443 >> 8, 443 & 255},
                                                  [FIELD_SRC_PORT] = {49152 >> 8},
                                                  [FIELD_ICMP_TYPE] = {0}};
    if (field_is_address(field) && family == FAMILY_V6) {
        memcpy(bytes, v6, sizeof v6);
        bytes[5] = field == FIELD_IP_SRC;
    } else {
        memcpy(bytes, usual[field], sizeof usual[field]);
    }
}

static packet_set follow(const struct branch *branches, unsigned byte)
{
    while (branches->last < byte)
        branches++;
    return branches->rest;
}

/* The byte to take where the wish cannot be had. */
static uint8_t settle_for(const struct branch *branches, enum field field, unsigned index,
                          unsigned bytes)
{
    if (field == FIELD_PROTOCOL && follow(branches, PROTOCOL_UDP))
        return PROTOCOL_UDP;
    if (field_is_address(field) && index == 0 && bytes == 4 && follow(branches, 10))
        return 10;
    /* Zero makes a poor last byte, and a poor first one for an address. */
    bool avoid_zero = index + 1 == bytes || (field_is_address(field) && index == 0);
    for (unsigned first = 0;; first = branches++->last + 1U) {
        if (branches->rest && (!avoid_zero || branches->last > 0))
            return (uint8_t)(first || !avoid_zero ? first : 1);
        if (branches->last == 255)
            return 0;
    }
}

void packets_example(struct packet_space *space, packet_set set, struct assignment *out)
{
    memset(out, 0, sizeof *out);
    if (!packets_restrict(space, set, VARIABLE_FAMILY, 1, 0))
        out->bytes[VARIABLE_FAMILY] = 1;
    set = packets_restrict(space, set, VARIABLE_FAMILY, 1, out->bytes[VARIABLE_FAMILY]);
    enum family family = assignment_family(out);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        wish_for(out->bytes + field_variable(field) * VARIABLE_BYTES, field, family);

    for (unsigned slot = FIRST_SLOT; slot < VARIABLE_COUNT; slot++)
        wish_for(out->bytes + slot * VARIABLE_BYTES, FIELD_IP_SRC, FAMILY_V4);

    struct branch branches[256];
    for (unsigned level; (level = packets_level(space, set)) < LEVEL_COUNT;) {
        unsigned variable = level / VARIABLE_BYTES, index = level % VARIABLE_BYTES;
        enum field field = variable < FIRST_SLOT ? variable - 1 : FIELD_IP_SRC;
        unsigned bytes = field_bytes(field, family);
        uint8_t *byte = out->bytes + level;
        packets_branches(space, set, branches);
        if (!follow(branches, *byte)) {
            *byte = settle_for(branches, field, index, bytes);
            memset(byte + 1, 0, VARIABLE_BYTES - 1 - index);
            if (index + 1 < bytes && (field_is_address(field) || field == FIELD_DST_PORT))
                byte[bytes - 1 - index] = field == FIELD_DST_PORT ? 80 : HOST_BYTE;
        }
        set = follow(branches, *byte);
        if (variable == field_variable(FIELD_PROTOCOL) &&
            (*byte == PROTOCOL_ICMP || *byte == PROTOCOL_ICMPV6))
            out->bytes[field_variable(FIELD_ICMP_TYPE) * VARIABLE_BYTES] =
                *byte == PROTOCOL_ICMP ? 8 : 128;
    }
}

enum family assignment_family(const struct assignment *assignment)
{
    return assignment->bytes[VARIABLE_FAMILY] ? FAMILY_V6 : FAMILY_V4;
}

u128 assignment_value(const struct assignment *assignment, enum family family, enum field field,
                      unsigned variable)
{
    u128 value = 0;
    for (unsigned i = 0; i < field_bytes(field, family); i++)
        value = value << 8 | assignment->bytes[variable * VARIABLE_BYTES + i];
    return value;
}

struct header assignment_header(const struct assignment *assignment)
{
    struct header header = {assignment_family(assignment)};
    for (enum field field = 0; field < FIELD_STATE; field++)
        header.fields[field] =
            assignment_value(assignment, header.family, field, field_variable(field));
    return header;
}
