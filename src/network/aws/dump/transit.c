/* Transit gateways. */
#include "network/aws/dump/listing.h"

/* A dump shows every association and propagation, so the gateway's defaults add none. */
static void put_no_defaults(struct item *attachment)
{
    aws_put_truth(&attachment->draft, AWS_DEFAULT_ASSOCIATION, false);
    aws_put_truth(&attachment->draft, AWS_DEFAULT_PROPAGATION, false);
}

static void put_attachment(struct item *attachment)
{
    const struct node *node = attachment->node;
    const char *type = text_at(node, "ResourceType") ?: "";
    put_no_defaults(attachment);
    if (g_str_equal(type, "vpc"))
        put_field(attachment, "ResourceId", AWS_IN_VPC);
    else if (g_str_equal(type, "direct-connect-gateway"))
        aws_put(&attachment->draft, AWS_PEER,
                direct_connect_id(attachment->dump, text_at(node, "ResourceId"),
                                  text_at(node, "TransitGatewayId")),
                node->at);
    else
        put_field(attachment, "ResourceId", AWS_PEER);
    aws_put(&attachment->draft, AWS_TYPE, g_str_equal(type, "tgw-peering") ? "peering" : type,
            node->at);
    if (g_str_equal(type, "vpc") && !dump_noted(attachment->dump, "subnets", attachment->id))
        aws_put_unknown(&attachment->draft, AWS_IN_SUBNET,
                        "the dump lacks the output of `aws ec2 "
                        "describe-transit-gateway-vpc-attachments`; add it",
                        node->at);
    const struct node *association = field_at(node, "Association");
    if (text_at(association, "TransitGatewayRouteTableId"))
        put_part(attachment, AWS_TABLE_ASSOCIATION, AWS_SUBJECT, association,
                 FIELDS({"TransitGatewayRouteTableId", AWS_TABLE}, {"State", AWS_STATE}));
}

/* moto, which users try things on, lists every attachment as if it were of the kind asked for. */
static bool is_of_kind(struct item *attachment, const char *field)
{
    if (!text_at(attachment->node, field))
        aws_put(&attachment->draft, AWS_STATE, "deleted", NO_SPAN);
    return text_at(attachment->node, field) != NULL;
}

static void put_vpc_attachment(struct item *attachment)
{
    if (!is_of_kind(attachment, "VpcId"))
        return;
    put_no_defaults(attachment);
    aws_put(&attachment->draft, AWS_TYPE, "vpc", NO_SPAN);
    dump_note(attachment->dump, "subnets", attachment->id);
}

static void put_peering_attachment(struct item *attachment)
{
    if (!is_of_kind(attachment, "RequesterTgwInfo.TransitGatewayId"))
        return;
    put_no_defaults(attachment);
    aws_put(&attachment->draft, AWS_TYPE, "peering", NO_SPAN);
}

static void put_route(struct item *route)
{
    if (!put_field(route, "PrefixListId", AWS_LIST) || text_at(route->node, "DestinationCidrBlock"))
        put_field(route, "DestinationCidrBlock", AWS_CIDR);
    if (field_says(route->node, "State", "blackhole"))
        aws_put_truth(&route->draft, AWS_BLACKHOLE, true);
    if (!put_field(route, "TransitGatewayAttachments.TransitGatewayAttachmentId", AWS_TARGET) &&
        !field_says(route->node, "State", "blackhole"))
        aws_put_unknown(&route->draft, AWS_TARGET, "the dump does not say where a route leads",
                        route->node->at);
    if (field_says(route->node, "Type", "propagated"))
        aws_put_truth(&route->draft, AWS_PROPAGATED, true);
}

static void put_routes_noting(struct dump *dump, const struct page *page, const char *note)
{
    put_owned(dump, page,
              &(struct owned){AWS_TRANSIT_TABLE, "TransitGatewayRouteTableId", note, AWS_ROUTE,
                              AWS_PARENT, FIELDS({"State", AWS_STATE}), put_route});
}

static void put_routes(struct dump *dump, const struct page *page)
{
    put_routes_noting(dump, page, "routes");
}

/* Batfish leaves out the routes that are propagated. */
static void put_static_routes(struct dump *dump, const struct page *page)
{
    NODE_EACH (table, page->items) {
        struct page inner = {page->site, page->path, page->listing, table,
                             field_at(table, "Routes") ?: &(struct node){.at = table->at}};
        put_routes_noting(dump, &inner, "static routes");
    }
}

static void put_propagation(struct item *propagation)
{
    if (!field_says(propagation->node, "State", "enabled") && text_at(propagation->node, "State") &&
        !field_says(propagation->node, "State", "enabling"))
        aws_put(&propagation->draft, AWS_STATE, "deleted", NO_SPAN);
}

static void put_propagations(struct dump *dump, const struct page *page)
{
    put_owned(dump, page,
              &(struct owned){
                  AWS_TRANSIT_TABLE, "TransitGatewayRouteTableId", "propagations", AWS_PROPAGATION,
                  AWS_TABLE, FIELDS({"TransitGatewayAttachmentId", AWS_SUBJECT}), put_propagation});
}

void finish_transit_tables(struct dump *dump)
{
    VEC_EACH (record, &dump->by_kind[AWS_TRANSIT_TABLE]) {
        const char *id = record_text(*record, AWS_ID);
        if (dump_noted(dump, "routes", id) ||
            (dump_noted(dump, "static routes", id) && dump_noted(dump, "propagations", id)))
            aws_put_listed(dump->model, (*record)->resource, id);
    }
}

#define ATTACHMENT(type) "TransitGatewayAttachmentId", "AWS::EC2::" type, AWS_TRANSIT_ATTACHMENT

const struct listing transit_listings[] = {
    {"TransitGateways", "TransitGatewayId", "AWS::EC2::TransitGateway", AWS_TRANSIT_GATEWAY,
     FIELDS({"TransitGatewayArn", AWS_ID}, {"State", AWS_STATE},
            {"Options.DefaultRouteTableAssociation", AWS_DEFAULT_ASSOCIATION},
            {"Options.DefaultRouteTablePropagation", AWS_DEFAULT_PROPAGATION},
            {"Options.SecurityGroupReferencingSupport", AWS_GROUP_REFERENCES},
            {"Options.AssociationDefaultRouteTableId", AWS_MAIN_TABLE},
            {"Options.PropagationDefaultRouteTableId", AWS_PROPAGATION_TABLE})},
    {"TransitGatewayRouteTables", "TransitGatewayRouteTableId",
     "AWS::EC2::TransitGatewayRouteTable", AWS_TRANSIT_TABLE,
     FIELDS({"TransitGatewayId", AWS_PARENT}, {"State", AWS_STATE}), .round = FIRST_ROUND},
    {"TransitGatewayVpcAttachments", ATTACHMENT("TransitGatewayVpcAttachment"),
     FIELDS({"TransitGatewayId", AWS_PARENT}, {"State", AWS_STATE}, {"VpcId", AWS_IN_VPC},
            {"SubnetIds", AWS_IN_SUBNET}, {"Options.ApplianceModeSupport", AWS_APPLIANCE_MODE},
            {"Options.Ipv6Support", AWS_ASSIGNS_IPV6},
            {"Options.SecurityGroupReferencingSupport", AWS_GROUP_REFERENCES}),
     put_vpc_attachment, .is_partial = true},
    {"TransitGatewayPeeringAttachments", ATTACHMENT("TransitGatewayPeeringAttachment"),
     FIELDS({"RequesterTgwInfo.TransitGatewayId", AWS_PARENT}, {"State", AWS_STATE},
            {"AccepterTgwInfo.TransitGatewayId", AWS_PEER}),
     put_peering_attachment, .is_partial = true},
    {"TransitGatewayAttachments", ATTACHMENT("TransitGatewayAttachment"),
     FIELDS({"TransitGatewayId", AWS_PARENT}, {"State", AWS_STATE}), put_attachment, FIRST_ROUND},
    {"Routes", "Type", .round = SECOND_ROUND, .read_page = put_routes},
    {"TransitGatewayStaticRoutes", "TransitGatewayRouteTableId", .round = SECOND_ROUND,
     .read_page = put_static_routes},
    {"TransitGatewayRouteTablePropagations", "TransitGatewayAttachmentId", .round = SECOND_ROUND,
     .read_page = put_propagations},
    {0},
};
