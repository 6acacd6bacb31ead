/* Network Firewall: STATELESS -> STATEFUL, and for a reply STATELESS -> FLOW. A pass rule lets the
 * whole connection through; the reply of one that no rule matched meets the rules itself. */
#include "network/aws/forwarding/signatures.h"

#include <string.h>

enum { EXIT_INSPECT = EXIT_PASS + 1, EXIT_UNMATCHED = EXIT_INSPECT };

static struct thing *firewall_of(const struct nic *nic)
{
    struct thing *parent =
        nic->owner->kind == AWS_ENDPOINT ? thing_get(nic->owner, AWS_PARENT) : NULL;
    return parent ? parent : nic->owner;
}

static struct thing *policy_of(const struct nic *nic)
{
    struct thing *firewall = firewall_of(nic), *policy = thing_get(firewall, AWS_TABLE);
    return policy ? policy
                  : estate_missing(firewall->estate,
                                   firewall->record ? "a firewall has no policy" : firewall->doubt);
}

/* A firewall that is attached to a transit gateway hands packets back to it. */
static struct port onward(const struct nic *nic)
{
    struct thing *firewall = firewall_of(nic);
    link_vec attachments =
        estate_mentioning(firewall->estate, firewall->id, AWS_TRANSIT_ATTACHMENT, AWS_PEER);
    return attachments.count ? thing_port(STOP_TRANSIT_IN, attachments.items[0].thing, NULL)
                             : subnet_port(STOP_LEAVE, nic->subnet);
}

struct ranked {
    struct link link;
    int priority;
    uint32_t order;
};

typedef VEC(struct ranked) ranked_vec;

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->priority != b->priority ? a->priority - b->priority : (int)a->order - (int)b->order;
}

/* One whose priority is unknown goes first, with a doubt. */
static ranked_vec by_priority(link_vec links)
{
    ranked_vec ranked = {0};
    VEC_EACH (link, &links) {
        struct ranked one = {*link, .order = ranked.count};
        one.priority = thing_number(link->thing, AWS_NUMBER, -1, &one.link.doubt);
        vec_push(link->thing->estate->arena, &ranked, one);
    }
    vec_sort(&ranked, compare_ranked);
    return ranked;
}

static link_vec groups_of(struct thing *policy, bool stateful)
{
    link_vec groups = {0};
    ranked_vec uses = by_priority(thing_referrers(policy, AWS_RULE_GROUP_USE, AWS_PARENT));
    VEC_EACH (use, &uses)
        if (thing_truth(use->link.thing, AWS_STATEFUL, false, NULL) == stateful)
            links_add_all(policy->estate, &groups, thing_follow(use->link.thing, AWS_SUBJECT),
                          use->link.doubt);
    return groups;
}

/* Stateless rules. Their data is a `struct signature` too, for the words. */

static void add_stateless(rule_vec *rules, const struct thing *holder, struct signature signature)
{
    static const char *const actions[] = {
        [EXIT_DROP] = "aws:drop", [EXIT_PASS] = "aws:pass", [EXIT_INSPECT] = "aws:forward_to_sfe"};
    struct estate *estate = signature.group->estate;
    const char *unsure = holder ? thing_item(holder, AWS_ACTION).doubt : signature.doubt;
    for (uint32_t exit = 0; exit < G_N_ELEMENTS(actions); exit++) {
        bool applies = unsure != NULL;
        EACH_ITEM (each, holder, AWS_ACTION)
            applies |= !g_strcmp0(each.item.text, actions[exit]);
        signature.action = actions[exit];
        if (applies)
            add_rule(estate, rules,
                     (struct rule){signature.match, exit, signature.at,
                                   first_doubt(signature.doubt, unsure),
                                   arena_copy(estate->arena, &signature, sizeof signature)});
    }
}

static const struct value *listed(const struct variables *variables, const struct thing *rule,
                                  enum aws_key key, enum field field, const char **doubt)
{
    struct arena *arena = rule->estate->arena;
    VEC(struct value) values = {0};
    EACH_ITEM (each, rule, key) {
        *doubt = first_doubt(*doubt, each.item.doubt);
        const struct value *value = each.item.text && strcmp(each.item.text, "-1") != 0
                                        ? signature_value(variables, field, each.item.text, doubt)
                                        : NULL;
        if (!value)
            return NULL;
        vec_push(arena, &values, *value);
    }
    return values.count ? value_any_of(arena, values.items, values.count) : NULL;
}

static void add_stateless_rule(rule_vec *rules, const struct variables *variables,
                               const struct thing *rule, const char *doubt)
{
    static const struct {
        enum aws_key key;
        enum field field;
    } tests[] = {{AWS_PROTOCOL, FIELD_PROTOCOL},
                 {AWS_SOURCE, FIELD_IP_SRC},
                 {AWS_DESTINATION, FIELD_IP_DST},
                 {AWS_SOURCE_PORTS, FIELD_SRC_PORT},
                 {AWS_DESTINATION_PORTS, FIELD_DST_PORT}};
    struct estate *estate = rule->estate;
    struct signature signature = {variables->group, .doubt = doubt, .at = thing_span(rule)};
    struct match portless = {0};
    if (thing_has(rule, AWS_OPTION))
        signature.doubt =
            first_doubt(doubt, "a stateless firewall rule tests TCP flags, which are not modelled");
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        if (tests[i].field == FIELD_SRC_PORT)
            portless = signature.match;
        signature.match =
            match_with(estate->arena, signature.match, tests[i].field,
                       listed(variables, rule, tests[i].key, tests[i].field, &signature.doubt));
    }
    add_stateless(rules, rule, signature);
    if (portless.count == signature.match.count)
        return;
    /* Ports are tested only for TCP and UDP. */
    signature.match =
        match_with(estate->arena, portless, FIELD_PROTOCOL,
                   value_not(estate->arena, values_of(estate, FIELD_PROTOCOL, "6 17")));
    add_stateless(rules, rule, signature);
}

static const struct table *stateless_table(struct thing *policy, const struct vpc *vpc)
{
    rule_vec rules = {0};
    if (thing_hides(policy))
        add_stateless(&rules, NULL, (struct signature){policy, .doubt = thing_hides(policy)});
    link_vec groups = groups_of(policy, false);
    VEC_EACH (group, &groups) {
        struct variables variables = {group->thing, policy, vpc};
        if (thing_hides(group->thing))
            add_stateless(&rules, NULL,
                          (struct signature){group->thing, .doubt = thing_hides(group->thing)});
        ranked_vec ranked =
            by_priority(thing_referrers(group->thing, AWS_FIREWALL_RULE, AWS_PARENT));
        VEC_EACH (rule, &ranked)
            add_stateless_rule(&rules, &variables, rule->link.thing,
                               first_doubt(group->doubt, rule->link.doubt));
    }
    add_stateless(&rules, policy,
                  (struct signature){policy, .at = thing_item(policy, AWS_ACTION).at});
    return table_of(policy->estate, rules, EXIT_INSPECT);
}

static bool has_default(const struct thing *policy, const char *prefix)
{
    EACH_ITEM (each, policy, AWS_STATEFUL_ACTION)
        if (each.item.text && g_str_has_prefix(each.item.text, prefix))
            return true;
    return false;
}

/* Without a handshake, a flow is established only once its first packet has been answered. */
static void add_stateful(rule_vec *rules, const struct signature *signature, const char *doubt,
                         bool is_reply)
{
    struct estate *estate = signature->group->estate;
    struct rule rule = {signature->match, signature->passes, signature->at, doubt, signature};
    if (signature->needs_handshake && !is_reply) {
        const struct value *tcp = values_of(estate, FIELD_PROTOCOL, "6");
        struct rule others = rule;
        others.match =
            match_with(estate->arena, rule.match, FIELD_PROTOCOL, value_not(estate->arena, tcp));
        others.doubt = first_doubt(doubt, "a firewall rule is for established flows, and only TCP "
                                          "has one before the first data is sent");
        add_rule(estate, rules, others);
        rule.match = match_with(estate->arena, rule.match, FIELD_PROTOCOL, tcp);
    }
    add_rule(estate, rules, rule);
}

static const struct table *stateful_table(struct thing *policy, const struct vpc *vpc,
                                          bool is_reply)
{
    struct estate *estate = policy->estate;
    signature_vec signatures = {0};
    link_vec groups = groups_of(policy, true);
    const char *unsure = first_doubt(thing_item(policy, AWS_MODE).doubt,
                                     thing_item(policy, AWS_STATEFUL_ACTION).doubt);
    VEC_EACH (group, &groups)
        add_signatures(&signatures, (struct variables){group->thing, policy, vpc},
                       first_doubt(group->doubt, unsure));
    bool is_strict = thing_says(policy, AWS_MODE, "strict_order");
    bool drops_first_packets = is_strict && has_default(policy, "aws:drop_strict");
    VEC_EACH (signature, &signatures)
        drops_first_packets |= !signature->passes && !signature->needs_handshake;

    /* In the default order, every pass rule comes before every other. */
    rule_vec rules = {0};
    for (int round = 0; round < (is_strict ? 1 : 2); round++)
        VEC_EACH (signature, &signatures) {
            const char *doubt = signature->doubt;
            if (signature->passes && signature->needs_handshake && drops_first_packets)
                doubt = first_doubt(
                    doubt, "a firewall rule passes only established connections, and another may "
                           "drop their first packet");
            if ((is_strict || signature->passes == (round == 0)) &&
                (is_reply ? signature->to_client : signature->to_server))
                add_stateful(&rules, signature, doubt, is_reply);
        }
    struct signature fallback = {policy, "drop", .at = thing_item(policy, AWS_STATEFUL_ACTION).at};
    if (unsure || (is_strict && has_default(policy, "aws:drop")))
        add_rule(estate, &rules,
                 (struct rule){.at = fallback.at,
                               .doubt = unsure,
                               .data = arena_copy(estate->arena, &fallback, sizeof fallback)});
    return table_of(estate, rules, EXIT_UNMATCHED);
}

static void describe_rules(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    bool is_stateless = spot->port.kind == STOP_STATELESS;
    void **memo = estate_memo(
        estate_at(spot), is_stateless ? (void *)stateless_table : (void *)stateful_table,
        firewall_of(nic), !is_stateless && spot->reply ? nic->owner->estate : NULL);
    /* HOME_NET is the firewall's own VPC, also at an endpoint in another. */
    const struct vpc *home =
        thing_has(firewall_of(nic), AWS_IN_VPC) ? vpc_around(firewall_of(nic)) : nic->subnet->vpc;
    if (!*memo)
        *memo = (void *)(is_stateless ? stateless_table(policy_of(nic), home)
                                      : stateful_table(policy_of(nic), home, spot->reply));
    stage->table = *memo;
}

/* An endpoint is one, even where it is not known which of its interfaces is the real one. */
static const void *tracker_of(const struct nic *nic, bool was_passed)
{
    struct estate *estate = nic->owner->estate;
    return estate_memo(estate, tracker_of,
                       nic->owner->kind == AWS_ENDPOINT ? (const void *)nic->owner : nic,
                       was_passed ? estate : NULL);
}

static void follow_stateless(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct nic *nic = spot->port.object;
    if (exit == EXIT_PASS)
        move_to(move, onward(nic));
    else if (exit == EXIT_INSPECT)
        move_to(move, nic_port(spot->reply ? STOP_FLOW : STOP_STATEFUL, nic, 0));
}

static void follow_stateful(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct nic *nic = spot->port.object;
    if (exit == EXIT_DROP)
        return;
    if (!spot->reply)
        move_act(move, (struct action){ACTION_REMEMBER, .owner = tracker_of(nic, exit == EXIT_PASS),
                                       .undone = true});
    move_to(move, onward(nic));
}

static void repair_rules(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit != EXIT_DROP)
        return;
    if (spot->port.kind == STOP_STATELESS) {
        follow_stateless(spot, EXIT_PASS, &repairs_add(repairs, COST_EDIT)->move);
        follow_stateless(spot, EXIT_INSPECT, &repairs_add(repairs, COST_EDIT + 1)->move);
    } else {
        follow_stateful(spot, EXIT_PASS, &repairs_add(repairs, COST_EDIT)->move);
    }
}

static void explain_rules(const struct step *step, struct account *account)
{
    const struct signature *signature = step->rule ? step->rule->data : NULL;
    const char *engine = step->spot.port.kind == STOP_STATELESS ? "stateless" : "stateful";
    account_for(step, account, "firewall", firewall_of(step->spot.port.object));
    if (!signature) {
        account_says(step, account, "%s: no rule matches", engine);
        return;
    }
    const char *group = thing_name(signature->group);
    const char *what = signature->group->kind == AWS_FIREWALL_POLICY ? "the default" : "a rule";
    account->at = signature->at;
    account_detail(step, account, "rule-group", group);
    account_detail(step, account, "action", signature->action);
    account_says(step, account, "%s: %s of %s %s", engine, what, group,
                 step->exit == EXIT_PASS ? "passes it"
                 : step->exit == EXIT_INSPECT
                     ? "hands it to the stateful rules"
                     : arena_printf(step->arena, "drops %s", step_service(step)));
    if (step->exit == EXIT_DROP)
        account_blocks(step, account, "FIREWALL_RULES_RESTRICTION",
                       "before it, pass %s from %s to %s", step_service(step),
                       step_addresses(step, FIELD_IP_SRC), step_addresses(step, FIELD_IP_DST));
}

static bool crosses(const struct spot *spot, const struct thing *thing)
{
    return thing == firewall_of(spot->port.object);
}

const struct stop stateless_stop = {describe_rules, follow_stateless, repair_rules, explain_rules,
                                    crosses};
const struct stop stateful_stop = {describe_rules, follow_stateful, repair_rules, explain_rules};

/* FLOW: the number says where to look for the reply's connection. */

enum { AMONG_PASSED, AMONG_UNMATCHED, NOT_FOUND };

static void describe_flow(const struct spot *spot, struct stage *stage)
{
    if (spot->port.number != NOT_FOUND)
        stage->tracker = tracker_of(spot->port.object, spot->port.number == AMONG_PASSED);
}

static void follow_flow(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct nic *nic = spot->port.object;
    if (exit)
        move_to(move,
                spot->port.number == AMONG_PASSED ? onward(nic) : nic_port(STOP_STATEFUL, nic, 0));
    else if (spot->port.number != NOT_FOUND)
        move_to(move, next_try(spot, tracker_of(nic, spot->port.number == AMONG_PASSED)));
}

static void repair_flow(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    (void)exit;
    const struct nic *nic = spot->port.object;
    if (spot->port.number == NOT_FOUND)
        repair_to(repairs, COST_FIXED, onward(nic));
}

static void explain_flow(const struct step *step, struct account *account)
{
    if (step->spot.port.number != NOT_FOUND)
        return;
    account_for(step, account, "firewall", firewall_of(step->spot.port.object));
    account_asymmetry(step, account, "FIREWALL_RULES_RESTRICTION");
}

const struct stop flow_stop = {describe_flow, follow_flow, repair_flow, explain_flow};
