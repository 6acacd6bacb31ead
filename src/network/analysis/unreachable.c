/* `unreachable`: no request arrives, by any path. */
#include "network/analysis/ruling.h"

#include "network/analysis/sweep.h"

#include <string.h>

/* A load balancer may translate another port into the one asked about, so where a host may be
 * behind one, every port is sent and the port is tested on arrival. */
static packet_set packets_to_send(struct inquiry *inquiry)
{
    bool relayed = false;
    VEC_EACH (to, &inquiry->to)
        VEC_EACH (member, &(*to)->members)
            VEC_EACH (target, &(*member)->targets)
                relayed |= target->relayed && !inquiry->course.direct;
    struct match sent = {0}, all = inquiry->question->packets;
    for (const struct term *term = all.terms; relayed && term < all.terms + all.count; term++) {
        struct match *match = term->field == FIELD_DST_PORT ? &inquiry->course.port : &sent;
        *match = match_with(inquiry->arena, *match, term->field, term->value);
    }
    return relayed ? packets_of_match(inquiry->graph->space, sent, NULL) : inquiry->packets;
}

static void show_flow(struct ruling *ruling, const struct flow *flow, packet_set packets)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct game game = {.surely = true};
    ruling_clear_path(ruling);
    packet_set shown = packets_and(inquiry->graph->space, flow->sure_call->packets, packets);
    evidence_arrival(flow->sure_call, game, shown ? shown : flow->sure_call->packets,
                     ruling->result);
    call_release(flow->sure_call);
    if (!packets_within(inquiry->graph->space, packets, inquiry->packets))
        strings_add_once(
            inquiry->results->arena, &ruling->result->notes,
            "a port that a load balancer translates into one of those asked about counts "
            "too; `direct: true` ends paths at balancers");
    const hop_vec *hops = &ruling->result->network->hops;
    for (uint32_t i = hops->count; i-- && !ruling->result->culprit.file;)
        if (strcmp(hops->items[i]->kind, "link") != 0 &&
            strcmp(hops->items[i]->kind, "interface") != 0)
            ruling->result->culprit = hops->items[i]->source;
}

static void judge_flow(struct ruling *ruling, const struct flow *flow)
{
    struct inquiry *inquiry = &ruling->inquiry;
    const struct endpoint *from = inquiry->from.items[flow->from],
                          *to = inquiry->to.items[flow->to];
    packet_set sure = ruling_unexcused(ruling, from, to, flow->must);
    packet_set open = ruling_unexcused(ruling, from, to,
                                       packets_minus(inquiry->graph->space, flow->may, flow->must));
    if (sure && (sure = ruling_offend(ruling, from, to, sure)) && ruling->offending_pairs == 1)
        show_flow(ruling, flow, sure);
    if (open && !sure) {
        struct pair pair = {inquiry, .calls = {flow->open_call, 1}};
        ruling_doubt(ruling, &pair, (struct game){0}, open);
        call_release(flow->open_call);
        ruling_pass_doubts(ruling, from, to);
    }
}

/* Names what stops the first pair's packets. */
static const char *explain_safety(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct network_evidence *evidence = ruling->result->network;
    const struct endpoint *from = inquiry->from.items[0], *to = vec_last(&inquiry->to);
    if (!from->members.count || !to->members.count || inquiry->question->excuses.count ||
        !inquiry_has_pair(inquiry, from, to))
        return "";
    const struct member *sender = from->members.items[0], *receiver = to->members.items[0];
    bool one_pair = inquiry->from.count == 1 && inquiry->to.count == 1;
    if (sender->part == receiver->part && sender->part->class->apart &&
        sender->part->class->apart(sender, receiver))
        return one_pair ? " They are not connected at all." : "";
    struct pair pair;
    inquiry->course.port = (struct match){0};
    pair_begin(&pair, inquiry, sender, receiver, inquiry->packets, false);
    evidence_loss(&pair, (struct game){0}, ALL_PACKETS, ruling->result, evidence);
    pair_end(&pair);
    if (!one_pair)
        return "";
    string_vec stops = {0};
    VEC_EACH (blocker, &evidence->blockers) {
        struct place at = (*blocker)->source;
        strings_add_once(inquiry->arena, &stops,
                         at.file ? arena_printf(inquiry->arena, "%s (%s:%u)", (*blocker)->component,
                                                at.file, at.line)
                                 : (*blocker)->component);
    }
    const char *names = strings_join(inquiry->arena, &stops, ", ");
    if (!evidence->arrives)
        return stops.count ? arena_printf(inquiry->arena,
                                          " No route leads there; some are dropped by %s.", names)
                           : " No route leads there.";
    return arena_printf(inquiry->arena, " Stopped by %s.", names);
}

void rule_unreachable(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    const struct network_evidence *evidence = ruling->result->network;
    flow_vec flows = sweep(inquiry, (struct sweep_request){packets_to_send(inquiry), 0,
                                                           inquiry->from.count, true, true});
    VEC_EACH (flow, &flows)
        if (!budget_spent(inquiry->graph->budget))
            judge_flow(ruling, flow);
    const char *stops =
        !flows.count && inquiry->from.count && inquiry->to.count ? explain_safety(ruling) : "";
    ruling_conclude(ruling,
                    inquiry_say(inquiry, "No packet from %s reaches %s%s.%s", evidence->from,
                                evidence->to, ruling->service, stops),
                    inquiry_say(inquiry, "Packets from %s reach %s%s.", evidence->from,
                                evidence->to, ruling->service));
}
