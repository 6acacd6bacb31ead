/* Gateway Load Balancer endpoints. The balancer drops a reply whose request it has not seen. Each
 * of its zones keeps flows of its own, unless it balances across them. */
#include "network/aws/forwarding/stop.h"

/* INSPECTED: a reply. The number says where to look for its request. */
enum { AT_ENDPOINT, AT_BALANCER, NOT_FOUND };

static bool may_cross_zones(const struct nic *nic)
{
    link_vec balancers = private_link_balancers(nic->owner);
    const char *doubt = nic->subnet->zone || nic->subnet->zone_id ? NULL : zone_doubt(nic->subnet);
    VEC_EACH (balancer, &balancers)
        if (!balancer->thing->record || thing_truth(balancer->thing, AWS_CROSS_ZONE, false, &doubt))
            return true;
    return !balancers.count || doubt;
}

static const void *tracker_of(const struct nic *nic, uint32_t place)
{
    if (place == AT_ENDPOINT)
        return nic;
    return estate_memo(nic->owner->estate, tracker_of, thing_get(nic->owner, AWS_SERVICE),
                       may_cross_zones(nic) ? NULL : nic->subnet->hazard);
}

void move_inspect(const struct spot *spot, struct move *move)
{
    const struct nic *nic = spot->port.object;
    move_forget_groups(spot, move);
    move->assumption = estate_words(
        estate_at(spot), "the appliances behind %s pass traffic on unchanged", nic_name(nic));
    for (uint32_t place = AT_ENDPOINT; place < NOT_FOUND && !spot->reply; place++)
        move_remember(move, tracker_of(nic, place));
    const struct owner *sender = spot->src_owner;
    const char *doubt = sender && sender->via
                            ? "AWS does not support a Gateway Load Balancer endpoint between a "
                              "balancer that keeps the client's address and its target"
                            : NULL;
    move_to(move, spot->reply
                      ? nic_port(STOP_INSPECTED, nic, AT_ENDPOINT)
                      : perhaps(estate_at(spot), subnet_port(STOP_LEAVE, nic->subnet), doubt));
}

static void describe(const struct spot *spot, struct stage *stage)
{
    if (spot->port.number != NOT_FOUND)
        stage->tracker = tracker_of(spot->port.object, spot->port.number);
}

static void follow(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object;
    const char *doubt =
        spot->port.number != AT_BALANCER
            ? NULL
            : estate_words(estate,
                           "the reply takes %s, but the request took another endpoint of its "
                           "Gateway Load Balancer; route both through one, and behind a transit "
                           "gateway turn appliance mode on",
                           nic_name(nic));
    if (exit)
        move_to(move, perhaps(estate, subnet_port(STOP_LEAVE, nic->subnet), doubt));
    else if (spot->port.number != NOT_FOUND)
        move_to(move, next_try(spot, tracker_of(nic, spot->port.number)));
}

static void repair(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    (void)exit;
    const struct nic *nic = spot->port.object;
    if (spot->port.number == NOT_FOUND)
        repair_to(repairs, COST_FIXED, subnet_port(STOP_LEAVE, nic->subnet));
}

static void explain(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    if (step->spot.port.number != NOT_FOUND)
        return;
    account_for(step, account, "endpoint", nic->owner);
    account_asymmetry(step, account, "NO_PATH");
}

const struct stop inspected_stop = {describe, follow, repair, explain};
