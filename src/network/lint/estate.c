/* Faults in an AWS estate, found through what any part offers: its names, tables and words. */
#include "network/lint/linter.h"

#include "base/table.h"
#include "network/analysis/sweep.h"

#include <string.h>

static void report_open(struct linter *linter, enum finding_kind kind, const struct flow *flow,
                        GHashTable *causes)
{
    struct inquiry *inquiry = &linter->inquiry;
    const struct endpoint *host = inquiry->to.items[flow->to];
    struct result shown = {.network = &(struct network_evidence){0}};
    evidence_arrival(flow->sure_call, (struct game){.surely = true}, flow->sure_call->packets,
                     &shown);
    call_release(flow->sure_call);
    const struct hop *culprit = NULL;
    VEC_EACH (hop, &shown.network->hops)
        if (!culprit || strcmp((*hop)->kind, "security-group") == 0)
            culprit = *hop;
    if (!culprit)
        return;
    struct finding *finding =
        linter_finding(linter, kind, linter_cause_at(linter, causes, culprit), flow->must);
    const hop_vec *affected = &finding->result->network->causes;
    if (!finding->result->headline)
        finding_adopt(finding, &shown, culprit);
    linter_blame(linter, finding, "interface", host->name, "can be reached", host->at);
    const char *more = affected->count > 1
                           ? arena_printf(inquiry->arena, " and %u more", affected->count - 1)
                           : "";
    finding->result->headline =
        inquiry_say(inquiry, "%s opens %s%s%s to the internet.", finding->component,
                    kind == FINDING_OPEN_SSH ? "SSH on " : "the database ",
                    affected->items[0]->component, more);
}

/* A few named addresses are a choice. A whole /8, or /16 of IPv6, is strangers. */
static bool admits_strangers(struct packet_space *space, packet_set packets)
{
    unsigned source = field_variable(FIELD_IP_SRC);
    packets = packets_exists(space, packets, ~(1U << VARIABLE_FAMILY | 1U << source));
    for (enum family family = FAMILY_V4; family <= FAMILY_V6 && packets; family++) {
        for (unsigned first = 0; first < 256; first++) {
            struct value block = family == FAMILY_V4
                                     ? value_prefix(family, (u128)first << 24, 8)
                                     : value_prefix(family, (u128)(0x2000 + first) << 112, 16);
            if (packets_within(space, packets_of_value(space, FIELD_IP_SRC, source, &block),
                               packets))
                return true;
        }
    }
    return false;
}

static void find_open(struct linter *linter, enum finding_kind kind, endpoint_vec hosts,
                      packet_set packets)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct packet_space *space = inquiry->graph->space;
    GHashTable *causes = table_by_name(inquiry->arena);
    inquiry->from = linter_select(linter, "internet", NULL);
    inquiry->to = hosts;
    /* Nobody logs in to a managed database, whatever its group admits. */
    GHashTable *exempt = table_by_pointer(inquiry->arena);
    endpoint_vec databases =
        kind == FINDING_OPEN_SSH ? linter_select(linter, NULL, "database") : (endpoint_vec){0};
    VEC_EACH (database, &databases)
        g_hash_table_add(exempt, (void *)*database);
    flow_vec flows = sweep(inquiry, (struct sweep_request){packets, 0, inquiry->from.count, true});
    VEC_EACH (flow, &flows) {
        if (g_hash_table_contains(exempt, hosts.items[flow->to]))
            continue;
        if (admits_strangers(space, flow->must)) {
            report_open(linter, kind, flow, causes);
        } else if (admits_strangers(space, flow->may)) {
            string_vec doubts = {0};
            call_doubts(flow->open_call, (struct game){0}, flow->may, &doubts);
            call_release(flow->open_call);
            VEC_EACH (doubt, &doubts)
                linter_doubt(
                    linter, kind == FINDING_OPEN_SSH ? "SSH may be open" : "a database may be open",
                    *doubt);
        }
    }
}

static struct account account_of(struct linter *linter, const struct graph_node *node,
                                 const struct rule *rule)
{
    struct step step = {linter->inquiry.arena, node->spot, rule->exit, rule, .header = {FAMILY_V4}};
    struct account account = {0};
    for (uint32_t i = 0; i < rule->match.count; i++)
        step.values[rule->match.terms[i].field] = rule->match.terms[i].value;
    node->spot.port.part->class->explain(&step, &account);
    return account;
}

/* Only where order matters; a security group's rules may overlap as they like. */
static void find_shadowed_in(struct linter *linter, const struct graph_node *node, u32_vec *classes)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct graph *graph = inquiry->graph;
    const struct table *table = node->stage.table;
    const char *kind = account_of(linter, node, table->rules).kind;
    if (g_strcmp0(kind, "network-acl") != 0 && g_strcmp0(kind, "firewall") != 0)
        return;
    classifier by_rule = compiler_by_rule(&graph->compiler, table);
    for (const struct rule *rule = table->rules; rule < table->rules + table->count; rule++) {
        packet_set matched = compiler_match(&graph->compiler, rule->match, NULL);
        bool live = rule->doubt;
        classifier_classes(graph->space, matched, by_rule, classes);
        VEC_EACH (class, classes)
            live |= *class == class_of_exit((uint32_t)(rule - table->rules));
        struct account account =
            live || !matched ? (struct account){0} : account_of(linter, node, rule);
        /* A closing deny is there to be safe, not to be used. */
        if (!account.at || !account.component ||
            (rule->exit == table->otherwise &&
             packets_exists(graph->space, matched, ~(1U << VARIABLE_FAMILY)) == matched))
            continue;
        struct finding *finding =
            linter_finding(linter, FINDING_SHADOWED, GUINT_TO_POINTER(account.at), matched);
        if (finding->result->headline)
            continue;
        finding->component = account.component;
        finding->result->source = inquiry_place(inquiry, account.at);
        finding->result->headline =
            inquiry_say(inquiry, "In %s, '%s' can never match: these take its packets first.",
                        account.component, account.text);
        VEC_EACH (class, classes) {
            account = account_of(linter, node, &table->rules[choice_of_class(NULL, *class).exit]);
            linter_blame(linter, finding, kind, account.component, account.text, account.at);
        }
    }
}

static void check_route(struct linter *linter, const struct arc *arc, const struct graph_node *node)
{
    const struct table *table = node->stage.table;
    for (const struct rule *rule = table->rules; rule < table->rules + table->count; rule++) {
        struct account account =
            rule->exit == arc->edge->exit ? account_of(linter, node, rule) : (struct account){0};
        if (g_strcmp0(account.code, "BAD_STATE_ROUTE") != 0 || rule->doubt)
            continue;
        struct finding *finding = linter_finding(linter, FINDING_BLACK_HOLE, rule, arc->packets);
        finding->component = account.component;
        finding->result->source = inquiry_place(&linter->inquiry, account.at);
        finding->result->headline =
            inquiry_say(&linter->inquiry, "%s has a route that leads nowhere: %s.",
                        account.component, account.text);
    }
}

void check_estate_tables(struct linter *linter, const struct search *search)
{
    u32_vec classes = {0};
    VEC_EACH (arc, &search->arcs) {
        const struct graph_node *node = visited_node(search, arc->visit);
        const struct table *table = node->stage.table;
        if (arc->edge->kind == MOVE_UNKNOWN)
            linter_doubt(linter, "packets could not be followed", arc->edge->doubt);
        if (node->spot.port.part != linter->estate || !table || !table->count ||
            node->phase != PHASE_STAGE)
            continue;
        if (table->longest_prefix && arc->edge->kind == MOVE_DROP &&
            arc->edge->exit != table->otherwise)
            check_route(linter, arc, node);
        else if (!table->longest_prefix && g_hash_table_add(linter->tables_checked, (void *)table))
            find_shadowed_in(linter, node, &classes);
    }
    vec_free(&classes);
}

void find_estate_faults(struct linter *linter)
{
    static const struct value tcp = {.low = PROTOCOL_TCP, .high = PROTOCOL_TCP},
                              udp = {.low = PROTOCOL_UDP, .high = PROTOCOL_UDP},
                              ssh = {.low = 22, .high = 22};
    struct packet_space *space = linter->inquiry.graph->space;
    packet_set streams =
        packets_of_value(space, FIELD_PROTOCOL, field_variable(FIELD_PROTOCOL), &tcp);
    packet_set datagrams =
        packets_of_value(space, FIELD_PROTOCOL, field_variable(FIELD_PROTOCOL), &udp);
    check_estate_tables(linter, &linter->flood);
    find_open(
        linter, FINDING_OPEN_SSH, linter_select(linter, NULL, NULL),
        packets_and(space, streams,
                    packets_of_value(space, FIELD_DST_PORT, field_variable(FIELD_DST_PORT), &ssh)));
    /* RDS listens on any port from 1150 up. These few are more likely a neighbour's in its group.
     */
    struct value unlikely[] = {value_range(0, 1149), value_range(3389, 3389),
                               value_range(8080, 8080), value_range(8443, 8443)};
    struct value others = {
        .items = unlikely, .count = G_N_ELEMENTS(unlikely), .kind = VALUE_ANY_OF};
    find_open(linter, FINDING_OPEN_DATABASE, linter_select(linter, NULL, "database"),
              packets_minus(space, streams,
                            packets_of_value(space, FIELD_DST_PORT, field_variable(FIELD_DST_PORT),
                                             &others)));
    find_lost_replies(linter, packets_or(space, streams, datagrams));
}
