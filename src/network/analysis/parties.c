#include "network/analysis/parties.h"

#include "base/table.h"

struct group_key {
    struct port start;
    const void *owner;
    const struct value *unassigned;
};

static uint32_t group_number(struct interner *keys, struct port start,
                             const struct address *address)
{
    return intern(keys, &(struct group_key){start, address->owner,
                                            address->unassigned ? address->value : NULL});
}

/* One sweep over all the addresses, where adding them one by one would be quadratic. */
packet_set parties_packets(struct graph *graph, enum field field, const party_vec *parties)
{
    if (parties->count == 1)
        return address_packets(graph, field, parties->items->address);
    VEC(struct value) values = {0};
    bool any = false;
    VEC_EACH (party, parties) {
        if (party->address->value)
            vec_push(NULL, &values, *party->address->value);
        any |= !party->address->value;
    }
    struct value all = {.items = values.items, .count = values.count, .kind = VALUE_ANY_OF};
    packet_set set =
        packets_of_value(graph->space, field, field_variable(field), any ? NULL : &all);
    vec_free(&values);
    return set;
}

senders_vec gather_senders(struct inquiry *inquiry, uint32_t first, uint32_t count)
{
    struct arena *arena = inquiry->arena;
    struct interner keys = INTERNER(struct group_key);
    senders_vec groups = {0};
    for (uint32_t i = first; i < first + count; i++) {
        VEC_EACH (member, &inquiry->from.items[i]->members) {
            VEC_EACH (source, &(*member)->sources) {
                uint32_t number = group_number(&keys, source->start, source);
                if (number == groups.count)
                    vec_push(arena, &groups, ARENA_NEW(arena, struct senders));
                vec_push(arena, &groups.items[number]->parties, (struct party){i, *member, source});
            }
        }
    }
    interner_clear(&keys);
    return groups;
}

static void add_unassigned(struct inquiry *inquiry, struct interner *keys, callees_vec *groups,
                           struct party party)
{
    const struct address *target = party.address;
    uint32_t number = group_number(keys, (struct port){0}, target);
    if (number == groups->count) {
        struct callees *added = ARENA_NEW(inquiry->arena, struct callees);
        added->packets = address_packets(inquiry->graph, FIELD_IP_DST, target);
        if (party_blurs(&party))
            added->aim = target->is_public ? AIM_PUBLIC : AIM_PRIVATE;
        vec_push(inquiry->arena, groups, added);
    }
    vec_push(inquiry->arena, &((struct callees *)groups->items[number])->parties, party);
}

struct receivers gather_receivers(struct inquiry *inquiry, bool (*is_wanted)(const struct party *))
{
    struct arena *arena = inquiry->arena;
    struct receivers all = {.sites = table_by_pointer(arena)};
    struct interner keys = INTERNER(struct group_key);
    party_vec assigned = {0};
    for (uint32_t i = 0; i < inquiry->to.count; i++) {
        VEC_EACH (member, &inquiry->to.items[i]->members) {
            party_vec *at_site = g_hash_table_lookup(all.sites, (*member)->site);
            if (!at_site)
                g_hash_table_insert(all.sites, (void *)(*member)->site,
                                    at_site = ARENA_NEW(arena, party_vec));
            vec_push(arena, at_site, (struct party){i, *member});
            vec_push(arena, &all.members, (struct party){i, *member});
            VEC_EACH (target, &(*member)->targets) {
                struct party party = {i, *member, target};
                if ((target->relayed && inquiry->course.direct) ||
                    (is_wanted && !is_wanted(&party)))
                    continue;
                if (target->unassigned)
                    add_unassigned(inquiry, &keys, &all.unassigned, party);
                else
                    vec_push(NULL, &assigned, party);
            }
        }
    }
    all.addressed = parties_packets(inquiry->graph, FIELD_IP_DST, &assigned);
    vec_free(&assigned);
    interner_clear(&keys);
    return all;
}
