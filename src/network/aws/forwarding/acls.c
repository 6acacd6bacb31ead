/* Network ACLs. The port's object is a `struct guard`, its detail the next port, and its number
 * whether the packet is outbound. */
#include "network/aws/forwarding/stop.h"

#include <string.h>

enum { LAST_NUMBER = 32766, DEFAULT_NUMBER = 100 };

struct guard {
    struct subnet *subnet;
    struct thing *acl;
};

struct entry {
    const struct thing *rule; /* NULL for AWS's own */
    int number;               /* -1 if it is not known */
    uint32_t order;
    const char *doubt, *block;
};

struct port acl_port(struct subnet *subnet, bool is_outbound, struct port next)
{
    struct estate *estate = subnet->thing->estate;
    link_vec acls = subnet_settings(subnet, AWS_ACL);
    port_vec ports = {0};
    const char *doubt = NULL;
    VEC_EACH (acl, &acls) {
        struct guard guard = {subnet, acl->thing};
        doubt = first_doubt(doubt, acl->doubt);
        vec_push(NULL, &ports,
                 port_at(estate, STOP_ACL, estate_intern(estate, &guard, sizeof guard),
                         boxed(estate, next), is_outbound));
    }
    struct port port = acls.count ? either_port(estate, ports, doubt) : next;
    vec_free(&ports);
    return port;
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->number != b->number ? a->number - b->number : (int)a->order - (int)b->order;
}

static const struct value *entry_addresses(struct estate *estate, const struct item *item,
                                           const char **doubt)
{
    *doubt = first_doubt(*doubt, item->doubt);
    if (!item->text || item->text[0] != '@')
        return item->text ? estate_block(estate, item->text) : NULL;
    const struct ip *ip = estate_ip(estate, item->text);
    if (!ip || ip->is_unassigned)
        *doubt = first_doubt(*doubt, "an ACL rule names an address that is not assigned yet");
    return ip ? &ip->value : NULL;
}

static void add_entry(rule_vec *rules, const struct entry *entry, bool is_outbound)
{
    const struct thing *rule = entry->rule;
    struct estate *estate = rule->estate;
    const char *doubt = entry->doubt;
    struct match service = rule_match(rule, &doubt);
    struct item action = thing_item(rule, AWS_ACTION);
    EACH_ITEM (each, rule, AWS_CIDR) {
        struct entry *kept = arena_copy(estate->arena, entry, sizeof *entry);
        struct rule made = {
            .at = thing_span(rule), .doubt = first_doubt(doubt, action.doubt), .data = kept};
        const struct value *addresses = entry_addresses(estate, &each.item, &made.doubt);
        made.match = match_with(estate->arena, service, is_outbound ? FIELD_IP_DST : FIELD_IP_SRC,
                                addresses);
        kept->block =
            addresses ? format_value(estate->arena, FIELD_IP_DST, addresses) : "an unknown range";
        for (made.exit = EXIT_DROP; made.exit <= EXIT_PASS; made.exit++)
            if (!action.text || !strcmp(action.text, "allow") == (made.exit == EXIT_PASS))
                add_rule(estate, rules, made);
    }
}

static void add_blanket(struct estate *estate, rule_vec *rules, uint32_t exit, int number,
                        const char *doubt)
{
    struct entry entry = {.number = number, .block = "anywhere"};
    add_rule(estate, rules,
             (struct rule){.exit = exit,
                           .doubt = doubt,
                           .data = arena_copy(estate->arena, &entry, sizeof entry)});
}

static struct table *build_table(struct thing *acl, bool is_outbound)
{
    struct estate *estate = acl->estate;
    VEC(struct entry) entries = {0};
    link_vec links = thing_referrers(acl, AWS_ACL_RULE, AWS_PARENT);
    VEC_EACH (link, &links) {
        const char *direction = NULL, *doubt = link->doubt;
        bool is_egress = thing_truth(link->thing, AWS_EGRESS, false, &direction);
        int number = thing_number(link->thing, AWS_NUMBER, -1, &doubt);
        if ((is_egress == is_outbound || direction) && number <= LAST_NUMBER)
            vec_push(
                NULL, &entries,
                (struct entry){link->thing, number, entries.count, first_doubt(doubt, direction)});
    }
    if (acl->is_implicit)
        vec_push(NULL, &entries, (struct entry){NULL, DEFAULT_NUMBER, entries.count});
    vec_sort(&entries, compare_entries);

    rule_vec rules = {0};
    const char *hidden = thing_hides(acl);
    for (uint32_t exit = EXIT_PASS; hidden && exit <= EXIT_PASS; exit--)
        add_blanket(estate, &rules, exit, -1, hidden);
    VEC_EACH (entry, &entries) {
        if (entry->rule)
            add_entry(&rules, entry, is_outbound);
        else
            add_blanket(estate, &rules, EXIT_PASS, DEFAULT_NUMBER, acl->adoption_doubt);
    }
    vec_free(&entries);
    return table_of(estate, rules, EXIT_DROP);
}

static void describe_acl(const struct spot *spot, struct stage *stage)
{
    const struct guard *guard = spot->port.object;
    void **memo = estate_memo(estate_at(spot), build_table, guard->acl,
                              spot->port.number ? guard->acl : NULL);
    if (!*memo)
        *memo = build_table(guard->acl, spot->port.number);
    stage->table = *memo;
}

static void follow_acl(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS)
        move_to(move, *(const struct port *)spot->port.detail);
}

static void repair_acl(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP)
        repair_to(repairs, COST_EDIT, *(const struct port *)spot->port.detail);
}

static void explain_acl(const struct step *step, struct account *account)
{
    const struct guard *guard = step->spot.port.object;
    const struct entry *entry = step->rule ? step->rule->data : NULL;
    bool is_outbound = step->spot.port.number;
    const char *direction = is_outbound ? "outbound" : "inbound", *to = is_outbound ? "to" : "from";
    account_for(step, account, "network-acl", guard->acl);
    account_detail(step, account, "direction", is_outbound ? "egress" : "ingress");
    account->node = thing_name(guard->subnet->thing);
    account_detail(step, account, "subnet", account->node);
    if (entry) {
        account_cite(step, account, entry->rule);
        account_detail(step, account, "cidr", entry->rule ? entry->block : NULL);
    }
    const char *rule = entry && entry->number >= 0
                           ? arena_printf(step->arena, "rule %d", entry->number)
                           : "a rule that is not known";
    if (entry && step->exit == EXIT_PASS) {
        account_says(step, account, "%s: %s allows %s %s %s", direction, rule,
                     rule_service(step->arena, step->rule->match), to, entry->block);
        return;
    }
    const char *service = step_service(step);
    const char *addresses = step_addresses(step, is_outbound ? FIELD_IP_DST : FIELD_IP_SRC);
    const struct port *next = step->spot.port.detail;
    const char *code = is_outbound && next->kind == STOP_DELIVER ? "ELB_ACL_RESTRICTION"
                                                                 : "SUBNET_ACL_RESTRICTION";
    if (entry) {
        account_says(step, account, "%s: %s denies %s", direction, rule, service);
        account_blocks(step, account, code, "before %s, allow %s %s %s", rule, service, to,
                       addresses);
    } else {
        account_says(step, account, "%s: no rule allows %s", direction, service);
        account_blocks(step, account, code, "allow %s %s %s", service, to, addresses);
    }
}

static bool acl_crosses(const struct spot *spot, const struct thing *thing)
{
    const struct guard *guard = spot->port.object;
    return thing == guard->acl;
}

const struct stop acl_stop = {describe_acl, follow_acl, repair_acl, explain_acl, acl_crosses};
