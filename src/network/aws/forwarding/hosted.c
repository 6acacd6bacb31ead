/* What AWS runs outside the VPCs, at public addresses of its own: an EKS cluster's public endpoint,
 * and a function or a search domain that is in no VPC. */
#include "network/aws/forwarding/stop.h"

enum { HTTPS = 443 };

static const char kind[] = "endpoint";

/* HOSTED: from the internet. */

static void describe_in(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct thing *host = spot->port.object;
    if (spot->reply)
        return;
    rule_vec rules = {0};
    struct match https = service_match(estate, PROTOCOL_TCP, HTTPS, HTTPS, -1, -1);
    EACH_ITEM (each, host, AWS_CIDR) {
        const struct value *clients = each.item.text ? estate_block(estate, each.item.text) : NULL;
        const char *doubt = first_doubt(
            each.item.doubt,
            clients ? NULL : "a public endpoint admits an address that is not assigned yet");
        add_rule(estate, &rules,
                 (struct rule){match_with(estate->arena, https, FIELD_IP_SRC, clients), EXIT_PASS,
                               each.item.at, doubt});
    }
    if (!rules.count)
        add_rule(estate, &rules,
                 (struct rule){https, EXIT_PASS,
                               .doubt = estate_words(estate,
                                                     "%s is in no VPC; who may invoke it is up to "
                                                     "IAM and its triggers, not to the network",
                                                     thing_name(host))});
    stage->table = table_of(estate, rules, EXIT_DROP);
}

/* Whoever calls a cluster's endpoint calls the cluster, which its interfaces stand for. */
static void deliver(const struct spot *spot, struct move *move)
{
    nic_vec nics = nics_of(object_at(spot));
    move->kind = MOVE_COPY;
    VEC_EACH (nic, &nics)
        move_to(move, thing_port(STOP_HOSTED_END, spot->port.object, *nic));
    if (!nics.count)
        move_to(move, thing_port(STOP_HOSTED_END, spot->port.object, spot->port.object));
}

static void follow_in(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS || spot->reply)
        deliver(spot, move);
}

static void repair_in(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP && !spot->reply)
        deliver(spot, &repairs_add(repairs, COST_FIXED)->move);
}

static void explain_in(const struct step *step, struct account *account)
{
    const struct thing *host = step->spot.port.object;
    if (step->spot.reply)
        return;
    account_for(step, account, kind, host);
    if (step->exit == EXIT_PASS) {
        account_says(step, account, "its public endpoint, which AWS runs outside the VPCs");
        account->at = step->rule->at ? step->rule->at : account->at;
        return;
    }
    account_says(step, account, "its public endpoint does not take %s from %s", step_service(step),
                 step_addresses(step, FIELD_IP_SRC));
    account_blocks(step, account, "NO_PATH", NULL);
}

const struct stop hosted_stop = {describe_in, follow_in, repair_in, explain_in};

/* HOSTED_END: the detail is the site. */

static void describe_end(const struct spot *spot, struct stage *stage)
{
    stage->site = spot->port.detail;
    stage->back = port_at(estate_at(spot), STOP_INTERNET, NULL, NULL, 1);
}

const struct stop hosted_end_stop = {describe_end, follow_end};

/* HOSTED_OUT: a function sends. */

static void describe_out(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    stage->table = gate_of(estate, match_of(estate, FIELD_IP_DST, estate->public_addresses), NULL);
}

static bool is_for_public(const struct spot *spot, uint32_t exit)
{
    return exit == EXIT_PASS && !owner_nic(spot->dst_owner);
}

static void follow_out(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (is_for_public(spot, exit))
        move_to(move, port_at(estate_at(spot), STOP_INTERNET, NULL, NULL, 1));
}

static void repair_out(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct nic *nic = destination_of(spot, repairs);
    if (nic && !is_for_public(spot, exit))
        repair_to(repairs, COST_EDIT, thing_port(STOP_HOSTED_END, spot->port.object, nic));
}

static void explain_out(const struct step *step, struct account *account)
{
    account_for(step, account, "route-table", step->spot.port.object);
    account_says(step, account, "is in no VPC, so it sends over the internet, to public addresses");
    if (!is_for_public(&step->spot, step->exit))
        account_blocks(step, account, "UNASSOCIATED_COMPONENT",
                       "give it subnets and a security group");
}

const struct stop hosted_out_stop = {describe_out, follow_out, repair_out, explain_out};
