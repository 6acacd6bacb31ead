/* Packet sets in terms of fields: from conditions to sets, and from sets back to examples and
 * lists. */
#ifndef NETWORK_PACKETS_PACKETS_H
#define NETWORK_PACKETS_PACKETS_H

#include "network/packets/diagram.h"

/* A value for every variable. */
struct assignment {
    uint8_t bytes[LEVEL_COUNT];
};

#define ALL_SLOTS (UINT32_MAX << FIRST_SLOT)

packet_set packets_of_family(struct packet_space *space, enum family family);
/* The packets whose `variable`, which holds such a field, has the value. NULL is any value. */
packet_set packets_of_value(struct packet_space *space, enum field field, unsigned variable,
                            const struct value *value);
/* `variables` says which variable holds each field; NULL for the usual ones. */
packet_set packets_of_match(struct packet_space *space, struct match match,
                            const uint8_t variables[FIELD_COUNT]);
packet_set packets_of_header(struct packet_space *space, const struct header *header);

/* The one member of `set` that has these values, in every slot that the set tests too. */
packet_set packets_of_assignment(struct packet_space *space, const struct assignment *assignment,
                                 packet_set set);

/* Joins them by halves, since one by one is quadratic. */
packet_set packets_or_all(struct packet_space *space, const packet_set *sets, uint32_t count);
/* The packets that are in `set` for every value of the variables that `domain` allows. */
packet_set packets_for_all(struct packet_space *space, packet_set set, uint32_t variables,
                           packet_set domain);
/* What `set` becomes when the field is rewritten to any of the values. An address keeps to the
 * packets of its family. */
packet_set packets_image(struct packet_space *space, packet_set set, enum field field,
                         const struct value *value);

static inline bool packets_within(struct packet_space *space, packet_set part, packet_set whole)
{
    return !packets_minus(space, part, whole);
}

/* A member that a person might have chosen: TCP, a host's address, a client's port. */
void packets_example(struct packet_space *space, packet_set set, struct assignment *out);
enum family assignment_family(const struct assignment *assignment);
u128 assignment_value(const struct assignment *assignment, enum family family, enum field field,
                      unsigned variable);
/* The packet as it enters. */
struct header assignment_header(const struct assignment *assignment);

typedef VEC(struct match) match_vec;

/* Writes a set without slots as matches that do not overlap, in CIDR blocks where that is short.
 * Returns false if that takes more than `most` values, having listed only some. */
bool packets_list(struct packet_space *space, packet_set set, uint32_t most, struct arena *arena,
                  match_vec *out);
/* The values that a variable takes in the set's packets of one family. NULL for any but an
 * address, if that is all of them. Past a few dozen, the last range covers all that follow. */
const struct value *packets_values(struct packet_space *space, packet_set set, enum family family,
                                   enum field field, unsigned variable, struct arena *arena);

#endif
