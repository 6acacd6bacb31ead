/* Policies: steps become tables, and actions become outcomes. */
#include "network/design/read/reader.h"

#include <string.h>

struct policy_reader {
    struct reader *reader;
    struct design_network *network;
    GHashTable *exits;      /* by what an outcome does, as bytes */
    struct outcome outcome; /* being read; its vectors are on the heap */
    VEC(struct rule) rules; /* of the segment being read */
    struct policy *policy;
    const struct segment **tail;
    bool remembers, recalls; /* some step tracks; some step translates, or asks for the state */
};

static bool is_positive(const struct value *value)
{
    for (uint32_t i = 0; value->kind == VALUE_ANY_OF && i < value->count; i++)
        if (!is_positive(&value->items[i]))
            return false;
    return value->kind != VALUE_NOT;
}

static bool add_rewrite(struct policy_reader *self, enum field field, const struct node *node,
                        bool undone)
{
    struct reader *reader = self->reader;
    struct value value;
    if (!node || !read_value(reader, field, node, &value))
        return false;
    bool pool = undone && field == FIELD_IP_SRC;
    if (pool ? !is_positive(&value) : !value_is_single(&value))
        return diag_error(reader->diags, node->at,
                          pool ? "list the addresses to translate to"
                               : "a field can be set to one value only");
    vec_push(
        NULL, &self->outcome.rewrites,
        (struct action){ACTION_SET, field, value_keep(reader->arena, value), .undone = undone});
    self->outcome.tracks |= undone;
    self->recalls |= undone;
    return true;
}

static bool read_dnat(struct policy_reader *self, const struct node *node)
{
    if (node->kind != NODE_MAP)
        return add_rewrite(self, FIELD_IP_DST, node, true);
    const struct node *address = node_get(node, "address"), *port = node_get(node, "port");
    if (!read_keys(self->reader, node, "dnat", KEYS("address", "port")))
        return false;
    if (!address && !port)
        return read_required(self->reader, node, "address");
    return (!address || add_rewrite(self, FIELD_IP_DST, address, true)) &&
           (!port || add_rewrite(self, FIELD_DST_PORT, port, true));
}

static bool read_interfaces(struct policy_reader *self, const struct node *node, enum fate fate)
{
    struct node list = read_list(node);
    interface_vec *interfaces = &self->outcome.interfaces;
    self->outcome.fate = fate;
    if (!list.count)
        return diag_error(self->reader->diags, node_span(node), "name at least one interface");
    NODE_EACH (item, &list) {
        struct interface *interface = read_own_interface(self->reader, self->network, item);
        if (!interface)
            return false;
        vec_push(NULL, interfaces, interface);
    }
    return true;
}

static bool report_action(struct policy_reader *self, const struct node *action)
{
    const char *names[FIELD_STATE + 6] = {"drop", "forward", "flood", "track", "snat", "dnat"};
    for (enum field field = 0; field < FIELD_STATE; field++)
        names[6 + field] = field_name(field);
    return diag_unknown(self->reader->diags, action->key_at, "action", action->key, names,
                        G_N_ELEMENTS(names));
}

static bool read_action(struct policy_reader *self, const struct node *action)
{
    struct reader *reader = self->reader;
    const char *verb = action->key;
    bool on = false;
    if (self->outcome.fate != FATE_CONTINUE)
        return diag_error(reader->diags, action->key_at,
                          "'%s' can never run: drop, forward and flood end the processing", verb);
    if (strcmp(verb, "forward") == 0 || strcmp(verb, "flood") == 0)
        return read_interfaces(self, action, verb[1] == 'o' ? FATE_FORWARD : FATE_FLOOD);
    if (strcmp(verb, "drop") == 0 || strcmp(verb, "track") == 0) {
        if (!read_flag(reader, action, &on))
            return false;
        self->outcome.fate = on && verb[0] == 'd' ? FATE_DROP : FATE_CONTINUE;
        self->outcome.tracks |= on && verb[0] == 't';
        return true;
    }
    if (strcmp(verb, "dnat") == 0)
        return read_dnat(self, action);
    if (strcmp(verb, "snat") == 0) {
        if (!add_rewrite(self, FIELD_IP_SRC, action, true))
            return false;
        vec_push(NULL, &self->outcome.rewrites,
                 (struct action){ACTION_SET, FIELD_SRC_PORT,
                                 value_keep(reader->arena, value_range(1024, 65535)),
                                 .undone = true});
        return true;
    }
    enum field field = field_named(verb);
    return field < FIELD_STATE ? add_rewrite(self, field, action, false)
                               : report_action(self, action);
}

static uint32_t add_outcome(struct policy_reader *self)
{
    struct arena *arena = self->reader->arena;
    struct outcome outcome = {self->outcome.fate, .tracks = self->outcome.tracks};
    VEC_EACH (rewrite, &self->outcome.rewrites)
        vec_push(arena, &outcome.rewrites, *rewrite);
    VEC_EACH (interface, &self->outcome.interfaces)
        vec_push(arena, &outcome.interfaces, *interface);
    self->remembers |= outcome.tracks;
    return vec_push(arena, &self->network->outcomes, outcome);
}

/* Returns the exit for the outcome just read. NAT rules each keep their own. */
static uint32_t find_exit(struct policy_reader *self)
{
    const struct outcome *outcome = &self->outcome;
    if (outcome->fate == FATE_DROP)
        return EXIT_DROP;
    if (outcome->tracks)
        return add_outcome(self);
    if (outcome->fate == FATE_FORWARD && outcome->interfaces.count == 1 &&
        !outcome->rewrites.count) {
        uint32_t *exit = &outcome->interfaces.items[0]->forward_exit;
        return *exit ? *exit : (*exit = add_outcome(self));
    }
    GByteArray *key = g_byte_array_new();
    uint32_t head[] = {outcome->fate, outcome->rewrites.count};
    g_byte_array_append(key, (const guint8 *)head, sizeof head);
    VEC_EACH (rewrite, &outcome->rewrites) {
        const struct value *value = rewrite->value;
        u128 words[] = {value->low, rewrite->field * 4 + value->family, (uintptr_t)value->name};
        g_byte_array_append(key, (const guint8 *)words, sizeof words);
    }
    g_byte_array_append(key, (const guint8 *)outcome->interfaces.items,
                        outcome->interfaces.count * (guint)sizeof(void *));
    GBytes *bytes = g_byte_array_free_to_bytes(key);
    uint32_t exit = GPOINTER_TO_UINT(g_hash_table_lookup(self->exits, bytes));
    g_hash_table_insert(self->exits, bytes,
                        GUINT_TO_POINTER(exit = exit ? exit : add_outcome(self)));
    return exit;
}

/* With `short_form`, plain names stand for forwarding to them. Returns EXIT_DROP after an error. */
static uint32_t read_actions(struct policy_reader *self, const struct node *node, bool short_form)
{
    struct node list = read_list(node);
    struct outcome *outcome = &self->outcome;
    outcome->fate = FATE_CONTINUE;
    outcome->tracks = false;
    outcome->rewrites.count = outcome->interfaces.count = 0;
    if (short_form && (!list.count || list.items->kind == NODE_SCALAR))
        return read_interfaces(self, node, FATE_FORWARD) ? find_exit(self) : EXIT_DROP;
    NODE_EACH (item, &list) {
        if (item->kind != NODE_MAP)
            return diag_error(self->reader->diags, item->at,
                              "an action is a mapping, such as {drop: true}"),
                   EXIT_DROP;
        NODE_EACH (action, item)
            if (!read_action(self, action))
                return EXIT_DROP;
    }
    return find_exit(self);
}

/* What is first sent out of an interface by its destination most likely lives there. */
static void guess_addresses(const struct design_network *network, const struct table *table)
{
    for (const struct rule *rule = table->rules; rule < table->rules + table->count; rule++) {
        const struct outcome *outcome = &network->outcomes.items[rule->exit];
        struct member *member =
            outcome->interfaces.count ? &outcome->interfaces.items[0]->member : NULL;
        for (uint32_t i = 0; member && !member->usual && i < rule->match.count; i++) {
            struct term term = rule->match.terms[i];
            if (term.field == FIELD_IP_DST && term.value->kind != VALUE_NOT &&
                value_prefix_length(term.value) != 0)
                member->usual = term.value;
        }
    }
}

static void add_segment(struct policy_reader *self, struct table table, span at)
{
    guess_addresses(self->network, &table);
    struct segment *segment = ARENA_NEW(self->reader->arena, struct segment);
    *segment = (struct segment){table, at, self->policy};
    *self->tail = segment;
    self->tail = &segment->next;
}

static void end_segment(struct policy_reader *self)
{
    uint32_t count = self->rules.count;
    if (count)
        add_segment(self,
                    (struct table){arena_copy(self->reader->arena, self->rules.items,
                                              count * sizeof(struct rule)),
                                   count, .waivable_exit = EXIT_DROP},
                    vec_last(&self->rules).at);
    self->rules.count = 0;
}

/* A name may stand for several blocks, each of which is a route. */
static bool add_routes(struct policy_reader *self, const struct value *value, struct rule rule)
{
    struct reader *reader = self->reader;
    if (value->kind == VALUE_ANY_OF) {
        for (uint32_t i = 0; i < value->count; i++)
            if (!add_routes(self, &value->items[i], rule))
                return false;
        return true;
    }
    if (value->kind == VALUE_NOT && value->items->kind == VALUE_ANY_OF && !value->items->count) {
        struct value v4 = value_prefix(FAMILY_V4, 0, 0), v6 = value_prefix(FAMILY_V6, 0, 0);
        return add_routes(self, &v4, rule) && add_routes(self, &v6, rule);
    }
    if (value_prefix_length(value) < 0)
        return diag_error(reader->diags, rule.at,
                          "a route needs a CIDR block; for anything else, use a match");
    struct route {
        struct value block;
        struct term term;
    } *route = ARENA_NEW(reader->arena, struct route);
    *route = (struct route){*value, {FIELD_IP_DST, &route->block}};
    rule.match = (struct match){&route->term, 1};
    vec_push(NULL, &self->rules, rule);
    return true;
}

static int compare_routes(const void *a, const void *b)
{
    const struct rule *left = a, *right = b;
    int order = value_compare(left->match.terms->value, right->match.terms->value);
    return order ? order : (left->at > right->at) - (left->at < right->at);
}

/* Two spellings of one block would otherwise be settled silently by their order. */
static void check_distinct(struct policy_reader *self)
{
    struct rule *rules = self->rules.items;
    bool sorted = true;
    for (uint32_t i = 1; i < self->rules.count && sorted; i++)
        sorted = compare_routes(&rules[i - 1], &rules[i]) <= 0;
    if (!sorted)
        vec_sort(&self->rules, compare_routes);
    for (uint32_t i = 1; i < self->rules.count; i++) {
        const struct value *earlier = rules[i - 1].match.terms->value,
                           *later = rules[i].match.terms->value;
        if (earlier->low == later->low && earlier->high == later->high &&
            earlier->family == later->family && rules[i - 1].exit != rules[i].exit) {
            diag_error(self->reader->diags, rules[i].at, "this block already has another route");
            diag_note(self->reader->diags, rules[i - 1].at, "here");
        }
    }
}

static void read_routes(struct policy_reader *self, const struct node *routes)
{
    struct reader *reader = self->reader;
    if (routes->kind != NODE_MAP) {
        diag_error(reader->diags, routes->at,
                   "'routes' must map CIDR blocks to interfaces or actions");
        return;
    }
    end_segment(self);
    NODE_EACH (item, routes) {
        struct node key = {.kind = NODE_SCALAR, .text = item->key, .at = item->key_at};
        struct value value;
        uint64_t before = reader->expanded;
        /* The key itself counts as one value. */
        if (read_value(reader, FIELD_IP_DST, &key, &value) &&
            read_implied(reader, key.at, reader->expanded - before - 1))
            add_routes(self, &value,
                       (struct rule){.exit = read_actions(self, item, true), .at = item->key_at});
    }
    check_distinct(self);
    uint32_t count = self->rules.count;
    if (count)
        add_segment(self,
                    (struct table){
                        arena_copy(reader->arena, self->rules.items, count * sizeof(struct rule)),
                        count, .longest_prefix = true},
                    routes->key_at);
    self->rules.count = 0;
}

static void read_step(struct policy_reader *self, const struct node *step)
{
    struct reader *reader = self->reader;
    if (!read_keys(reader, step, "a step", KEYS("match", "actions", "routes")))
        return;
    const struct node *routes = node_get(step, "routes");
    if (routes && step->count > 1) {
        diag_error(reader->diags, step->at, "a step has either 'routes', or 'match' and 'actions'");
    } else if (routes) {
        read_routes(self, routes);
    } else if (read_required(reader, step, "actions")) {
        struct rule rule = {.at = step->at};
        if (step->count > 1 && !read_required(reader, step, "match"))
            return;
        read_match(reader, node_get(step, "match"), true, &rule.match);
        rule.exit = read_actions(self, node_get(step, "actions"), false);
        vec_push(NULL, &self->rules, rule);
        self->recalls |= match_mentions(rule.match, FIELD_STATE);
        if (self->network->outcomes.items[rule.exit].fate == FATE_CONTINUE)
            end_segment(self);
    }
}

static void read_policy(struct policy_reader *self, const struct node *node)
{
    struct reader *reader = self->reader;
    struct design_network *network = self->network;
    if (!read_keys(reader, node, "a policy", KEYS("steps", "from")))
        return;
    struct policy *policy = self->policy = ARENA_NEW(reader->arena, struct policy);
    *policy = (struct policy){network, network->policies.count, .at = node->at};
    vec_push(reader->arena, &network->policies, policy);
    struct node from = read_list(node_get(node, "from")),
                steps = read_list(node_get(node, "steps"));
    NODE_EACH (item, node)
        if (!from.count && strcmp(item->key, "from") == 0)
            diag_error(reader->diags, item->key_at,
                       "'from' names no interface; leave it out to mean every one");
    NODE_EACH (item, &from) {
        struct interface *interface = read_own_interface(reader, network, item);
        if (interface)
            vec_push(reader->arena, &policy->from, interface);
    }
    if (!from.count && !read_implied(reader, node->at, network->interfaces.count))
        return;
    VEC_EACH (interface, from.count ? &policy->from : &network->interfaces)
        if (!(*interface)->policies.count || vec_last(&(*interface)->policies) != policy)
            vec_push(reader->arena, &(*interface)->policies, policy);
    self->tail = &policy->first;
    NODE_EACH (step, &steps)
        if (!budget_spent(reader->reading->budget))
            read_step(self, step);
    end_segment(self);
    design_find_stretches(reader->arena, policy);
}

void read_policies(struct reader *reader, struct design_network *network, const struct node *node)
{
    struct policy_reader self = {
        reader, network,
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    vec_push(reader->arena, &network->outcomes, (struct outcome){FATE_CONTINUE});
    vec_push(reader->arena, &network->outcomes, (struct outcome){FATE_DROP});
    struct node list = read_list(node);
    NODE_EACH (item, &list)
        read_policy(&self, item);
    network->tracks = self.remembers && self.recalls;
    g_hash_table_unref(self.exits);
    vec_free(&self.outcome.rewrites);
    vec_free(&self.outcome.interfaces);
    vec_free(&self.rules);
}
