/* A balancer's listeners, and which of their rules a client meets. */
#include "network/aws/forwarding/targets.h"

#include <string.h>

static const struct value *listener_protocols(const struct thing *listener, const char **doubt)
{
    struct item name = thing_item(listener, AWS_PROTOCOL_NAME);
    const char *list = "6";
    *doubt = first_doubt(*doubt, name.doubt);
    if (name.doubt || (name.text && strchr(name.text, '_')))
        list = "6 17";
    else if (name.text && (!strcmp(name.text, "udp") || !strcmp(name.text, "quic") ||
                           !strcmp(name.text, "geneve")))
        list = "17";
    return values_of(listener->estate, FIELD_PROTOCOL, list);
}

const struct table *listeners_table(struct thing *balancer)
{
    struct estate *estate = balancer->estate;
    void **memo = estate_memo(estate, listeners_table, balancer, NULL);
    if (*memo)
        return *memo;
    rule_vec rules = {0};
    link_vec listeners = thing_referrers(balancer, AWS_LISTENER, AWS_PARENT);
    VEC_EACH (link, &listeners) {
        struct rule rule = {.exit = rules.count + 1,
                            .at = thing_span(link->thing),
                            .doubt = link->doubt,
                            .data = link->thing};
        int port = thing_number(link->thing, AWS_FROM_PORT, -1, &rule.doubt);
        rule.match = match_of(estate, FIELD_PROTOCOL, listener_protocols(link->thing, &rule.doubt));
        if (port > 0)
            rule.match = match_with(estate->arena, rule.match, FIELD_DST_PORT,
                                    range_of(estate, (u128)port, (u128)port));
        add_rule(estate, &rules, rule);
    }
    const char *hidden =
        listeners.count && thing_is_dumped(balancer) ? NULL : thing_lacks(balancer, AWS_LISTENER);
    if (balancer->kind != AWS_BALANCER)
        hidden = estate_words(estate,
                              "the balancer of %s is not in the input; add the output of "
                              "`aws elbv2 describe-load-balancers`",
                              thing_name(balancer));
    if (hidden)
        add_rule(estate, &rules,
                 (struct rule){
                     match_of(estate, FIELD_PROTOCOL, values_of(estate, FIELD_PROTOCOL, "6 17")),
                     rules.count + 1, .doubt = hidden});
    return *memo = table_of(estate, rules, EXIT_DROP);
}

static void add_clients(rule_vec *rules, const struct thing *rule, uint32_t exit, const char *doubt)
{
    struct estate *estate = rule->estate;
    EACH_ITEM (each, rule, AWS_CIDR) {
        const struct value *block = each.item.text ? estate_block(estate, each.item.text) : NULL;
        const char *unsure = first_doubt(
            each.item.doubt,
            block ? NULL : "a listener's rule names an address that is not assigned yet");
        add_rule(estate, rules,
                 (struct rule){match_of(estate, FIELD_IP_SRC, block), exit, thing_span(rule),
                               first_doubt(doubt, unsure), rule});
    }
}

/* A client can get past an earlier rule that also tests the request, by sending another; but not
 * past one that tests only its address. `own` is NULL for the default, which comes last. */
static const struct table *clients_of(struct estate *estate, link_vec all, const struct thing *own)
{
    rule_vec rules = {0};
    VEC_EACH (other, &all) {
        const char *unordered = NULL;
        struct item more = thing_item(other->thing, AWS_OPTION);
        bool is_earlier = !own || thing_number(other->thing, AWS_NUMBER, INT_MAX, &unordered) <
                                      thing_number(own, AWS_NUMBER, INT_MAX, &unordered);
        if (other->thing != own && !more.text && (is_earlier || unordered))
            add_clients(&rules, other->thing, EXIT_DROP,
                        first_doubt(other->doubt, first_doubt(unordered, more.doubt)));
    }
    if (own && thing_has(own, AWS_CIDR)) {
        add_clients(&rules, own, EXIT_PASS, NULL);
        add_rule(estate, &rules,
                 (struct rule){.exit = EXIT_DROP, .at = thing_span(own), .data = own});
    }
    return rules.count ? table_of(estate, rules, EXIT_PASS) : NULL;
}

forwarding_vec listener_forwardings(struct thing *listener)
{
    struct estate *estate = listener->estate;
    link_vec rules = thing_referrers(listener, AWS_LISTENER_RULE, AWS_PARENT);
    forwarding_vec forwardings = {0};
    vec_push(estate->arena, &forwardings, (struct forwarding){0}); /* for every client */
    for (uint32_t i = 0; i <= rules.count; i++) {
        struct link rule = i ? rules.items[i - 1] : (struct link){listener};
        const struct table *clients = clients_of(estate, rules, i ? rule.thing : NULL);
        if (clients)
            vec_push(estate->arena, &forwardings, (struct forwarding){.clients = clients});
        links_add_all(estate, &forwardings.items[clients ? forwardings.count - 1 : 0].groups,
                      thing_follow(rule.thing, AWS_TARGET), rule.doubt);
    }
    return forwardings;
}
