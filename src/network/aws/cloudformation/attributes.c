/* What Ref and Fn::GetAtt give for a resource. Most attributes are only another name for it. */
#include "network/aws/cloudformation/stack.h"

#include "network/aws/cloudformation/schema.h"

#include <string.h>

/* One use of an attribute. */
struct use {
    struct cfn *cfn;
    struct declaration *owner;
    const char *attribute, *detail;
    span at;
};

static const char *label(const struct use *use)
{
    return use->attribute
               ? arena_printf(use->cfn->arena, "%s.%s", use->owner->logical_id, use->attribute)
               : use->owner->logical_id;
}

static struct datum use_symbol(const struct use *use, const char *variant, struct symbol symbol)
{
    struct cfn *cfn = use->cfn;
    g_autofree char *identity = g_strdup_printf("%p %s", (void *)use->owner, variant);
    const char *text = g_hash_table_lookup(cfn->symbol_texts, identity);
    if (text)
        return datum_text(text, use->at);
    symbol.label = label(use);
    symbol.why =
        symbol.why ?: arena_printf(cfn->arena, "%s is not known before deployment", symbol.label);
    return datum_text(symbol_text(cfn, identity, symbol), use->at);
}

static struct datum itself(const struct use *use)
{
    bool has_plain_id = g_str_has_prefix(use->owner->type_name, "AWS::EC2::") &&
                        !strstr(use->attribute ?: "", "Arn");
    return use_symbol(use, has_plain_id ? "id" : "arn",
                      (struct symbol){has_plain_id ? ALPHABET_ID : ALPHABET_ARN,
                                      .stand_in = use->owner->id, .resource = use->owner});
}

static struct datum other_id(const struct use *use, const char *id)
{
    return use_symbol(use, id, (struct symbol){ALPHABET_ID, .stand_in = id, .owner = use->owner});
}

static struct datum opaque(const struct use *use)
{
    const char *why = NULL;
    if (is_custom(use->owner))
        why = arena_printf(use->cfn->arena,
                           "%s comes from a custom resource; give a dump of the deployed account",
                           label(use));
    return use_symbol(use, arena_printf(use->cfn->arena, ".%s", use->attribute ?: ""),
                      (struct symbol){.why = why, .is_computed = why != NULL});
}

static struct datum address(const struct use *use)
{
    const char *text = aws_address_of(use->cfn->model, use->owner->id, use->detail != NULL);
    /* An Elastic IP is referred to by its address as well as by its allocation. */
    bool names_it = declaration_is(use->owner, "AWS::EC2::EIP");
    return use_symbol(use, text,
                      (struct symbol){ALPHABET_ARN, .stand_in = text, .is_address = true,
                                      .resource = names_it ? use->owner : NULL});
}

static struct datum property(const struct use *use)
{
    struct datum value = declaration_property(use->owner, use->detail ?: use->attribute);
    return value.kind == DATUM_NONE ? opaque(use) : value;
}

static struct datum default_group(const struct use *use)
{
    return other_id(use, aws_implied_id(use->cfn->model, use->owner->id, AWS_ITS_DEFAULT_GROUP));
}

static struct datum default_acl(const struct use *use)
{
    return other_id(use, aws_implied_id(use->cfn->model, use->owner->id, AWS_ITS_DEFAULT_ACL));
}

/* Follows SubnetId to the subnet's attribute of the same name. */
static struct datum from_subnet(const struct use *use)
{
    struct declaration *subnet =
        declaration_of(use->cfn, declaration_property(use->owner, "SubnetId"));
    return declaration_is(subnet, "AWS::EC2::Subnet")
               ? attribute_value(subnet, use->attribute, use->at)
               : opaque(use);
}

struct datum ipv6_block(struct declaration *block)
{
    struct cfn *cfn = block->stack->cfn;
    struct datum own = declaration_property(block, "Ipv6CidrBlock");
    if (own.kind != DATUM_NONE)
        return own;
    if (declaration_property(block, "Ipv6IpamPoolId").kind != DATUM_NONE ||
        declaration_property(block, "Ipv6Pool").kind != DATUM_NONE)
        return datum_unknown(arena_printf(cfn->arena,
                                          "a pool gives %s its IPv6 block; state Ipv6CidrBlock",
                                          block->logical_id),
                             block->at);
    struct datum provided = declaration_property(block, "AmazonProvidedIpv6CidrBlock");
    if (provided.kind != DATUM_TEXT || datum_doubt(cfn, provided))
        return provided;
    return g_ascii_strcasecmp(provided.text, "true") == 0
               ? datum_text(aws_provided_ipv6(cfn->model, block->id), provided.at)
               : (struct datum){DATUM_NONE};
}

static struct datum own_ipv6_block(const struct use *use)
{
    return ipv6_block(use->owner);
}

static struct datum ipv6_blocks(const struct use *use)
{
    bool is_vpc = declaration_is(use->owner, "AWS::EC2::VPC");
    VEC(struct datum) blocks = {0};
    VEC_EACH (each, &use->owner->stack->declarations) {
        bool adds =
            *each == use->owner ||
            (declaration_is(*each,
                            is_vpc ? "AWS::EC2::VPCCidrBlock" : "AWS::EC2::SubnetCidrBlock") &&
             existence(*each) != IS_FALSE &&
             declaration_of(use->cfn, declaration_property(*each, use->detail)) == use->owner);
        if (adds && ipv6_block(*each).kind != DATUM_NONE)
            vec_push(use->cfn->arena, &blocks, ipv6_block(*each));
    }
    /* Of several, AWS does not say which comes first. */
    return blocks.count == 1 ? datum_list(blocks.items, 1, use->at) : opaque(use);
}

struct datum listening_port(struct declaration *declaration)
{
    struct cfn *cfn = declaration->stack->cfn;
    struct datum cluster = declaration_property(declaration, "DBClusterIdentifier");
    if (g_str_has_suffix(declaration->type_name, "::DBInstance") && cluster.kind != DATUM_NONE) {
        struct declaration *owner = declaration_of(cfn, cluster);
        return owner && g_str_has_suffix(owner->type_name, "::DBCluster")
                   ? listening_port(owner)
                   : (struct datum){DATUM_NONE};
    }
    struct datum port = declaration_property(declaration, "Port");
    struct datum engine = declaration_property(declaration, "Engine");
    if (port.kind != DATUM_NONE)
        return port;
    const char *name = engine.kind == DATUM_TEXT ? engine.text : declaration->type_name;
    if (engine.kind == DATUM_NONE && strstr(name, "::ReplicationGroup"))
        name = "redis";
    const char *usual = datum_doubt(cfn, engine) ? NULL : aws_engine_port(name);
    /* CloudFormation gives a provisioned cluster 3306 whatever its engine, says its reference, and
     * users see 5432 for PostgreSQL. */
    if (usual && declaration_is(declaration, "AWS::RDS::DBCluster") && strcmp(usual, "3306") != 0)
        return datum_either(cfn, datum_text(usual, declaration->at),
                            datum_text("3306", declaration->at),
                            arena_printf(cfn->arena, "%s may listen on %s or 3306; state its Port",
                                         declaration->logical_id, usual));
    return usual ? datum_text(usual, declaration->at) : (struct datum){DATUM_NONE};
}

static struct datum port(const struct use *use)
{
    struct datum value = listening_port(use->owner);
    return value.kind == DATUM_NONE ? opaque(use) : value;
}

const char *firewall_endpoint_id(struct declaration *firewall, uint32_t index)
{
    return arena_printf(firewall->stack->cfn->arena, "%s#endpoint-%u", firewall->id, index + 1);
}

const char *firewall_attachment_id(struct declaration *firewall)
{
    return arena_printf(firewall->stack->cfn->arena, "%s#attachment", firewall->id);
}

static struct datum firewall_attachment(const struct use *use)
{
    return other_id(use, firewall_attachment_id(use->owner));
}

/* Each item is "ZONE:ENDPOINT". */
static struct datum firewall_endpoints(const struct use *use)
{
    struct cfn *cfn = use->cfn;
    struct datum subnets = declaration_property(use->owner, "SubnetMappings");
    if (subnets.kind != DATUM_LIST || subnets.why)
        return opaque(use);
    struct datum *items = ARENA_ARRAY(cfn->arena, struct datum, subnets.count);
    for (uint32_t i = 0; i < subnets.count; i++) {
        struct datum zone =
            use_symbol(use, arena_printf(cfn->arena, "zone %u", i), (struct symbol){ALPHABET_ID});
        struct datum id = other_id(use, firewall_endpoint_id(use->owner, i));
        items[i] = datum_text(arena_printf(cfn->arena, "%s:%s", zone.text, id.text), use->at);
    }
    return datum_list(items, subnets.count, use->at);
}

static const struct attribute {
    const char *type; /* how its name ends */
    const char *name; /* NULL for Ref */
    struct datum (*value)(const struct use *use);
    const char *detail;
} attributes[] = {
    {"::EC2::VPC", "CidrBlock", property},
    {"::EC2::VPC", "DefaultSecurityGroup", default_group},
    {"::EC2::VPC", "DefaultNetworkAcl", default_acl},
    {"::EC2::VPC", "Ipv6CidrBlocks", ipv6_blocks, "VpcId"},
    {"::EC2::VPC", "VpcId", itself},
    {"::EC2::VPCCidrBlock", "Ipv6CidrBlock", own_ipv6_block},
    {"::EC2::Subnet", "Ipv6CidrBlocks", ipv6_blocks, "SubnetId"},
    {"::EC2::Subnet", "AvailabilityZone", property},
    {"::EC2::Subnet", "AvailabilityZoneId", property},
    {"::EC2::Subnet", "CidrBlock", property},
    {"::EC2::SecurityGroup", "GroupId", itself},
    {"::EC2::Instance", "PrivateIp", address},
    {"::EC2::Instance", "PublicIp", address, "public"},
    {"::EC2::Instance", "AvailabilityZone", from_subnet},
    {"::EC2::Instance", "VpcId", from_subnet},
    {"::EC2::NetworkInterface", "PrimaryPrivateIpAddress", address},
    {"::EC2::NetworkInterface", "VpcId", from_subnet},
    {"::EC2::EIP", NULL, address, "public"},
    {"::EC2::EIP", "PublicIp", address, "public"},
    {"::EC2::EIP", "AllocationId", itself},
    {"::EC2::VPNGateway", "VPNGatewayId", itself},
    {"::EC2::VPCEndpointService", "ServiceId", itself},
    {"::EC2::TransitGatewayPeeringAttachment", "TransitGatewayAttachmentId", itself},
    {"::EC2::TransitGatewayConnect", "TransitGatewayAttachmentId", itself},
    {"::EKS::Cluster", "ClusterSecurityGroupId", default_group},
    {"::LoadBalancer", "SecurityGroups", property},
    {"::NetworkFirewall::Firewall", "EndpointIds", firewall_endpoints},
    {"::NetworkFirewall::Firewall", "TransitGatewayAttachmentId", firewall_attachment},
    {"::NetworkFirewall::VpcEndpointAssociation", "EndpointId", itself},
    {"::SSM::Parameter", "Value", property},
    {"", "VpcId", property},
    {"", "Endpoint.Port", port},
    {"", "Port", port},
    {"", "RedisEndpoint.Port", port},
    {"", "ConfigurationEndpoint.Port", port},
    {"", "ConfigurationEndPoint.Port", port},
    {"", "PrimaryEndPoint.Port", port},
    {"", "ReaderEndPoint.Port", port},
    {"", NULL, itself},
    {"", "Id", itself},
    {"", "Arn", itself},
};

/* Whether it is as RouteTableId is to AWS::EC2::RouteTable. */
static bool names_its_type(const char *type_name, const char *attribute)
{
    const char *colon = strrchr(type_name, ':'), *noun = colon ? colon + 1 : type_name;
    size_t length = strlen(noun);
    return g_ascii_strncasecmp(attribute, noun, length) == 0 &&
           (!strcmp(attribute + length, "Id") || !g_ascii_strcasecmp(attribute + length, "Arn"));
}

struct datum attribute_value(struct declaration *declaration, const char *attribute, span at)
{
    struct use use = {declaration->stack->cfn, declaration, attribute, .at = at};
    const char *type = declaration->type_name;
    if (type_nests(type) && attribute && g_str_has_prefix(attribute, "Outputs."))
        return declaration->child
                   ? output_value(declaration->child, attribute + strlen("Outputs."), at)
                   : use_symbol(&use, attribute,
                                (struct symbol){.why = nested_stack_doubt(declaration)});
    if (!g_str_has_prefix(type, "AWS::") || is_custom(declaration))
        return opaque(&use);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (g_strcmp0(attributes[i].name, attribute) == 0 &&
            g_str_has_suffix(type, attributes[i].type)) {
            use.detail = attributes[i].detail;
            return attributes[i].value(&use);
        }
    if (names_its_type(type, attribute))
        return itself(&use);
    struct datum fault = misspelt_attribute(declaration, attribute, at);
    return fault.kind == DATUM_FAULT ? fault : opaque(&use);
}

static void index_names(struct cfn *cfn)
{
    cfn->physical_names = table_by_name(cfn->arena);
    VEC_EACH (stack, &cfn->stacks)
        VEC_EACH (each, &(*stack)->declarations) {
            const char *key = name_property(cfn, (*each)->type_name);
            if (!key || existence(*each) == IS_FALSE)
                continue;
            struct datum name = declaration_property(*each, key);
            if (name.kind != DATUM_TEXT)
                continue;
            char *both = arena_printf(cfn->arena, "%s %s", (*each)->type_name, name.text);
            /* A name that two have is neither's. */
            g_hash_table_insert(cfn->physical_names, both,
                                g_hash_table_contains(cfn->physical_names, both) ? NULL : *each);
        }
}

struct declaration *declaration_named(struct cfn *cfn, const char *type_name, const char *name)
{
    if (!cfn->physical_names) {
        string_vec *assumed = g_steal_pointer(&cfn->assumed);
        index_names(cfn);
        cfn->assumed = assumed;
    }
    g_autofree char *both = g_strdup_printf("%s %s", type_name, name);
    return g_hash_table_lookup(cfn->physical_names, both);
}
