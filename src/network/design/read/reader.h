/* What the readers of a design's sections share. Functions that return bool or a pointer report
 * their own errors. */
#ifndef NETWORK_DESIGN_READ_READER_H
#define NETWORK_DESIGN_READ_READER_H

#include "network/design/design.h"
#include "network/design/model.h"

enum name_section { NAMES_PREFIXES, NAMES_PORTS, NAMES_VLANS, NAME_SECTIONS };

struct reader {
    struct reading *reading;
    struct arena *arena;
    struct diags *diags;
    struct design *design;
    struct part *neighbour;
    GHashTable *names[NAME_SECTIONS]; /* NULL where no names may be used */
    GHashTable *networks, *risks, *link_names, *link_copies, *property_ids;
    GHashTable *own_interfaces; /* of the network being read, by id */
    uint64_t expanded;          /* values so far, with names written out */
    uint64_t implied;           /* see read_implied */
    unsigned depth, deepest;    /* of values, with names written out */
};

/* shapes.c: the forms that YAML may take */

/* Checks that it is a mapping with only these keys, which end with NULL. */
bool read_keys(struct reader *reader, const struct node *node, const char *what,
               const char *const *keys);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
const struct node *read_required(struct reader *reader, const struct node *map, const char *key);
const char *read_text(struct reader *reader, const struct node *node);
/* Leaves `*out` alone if the node is NULL. */
bool read_flag(struct reader *reader, const struct node *node, bool *out);
/* A list as it is; anything else as a list of itself; NULL as an empty one. */
struct node read_list(const struct node *node);
bool read_unknown(struct reader *reader, const struct node *node, const char *what,
                  const char *word, GHashTable *known);
/* Reports that `name` is defined again. */
bool read_twice(struct reader *reader, span at, span earlier, const char *what, const char *name);
/* Counts routes, patterns and the like that a line stands for without writing them out, towards
 * their limit. */
bool read_implied(struct reader *reader, span at, uint64_t count);

/* values.c */

void read_name_definitions(struct reader *reader, enum name_section section,
                           const struct node *map);
/* Reads each name's value, used or not. */
void read_names(struct reader *reader, enum name_section section, const struct node *map);
bool read_value(struct reader *reader, enum field field, const struct node *node,
                struct value *out);
bool read_match(struct reader *reader, const struct node *node, bool with_state, struct match *out);
/* Returns FIELD_COUNT if there is none. */
enum field field_named(const char *name);

/* networks.c, policies.c, links.c, properties.c */

void read_network(struct reader *reader, const struct node *node);
void read_risks(struct reader *reader, const struct node *node, hazard_vec *out);
struct interface *read_own_interface(struct reader *reader, const struct design_network *network,
                                     const struct node *node);
void read_policies(struct reader *reader, struct design_network *network, const struct node *list);
/* "NETWORK:INTERFACE" from either way of writing it, or the name as it is. */
const char *read_end_name(struct reader *reader, const struct node *node);
void read_link(struct reader *reader, const struct node *node);
void read_internet(struct reader *reader, const struct node *node);
void read_property(struct reader *reader, const struct node *node);
void read_silence(struct reader *reader, const struct node *node);

#endif
