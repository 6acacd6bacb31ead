/* Reading a thing's facts, and following references both ways. */
#include "network/aws/estate/estate.h"

#include "network/aws/estate/defaults.h"
#include "network/aws/model/symbols.h"

#include <string.h>

bool cursor_next(struct cursor *cursor)
{
    const struct aws_record *record = cursor->record;
    while (record && cursor->at < record->count) {
        const struct aws_fact *fact = &record->facts[cursor->at++];
        if (fact->key != cursor->key)
            continue;
        if (fact->form == AWS_KNOWN || fact->form == AWS_CHOICE) {
            const char *doubt = fact->form == AWS_CHOICE ? cursor->doubt : NULL;
            cursor->item = (struct item){fact->text, doubt, fact->at, false};
            return true;
        }
        cursor->doubt = fact->text;
        if (cursor->at < record->count && fact[1].form == AWS_CHOICE)
            continue;
        cursor->item = (struct item){NULL, fact->text, fact->at, fact->form == AWS_SYMBOL};
        return true;
    }
    return false;
}

struct item thing_item(const struct thing *thing, enum aws_key key)
{
    EACH_ITEM (each, thing, key) {
        if (each.item.doubt)
            each.item.text = NULL;
        return each.item;
    }
    return (struct item){0};
}

bool thing_has(const struct thing *thing, enum aws_key key)
{
    return thing && aws_record_fact(thing->record, key);
}

bool thing_says(const struct thing *thing, enum aws_key key, const char *text)
{
    return thing && aws_record_says(thing->record, key, text);
}

static const char *text_of(const struct thing *thing, enum aws_key key, const char **doubt)
{
    struct item item = thing_item(thing, key);
    if (doubt && !*doubt)
        *doubt = item.doubt;
    return item.text;
}

bool thing_truth(const struct thing *thing, enum aws_key key, bool otherwise, const char **doubt)
{
    const char *text = text_of(thing, key, doubt);
    return text ? text[0] == 't' : otherwise;
}

int thing_number(const struct thing *thing, enum aws_key key, int otherwise, const char **doubt)
{
    const char *text = text_of(thing, key, doubt);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

bool thing_is_implicit(const struct thing *thing)
{
    return thing->is_implicit && !thing->adoption_doubt;
}

bool thing_is_dumped(const struct thing *thing)
{
    return thing->record && thing->scope->is_dump;
}

static bool shares_its_name(const struct thing *thing)
{
    const struct aws_index *index = thing->estate->index;
    const struct aws_resource *resource = thing->record->resource;
    struct mentions mentions = aws_index_mentions(index, resource->name);
    VEC_EACH (mention, &mentions) {
        const struct aws_resource *other = index->model->records.items[mention->record]->resource;
        if (other->name == resource->name && other->side == resource->side &&
            other->scope->name != resource->scope->name)
            return true;
    }
    return false;
}

const char *thing_name(const struct thing *thing)
{
    if (!thing->record)
        return thing->id && !thing->is_symbol ? thing->id : "(unknown)";
    const char *name = thing->record->resource->name;
    if (thing->scope->name && !thing->scope->is_dump && shares_its_name(thing))
        name = estate_words(thing->estate, "%s/%s", thing->scope->name, name);
    if (thing_is_implicit(thing))
        name = estate_words(thing->estate, "%s/%s", name, thing_item(thing, AWS_MODE).text);
    return name;
}

const char *aws_kind_name(enum aws_kind kind)
{
    static const char *const names[AWS_KIND_COUNT + 1] = {
        [AWS_VPC] = "vpc",
        [AWS_SUBNET] = "subnet",
        [AWS_ROUTE_TABLE] = "route-table",
        [AWS_ACL] = "network-acl",
        [AWS_GROUP] = "security-group",
        [AWS_HOST] = "host",
        [AWS_INTERFACE] = "interface",
        [AWS_ELASTIC_IP] = "elastic-ip",
        [AWS_INTERNET_GATEWAY] = "internet-gateway",
        [AWS_EGRESS_GATEWAY] = "egress-only-gateway",
        [AWS_NAT_GATEWAY] = "nat-gateway",
        [AWS_PEERING] = "peering",
        [AWS_VPN_GATEWAY] = "vpn-gateway",
        [AWS_CONNECTION] = "connection",
        [AWS_TRANSIT_GATEWAY] = "transit-gateway",
        [AWS_TRANSIT_TABLE] = "tgw-route-table",
        [AWS_TRANSIT_ATTACHMENT] = "tgw-attachment",
        [AWS_ENDPOINT] = "endpoint",
        [AWS_ENDPOINT_SERVICE] = "endpoint-service",
        [AWS_BALANCER] = "load-balancer",
        [AWS_TARGET_GROUP] = "target-group",
        [AWS_FIREWALL] = "firewall",
        [AWS_UNMODELLED] = "unmodelled",
    };
    return names[kind];
}

const char *thing_kind_name(const struct thing *thing)
{
    const char *type = thing->kind == AWS_HOST ? thing_item(thing, AWS_TYPE).text : NULL;
    return type ? type : aws_kind_name(thing->kind);
}

bool thing_is_listed(struct thing *thing)
{
    return estate_mentioning(thing->estate, thing->id, AWS_ATTACHMENT, AWS_PARENT).count > 0;
}

span thing_span(const struct thing *thing)
{
    return thing && thing->record ? thing->record->at : NO_SPAN;
}

const char *thing_hides(struct thing *thing)
{
    if (!thing->record)
        return thing->doubt;
    if (thing->kind == AWS_UNMODELLED || thing->record->resource->is_lookup) {
        const char *description = thing_item(thing, AWS_DESCRIPTION).text;
        if (thing->kind == AWS_UNMODELLED && description)
            return description;
        const char *type = thing->record->resource->type;
        return thing->kind == AWS_UNMODELLED
                   ? estate_words(thing->estate, "%s (%s) is not modelled", thing_name(thing),
                                  type ? type : "of no known type")
                   : estate_words(thing->estate,
                                  "%s is only looked up; add the state, template or dump that "
                                  "describes it",
                                  thing_name(thing));
    }
    link_vec meddlers = thing_referrers(thing, AWS_UNMODELLED, AWS_SUBJECT);
    return meddlers.count ? thing_hides(meddlers.items[0].thing) : NULL;
}

const char *thing_lacks(struct thing *thing, enum aws_kind kind)
{
    static const char *const commands[AWS_KIND_COUNT] = {
        [AWS_SUBNET] = "ec2 describe-subnets",
        [AWS_ROUTE_TABLE] = "ec2 describe-route-tables",
        [AWS_ACL] = "ec2 describe-network-acls",
        [AWS_GROUP] = "ec2 describe-security-groups",
        [AWS_INTERFACE] = "ec2 describe-network-interfaces",
        [AWS_INTERNET_GATEWAY] = "ec2 describe-internet-gateways",
        [AWS_CONNECTION] = "ec2 describe-vpn-connections",
        [AWS_TRANSIT_ATTACHMENT] = "ec2 describe-transit-gateway-attachments",
        [AWS_LISTENER] = "elbv2 describe-listeners",
    };
    if (thing_is_dumped(thing) && !(thing->scope->listed >> kind & 1) && commands[kind])
        return estate_words(thing->estate, "the dump of %s lacks the output of `aws %s`; add it",
                            thing_name(thing), commands[kind]);
    return thing_hides(thing);
}

static const char *may_be(const struct thing *unknown, const struct thing *other)
{
    if (!thing_is_missing(unknown) || (unknown->id && !unknown->is_symbol))
        return NULL;
    /* A parameter cannot name what its own stack makes. */
    bool is_own = other->record && other->scope == unknown->scope &&
                  !other->record->resource->is_lookup && unknown->is_symbol;
    return is_own ? NULL : unknown->doubt;
}

bool things_may_match(const struct thing *a, const struct thing *b, const char **doubt)
{
    const char *perhaps = a == b ? NULL : first_doubt(may_be(a, b), may_be(b, a));
    *doubt = first_doubt(*doubt, perhaps);
    return a == b || perhaps;
}

void links_add(struct estate *estate, link_vec *links, struct link link)
{
    VEC_EACH (old, links)
        if (old->thing == link.thing) {
            old->doubt = link.doubt ? old->doubt : NULL;
            return;
        }
    vec_push(estate->arena, links, link);
}

void links_add_all(struct estate *estate, link_vec *links, link_vec more, const char *doubt)
{
    VEC_EACH (link, &more)
        links_add(estate, links, (struct link){link->thing, first_doubt(doubt, link->doubt)});
}

link_vec links_of_kind(link_vec links, enum aws_kind kind, bool or_missing)
{
    link_vec kept = {0};
    VEC_EACH (link, &links)
        if (link->thing->kind == kind || (or_missing && thing_is_missing(link->thing)))
            vec_push(link->thing->estate->arena, &kept, *link);
    return kept;
}

link_vec thing_follow(const struct thing *thing, enum aws_key key)
{
    link_vec links = {0};
    EACH_ITEM (each, thing, key) {
        struct thing *target = thing_of_item(thing, &each.item);
        const char *doubt = each.item.text ? each.item.doubt : NULL;
        if (!target->is_absent)
            links_add(
                thing->estate, &links,
                (struct link){target, target->record ? first_doubt(doubt, target->doubt) : doubt});
    }
    return links;
}

struct thing *thing_get(const struct thing *thing, enum aws_key key)
{
    struct item item = thing_item(thing, key);
    struct thing *target = item.text || item.doubt ? thing_of_item(thing, &item) : NULL;
    return target && !target->is_absent ? target : NULL;
}

static bool same_text(const struct aws_index *index, const char *text, const char *wanted)
{
    const char *owner = aws_address_owner(index->model, text);
    text = owner ? owner : text;
    uint32_t record = text == wanted ? NO_RECORD : aws_index_find(index, text);
    return text == wanted || (record != NO_RECORD && record == aws_index_find(index, wanted));
}

/* The mention may be from a version that is absent, so look at the thing as it is. */
static bool mentions_it(const struct thing *thing, enum aws_key key, const char *text,
                        const char **doubt)
{
    bool found = false;
    EACH_ITEM (each, thing, key) {
        const struct item *item = &each.item;
        if (item->text ? !same_text(thing->estate->index, item->text, text) : item->doubt != text)
            continue;
        *doubt = item->text ? item->doubt : NULL;
        found = true;
        if (!*doubt)
            break;
    }
    return found;
}

link_vec estate_mentioning(struct estate *estate, const char *text, enum aws_kind kind,
                           enum aws_key key)
{
    link_vec links = {0};
    uint32_t stamp = ++estate->stamp;
    struct mentions mentions = aws_index_mentions(estate->index, text);
    VEC_EACH (mention, &mentions) {
        if (mention->kind != kind || mention->key != key)
            continue;
        struct thing *thing = estate_thing(estate, mention->record);
        const char *doubt = NULL;
        if (thing->stamp == stamp || !mentions_it(thing, key, text, &doubt))
            continue;
        thing->stamp = stamp;
        vec_push(estate->arena, &links, (struct link){thing, first_doubt(doubt, thing->doubt)});
    }
    return links;
}

link_vec thing_referrers(struct thing *thing, enum aws_kind kind, enum aws_key key)
{
    struct estate *estate = thing->estate;
    link_vec links = estate_mentioning(estate, thing->id, kind, key);
    VEC_EACH (mention, &estate->index->loose[kind]) {
        struct thing *referrer = mention->key == key ? estate_thing(estate, mention->record) : NULL;
        EACH_ITEM (each, referrer, key) {
            const char *doubt = NULL;
            if (!each.item.text && referrer != thing &&
                things_may_match(thing_of_item(referrer, &each.item), thing, &doubt))
                links_add(estate, &links,
                          (struct link){referrer, first_doubt(doubt, referrer->doubt)});
        }
    }
    return links;
}

link_vec thing_joined(struct thing *thing, enum aws_kind kind, enum aws_key from, enum aws_key to)
{
    link_vec joined = {0}, joints = thing_referrers(thing, kind, from);
    VEC_EACH (joint, &joints)
        links_add_all(thing->estate, &joined, thing_follow(joint->thing, to), joint->doubt);
    return joined;
}
