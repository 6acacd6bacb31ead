/* VPC endpoints: gateway endpoints, and interface endpoints with the services behind them. */
#include "network/aws/forwarding/stop.h"

enum { ICMP_ECHO = 8 };

/* PASSIVE: where an endpoint would start a connection. */

static void explain_passive(const struct step *step, struct account *account)
{
    account_for(step, account, "endpoint", step->spot.port.object);
    account_says(step, account, "only answers, and opens no connections");
    account_blocks(step, account, "VPCE_INTRA_VPC_TRAFFIC", NULL);
}

const struct stop passive_stop = {.explain = explain_passive};

/* SERVICE and SERVICE_EXIT: a gateway endpoint. The detail is the VPC whose route leads to it. */

static void describe_service(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    struct match carried[] = {service_match(estate, PROTOCOL_TCP, -1, -1, -1, -1),
                              service_match(estate, PROTOCOL_ICMP, -1, -1, ICMP_ECHO, -1)};
    rule_vec rules = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(carried) && !spot->reply; i++) {
        struct rule rule = {.exit = EXIT_PASS};
        rule.match =
            match_in_vpc(carried[i], FIELD_IP_SRC, spot->src_owner, spot->port.detail, &rule.doubt);
        add_rule(estate, &rules, rule);
    }
    stage->table = table_of(estate, rules, EXIT_DROP);
}

static void follow_service(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS)
        move_to(move, thing_port(STOP_SERVICE_EXIT, spot->port.object, spot->port.detail));
}

static void repair_service(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP)
        repair_to(repairs, COST_FIXED,
                  thing_port(STOP_SERVICE_EXIT, spot->port.object, spot->port.detail));
}

static const char *service_name(const struct thing *endpoint)
{
    const struct thing *service = thing_get(endpoint, AWS_SERVICE);
    return service && (service->id && !service->is_symbol) ? thing_name(service) : "its service";
}

static void explain_service(const struct step *step, struct account *account)
{
    account_for(step, account, "endpoint", step->spot.port.object);
    if (step->exit == EXIT_PASS) {
        account_says(step, account, "to %s", service_name(step->spot.port.object));
        return;
    }
    account_says(step, account, "carries only TCP and pings that start in its own VPC");
    account_blocks(step, account, "VPCE_GATEWAY_PROTOCOL_RESTRICTION", NULL);
}

const struct stop service_stop = {describe_service, follow_service, repair_service,
                                  explain_service};

static void describe_service_exit(const struct spot *spot, struct stage *stage)
{
    stage->site = spot->port.object;
    stage->back = local_port(spot->port.detail);
}

static void follow_service_exit(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    move_to(move, outside_port(estate_at(spot), local_port(spot->port.detail), false));
}

const struct stop service_exit_stop = {describe_service_exit, follow_service_exit};

/* PRIVATE_LINK: an interface endpoint, past its groups. With the number 1, the packet has arrived,
 * and goes on to the service's balancer if that is in the input. */

link_vec private_link_balancers(const struct thing *endpoint)
{
    link_vec balancers = {0};
    link_vec services =
        links_of_kind(thing_follow(endpoint, AWS_SERVICE), AWS_ENDPOINT_SERVICE, false);
    VEC_EACH (service, &services)
        links_add_all(endpoint->estate, &balancers, thing_follow(service->thing, AWS_SUBJECT),
                      service->doubt);
    return balancers;
}

enum fault { NO_FAULT, FAULT_PENDING, FAULT_ZONE };

static bool spans_regions(const struct nic *a, const struct nic *b)
{
    const char *near = vpc_region(a->subnet->vpc), *far = vpc_region(b->subnet->vpc);
    return near && far && !g_str_equal(near, far);
}

/* Finds the balancers' interfaces in the endpoint's zone. */
static enum fault find_providers(const struct nic *nic, nic_vec *providers, const char **doubt)
{
    const char *state = thing_item(nic->owner, AWS_STATE).text;
    link_vec balancers = private_link_balancers(nic->owner);
    if (!g_strcmp0(state, "pendingacceptance") || !g_strcmp0(state, "pending-acceptance"))
        return FAULT_PENDING;
    VEC_EACH (balancer, &balancers) {
        nic_vec nics = nics_of(balancer->thing);
        *doubt =
            first_doubt(*doubt, balancer->thing->record ? balancer->doubt : balancer->thing->doubt);
        VEC_EACH (provider, &nics)
            if ((spans_regions(nic, *provider) ||
                 subnets_share_zone(nic->subnet, (*provider)->subnet, doubt)) &&
                nic_ip(*provider, FAMILY_V4))
                vec_push(nic->owner->estate->arena, providers, *provider);
    }
    return balancers.count && !providers->count && !*doubt ? FAULT_ZONE : NO_FAULT;
}

static void describe_link(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object;
    link_vec balancers = private_link_balancers(nic->owner);
    if (spot->port.number == 1) {
        stage->site = nic;
        stage->back = subnet_port(STOP_LEAVE, nic->subnet);
    } else if (!spot->port.number && balancers.count == 1 && balancers.items[0].thing->record) {
        stage->table = listeners_table(balancers.items[0].thing);
    } else if (!spot->port.number) {
        stage->table = gate_of(
            estate, match_of(estate, FIELD_PROTOCOL, values_of(estate, FIELD_PROTOCOL, "6 17")),
            NULL);
    }
}

/* With the number 2, the detail is the balancer's interface. */
static void follow_link(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object, *provider = spot->port.detail;
    nic_vec providers = {0};
    const char *doubt = NULL;
    enum fault fault = find_providers(nic, &providers, &doubt);
    const char *unsure =
        provider ? thing_item(provider->owner, AWS_CHECKS_PRIVATE_LINK).doubt : NULL;
    if (unsure) {
        move_to(move, unknown_port(estate, unsure));
    } else if (provider) {
        if (!thing_has(nic->owner, AWS_STATE))
            move->assumption = estate_words(estate, "the service accepts %s", nic_name(nic));
        move_set_ip(move, FIELD_IP_DST, nic_ip(provider, FAMILY_V4), true);
        move_set_owner(move, FIELD_IP_SRC, owner_via(spot->src_owner, nic, NULL));
        move_remember(move, nic);
        move_to(move, perhaps(estate, nic_port(STOP_ADMIT, provider, BY_PRIVATE_LINK), doubt));
    } else if (spot->port.number) {
        move->kind = providers.count ? MOVE_COPY : MOVE_END;
        VEC_EACH (each, &providers)
            move_to(move, port_at(estate, STOP_PRIVATE_LINK, nic, *each, 2));
        if (doubt && !providers.count)
            *move = (struct move){move->arena, MOVE_UNKNOWN, .doubt = doubt};
    } else if (!thing_says(nic->owner, AWS_TYPE, "interface") && nic->owner->kind == AWS_ENDPOINT) {
        move_to(move,
                unknown_port(estate,
                             estate_words(estate, "endpoints of the type of %s are not modelled",
                                          nic_name(nic))));
    } else if (exit != EXIT_DROP && !fault) {
        move_to(move, perhaps(estate, nic_port(STOP_PRIVATE_LINK, nic, 1), doubt));
    }
}

static void repair_link(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    nic_vec providers = {0};
    const char *doubt = NULL;
    if (!spot->port.number &&
        (exit == EXIT_DROP || find_providers(spot->port.object, &providers, &doubt)))
        repair_to(repairs, COST_EDIT, nic_port(STOP_PRIVATE_LINK, spot->port.object, 1));
}

static void explain_link(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    nic_vec providers = {0};
    const char *doubt = NULL;
    enum fault fault = find_providers(nic, &providers, &doubt);
    if (step->spot.port.number)
        return;
    account_for(step, account, "endpoint", nic->owner);
    if (step->exit == EXIT_DROP) {
        account_says(step, account, "%s does not take %s", service_name(nic->owner),
                     step_service(step));
        account_blocks(step, account, "PROTOCOL_RESTRICTION",
                       private_link_balancers(nic->owner).count ? "add a listener to its balancer"
                                                                : NULL);
    } else if (fault == FAULT_PENDING) {
        account_says(step, account, "its connection is not accepted yet");
        account_blocks(step, account, "BAD_STATE", "accept it");
    } else if (fault == FAULT_ZONE) {
        account_says(step, account, "%s is not offered in this zone", service_name(nic->owner));
        account_blocks(step, account, "VPCE_SERVICE_NOT_INSTALLED_IN_AZ",
                       "give the service's balancer a subnet in the zone of %s",
                       thing_name(nic->subnet->thing));
    } else {
        account_says(step, account, "to %s", service_name(nic->owner));
    }
}

const struct stop private_link_stop = {describe_link, follow_link, repair_link, explain_link};
