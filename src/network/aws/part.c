#include "network/aws/part.h"

#include "network/aws/forwarding/crowds.h"
#include "network/aws/forwarding/transit.h"
#include "network/aws/naming/endpoints.h"

static const struct {
    const struct stop *stop;
    enum object_kind object;
} stops[] = {
#define LIST_STOP(KIND, name, object) {&name##_stop, object},
    AWS_STOPS(LIST_STOP)};

static const struct stop *stop_at(const struct spot *spot)
{
    const struct stop *sorting = crowd_stop(spot);
    return sorting ? sorting : stops[spot->port.kind].stop;
}

static void describe(const struct spot *spot, struct stage *stage)
{
    if (stop_at(spot)->describe)
        stop_at(spot)->describe(spot, stage);
}

static void follow(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (stop_at(spot)->follow)
        stop_at(spot)->follow(spot, exit, move);
}

static void repair(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (stop_at(spot)->repair)
        stop_at(spot)->repair(spot, exit, repairs);
}

static void explain(const struct step *step, struct account *account)
{
    if (stop_at(&step->spot)->explain)
        stop_at(&step->spot)->explain(step, account);
}

static bool is_in(const struct subnet *subnet, const struct thing *thing)
{
    return thing == subnet->thing || thing == subnet->vpc->thing;
}

static bool crosses(const struct spot *spot, const struct endpoint *endpoint)
{
    const struct named *named = named_of(estate_at(spot), endpoint);
    enum object_kind object = stops[spot->port.kind].object;
    const struct nic *nic = object == OF_NIC ? spot->port.object : NULL;
    if (!named || crowd_stop(spot))
        return false;
    if (!named->thing && endpoint == internet_endpoint(estate_at(spot)))
        return spot->port.kind == STOP_INTERNET;
    if (!named->thing || named->thing->kind == AWS_ELASTIC_IP) {
        VEC_EACH (member, &endpoint->members)
            if (nic && (*member)->data == nic)
                return true;
        return false;
    }
    const struct thing *thing = named->thing;
    if (stop_at(spot)->crosses && stop_at(spot)->crosses(spot, thing))
        return true;
    if (nic)
        return thing == nic->owner || thing == nic->interface || is_in(nic->subnet, thing);
    if (object == OF_SUBNET)
        return is_in(spot->port.object, thing);
    if (object == OF_VPC)
        return thing == ((const struct vpc *)spot->port.object)->thing;
    return object == OF_THING && attachment_for(object_at(spot)) == attachment_for(named->thing);
}

static bool attach(struct part *part, const struct attachment *attachment, struct port *inward,
                   struct diags *diags)
{
    struct estate *estate = (struct estate *)part;
    thing_vec things = things_named(estate, attachment->name);
    if (things.count != 1) {
        string_vec names = {0};
        aws_names(part, estate->arena, &names);
        return things.count ? diag_error(diags, attachment->at, "'%s' names more than one resource",
                                         attachment->name)
                            : diag_unknown(diags, attachment->at, "endpoint", attachment->name,
                                           names.items, names.count);
    }
    struct cable cable = {things.items[0], *attachment};
    if (cable.thing->kind != AWS_VPN_GATEWAY && !attachment_is_remote(cable.thing))
        return diag_error(
            diags, attachment->at,
            "a link to AWS must end at a VPN gateway, a VPN or Direct Connect connection, or the "
            "transit gateway attachment of one; '%s' is none of these",
            attachment->name);
    vec_push(estate->arena, &estate->cables, arena_copy(estate->arena, &cable, sizeof cable));
    *inward = inward_port(cable.thing);
    return true;
}

static unsigned families_of(const struct address *addresses, uint32_t count)
{
    unsigned families = 0;
    for (const struct address *address = addresses; count--; address++)
        families |= address->value && address->value->kind == VALUE_RANGE ? address->value->family
                                                                          : FAMILY_V4 | FAMILY_V6;
    return families;
}

static void explain_no_call(const struct member *sender, const struct member *receiver,
                            struct arena *arena, struct account *account)
{
    unsigned own = families_of(sender->sources.items, sender->sources.count);
    bool shares_family = own & families_of(receiver->targets.items, receiver->targets.count);
    const struct nic *nic = receiver->data;
    const char *family = own == FAMILY_V6 ? "IPv6" : "IPv4";
    *account = (struct account){
        "route-table", receiver->name, .at = nic ? thing_span(nic->owner) : NO_SPAN,
        .code = shares_family ? "NO_PATH" : "UNASSOCIATED_COMPONENT", .fixed = shares_family};
    account->text = shares_family ? "the packets asked about do not have the addresses of these two"
                                  : arena_printf(arena, "has no %s address, and %s has no other",
                                                 family, sender->name);
    account->fix = shares_family ? NULL : "give both an address of the same family";
}

const struct part_class aws_part_class = {describe,
                                          follow,
                                          repair,
                                          explain,
                                          crosses,
                                          aws_select,
                                          aws_names,
                                          attach,
                                          aws_draw,
                                          .blur = crowd_owner,
                                          .explain_no_call = explain_no_call};
