#include "network/analysis/screen.h"

typedef VEC(const struct address *) address_vec;

/* The addresses that one owner is to stand for. All that blur are of one part: the estate. */
struct crowd {
    struct part *part;
    address_vec addresses;
};

static void join(struct crowd *crowd, const struct party *party)
{
    crowd->part = party->member->part;
    vec_push(NULL, &crowd->addresses, party->address);
}

static const void *owner_for(struct screen *screen, struct crowd *crowd)
{
    address_vec *all = &crowd->addresses;
    const void *owner = all->count > 1
                            ? crowd->part->class->blur(crowd->part, all->items, all->count)
                        : all->count ? all->items[0]->owner
                                     : NULL;
    screen->is_blurred |= all->count > 1;
    vec_free(all);
    return owner;
}

static void add_starts(struct screen *screen, packet_set *tried, struct port port,
                       struct context context)
{
    struct graph *graph = screen->inquiry->graph;
    context.loose = true;
    for (enum family family = FAMILY_V4; *tried && family <= FAMILY_V6; family++) {
        packet_set packets =
            packets_and(graph->space, *tried, packets_of_family(graph->space, family));
        context.family = context.entered = (uint8_t)family;
        if (!packets)
            continue;
        vec_push(NULL, &screen->tried, tried);
        vec_push(NULL, &screen->starts, (struct start){graph_enter(graph, port, context), packets});
    }
}

/* Returns the owner of the callees of one aim, and keeps the senders' packets to them. */
static const void *take_aim(struct screen *screen, enum aim aim, senders_vec senders,
                            callees_vec callees)
{
    struct packet_space *space = screen->inquiry->graph->space;
    struct crowd crowd = {0};
    u32_vec sets = {0};
    VEC_EACH (group, &callees) {
        if ((*group)->aim == aim) {
            join(&crowd, (*group)->parties.items);
            vec_push(NULL, &sets, (*group)->packets);
        }
    }
    packet_set addressed = packets_or_all(space, sets.items, sets.count);
    VEC_EACH (group, &senders)
        (*group)->packets[aim] = packets_and(space, (*group)->packets[aim], addressed);
    vec_free(&sets);
    return owner_for(screen, &crowd);
}

bool screen_run(struct screen *screen, struct inquiry *inquiry, const struct course *course,
                senders_vec senders, callees_vec callees)
{
    *screen = (struct screen){inquiry};
    const void *targets[AIM_COUNT] = {0};
    for (enum aim aim = AIM_PRIVATE; aim < AIM_COUNT; aim++)
        targets[aim] = take_aim(screen, aim, senders, callees);
    bool are_many = senders.count > FEW_SENDERS;
    /* Replies find assigned addresses by their numbers, and would seem to miss the others. */
    struct crowd crowds[2] = {0};
    VEC_EACH (group, &senders)
        if (are_many && party_blurs((*group)->parties.items))
            join(&crowds[(*group)->parties.items->address->unassigned], (*group)->parties.items);
    const void *anyone[] = {owner_for(screen, &crowds[false]), owner_for(screen, &crowds[true])};
    VEC_EACH (group, &senders) {
        const struct party *first = (*group)->parties.items;
        const void *owner = are_many && party_blurs(first) ? anyone[first->address->unassigned]
                                                           : first->address->owner;
        for (enum aim aim = 0; aim < AIM_COUNT; aim++)
            add_starts(screen, &(*group)->packets[aim], first->address->start,
                       context_new(FAMILY_V4, owner, targets[aim], course->origin));
    }
    return inquiry_search(inquiry, &screen->search, course, screen->starts.items,
                          screen->starts.count);
}

void screen_keep(const struct screen *screen, const packet_set *wins)
{
    struct packet_space *space = screen->inquiry->graph->space;
    for (uint32_t i = 0; i < screen->starts.count; i++) {
        const struct start *start = &screen->starts.items[i];
        packet_set *tried = screen->tried.items[i];
        packet_set won =
            wins[interner_find(&screen->search.positions, &(struct position){start->node})];
        *tried = packets_minus(space, *tried, packets_minus(space, start->packets, won));
    }
}

callees_vec screen_callees(const struct screen *screen, callees_vec callees)
{
    const struct search *search = &screen->search;
    struct packet_space *space = search->graph->space;
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    VEC_EACH (visit, &search->visits)
        if (visit->role == ROLE_ARRIVED &&
            course_arrivals(search->course, search->graph, visit->node, visit->reached))
            g_hash_table_add(reached, (void *)graph_node(search->graph, visit->node)->stage.site);
    packet_set lost_track = search_lost_track(search);
    callees_vec kept = {0};
    VEC_EACH (group, &callees) {
        bool is_kept =
            (*group)->aim == AIM_OPEN || packets_and(space, lost_track, (*group)->packets);
        VEC_EACH (party, &(*group)->parties)
            is_kept |= g_hash_table_contains(reached, party->member->site);
        if (is_kept)
            vec_push(screen->inquiry->arena, &kept, *group);
    }
    return kept;
}

void screen_release(struct screen *screen)
{
    search_release(&screen->search);
    vec_free(&screen->starts);
    vec_free(&screen->tried);
}

bool senders_have_packets(const struct senders *senders)
{
    return senders->packets[AIM_OPEN] || senders->packets[AIM_PRIVATE] ||
           senders->packets[AIM_PUBLIC];
}
