#include "network/design/changes_digest.h"

#include "base/digest.h"

enum { LONG_LIST = 8 };

static uint64_t digest_value(struct digester *digester, const struct value *value)
{
    if (value->kind == VALUE_RANGE || value->kind == VALUE_MASKED)
        return XXH3_64bits_withSeed((u128[]){value->low, value->high}, 2 * sizeof(u128),
                                    value->kind * 4U + value->family);
    if (value->kind == VALUE_NOT)
        return digest_chain(VALUE_NOT, digest_value(digester, value->items));
    bool is_long = value->count > LONG_LIST;
    const uint64_t *known = is_long ? g_hash_table_lookup(digester->lists, value->items) : NULL;
    if (known)
        return *known;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < value->count; i++)
        sum += digest_value(digester, &value->items[i]);
    if (is_long)
        g_hash_table_insert(digester->lists, (void *)value->items,
                            arena_copy(digester->arena, &sum, sizeof sum));
    return sum;
}

static uint64_t digest_interfaces(const interface_vec *interfaces)
{
    uint64_t sum = 0;
    VEC_EACH (interface, interfaces)
        sum += digest_text((*interface)->id, 0);
    return sum;
}

static uint64_t digest_outcome(struct digester *digester, const struct outcome *outcome)
{
    uint64_t digest =
        digest_chain(outcome->fate * 2U + outcome->tracks, digest_interfaces(&outcome->interfaces));
    VEC_EACH (rewrite, &outcome->rewrites)
        digest = digest_chain(digest_chain(digest, rewrite->field * 2U + rewrite->undone),
                              digest_value(digester, rewrite->value));
    return digest;
}

static uint64_t digest_policy(struct digester *digester, const struct policy *policy,
                              const uint64_t *outcomes, rule_digest_vec *rules)
{
    uint64_t digest = 0, from = digest_interfaces(&policy->from);
    for (const struct segment *segment = policy->first; segment; segment = segment->next) {
        const struct table *table = &segment->table;
        digest = digest_chain(digest, table->longest_prefix);
        for (const struct rule *rule = table->rules; rule < table->rules + table->count; rule++) {
            uint64_t own = 0;
            for (uint32_t i = 0; i < rule->match.count; i++)
                own += digest_chain(rule->match.terms[i].field,
                                    digest_value(digester, rule->match.terms[i].value));
            own = digest_chain(own, outcomes[rule->exit]);
            digest = digest_chain(digest, own);
            if (rules)
                vec_push(NULL, rules, (struct rule_digest){digest_chain(from, own), rule->at});
        }
    }
    return digest;
}

uint64_t digest_risks(const hazard_vec *risks)
{
    uint64_t sum = 0;
    VEC_EACH (risk, risks)
        sum += digest_text((*risk)->name, 0);
    return sum;
}

uint64_t digest_network(struct digester *digester, const struct design_network *network,
                        rule_digest_vec *rules)
{
    g_autofree uint64_t *outcomes = g_new(uint64_t, network->outcomes.count);
    g_autofree uint64_t *policies = g_new(uint64_t, network->policies.count);
    for (uint32_t i = 0; i < network->outcomes.count; i++)
        outcomes[i] = digest_outcome(digester, &network->outcomes.items[i]);
    for (uint32_t i = 0; i < network->policies.count; i++)
        policies[i] = digest_policy(digester, network->policies.items[i], outcomes, rules);
    uint64_t sum = digest_chain(network->hairpin, digest_risks(&network->risks));
    VEC_EACH (interface, &network->interfaces) {
        uint64_t digest = digest_text((*interface)->id, 0);
        VEC_EACH (policy, &(*interface)->policies)
            digest = digest_chain(digest, policies[(*policy)->index]);
        sum += digest;
    }
    return sum;
}

uint64_t digest_link(struct digester *digester, const struct link *link)
{
    uint64_t first = digest_text(link->ends[0], 0), second = digest_text(link->ends[1], 0);
    uint64_t digest = link->one_way ? digest_chain(first, second) : first + second, risks = 0;
    for (uint32_t i = 1; i <= link->risk_count; i++)
        risks += digest_text(link->hazards.items[i]->name, 0);
    return digest_chain(digest_chain(digest, risks),
                        link->announces ? digest_value(digester, link->announces) : 1);
}
