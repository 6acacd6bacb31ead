/* Types that have no table of their own. One with subnets owns interfaces. One that could carry
 * traffic or change the network unseen is marked as not modelled. The rest do not matter. */
#include "network/aws/cloudformation/making.h"

#include <string.h>

static bool ends_with_any(const char *text, const char *const *endings)
{
    for (; *endings; endings++)
        if (g_str_has_suffix(text, *endings))
            return true;
    return false;
}

static bool holds_any(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(text, *parts))
            return true;
    return false;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Returns AWS_KEY_COUNT for a property that says nothing of the network. */
static enum aws_key key_for(const char *name)
{
    if (ends_with_any(name, WORDS("SubnetId", "SubnetIds", "Subnets", "SubnetGroupName",
                                  "SubnetGroupIdentifier", "SubnetIdList")))
        return AWS_IN_SUBNET;
    if (ends_with_any(name, WORDS("SecurityGroupId", "SecurityGroupIds", "SecurityGroups",
                                  "SecurityGroupIdList", "SecurityGroup")))
        return AWS_IN_GROUP;
    if (ends_with_any(name,
                      WORDS("PubliclyAccessible", "AssignPublicIp", "AssociatePublicIpAddress")))
        return AWS_PUBLIC;
    return AWS_KEY_COUNT;
}

static bool mentions_subnets(const struct node *node)
{
    NODE_EACH (item, node)
        if ((item->key && key_for(item->key) == AWS_IN_SUBNET) || mentions_subnets(item))
            return true;
    return false;
}

struct settings {
    struct making *host;
    uint64_t put; /* a bit for each key that was put */
};

static void put_network_setting(void *data, const char *name, struct datum value)
{
    struct settings *settings = data;
    enum aws_key key = key_for(name ?: "");
    bool is_structure = value.kind == DATUM_MAP || (value.kind == DATUM_LIST && value.count &&
                                                    value.items[0].kind == DATUM_MAP);
    if (key == AWS_KEY_COUNT || is_structure)
        each_value(settings->host->cfn, value, put_network_setting, settings);
    else if (put_datum(settings->host, key, value))
        settings->put |= (uint64_t)1 << key;
}

static void put_not_stated(struct making *host, enum aws_key key, const char *what)
{
    aws_put_unknown(&host->draft, key,
                    arena_printf(host->cfn->arena,
                                 "%s does not state %s, and the default of %s is not modelled",
                                 host->declaration->logical_id, what, host->declaration->type_name),
                    host->draft.at);
}

static void put_other_host(struct making *host)
{
    const char *type = host->declaration->type_name, *service = type + strlen("AWS::");
    struct settings settings = {host};
    aws_put(&host->draft, AWS_TYPE, arena_strndup(host->cfn->arena, service, strcspn(service, ":")),
            NO_SPAN);
    put_network_setting(&settings, NULL, host->properties);
    put_placement(host);
    uint64_t put = settings.put;
    if (!(put >> AWS_IN_GROUP & 1))
        put_not_stated(host, AWS_IN_GROUP, "its security groups");
    bool is_private = holds_any(
        type, WORDS("::DocDB", "::Neptune", "::MemoryDB", "::DAX", "::FSx", "::Route53Resolver",
                    "::RDS::", "::CodeBuild", "::Glue", "::VpcLink", "::VpcConnector",
                    "::InstanceConnectEndpoint", "::Synthetics", "::SecretsManager", "::Events"));
    if (!(put >> AWS_PUBLIC & 1) && is_private)
        aws_put_truth(&host->draft, AWS_PUBLIC, false);
    else if (!(put >> AWS_PUBLIC & 1))
        put_not_stated(host, AWS_PUBLIC, "whether it has a public address");
}

static void put_unmodelled(struct making *making)
{
    struct declaration *declaration = making->declaration;
    aws_put(&making->draft, AWS_DESCRIPTION,
            type_nests(declaration->type_name)
                ? nested_stack_doubt(declaration)
                : arena_printf(making->cfn->arena, "%s is %s %s, which is not modelled",
                               declaration->logical_id, *declaration->type_name == 'A' ? "an" : "a",
                               declaration->type_name),
            declaration->at);
}

/* The ids in a resource's properties. Text that is not known could be an id too, but only of
 * something outside these templates. */
struct given {
    struct cfn *cfn;
    bool only_rule_holders;
    VEC(struct datum) ids;
};

static bool holds_rules(const struct symbol *symbol)
{
    if (symbol->resource)
        return ends_with_any(symbol->resource->type_name,
                             WORDS("::SecurityGroup", "RouteTable", "::NetworkAcl", "::PrefixList",
                                   "::TargetGroup", "::Listener", "::RuleGroup",
                                   "::FirewallPolicy"));
    return declaration_is(symbol->owner, "AWS::EC2::VPC");
}

static void find_ids(void *data, G_GNUC_UNUSED const char *key, struct datum datum)
{
    struct given *given = data;
    struct cfn *cfn = given->cfn;
    each_value(cfn, datum, find_ids, given);
    if (datum.kind != DATUM_TEXT)
        return;
    const char *start, *text = datum.text;
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &text));)
        if ((symbol->resource || symbol->owner) &&
            (!given->only_rule_holders || holds_rules(symbol)))
            vec_push(
                cfn->arena, &given->ids,
                datum_text(symbol->resource ? symbol->resource->id : symbol->stand_in, datum.at));
    const char *pattern = given->only_rule_holders ? "^(sg|acl|pl|(tgw-)?rtb)-[0-9a-f]{8,17}$"
                                                   : "^([a-z-]+-[0-9a-f]{8,17}|arn:[[:graph:]]+)$";
    g_auto(GStrv) words = g_strsplit(datum.text, ",", -1);
    for (char **word = words; *word; word++)
        if (strpbrk(*word, "-:") && g_regex_match_simple(pattern, *word, 0, 0))
            vec_push(cfn->arena, &given->ids,
                     datum_text(arena_strdup(cfn->arena, *word), datum.at));
}

/* Custom resources are everywhere, and few touch the network. One that is handed a list of rules or
 * routes is taken to. */
static struct given ids_given(struct declaration *declaration)
{
    struct given given = {declaration->stack->cfn, is_custom(declaration)};
    find_ids(&given, NULL, declaration_properties(declaration));
    return given;
}

static void put_meddler(struct making *making)
{
    struct given given = ids_given(making->declaration);
    put_unmodelled(making);
    VEC_EACH (id, &given.ids)
        aws_put(&making->draft, AWS_SUBJECT, id->text, id->at);
}

const struct resource_type *other_type(struct declaration *declaration)
{
    static const struct resource_type host = {NULL, AWS_HOST, .more = put_other_host},
                                      unmodelled = {NULL, AWS_UNMODELLED, .more = put_unmodelled},
                                      meddler = {NULL, AWS_UNMODELLED, .more = put_meddler};
    static const struct property subnets[] = {{"SubnetIds[]", AWS_IN_SUBNET}, {0}};
    static const struct resource_type subnet_group = {NULL, AWS_SUBNET_GROUP, NULL, subnets};
    const char *type = declaration->type_name;
    if (declaration->child)
        return NULL;
    if (is_custom(declaration))
        return ids_given(declaration).ids.count ? &meddler : NULL;
    if (type_nests(type) || !g_str_has_prefix(type, "AWS::") ||
        holds_any(type,
                  WORDS("::MODULE", "::StackSet", "::CloudFormationProvisionedProduct",
                        "::RouteServerPropagation", "::GlobalAccelerator::EndpointGroup",
                        "::ElasticBeanstalk::Environment", "::VPCEncryptionControl",
                        "::FMS::Policy", "::TransitGatewayPolicyTable", "::ExpressGatewayService")))
        return &meddler;
    if (holds_any(type, WORDS("::EC2::ClientVpn", "::EC2::CarrierGateway", "::EC2::LocalGateway",
                              "::EC2::VerifiedAccessEndpoint", "::EC2::VPNConcentrator",
                              "::EC2::TransitGatewayMulticast",
                              "::NetworkManager::", "::VpcLattice::", "VirtualInterface",
                              "::CloudFront::VpcOrigin", "::ODB::")))
        return &unmodelled;
    if (g_str_has_suffix(type, "SubnetGroup"))
        return &subnet_group;
    return mentions_subnets(node_get(declaration->node, "Properties")) &&
                   !holds_any(type, WORDS("::IAM::", "::Lambda::Function", "::Serverless::Function",
                                          "::Config::", "::SSM::", "::EC2::FlowLog"))
               ? &host
               : NULL;
}
