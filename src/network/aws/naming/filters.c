/* The filters of selectors: tag, type, subnet and vpc. */
#include "network/aws/naming/endpoints.h"

#include "network/aws/forwarding/lists.h"
#include "network/aws/model/symbols.h"

#include <string.h>

/* Besides these, a type is a word of thing_kind_name, or a resource type as its tool has it. */
static const struct type {
    const char *name;
    enum aws_kind kind;
    const char *words; /* the values of AWS_TYPE that it covers; NULL for all */
} types[] = {
    {"database", AWS_HOST, " rds elasticache opensearch redshift docdb neptune memorydb dax "},
    {"host", AWS_HOST},
    {"instance", AWS_HOST, " instance "},
    {"ec2", AWS_HOST, " instance autoscaling "},
    {"autoscaling", AWS_HOST, " autoscaling "},
    {"lambda", AWS_HOST, " lambda "},
    {"ecs", AWS_HOST, " ecs "},
    {"eks", AWS_HOST, " eks eks-nodes eks-pods "},
    {"rds", AWS_HOST, " rds "},
    {"elasticache", AWS_HOST, " elasticache "},
    {"opensearch", AWS_HOST, " opensearch "},
    {"redshift", AWS_HOST, " redshift "},
    {"efs", AWS_HOST, " efs "},
    {"alb", AWS_BALANCER, " application "},
    {"nlb", AWS_BALANCER, " network "},
    {"elb", AWS_BALANCER},
    {"AWS::EC2::Instance", AWS_HOST, " instance "},
    {"AWS::EC2::InternetGateway", AWS_INTERNET_GATEWAY},
    {"AWS::EC2::EgressOnlyInternetGateway", AWS_EGRESS_GATEWAY},
    {"AWS::EC2::NatGateway", AWS_NAT_GATEWAY},
    {"AWS::EC2::VPNGateway", AWS_VPN_GATEWAY},
    {"AWS::EC2::VPNConnection", AWS_CONNECTION},
    {"AWS::EC2::VPCPeeringConnection", AWS_PEERING},
    {"AWS::EC2::TransitGateway", AWS_TRANSIT_GATEWAY},
    {"AWS::EC2::TransitGatewayAttachment", AWS_TRANSIT_ATTACHMENT},
    {"AWS::EC2::VPCEndpoint", AWS_ENDPOINT},
    {"AWS::EC2::VPCEndpointService", AWS_ENDPOINT_SERVICE},
    {"AWS::EC2::SecurityGroup", AWS_GROUP},
    {"AWS::EC2::Subnet", AWS_SUBNET},
    {"AWS::EC2::VPC", AWS_VPC},
    {"AWS::ElasticLoadBalancing::LoadBalancer", AWS_BALANCER, " classic "},
    {"AWS::ElasticLoadBalancingV2::LoadBalancer", AWS_BALANCER, " application network gateway "},
    {"AWS::NetworkFirewall::Firewall", AWS_FIREWALL},
    {"AWS::NetworkFirewall::NetworkFirewall", AWS_FIREWALL},
};

static const char any_interface[] = "AWS::EC2::NetworkInterface";

static const struct type *find_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (!g_ascii_strcasecmp(types[i].name, name))
            return &types[i];
    return NULL;
}

static enum aws_kind find_kind(const char *name)
{
    enum aws_kind kind = 0;
    while (kind < AWS_KIND_COUNT &&
           (!aws_kind_name(kind) || g_ascii_strcasecmp(aws_kind_name(kind), name)))
        kind++;
    return kind;
}

static bool check_type(struct estate *estate, const struct filter *filter, struct diags *diags)
{
    const char *name = filter->value;
    if (find_type(name) || find_kind(name) < AWS_KIND_COUNT || g_str_has_prefix(name, "AWS::") ||
        g_str_has_prefix(name, "aws_"))
        return true;
    thing_vec hosts = estate_all(estate, AWS_HOST);
    VEC_EACH (host, &hosts)
        if (thing_says(*host, AWS_TYPE, name))
            return true;
    string_vec known = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        vec_push(estate->arena, &known, types[i].name);
    for (enum aws_kind kind = 0; kind < AWS_KIND_COUNT; kind++)
        if (aws_kind_name(kind))
            vec_push(estate->arena, &known, aws_kind_name(kind));
    return diag_unknown(diags, filter->at, "type", name, known.items, known.count);
}

bool filter_check(struct estate *estate, const struct filter *filter, struct diags *diags)
{
    static const char *const keys[] = {"tag", "type", "subnet", "vpc", NULL};
    if (!g_strv_contains(keys, filter->key))
        return diag_unknown(diags, filter->at, "filter", filter->key, keys, G_N_ELEMENTS(keys) - 1);
    return strcmp(filter->key, "type") != 0 || check_type(estate, filter, diags);
}

static bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool has_type(struct thing *thing, const char *name)
{
    const struct type *type = find_type(name);
    const char *own = thing_item(thing, AWS_TYPE).text, *declared = thing->record->resource->type;
    if (!g_ascii_strcasecmp(name, any_interface))
        return is_listed_by_default(thing) && nics_of(thing).count;
    if (!own && thing->kind == AWS_BALANCER)
        own = "application";
    if (type)
        return type->kind == thing->kind && (!type->words || (own && has_word(type->words, own)));
    if (find_kind(name) < AWS_KIND_COUNT)
        return thing->kind == find_kind(name);
    if (thing->kind == AWS_HOST && own && !g_ascii_strcasecmp(own, name))
        return true;
    return declared && !g_ascii_strcasecmp(declared, name) && !thing_is_implicit(thing) &&
           (thing->kind != AWS_INTERFACE || is_listed_by_default(thing));
}

/* `wanted` is KEY=VALUE or KEY, and may be a glob. */
static bool has_tag(const struct thing *thing, const char *wanted, const char **doubt)
{
    size_t key_length = strcspn(wanted, "=");
    bool is_glob = strpbrk(wanted, "*?") != NULL;
    const char *perhaps = NULL;
    EACH_ITEM (each, thing, AWS_TAG) {
        /* A tag whose value is unknown has its key where the doubt would be. */
        const char *tag = each.item.text ? each.item.text : each.item.doubt;
        bool has_key = !strncmp(tag, wanted, key_length) && tag[key_length] == '=';
        bool matches = (has_key && !wanted[key_length]) ||
                       (each.item.text &&
                        (is_glob ? g_pattern_match_simple(wanted, tag) : !strcmp(wanted, tag)));
        if (matches && (!each.item.text || !each.item.doubt))
            return true;
        if (matches)
            perhaps = each.item.doubt;
        else if (!each.item.text && (has_key || !strchr(tag, '=')))
            perhaps =
                estate_words(thing->estate, "the tags of %s are not all known", thing_name(thing));
    }
    *doubt = first_doubt(*doubt, perhaps);
    return perhaps != NULL;
}

static bool goes_by(struct thing *thing, const char *name)
{
    if (!thing->record)
        return thing->id && !strcmp(thing->id, name);
    if (strpbrk(name, "*?"))
        return thing_matches_glob(thing, name);
    thing_vec named = things_named(thing->estate, name);
    VEC_EACH (other, &named)
        if (*other == thing)
            return true;
    return false;
}

static bool lies_in(struct thing *thing, const struct filter *filter)
{
    bool by_vpc = filter->key[0] == 'v';
    nic_vec nics = nics_of(thing);
    VEC_EACH (nic, &nics)
        if (goes_by(by_vpc ? (*nic)->subnet->vpc->thing : (*nic)->subnet->thing, filter->value))
            return true;
    link_vec vpcs = by_vpc && !nics.count ? gateway_vpcs(thing) : (link_vec){0};
    VEC_EACH (vpc, &vpcs)
        if (goes_by(vpc->thing, filter->value))
            return true;
    return false;
}

bool filter_passes(struct thing *thing, const struct filter *filter, const char **doubt)
{
    if (!strcmp(filter->key, "tag"))
        return has_tag(thing, filter->value, doubt);
    return strcmp(filter->key, "type") ? lies_in(thing, filter) : has_type(thing, filter->value);
}

static void add_owners(thing_vec *things, nic_vec nics)
{
    VEC_EACH (nic, &nics)
        vec_push(NULL, things, (*nic)->owner);
}

static bool add_tagged(struct estate *estate, const char *tag, thing_vec *things)
{
    if (!strchr(tag, '=') || strpbrk(tag, "*?") || estate->index->has_unknown_tags)
        return false;
    struct mentions mentions =
        aws_index_mentions(estate->index, aws_symbols_find(estate->index->model->symbols, tag));
    VEC_EACH (mention, &mentions)
        if (mention->key == AWS_TAG)
            vec_push(NULL, things, estate_thing(estate, mention->record));
    return true;
}

bool filter_candidates(struct estate *estate, const struct filter *filter, thing_vec *things)
{
    if (!strcmp(filter->key, "tag"))
        return add_tagged(estate, filter->value, things);
    if (!strcmp(filter->key, "type")) {
        const struct type *type = find_type(filter->value);
        enum aws_kind kind = type ? type->kind : find_kind(filter->value);
        thing_vec all = kind < AWS_KIND_COUNT ? estate_all(estate, kind) : (thing_vec){0};
        VEC_EACH (thing, &all)
            vec_push(NULL, things, *thing);
        return kind < AWS_KIND_COUNT;
    }
    thing_vec places =
        strpbrk(filter->value, "*?") ? (thing_vec){0} : things_named(estate, filter->value);
    VEC_EACH (place, &places) {
        if ((*place)->kind == AWS_SUBNET)
            add_owners(things, subnet_nics(subnet_of(*place)));
        if ((*place)->kind != AWS_VPC)
            continue;
        add_owners(things, vpc_nics(vpc_of(*place)));
        link_vec endpoints = thing_referrers(*place, AWS_ENDPOINT, AWS_IN_VPC);
        VEC_EACH (endpoint, &endpoints)
            vec_push(NULL, things, endpoint->thing);
    }
    return places.count > 0;
}
