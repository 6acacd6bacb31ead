#include "network/analysis/pair.h"

packet_set everyday_packets(struct inquiry *inquiry, const struct member *sender,
                            bool any_source_port)
{
    struct match match = inquiry->question->packets;
    struct value untagged = value_range(0, 0), tcp = value_range(PROTOCOL_TCP, PROTOCOL_TCP);
    struct value clients = value_range(
        sender->first_source_port ? sender->first_source_port : FIRST_CLIENT_PORT, 65535);
    struct term usual[3];
    uint32_t count = 0;
    if (!match_mentions(match, FIELD_VLAN))
        usual[count++] = (struct term){FIELD_VLAN, &untagged};
    if (!match_mentions(match, FIELD_SRC_PORT) && !any_source_port)
        usual[count++] = (struct term){FIELD_SRC_PORT, &clients};
    if (!match_mentions(match, FIELD_PROTOCOL) &&
        (match_mentions(match, FIELD_DST_PORT) || match_mentions(match, FIELD_SRC_PORT)))
        usual[count++] = (struct term){FIELD_PROTOCOL, &tcp};
    struct packet_space *space = inquiry->graph->space;
    return packets_and(space, inquiry->packets,
                       packets_of_match(space, (struct match){usual, count}, NULL));
}

static void add_calls(struct pair *pair, struct call call, packet_set packets)
{
    struct packet_space *space = pair->inquiry->graph->space;
    for (call.family = FAMILY_V4; packets && call.family <= FAMILY_V6; call.family++) {
        if (!(call.packets = packets_and(space, packets, packets_of_family(space, call.family))))
            continue;
        vec_push(NULL, &pair->calls, call);
        pair->asked =
            packets_or(space, pair->asked, packets_exists(space, call.packets, pair->hidden));
    }
}

void pair_begin(struct pair *pair, struct inquiry *inquiry, const struct member *sender,
                const struct member *receiver, packet_set packets, bool replies)
{
    struct graph *graph = inquiry->graph;
    bool dst_given = match_mentions(inquiry->question->packets, FIELD_IP_DST);
    bool dst_hidden = receiver->is_host && !dst_given;
    *pair = (struct pair){inquiry, sender, receiver};
    pair->hidden = (uint32_t)sender->is_host << field_variable(FIELD_IP_SRC) |
                   (uint32_t)dst_hidden << field_variable(FIELD_IP_DST) |
                   (uint32_t)(sender->is_host && dst_hidden) << VARIABLE_FAMILY;

    struct call call = {inquiry, sender, receiver, .course = inquiry->course};
    call.course.site = receiver->site;
    call.course.origin = replies ? sender->site : NULL;
    VEC_EACH (source, &sender->sources) {
        packet_set sent =
            packets_and(graph->space, packets, address_packets(graph, FIELD_IP_SRC, source));
        packet_set elsewhere = sent;
        call.source = source;
        VEC_EACH (target, &receiver->targets) {
            if (target->relayed && inquiry->course.direct)
                continue;
            packet_set addressed = address_packets(graph, FIELD_IP_DST, target);
            call.target = target;
            add_calls(pair, call, packets_and(graph->space, sent, addressed));
            if (dst_given && !target->unassigned)
                elsewhere = packets_minus(graph->space, elsewhere, addressed);
        }
        /* An address that is not the receiver's may still lead to it, through NAT. */
        call.target = NULL;
        if (dst_given)
            add_calls(pair, call, elsewhere);
    }
}

void pair_begin_everyday(struct pair *pair, struct inquiry *inquiry, const struct member *sender,
                         const struct member *receiver, bool replies)
{
    pair_begin(pair, inquiry, sender, receiver, everyday_packets(inquiry, sender, false), replies);
}

void pair_end(struct pair *pair)
{
    VEC_EACH (call, &pair->calls)
        call_release(call);
    vec_free(&pair->calls);
}

packet_set pair_won(struct pair *pair, struct game game)
{
    struct packet_space *space = pair->inquiry->graph->space;
    packet_set won = NO_PACKETS;
    VEC_EACH (call, &pair->calls)
        if (won != pair->asked)
            won = packets_or(space, won, packets_exists(space, call_won(call, game), pair->hidden));
    return won;
}

packet_set pair_reveal(struct pair *pair, packet_set packets)
{
    struct packet_space *space = pair->inquiry->graph->space;
    packet_set revealed = NO_PACKETS;
    VEC_EACH (call, &pair->calls) {
        packet_set part = packets_and(space, packets, call->packets);
        revealed = packets_or(space, revealed, part);
        packets = packets_minus(space, packets, packets_exists(space, part, pair->hidden));
    }
    return revealed;
}
