/* The search of every packet from every end, which most checks read. */
#include "network/lint/linter.h"

#include "network/analysis/screen.h"

/* Packets come from outside by the interfaces that no link leads to; in a bare ring, by any. */
static void start_in_design(struct linter *linter, start_vec *starts)
{
    for (int ring = 0; ring < 2 && !starts->count; ring++)
        VEC_EACH (network, &linter->design->networks)
            VEC_EACH (interface, &(*network)->interfaces)
                if (ring || !(*interface)->inward.count)
                    linter_add_starts(linter, starts, (*interface)->member.sources.items, NULL,
                                      linter->packets, false);
}

/* Only its owner can tell where an unassigned public address leads. */
static void start_on_internet(struct linter *linter, start_vec *starts)
{
    struct graph *graph = linter->inquiry.graph;
    const struct member *outside =
        linter_select(linter, "internet", NULL).items[0]->members.items[0];
    callees_vec callees = gather_receivers(&linter->inquiry, NULL).unassigned;
    VEC_EACH (group, &callees)
        VEC_EACH (source, &outside->sources)
            linter_add_starts(linter, starts, source, (*group)->parties.items->address->owner,
                              packets_and(graph->space,
                                          address_packets(graph, FIELD_IP_SRC, source),
                                          (*group)->packets),
                              false);
}

/* Each sender's own search would cross the whole estate. So one loose search checks its tables,
 * and finds the packets whose exact paths matter. */
static void start_in_estate(struct linter *linter, start_vec *starts)
{
    struct inquiry *inquiry = &linter->inquiry;
    senders_vec senders = gather_senders(inquiry, 0, inquiry->from.count);
    VEC_EACH (group, &senders)
        (*group)->packets[AIM_OPEN] =
            parties_packets(inquiry->graph, FIELD_IP_SRC, &(*group)->parties);
    struct screen screen;
    const struct search *search = &screen.search;
    if (screen_run(&screen, inquiry, &linter->everywhere, senders, (callees_vec){0})) {
        check_estate_tables(linter, search);
        packet_set *wanted = endless_packets(linter, search);
        for (uint32_t i = 0; i < search->visits.count; i++)
            if (visited_node(search, i)->spot.port.part != linter->estate)
                wanted[i] = search->visits.items[i].reached;
        game_spread(search, (struct game){0}, wanted);
        screen_keep(&screen, wanted);
        VEC_EACH (group, &senders)
            linter_add_starts(linter, starts, (*group)->parties.items->address, NULL,
                              (*group)->packets[AIM_OPEN], false);
    }
    screen_release(&screen);
}

bool flood(struct linter *linter)
{
    start_vec starts = {0};
    if (linter->design)
        start_in_design(linter, &starts);
    if (linter->estate) {
        linter->inquiry.from = linter->inquiry.to = linter_select(linter, NULL, NULL);
        start_in_estate(linter, &starts);
        start_on_internet(linter, &starts);
    }
    return inquiry_search(&linter->inquiry, &linter->flood, &linter->everywhere, starts.items,
                          starts.count);
}
