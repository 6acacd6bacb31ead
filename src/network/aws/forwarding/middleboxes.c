/* Interfaces that routes lead through, and the appliances among them. */
#include "network/aws/forwarding/stop.h"

/* RECEIVE: a route has brought the packet, which may be for the interface or for somewhere else. */

enum { EXIT_PASSING, EXIT_ADDRESSED };

static void describe_receive(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object;
    stage_in(stage, nic->subnet);
    rule_vec rules = {0};
    if (!spot->dst_owner || !((const struct owner *)spot->dst_owner)->ip)
        EACH_IP (ip, nic)
            if (!ip->is_unassigned)
                add_rule(estate, &rules,
                         (struct rule){match_of(estate, FIELD_IP_DST, &ip->value), EXIT_ADDRESSED});
    stage->table = rules.count ? table_of(estate, rules, EXIT_PASSING) : NULL;
}

static struct port appliance_port(const struct spot *spot)
{
    return nic_port(spot->reply ? STOP_TRACK : STOP_ADMIT, spot->port.object, PASSING_THROUGH);
}

static bool is_passing(const struct spot *spot, uint32_t exit)
{
    return exit == EXIT_PASSING && owner_nic(spot->dst_owner) != spot->port.object;
}

static void follow_receive(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object;
    const char *doubt = NULL;
    if (!is_passing(spot, exit)) {
        move_to(move, addressed_port(nic, spot->reply));
    } else if (nic->role == ROLE_NAT) {
        move_to(move, nic_port(spot->reply ? STOP_REFUSE : STOP_NAT, nic, 0));
    } else if (nic->role == ROLE_FIREWALL) {
        move_forget_groups(spot, move);
        move_to(move, nic_port(STOP_STATELESS, nic, 0));
    } else if (nic->role == ROLE_INSPECTION) {
        move_inspect(spot, move);
    } else if (nic_forwards(nic, &doubt)) {
        move_to(move, perhaps(estate, appliance_port(spot), doubt));
    }
}

static bool fails_check(const struct spot *spot, uint32_t exit)
{
    const struct nic *nic = spot->port.object;
    const char *doubt = NULL;
    return is_passing(spot, exit) && nic->role != ROLE_NAT && nic->role != ROLE_FIREWALL &&
           nic->role != ROLE_INSPECTION && !nic_forwards(nic, &doubt);
}

static void repair_receive(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (fails_check(spot, exit))
        repair_to(repairs, COST_EDIT, appliance_port(spot))->change = spot->port.object;
}

static void explain_receive(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    if (fails_check(&step->spot, step->exit)) {
        account_for(step, account, "source-dest-check", nic->owner);
        account_says(step, account,
                     "the source/destination check drops what is not addressed to it");
        account_blocks(step, account, "ENI_SOURCE_DEST_CHECK_RESTRICTION",
                       "turn the source/destination check off");
    } else if (nic->role == ROLE_INSPECTION && is_passing(&step->spot, step->exit)) {
        account_for(step, account, "endpoint", nic->owner);
        account_says(step, account, "through a Gateway Load Balancer and back");
    }
}

const struct stop receive_stop = {describe_receive, follow_receive, repair_receive,
                                  explain_receive};

/* An appliance may send by any of its interfaces that forward. */
static void send_on(const struct nic *nic, struct move *move, enum stop_kind kind)
{
    nic_vec nics = nics_of(nic->owner);
    move_to(move, kind == STOP_LEAVE ? subnet_port(kind, nic->subnet) : nic_port(kind, nic, 1));
    VEC_EACH (other, &nics) {
        const char *doubt = NULL;
        if (!(*other)->interface || (*other)->subnet == nic->subnet ||
            !nic_forwards(*other, &doubt))
            continue;
        struct port port =
            kind == STOP_LEAVE ? subnet_port(kind, (*other)->subnet) : nic_port(kind, *other, 1);
        move_to(move, perhaps(nic->owner->estate, port, first_doubt(doubt, (*other)->doubt)));
        move->kind = MOVE_COPY;
    }
}

/* TRACK: a reply at something that may have passed its request on. */

static void describe_track(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    stage_in(stage, nic->subnet);
    stage->tracker = nic->role == ROLE_HOST ? (const void *)nic->owner : nic;
}

static void follow_track(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct nic *nic = spot->port.object;
    const struct owner *owner = spot->dst_owner;
    if (exit == 0 && spot->port.number & PASSING_THROUGH) {
        move_to(move, nic_port(STOP_ADMIT, nic, PASSING_THROUGH));
    } else if (exit == 0) {
        move_to(move, nic_port(nic->role == ROLE_NAT ? STOP_REFUSE : STOP_ARRIVE, nic, 0));
    } else {
        if (owner && owner->via == nic)
            move_set_owner(move, FIELD_IP_DST, owner->client);
        if (nic->role == ROLE_HOST)
            send_on(nic, move, STOP_LEAVE);
        else
            move_to(move, subnet_port(STOP_LEAVE, nic->subnet));
    }
}

static void explain_track(const struct step *step, struct account *account)
{
    static const char *const kinds[] = {[ROLE_HOST] = "appliance",
                                        [ROLE_NAT] = "nat-gateway",
                                        [ROLE_BALANCER] = "load-balancer",
                                        [ROLE_ENDPOINT] = "endpoint"};
    const struct nic *nic = step->spot.port.object;
    if (step->exit == 0)
        return;
    account_for(step, account, kinds[nic->role], nic->owner);
    account_says(step, account, "passes the reply back");
}

const struct stop track_stop = {describe_track, follow_track, .explain = explain_track};

/* FORWARD: inside an appliance. With the number 1, it is about to send by this interface, and
 * masquerades what its subnet routes to an internet gateway. */

static void describe_forward(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    if (spot->port.number && !spot->reply && nic_ip(nic, FAMILY_V4))
        stage->table = internet_bound(nic->subnet, spot->dst_owner);
}

static void follow_forward(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct nic *nic = spot->port.object;
    if (!spot->port.number) {
        move_forget_groups(spot, move);
        send_on(nic, move, STOP_FORWARD);
        return;
    }
    if (exit == EXIT_PASS)
        move_masquerade(move, nic_ip(nic, FAMILY_V4));
    if (!spot->reply)
        move_remember(move, nic->owner);
    move->assumption =
        estate_words(estate_at(spot), "%s forwards what it is sent%s", nic_name(nic),
                     exit == EXIT_PASS ? ", and gives it its own source address" : "");
    move_to(move, send_port(nic));
}

static void explain_forward(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    if (!step->spot.port.number)
        return;
    account_for(step, account, "appliance", nic->owner);
    account_says(step, account,
                 step->exit == EXIT_PASS ? "forwards, from its own address" : "forwards");
}

const struct stop forward_stop = {describe_forward, follow_forward, .explain = explain_forward};

/* REFUSE: at an interface that takes no connections. */

static void explain_refuse(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    bool is_nat = nic->role == ROLE_NAT;
    account_for(step, account,
                is_nat                       ? "nat-gateway"
                : nic->role == ROLE_FIREWALL ? "firewall"
                : nic->role == ROLE_PLUMBING ? "tgw-attachment"
                                             : "endpoint",
                nic->owner);
    account_says(step, account, "%s",
                 step->spot.reply ? "does not know the connection, which did not start through it"
                                  : "only passes traffic on, and takes no connections itself");
    account_blocks(step, account,
                   is_nat ? "NGW_DEST_ADDRESS_PRESERVATION" : "ENI_ADDRESS_RESTRICTION", NULL);
}

const struct stop refuse_stop = {.explain = explain_refuse};
