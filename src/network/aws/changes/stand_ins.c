/* A security group whose members are declared elsewhere still opens and closes connections. Nothing
 * is known of where such members are, so they stand in a network of their own, in which only the
 * group's rules are in the way. Each *lane* is the rules between a member and one kind of peer. */
#include "network/aws/changes/units.h"

#include "network/aws/forwarding/lists.h"
#include "network/aws/forwarding/stop.h"
#include "network/aws/model/symbols.h"
#include "network/aws/naming/endpoints.h"

#include <string.h>

struct stand_in {
    struct endpoint endpoint;
    struct member member;
    const char *alias; /* the name of its group */
    VEC(struct lane *) lanes;
};

struct lane {
    const struct stand_in *to;
    const struct thing *group;
    bool is_outbound;
    rule_vec rules; /* the data of each is the name of its peer */
    struct table table;
};

/* A group on one side. It is missing if only rules of it are in the input. */
struct group {
    struct thing *thing;
    link_vec rules;
};

struct cast {
    struct part part;
    const struct aws_changes *changes;
    struct estate *estate;
    GHashTable *groups, *by_name;
    VEC(struct stand_in *) stand_ins;
};

#define MEMBER "a member of"

enum { PORT_SEND, PORT_LANE, PORT_ARRIVE };

static void describe(const struct spot *spot, struct stage *stage)
{
    if (spot->port.kind == PORT_LANE)
        stage->table = &((const struct lane *)spot->port.object)->table;
    else if (spot->port.kind == PORT_ARRIVE)
        stage->site = spot->port.object;
}

static void follow(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct lane *lane = spot->port.object;
    if (spot->port.kind == PORT_SEND) {
        VEC_EACH (each, &((const struct stand_in *)spot->port.object)->lanes)
            move_to(move, (struct port){spot->port.part, PORT_LANE, .object = *each});
        move->kind = move->ports.count ? MOVE_COPY : MOVE_DROP;
    } else if (spot->port.kind == PORT_LANE && exit == EXIT_PASS) {
        move_to(move, (struct port){spot->port.part, PORT_ARRIVE, .object = lane->to});
        move->assumption = "the group has members outside the input, and only its own rules are in "
                           "their way";
    }
}

static void explain(const struct step *step, struct account *account)
{
    const struct lane *lane = step->spot.port.object;
    if (step->spot.port.kind != PORT_LANE || !step->rule)
        return;
    *account = (struct account){
        "security-group", thing_name(lane->group), NULL,
        arena_printf(step->arena, lane->is_outbound ? "outbound: %s to %s" : "inbound: %s from %s",
                     rule_service(step->arena, step->rule->match), (const char *)step->rule->data),
        step->rule->at};
}

static bool select_stand_ins(struct part *part, const struct pattern *pattern, struct arena *arena,
                             endpoint_vec *found, struct diags *diags)
{
    (void)diags;
    VEC_EACH (each, &((struct cast *)part)->stand_ins)
        if (!pattern->name || strcmp(pattern->name, (*each)->endpoint.name) == 0 ||
            g_pattern_match_simple(pattern->name, (*each)->alias))
            vec_push(arena, found, &(*each)->endpoint);
    return true;
}

static const struct part_class stand_in_class = {describe, follow, .explain = explain,
                                                 .select = select_stand_ins};

/* A replaced group's old self has the same stand-in as the new one. */
static const char *without_suffix(struct estate *estate, const char *text)
{
    return g_str_has_suffix(text, OLD_SUFFIX)
               ? arena_strndup(estate->arena, text, strlen(text) - strlen(OLD_SUFFIX))
               : text;
}

static const char *name_of(const struct thing *group)
{
    return group->is_symbol ? estate_words(group->estate, "an unknown group (%s)", group->id)
                            : without_suffix(group->estate, thing_name(group));
}

static struct stand_in *stand_in(struct cast *set, const char *name, const char *alias,
                                 const struct value *addresses)
{
    struct arena *arena = set->estate->arena;
    struct stand_in *self = g_hash_table_lookup(set->by_name, name);
    if (self)
        return self;
    self = ARENA_NEW(arena, struct stand_in);
    *self = (struct stand_in){{name}, {&set->part, name, self, .is_host = !addresses}, alias};
    vec_push(arena, &self->endpoint.members, &self->member);
    vec_push(arena, &self->member.targets, (struct address){addresses});
    vec_push(arena, &self->member.sources,
             (struct address){addresses, .start = {&set->part, PORT_SEND, .object = self}});
    g_hash_table_insert(set->by_name, (char *)name, self);
    vec_push(arena, &set->stand_ins, self);
    return self;
}

static struct stand_in *group_stand_in(struct cast *set, const char *what, const char *group)
{
    return stand_in(set, estate_words(set->estate, "%s %s", what, group), group, NULL);
}

static void admit(struct cast *set, const struct thing *group, bool is_outbound,
                  struct stand_in *peer, struct rule rule)
{
    struct arena *arena = set->estate->arena;
    struct stand_in *member = group_stand_in(set, MEMBER, name_of(group));
    struct stand_in *from = is_outbound ? member : peer, *to = is_outbound ? peer : member;
    struct lane *lane = NULL;
    VEC_EACH (each, &from->lanes)
        lane = (*each)->to == to ? *each : lane;
    if (!lane) {
        lane = arena_copy(arena, &(struct lane){to, group, is_outbound}, sizeof *lane);
        vec_push(arena, &from->lanes, lane);
    }
    rule.exit = EXIT_PASS;
    /* Certain rules go first, so that a doubt is raised only where it matters. */
    for (uint32_t at = vec_push(arena, &lane->rules, rule);
         at && !rule.doubt && lane->rules.items[at - 1].doubt; at--) {
        lane->rules.items[at] = lane->rules.items[at - 1];
        lane->rules.items[at - 1] = rule;
    }
    lane->table = (struct table){lane->rules.items, lane->rules.count, .otherwise = EXIT_DROP};
}

static void admit_block(struct cast *set, const struct thing *group, bool is_outbound,
                        bool with_internet, const struct value *block, struct rule rule)
{
    rule.match = match_with(set->estate->arena, rule.match,
                            is_outbound ? FIELD_IP_DST : FIELD_IP_SRC, block);
    if (with_internet)
        admit(set, group, is_outbound, set->stand_ins.items[0], rule);
    admit(set, group, is_outbound, set->stand_ins.items[1], rule);
}

/* On either side, so that both have the same stand-ins. */
static bool has_members(const struct aws_changes *changes, const struct thing *group)
{
    for (enum side side = 0; group->id && side < SIDE_COUNT; side++) {
        struct estate *estate = changes->estates[side];
        const char *id = without_suffix(group->estate, group->id);
        struct thing *own = estate_find(estate, id);
        if (own && own->record && thing_endpoint(own)->members.count)
            return true;
        if (own && own->record)
            continue;
        struct mentions mentions =
            aws_index_mentions(estate->index, aws_symbols_find(estate->index->model->symbols, id));
        VEC_EACH (mention, &mentions)
            if (mention->key == AWS_IN_GROUP)
                return true;
    }
    return false;
}

/* No pair of ends stands for the copies of one service that talk to each other. */
static bool is_one_service(struct thing *group)
{
    const struct thing *owner = NULL;
    if (!group->record)
        return false;
    VEC_EACH (member, &thing_endpoint(group)->members) {
        const struct nic *nic = (*member)->data;
        if (owner && owner != nic->owner)
            return false;
        owner = nic->owner;
    }
    return thing_says(owner, AWS_TYPE, "autoscaling") || thing_says(owner, AWS_TYPE, "ecs") ||
           thing_says(owner, AWS_TYPE, "eks");
}

/* The real members of a group show its rules, but for those about a peer that has none, and those
 * about their neighbours in a VPC that is declared elsewhere. */
static void add_rule_lanes(struct cast *set, struct thing *group, const struct link *link,
                           bool is_empty)
{
    const char *doubt = link->doubt;
    struct match service = rule_match(link->thing, &doubt);
    bool is_outbound = thing_truth(link->thing, AWS_EGRESS, false, &doubt);
    struct rule rule = {service, .at = thing_span(link->thing)};
    const struct aws_record *vpc = vpc_around(group)->thing->record;
    bool has_blocks = is_empty || !vpc || vpc->resource->is_lookup;
    link_vec lists = thing_follow(link->thing, AWS_LIST),
             peers = thing_follow(link->thing, AWS_PEER);
    VEC_EACH (peer, &peers) {
        rule.doubt = first_doubt(doubt, peer->doubt);
        rule.data = name_of(peer->thing);
        if (is_empty || !has_members(set->changes, peer->thing) ||
            (peer->thing == group && is_one_service(group)))
            admit(set, group, is_outbound, group_stand_in(set, "anything in", rule.data), rule);
    }
    EACH_ITEM (each, has_blocks ? link->thing : NULL, AWS_CIDR) {
        const struct value *block =
            each.item.text ? estate_block(set->estate, each.item.text) : NULL;
        rule.doubt = first_doubt(doubt, each.item.doubt);
        rule.doubt = first_doubt(rule.doubt,
                                 block ? NULL : "a rule names an address that is not assigned yet");
        rule.data = block ? each.item.text : "an unknown range";
        admit_block(set, group, is_outbound, is_empty, block, rule);
    }
    for (uint32_t i = 0; has_blocks && i < lists.count; i++) {
        struct ranges ranges = list_ranges(lists.items[i].thing, NULL, NULL);
        rule.data = thing_name(lists.items[i].thing);
        VEC_EACH (block, &ranges.blocks) {
            rule.doubt = first_doubt(doubt, block->doubt);
            admit_block(set, group, is_outbound, is_empty, &block->value, rule);
        }
        if ((rule.doubt = ranges.doubt))
            admit_block(set, group, is_outbound, is_empty, NULL, rule);
    }
}

static void add_lanes(struct cast *set, const struct group *group, bool is_empty)
{
    bool has_egress = false;
    const char *egress_doubt = NULL;
    group_stand_in(set, MEMBER, name_of(group->thing));
    VEC_EACH (rule, &group->rules) {
        add_rule_lanes(set, group->thing, rule, is_empty);
        if (thing_truth(rule->thing, AWS_EGRESS, false, NULL)) {
            has_egress |= !rule->doubt;
            egress_doubt = first_doubt(egress_doubt, rule->doubt);
        }
    }
    if (is_empty && !has_egress && thing_truth(group->thing, AWS_OPEN_EGRESS, false, NULL))
        admit_block(set, group->thing, true, true, family_of(set->estate, FAMILY_V4),
                    (struct rule){.at = thing_span(group->thing),
                                  .doubt = egress_doubt,
                                  .data = "0.0.0.0/0"});
}

static struct group *group_of(struct cast *set, struct thing *thing)
{
    const char *name = name_of(thing);
    struct group *group = g_hash_table_lookup(set->groups, name);
    if (!group)
        g_hash_table_insert(
            set->groups, (char *)name,
            group = arena_copy(set->estate->arena, &(struct group){thing}, sizeof *group));
    return group;
}

static struct cast *gather_groups(const struct aws_changes *changes, struct estate *estate)
{
    struct arena *arena = estate->arena;
    struct cast *set = ARENA_NEW(arena, struct cast);
    *set = (struct cast){
        {&stand_in_class}, changes, estate, table_by_name(arena), table_by_name(arena)};
    stand_in(set, "internet", "internet", estate->public_addresses);
    stand_in(set, "private addresses", "private addresses",
             value_not(arena, estate->public_addresses));
    thing_vec groups = estate_all(estate, AWS_GROUP), rules = estate_all(estate, AWS_GROUP_RULE);
    VEC_EACH (group, &groups)
        group_of(set, *group);
    VEC_EACH (rule, &rules) {
        struct thing *parent = thing_get(*rule, AWS_PARENT);
        if (parent && parent->id)
            vec_push(arena, &group_of(set, parent)->rules, (struct link){*rule, (*rule)->doubt});
    }
    return set;
}

static void stage_edited(struct aws_changes *changes, struct cast *const sets[SIDE_COUNT],
                         enum side side, GHashTable *staged)
{
    thing_vec rules = estate_all(sets[side]->estate, AWS_GROUP_RULE);
    VEC_EACH (rule, &rules) {
        bool is_edited = (changes->touches_lists && thing_has(*rule, AWS_LIST)) ||
                         g_hash_table_contains(changes->transition->edits[side],
                                               GUINT_TO_POINTER(thing_span(*rule)));
        struct thing *group = is_edited ? thing_get(*rule, AWS_PARENT) : NULL;
        const char *name = group && group->id ? name_of(group) : NULL;
        if (name && (changes->touches_lists || !group->record ||
                     g_hash_table_contains(changes->old_ids, group->id) ||
                     g_strcmp0((*rule)->record->resource->name, group->record->resource->name)))
            g_hash_table_add(changes->wavering, (char *)name);
        /* A group that is itself made or removed can have no members elsewhere. */
        if (name && (!group->record || g_hash_table_contains(sets[!side]->groups, name)) &&
            g_hash_table_add(staged, (char *)name))
            vec_push(changes->transition->arena, &changes->staged, name);
    }
}

static void add_staged(struct cast *set, bool only_wavering)
{
    VEC_EACH (name, &set->changes->staged) {
        const struct group *group = g_hash_table_lookup(set->groups, *name);
        if (group && (!only_wavering || g_hash_table_contains(set->changes->wavering, *name)))
            add_lanes(set, group, !has_members(set->changes, group->thing));
    }
}

/* Every version has every end, so that a cause is always a rule. */
static void add_ends_of(struct cast *set, const struct cast *other)
{
    VEC_EACH (each, &other->stand_ins)
        stand_in(set, (*each)->endpoint.name, (*each)->alias, NULL);
}

bool aws_stand_ins(struct aws_changes *changes, struct part *parts[SIDE_COUNT])
{
    if (!(changes->touches_groups || changes->touches_lists) || !changes->estates[SIDE_BEFORE] ||
        !changes->estates[SIDE_AFTER])
        return false;
    struct cast *sets[SIDE_COUNT];
    g_autoptr(GHashTable) staged = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_lanes = false;
    changes->wavering = table_by_name(changes->transition->arena);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        parts[side] = &(sets[side] = gather_groups(changes, changes->estates[side]))->part;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        stage_edited(changes, sets, side, staged);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        add_staged(sets[side], false);
        VEC_EACH (each, &sets[side]->stand_ins)
            has_lanes |= (*each)->lanes.count > 0;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_ends_of(sets[!side], sets[side]);
    changes->cast = sets[SIDE_AFTER];
    return has_lanes;
}

bool aws_stand_in_wavers(const struct aws_changes *changes, const struct endpoint *endpoint)
{
    return g_str_has_prefix(endpoint->name, MEMBER) &&
           g_hash_table_contains(changes->wavering, ((const struct stand_in *)endpoint)->alias);
}

struct part *aws_stand_ins_at(struct aws_changes *changes, struct moment *moment)
{
    struct estate *estate = (struct estate *)aws_at(changes, moment);
    struct cast *set = estate ? gather_groups(changes, estate) : NULL;
    if (!set)
        return NULL;
    add_staged(set, true);
    add_ends_of(set, changes->cast);
    return &set->part;
}
