#include "network/transition.h"

#include "base/table.h"
#include "network/aws/changes/changes.h"
#include "network/design/changes.h"

struct whole {
    struct transition transition;
    struct blend *design;    /* or NULL */
    struct aws_changes *aws; /* or NULL */
};

static const struct part *part_of(const struct network *network, bool is_design)
{
    VEC_EACH (part, &network->parts)
        if (design_is_part(*part) == is_design)
            return *part;
    return NULL;
}

static const struct network *network_at(struct moment *moment)
{
    const struct whole *whole = (const struct whole *)moment->transition;
    struct network *network = ARENA_NEW(moment->arena, struct network);
    *network = (struct network){moment->arena, whole->transition.sides[SIDE_AFTER]->diags};
    struct part *estate = whole->aws ? aws_at(whole->aws, moment) : NULL;
    if (whole->design)
        vec_push(moment->arena, &network->parts, design_at(whole->design, moment, estate));
    if (estate)
        vec_push(moment->arena, &network->parts, estate);
    return network;
}

static bool concerns(const struct transition *transition, const struct endpoint *endpoint)
{
    const struct whole *whole = (const struct whole *)transition;
    return whole->design || !whole->aws || aws_concerns(whole->aws, endpoint);
}

static bool edits_end(const struct transition *transition, const struct endpoint *endpoint)
{
    const struct whole *whole = (const struct whole *)transition;
    return whole->aws && aws_edits_end(whole->aws, endpoint);
}

static uint64_t meaning(const struct transition *transition, span at)
{
    const struct whole *whole = (const struct whole *)transition;
    return whole->aws ? aws_meaning(whole->aws, at) : 0;
}

static const struct network *network_of(const struct transition *transition, struct arena *arena,
                                        struct part *part)
{
    struct network network = {arena, transition->sides[SIDE_AFTER]->diags};
    if (part)
        vec_push(arena, &network.parts, part);
    return arena_copy(arena, &network, sizeof network);
}

static const struct network *stand_ins_at(struct moment *moment)
{
    const struct whole *whole = (const struct whole *)moment->transition;
    return network_of(moment->transition, moment->arena, aws_stand_ins_at(whole->aws, moment));
}

static bool concerns_all(const struct transition *transition, const struct endpoint *endpoint)
{
    (void)transition, (void)endpoint;
    return true;
}

static bool stand_in_wavers(const struct transition *transition, const struct endpoint *endpoint)
{
    return aws_stand_in_wavers(((const struct whole *)transition)->aws, endpoint);
}

static struct transition *find_stand_ins(const struct whole *whole)
{
    struct arena *arena = whole->transition.arena;
    struct part *parts[SIDE_COUNT];
    if (!aws_stand_ins(whole->aws, parts))
        return NULL;
    struct transition *copy = arena_copy(arena, whole, sizeof *whole);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        copy->sides[side] = network_of(copy, arena, parts[side]);
    copy->at = stand_ins_at;
    copy->concerns = concerns_all;
    copy->wavers = stand_in_wavers;
    copy->borders.count = 0;
    copy->tracks = false;
    return copy;
}

struct transition *transition_new(struct reading *reading, const struct network *before,
                                  const struct network *after)
{
    struct arena *arena = reading->arena;
    struct whole *whole = ARENA_NEW(arena, struct whole);
    struct transition *transition = &whole->transition;
    *transition = (struct transition){arena,
                                      {before, after},
                                      .edits = {table_by_pointer(arena), table_by_pointer(arena)},
                                      .meaning = meaning,
                                      .at = network_at,
                                      .concerns = concerns,
                                      .wavers = concerns,
                                      .edits_end = edits_end};
    if (part_of(before, true) || part_of(after, true))
        whole->design = design_compare(transition, part_of(before, true), part_of(after, true));
    transition->reroutes = transition->changes.count;
    if (part_of(before, false) || part_of(after, false)) {
        whole->aws = aws_compare(transition, part_of(before, false), part_of(after, false));
        transition->advise = aws_advise;
        transition->makes_tables = true;
        transition->stand_ins = find_stand_ins(whole);
    }
    return transition;
}
