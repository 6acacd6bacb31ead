/* Which balancers and endpoints have an interface as a target. */
#include "network/aws/forwarding/targets.h"

static bool hides_targets(struct thing *balancer)
{
    for (uint32_t exit = 1; exit <= listeners_table(balancer)->count; exit++)
        if (listener_at(balancer, exit)->hidden)
            return true;
    return false;
}

static link_vec secretive_balancers(struct vpc *vpc)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, secretive_balancers, vpc, NULL);
    if (!*memo) {
        link_vec *found = *memo = ARENA_NEW(estate->arena, link_vec);
        link_vec balancers = {0};
        subnet_vec subnets = vpc_subnets(vpc);
        VEC_EACH (subnet, &subnets)
            links_add_all(estate, &balancers,
                          thing_referrers((*subnet)->thing, AWS_BALANCER, AWS_IN_SUBNET), NULL);
        thing_vec all = vpc->thing->record ? (thing_vec){0} : estate_all(estate, AWS_BALANCER);
        VEC_EACH (balancer, &all)
            links_add(estate, &balancers, (struct link){*balancer});
        VEC_EACH (balancer, &balancers)
            if (hides_targets(balancer->thing))
                links_add(estate, found, *balancer);
    }
    return *(link_vec *)*memo;
}

static void add_balancers_of(link_vec *balancers, link_vec registrations)
{
    VEC_EACH (registration, &registrations) {
        struct estate *estate = registration->thing->estate;
        link_vec groups = thing_follow(registration->thing, AWS_PARENT);
        links_add_all(estate, balancers, links_of_kind(groups, AWS_BALANCER, false), NULL);
        VEC_EACH (group, &groups) {
            link_vec listeners = thing_referrers(group->thing, AWS_LISTENER, AWS_TARGET);
            links_add_all(estate, &listeners,
                          thing_joined(group->thing, AWS_LISTENER_RULE, AWS_TARGET, AWS_PARENT),
                          NULL);
            VEC_EACH (listener, &listeners)
                links_add_all(estate, balancers, thing_follow(listener->thing, AWS_PARENT), NULL);
        }
    }
}

static link_vec balancers_before(const struct nic *nic)
{
    struct estate *estate = nic->owner->estate;
    link_vec balancers = {0};
    if (!estate->index->of_kind[AWS_BALANCER].count)
        return balancers;
    const struct aws_index *index = estate->index;
    if (index->loose[AWS_LISTENER].count + index->loose[AWS_LISTENER_RULE].count +
        index->loose[AWS_REGISTRATION].count) {
        thing_vec all = estate_all(estate, AWS_BALANCER);
        VEC_EACH (balancer, &all)
            vec_push(estate->arena, &balancers, (struct link){*balancer});
        return balancers;
    }
    links_add_all(estate, &balancers, secretive_balancers(nic->subnet->vpc), NULL);
    add_balancers_of(&balancers, thing_referrers(nic->owner, AWS_REGISTRATION, AWS_TARGET));
    if (nic->interface)
        add_balancers_of(&balancers, thing_referrers(nic->interface, AWS_REGISTRATION, AWS_TARGET));
    EACH_IP (ip, nic)
        add_balancers_of(&balancers,
                         estate_mentioning(estate, ip->text, AWS_REGISTRATION, AWS_TARGET));
    links_add_all(estate, &balancers, thing_referrers(nic->owner, AWS_BALANCER, AWS_SUBJECT), NULL);
    link_vec attached = thing_joined(nic->owner, AWS_ATTACHMENT, AWS_SUBJECT, AWS_PARENT);
    links_add_all(estate, &balancers, links_of_kind(attached, AWS_BALANCER, false), NULL);
    return balancers;
}

static link_vec endpoints_before(const struct nic *nic)
{
    link_vec endpoints = {0};
    link_vec services = nic->role == ROLE_BALANCER
                            ? thing_referrers(nic->owner, AWS_ENDPOINT_SERVICE, AWS_SUBJECT)
                            : (link_vec){0};
    VEC_EACH (service, &services)
        links_add_all(nic->owner->estate, &endpoints,
                      thing_referrers(service->thing, AWS_ENDPOINT, AWS_SERVICE), NULL);
    return endpoints;
}

static void add_relays(nic_vec *relays, const struct nic *nic)
{
    link_vec fronts = balancers_before(nic);
    links_add_all(nic->owner->estate, &fronts, endpoints_before(nic), NULL);
    VEC_EACH (front, &fronts) {
        nic_vec nics = front->thing == nic->owner ? (nic_vec){0} : nics_of(front->thing);
        VEC_EACH (relay, &nics) {
            bool is_new = true;
            VEC_EACH (old, relays)
                is_new &= *old != *relay;
            if (is_new)
                vec_push(nic->owner->estate->arena, relays, *relay);
        }
    }
}

nic_vec relays_before(const struct nic *nic)
{
    nic_vec relays = {0};
    add_relays(&relays, nic);
    for (uint32_t i = 0; i < relays.count; i++)
        add_relays(&relays, relays.items[i]);
    return relays;
}
