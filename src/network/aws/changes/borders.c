/* The gateways past which the inputs describe nothing: to a site, or to a VPC of someone else's.
 * No host stands for what lies beyond them, and yet a change can let that in or cut it off. */
#include "network/aws/changes/units.h"

#include "network/aws/forwarding/transit.h"
#include "network/aws/naming/endpoints.h"

static bool is_elsewhere(const struct thing *thing)
{
    return thing && (!thing->record || thing->record->resource->is_lookup);
}

/* A linked design describes what is beyond. */
static bool is_cabled(struct thing *thing)
{
    VEC_EACH (cable, &thing->estate->cables)
        if (attachment_for((*cable)->thing) == thing ||
            thing_get((*cable)->thing, AWS_PARENT) == thing)
            return true;
    return false;
}

static bool is_border(struct thing *thing)
{
    struct thing *gateway = thing_get(thing, AWS_PARENT);
    if (thing->kind == AWS_PEERING)
        return is_elsewhere(thing_get(thing, AWS_IN_VPC)) ||
               is_elsewhere(thing_get(thing, AWS_PEER));
    if (attachment_is(thing, "vpc"))
        return is_elsewhere(gateway) || is_elsewhere(thing_get(thing, AWS_IN_VPC));
    if (attachment_is(thing, "peering"))
        return is_elsewhere(peering_end(thing, 0)) || is_elsewhere(peering_end(thing, 1));
    /* The connections of a VPN gateway are behind it. */
    return attachment_for(thing) == thing && !(gateway && gateway->kind == AWS_VPN_GATEWAY) &&
           !is_cabled(thing);
}

static bool is_unambiguous(const struct aws_changes *changes, const char *name)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (changes->estates[side] && things_named(changes->estates[side], name).count > 1)
            return false;
    return true;
}

static void add_border(struct aws_changes *changes, struct thing *thing)
{
    struct transition *transition = changes->transition;
    const char *name = thing_name(thing);
    if (is_unambiguous(changes, name) || (name = thing->id))
        strings_add_once(transition->arena, &transition->borders, name);
}

void aws_find_borders(struct aws_changes *changes)
{
    static const enum aws_kind kinds[] = {AWS_VPN_GATEWAY, AWS_CONNECTION, AWS_PEERING,
                                          AWS_TRANSIT_ATTACHMENT};
    for (enum side side = SIDE_COUNT; side--;) {
        for (size_t i = 0; changes->estates[side] && i < G_N_ELEMENTS(kinds); i++) {
            thing_vec things = estate_all(changes->estates[side], kinds[i]);
            VEC_EACH (thing, &things)
                if (is_border(*thing))
                    add_border(changes, *thing);
        }
    }
}
