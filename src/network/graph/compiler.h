/* Turns tables into classifiers, and remembers them. */
#ifndef NETWORK_GRAPH_COMPILER_H
#define NETWORK_GRAPH_COMPILER_H

#include "base/interner.h"
#include "network/graph/table.h"
#include "network/packets/packets.h"

struct compiler {
    struct packet_space *space;
    struct interner tables, variants, lists;
    u32_vec table_fields, classifiers, list_sets; /* by the numbers of those */
    size_t kept_bytes;                            /* after the last collection */
};

/* How to read a table. */
struct table_view {
    const struct table *table;
    uint32_t after;                 /* only rules tried after this one count; or NO_RULE */
    uint8_t variables[FIELD_COUNT]; /* that hold the fields */
    uint8_t waiving;                /* count waivable rules, and go on past them */
    uint8_t by_rule;                /* each rule's exit is its index; doubted ones are left out */
};

/* The whole table, over fields as they enter. */
struct table_view table_view_plain(const struct table *table);

/* What a class means. */
struct choice {
    uint32_t exit;
    uint32_t doubted; /* a rule that may or may not apply, or NO_RULE */
    uint32_t waived;
};

static inline uint32_t class_of_exit(uint32_t exit)
{
    return (2 * exit + 2) << WAIVED_BITS;
}

static inline uint32_t class_of_doubt(uint32_t rule)
{
    return (2 * rule + 1) << WAIVED_BITS;
}

/* `table` is NULL for a tracker, whose connections stand for rules. */
struct choice choice_of_class(const struct table *table, uint32_t class);

void compiler_start(struct compiler *compiler, struct budget *budget);
void compiler_release(struct compiler *compiler);
/* A bit for each field that the table's rules test. */
uint32_t compiler_fields(struct compiler *compiler, const struct table *table);
classifier compiler_classifier(struct compiler *compiler, struct table_view view);
classifier compiler_by_rule(struct compiler *compiler, const struct table *table);
/* Like packets_of_match, remembering the lists in it. They must live as long as the compiler. */
packet_set compiler_match(struct compiler *compiler, struct match match,
                          const uint8_t variables[FIELD_COUNT]);
/* For when tables or lists are about to be freed. Packet sets stay. */
void compiler_forget(struct compiler *compiler);
/* Whether there is enough garbage to be worth collecting. */
bool compiler_is_cluttered(const struct compiler *compiler);
/* Frees every packet set. The classifiers stay, under new handles. */
void compiler_collect(struct compiler *compiler);

#endif
