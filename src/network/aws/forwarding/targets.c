#include "network/aws/forwarding/targets.h"

struct gathering {
    struct thing *balancer;
    struct listener *listener;
    struct target target; /* what those at hand have in common */
    bool uses_ipv6;
};

static void add_ip(struct gathering *gathering, const struct ip *ip, const char *doubt)
{
    struct target target = gathering->target;
    nic_vec own = nics_of(gathering->balancer);
    target.ip = ip;
    target.address = &ip->value;
    target.doubt = first_doubt(target.doubt, doubt);
    if (own.count && own.items[0]->subnet->vpc != ip->nic->subnet->vpc &&
        ip->nic->subnet->thing->record && own.items[0]->subnet->thing->record)
        target.is_remote = true;
    vec_push(gathering->balancer->estate->arena, &gathering->listener->targets, target);
}

static void add_address(struct gathering *gathering, const char *text, const char *doubt)
{
    struct estate *estate = gathering->balancer->estate;
    nic_vec own = nics_of(gathering->balancer);
    const struct ip *best = text[0] == '@' ? estate_ip(estate, text) : NULL;
    ip_vec ips = estate_ips(estate, text);
    VEC_EACH (ip, &ips)
        if (!best || (own.count && (*ip)->nic->subnet->vpc == own.items[0]->subnet->vpc))
            best = *ip;
    struct target target = gathering->target;
    target.address = estate_block(estate, text);
    target.doubt = first_doubt(target.doubt, doubt);
    if (target.address && own.count && !own.items[0]->subnet->vpc->ranges.doubt &&
        !ranges_cover(&own.items[0]->subnet->vpc->ranges, target.address))
        target.is_remote = true;
    subnet_vec subnets =
        !best && own.count ? vpc_subnets(own.items[0]->subnet->vpc) : (subnet_vec){0};
    VEC_EACH (subnet, &subnets)
        gathering->listener->hidden =
            first_doubt(gathering->listener->hidden, subnet_unknown_address(*subnet));
    if (best)
        add_ip(gathering, best, doubt);
    else if (target.address)
        vec_push(estate->arena, &gathering->listener->targets, target);
    else
        gathering->listener->hidden = "a target's address is not assigned yet";
}

static void add_thing(struct gathering *gathering, struct thing *thing, const char *doubt)
{
    nic_vec nics = nics_of(thing);
    if (thing_is_missing(thing) || thing->kind == AWS_UNMODELLED)
        gathering->listener->hidden = thing_hides(thing);
    VEC_EACH (nic, &nics) {
        const struct ip *ip = nic_ip(*nic, gathering->uses_ipv6 ? FAMILY_V6 : FAMILY_V4);
        if ((*nic)->is_primary && ip)
            add_ip(gathering, ip, doubt);
    }
}

static void set_port(struct gathering *gathering, const struct thing *holder, enum aws_key key)
{
    const char *doubt = NULL;
    int port = thing_number(holder, key, -1, &doubt);
    struct estate *estate = holder->estate;
    int last =
        holder->kind == AWS_REGISTRATION ? thing_number(holder, AWS_TO_PORT, port, &doubt) : port;
    gathering->target.port = port >= 0 ? range_of(estate, (u128)port, (u128)MAX(port, last)) : NULL;
    if (doubt)
        gathering->listener->hidden = doubt;
}

static void add_registered(struct gathering *gathering, struct thing *group,
                           const struct thing *port_holder, enum aws_key port_key)
{
    struct target common = gathering->target;
    link_vec registrations = thing_referrers(group, AWS_REGISTRATION, AWS_PARENT);
    VEC_EACH (registration, &registrations) {
        bool has_port =
            thing_has(registration->thing, AWS_FROM_PORT) && group->kind != AWS_BALANCER;
        gathering->target = common;
        gathering->target.source = registration->thing;
        gathering->target.doubt = first_doubt(common.doubt, registration->doubt);
        set_port(gathering, has_port ? registration->thing : port_holder,
                 has_port ? AWS_FROM_PORT : port_key);
        EACH_ITEM (each, registration->thing, AWS_TARGET) {
            const char *text = each.item.text;
            struct value address;
            if (text && (text[0] == '@' || parse_addresses(text, &address)))
                add_address(gathering, text, each.item.doubt);
            else
                add_thing(gathering, thing_of_item(registration->thing, &each.item),
                          each.item.doubt);
        }
    }
    gathering->target = common;
}

static const char *unlisted(struct thing *group)
{
    if (!thing_is_dumped(group) || thing_is_listed(group))
        return thing_hides(group);
    return estate_words(
        group->estate,
        "the dump lacks the targets of %s; add the output of `aws elbv2 describe-target-health`",
        thing_name(group));
}

static void add_group(struct gathering *gathering, const struct link *link,
                      const struct table *clients)
{
    struct thing *group = link->thing, *balancer = gathering->balancer;
    if (thing_says(group, AWS_TYPE, "lambda"))
        return;
    const char *unsure = first_doubt(
        thing_item(balancer, AWS_TYPE).doubt,
        first_doubt(thing_item(group, AWS_TYPE).doubt, thing_item(group, AWS_PROTOCOL_NAME).doubt));
    bool is_network = thing_says(balancer, AWS_TYPE, "network");
    bool is_stream =
        thing_says(group, AWS_PROTOCOL_NAME, "tcp") || thing_says(group, AWS_PROTOCOL_NAME, "tls");
    struct target *target = &gathering->target;
    *target = (struct target){group, .clients = clients};
    gathering->uses_ipv6 = thing_truth(group, AWS_ASSIGNS_IPV6, false, &unsure);
    target->doubt = first_doubt(link->doubt, unsure);
    target->keeps_client =
        is_network && (!is_stream ||
                       thing_truth(group, AWS_KEEPS_CLIENT, !thing_says(group, AWS_TYPE, "ip"),
                                   &target->keeps_doubt) ||
                       target->keeps_doubt);
    struct thing *setter = is_network && !thing_has(group, AWS_CROSS_ZONE) ? balancer : group;
    target->crosses_zones =
        thing_truth(setter, AWS_CROSS_ZONE, !is_network, &target->crosses_doubt) ||
        target->crosses_doubt;
    add_registered(gathering, group, group, AWS_FROM_PORT);
    gathering->listener->hidden =
        first_doubt(gathering->listener->hidden, first_doubt(unsure, unlisted(group)));
}

static void add_classic(struct gathering *gathering)
{
    struct thing *balancer = gathering->balancer;
    struct target *target = &gathering->target;
    *target = (struct target){balancer, balancer};
    target->crosses_zones = thing_truth(balancer, AWS_CROSS_ZONE, false, &target->crosses_doubt) ||
                            target->crosses_doubt;
    add_registered(gathering, balancer, gathering->listener->thing, AWS_TO_PORT);
    set_port(gathering, gathering->listener->thing, AWS_TO_PORT);
    link_vec instances = thing_follow(balancer, AWS_SUBJECT);
    links_add_all(balancer->estate, &instances,
                  thing_joined(balancer, AWS_ATTACHMENT, AWS_PARENT, AWS_SUBJECT), NULL);
    VEC_EACH (instance, &instances)
        add_thing(gathering, instance->thing, instance->doubt);
    gathering->listener->hidden = first_doubt(gathering->listener->hidden, thing_hides(balancer));
}

const struct listener *listener_at(struct thing *balancer, uint32_t exit)
{
    struct estate *estate = balancer->estate;
    const struct rule *rule = &listeners_table(balancer)->rules[exit - 1];
    void **memo = estate_memo(estate, listener_at, rule, NULL);
    if (*memo)
        return *memo;
    struct listener *listener = *memo = ARENA_NEW(estate->arena, struct listener);
    struct gathering gathering = {balancer, listener};
    listener->thing = (struct thing *)rule->data;
    if (!listener->thing) {
        listener->hidden = rule->doubt;
    } else if (thing_says(balancer, AWS_TYPE, "classic")) {
        add_classic(&gathering);
    } else if (!thing_says(balancer, AWS_TYPE, "gateway")) {
        forwarding_vec forwardings = listener_forwardings(listener->thing);
        VEC_EACH (forwarding, &forwardings)
            VEC_EACH (group, &forwarding->groups)
                add_group(&gathering, group, forwarding->clients);
        listener->hidden = first_doubt(listener->hidden, thing_hides(listener->thing));
    }
    return listener;
}
