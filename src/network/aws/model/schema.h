/* The kinds of record, and the keys of their facts.
 *
 * Beside each kind stand its keys, without the AWS_ prefix. A star marks a key that may repeat.
 * Any record may also have ID* (whatever others refer to it by: id, ARN, allocation id), NAME*
 * (further names for people: construct path, DNS name, group name), TAG* and STATE. A key that the
 * input leaves out is left out here too: AWS's defaults are applied later, in one place. */
#ifndef NETWORK_AWS_MODEL_SCHEMA_H
#define NETWORK_AWS_MODEL_SCHEMA_H

enum aws_kind {
    /* CIDR* (the primary first, either family). DEFAULT_GROUP, DEFAULT_ACL and MAIN_TABLE where
     * their real ids are known. IS_DEFAULT for the account's default VPC. */
    AWS_VPC,
    AWS_BLOCK,        /* one more range of a VPC or subnet: PARENT, CIDR* */
    AWS_SUBNET,       /* IN_VPC, CIDR*, ZONE, ZONE_ID, PUBLIC (on launch), ASSIGNS_IPV6 */
    AWS_SUBNET_GROUP, /* of a database or cache: IN_SUBNET* */

    AWS_ROUTE_TABLE, /* IN_VPC; IS_DEFAULT if it is the main table */
    /* Of a VPC's table or a transit gateway's: PARENT, CIDR or LIST, TARGET (any id, or "local"),
     * BLACKHOLE, PROPAGATED. With an interface and an instance as targets, give the interface. */
    AWS_ROUTE,
    /* TABLE, and SUBJECT*: a subnet, a gateway, a transit gateway attachment, or a VPC (whose main
     * table it becomes). */
    AWS_TABLE_ASSOCIATION,
    AWS_PROPAGATION, /* TABLE*, and SUBJECT*: a VPN gateway or a transit gateway attachment */

    AWS_ACL, /* IN_VPC, IS_DEFAULT */
    /* PARENT, NUMBER, EGRESS, ACTION, PROTOCOL, CIDR, FROM_PORT, TO_PORT, ICMP_TYPE, ICMP_CODE */
    AWS_ACL_RULE,
    AWS_ACL_ASSOCIATION, /* TABLE (the ACL), SUBJECT* (subnets) */

    /* IN_VPC, IS_DEFAULT; OPEN_EGRESS if it allows all IPv4 out until it has an egress rule. */
    AWS_GROUP,
    /* PARENT, EGRESS, PROTOCOL, FROM_PORT, TO_PORT (type and code for ICMP), and the peers: CIDR*,
     * LIST*, PEER* (groups). */
    AWS_GROUP_RULE,
    AWS_PREFIX_LIST,  /* CIDR*; SERVICE for one of AWS's own ("com.amazonaws.us-east-1.s3") */
    AWS_PREFIX_ENTRY, /* PARENT, CIDR* */

    /* What owns interfaces. TYPE: "instance", "lambda", "ecs", "eks", "rds", "elasticache",
     * "opensearch", "autoscaling", "redshift", "efs" or another short word.
     * Unless interfaces name it as PARENT, it has one in each of IN_SUBNET* (subnets or subnet
     * groups), with the keys of AWS_INTERFACE. TEMPLATE gives what it does not say itself: a launch
     * template, or the cluster of a database instance. FROM_PORT is where it listens, if known.
     * One that runs on other hosts, as ECS tasks may, has just those as SUBJECT*. With MODE
     * "outside" it is in no VPC. CIDR* may call the endpoint that AWS gives it on the internet. */
    AWS_HOST,
    /* IN_SUBNET, IN_GROUP*, ADDRESS* (private, the primary first, either family), PUBLIC_ADDRESS*,
     * PUBLIC (whether it will get a public address; leave out to follow the subnet, and give false
     * for what is deployed and has none), ASSIGNS_IPV6, CHECKS_ADDRESSES (source/destination),
     * PARENT (its host, NAT gateway or endpoint) and NUMBER (device index). From a dump also TYPE
     * (InterfaceType) and, unless an instance owns it, DESCRIPTION, which names its balancer.
     * DENIES_GATEWAY if it takes nothing from an internet gateway. */
    AWS_INTERFACE,
    AWS_TEMPLATE, /* launch template or configuration: IN_SUBNET, IN_GROUP*, PUBLIC, ASSIGNS_IPV6 */
    /* Joins two things that are declared apart. PARENT and SUBJECT* are:
     *   a host, and an interface (with NUMBER)     a VPC, and an internet or VPN gateway
     *   an interface or host, and a group          an interface or host, and an Elastic IP
     *   an endpoint, and a subnet, group or table  a classic balancer, and an instance or group */
    AWS_ATTACHMENT,
    AWS_ELASTIC_IP, /* PUBLIC_ADDRESS; PARENT (interface or instance), ADDRESS (the private one) */

    AWS_INTERNET_GATEWAY, /* IN_VPC, unless an AWS_ATTACHMENT says it */
    AWS_EGRESS_GATEWAY,   /* IN_VPC */
    /* IN_SUBNET, ADDRESS*, PUBLIC_ADDRESS* or SUBJECT* (Elastic IPs), TYPE ("public", "private").
     * MODE "regional" has IN_VPC in place of a subnet, and ZONE* if it covers only some. */
    AWS_NAT_GATEWAY,
    AWS_PEERING,     /* IN_VPC, PEER (the other VPC), REGION and PEER_REGION where given */
    AWS_VPN_GATEWAY, /* IN_VPC, unless an AWS_ATTACHMENT says it */
    /* A VPN connection, or the association of a Direct Connect gateway. TYPE ("vpn",
     * "direct-connect"), PARENT (VPN gateway or transit gateway), STATIC_ONLY, CIDR* (static routes
     * of a VPN, allowed prefixes of Direct Connect), PEER (customer or Direct Connect gateway).
     * AWS_ROUTE records with it as PARENT add static routes. On a transit gateway it is its own
     * attachment, so give it the attachment's id too if that is known. */
    AWS_CONNECTION,

    /* DEFAULT_ASSOCIATION, DEFAULT_PROPAGATION, GROUP_REFERENCES; MAIN_TABLE (for association) and
     * PROPAGATION_TABLE where their real ids are known. */
    AWS_TRANSIT_GATEWAY,
    AWS_TRANSIT_TABLE, /* PARENT */
    /* PARENT (the gateway), TYPE ("vpc", "peering", "vpn", "direct-connect-gateway", "connect").
     * For a VPC: IN_VPC, IN_SUBNET*, APPLIANCE_MODE, GROUP_REFERENCES, DEFAULT_ASSOCIATION,
     * DEFAULT_PROPAGATION, ASSIGNS_IPV6. Otherwise PEER: the other gateway, or the connection. A
     * dump may give several records with one id; their facts add up. */
    AWS_TRANSIT_ATTACHMENT,

    /* IN_VPC, TYPE ("Gateway", "Interface", "GatewayLoadBalancer", ...), SERVICE (a name, or the id
     * of an AWS_ENDPOINT_SERVICE), IN_SUBNET*, IN_GROUP*, TABLE*, SUBJECT* (its interfaces), LIST
     */
    AWS_ENDPOINT,
    AWS_ENDPOINT_SERVICE, /* SUBJECT* (balancers); its service name is one of its IDs */

    /* TYPE ("application", "network", "gateway", "classic"), MODE (the scheme), IN_SUBNET*,
     * IN_GROUP*, CROSS_ZONE, ASSIGNS_IPV6 (dual stack), ADDRESS*, SUBJECT* (Elastic IPs; of a
     * classic one, instances), CHECKS_PRIVATE_LINK (whether its groups filter PrivateLink),
     * DENIES_GATEWAY; PUBLIC is false if it faces the internet by IPv6 alone. */
    AWS_BALANCER,
    /* PARENT, PROTOCOL_NAME ("HTTP", "TCP_UDP"), FROM_PORT, TARGET* (target groups that it forwards
     * to; none for a redirect or fixed response). Classic: TO_PORT is the instances' port. */
    AWS_LISTENER,
    /* PARENT (the listener), TARGET*, NUMBER (its priority), CIDR* (its source-ip condition), and
     * OPTION "request" if it has any other condition. */
    AWS_LISTENER_RULE,
    /* TYPE ("instance", "ip", "lambda", "alb"), PROTOCOL_NAME, FROM_PORT, IN_VPC, KEEPS_CLIENT,
     * CROSS_ZONE (leave out for use_load_balancer_configuration), ASSIGNS_IPV6 (if it uses IPv6).
     */
    AWS_TARGET_GROUP,
    /* PARENT* (target groups, or classic balancers), TARGET* (an address, or the id of an instance,
     * balancer, ECS service or Auto Scaling group), FROM_PORT if not the target group's, and
     * TO_PORT if it is any of a range. */
    AWS_REGISTRATION,

    /* IN_VPC, IN_SUBNET*, TABLE (its policy). The ids of its endpoints are among its IDs; where it
     * is known, put each as AWS_ENDPOINT with TYPE "firewall", PARENT and IN_SUBNET* (the one
     * that it is in, or those that it may be in) instead. */
    AWS_FIREWALL,
    /* ACTION* (stateless default: "aws:pass", ...), STATEFUL_ACTION* (defaults), MODE (the rule
     * order), VARIABLE* */
    AWS_FIREWALL_POLICY,
    AWS_RULE_GROUP_USE, /* PARENT (the policy), SUBJECT (the rule group), NUMBER, STATEFUL */
    /* VARIABLE* ("HOME_NET=10.0.0.0/8", once for each value), RULE_TEXT (Suricata), DOMAINS (a
     * domain list's GeneratedRulesType) */
    AWS_RULE_GROUP,
    /* PARENT (the rule group), ACTION*, STATEFUL.
     * Stateless: NUMBER, PROTOCOL*, SOURCE*, DESTINATION*, SOURCE_PORTS*, DESTINATION_PORTS*
     * ("80:90"), and OPTION "tcp-flags" if it tests them.
     * Stateful, in order: PROTOCOL_NAME, the same four as written ("ANY", "$HOME_NET"), MODE (the
     * direction), OPTION* ("sid:1", "flow:established"). */
    AWS_FIREWALL_RULE,

    /* Block Public Access. The account's: MODE ("off", "block-ingress", "block-bidirectional"). An
     * exclusion: SUBJECT (VPC or subnet), MODE ("allow-egress", "allow-bidirectional"). */
    AWS_PUBLIC_ACCESS,

    /* A NetworkInsightsPath: SOURCE and DESTINATION (ids), ADDRESS (SourceIp), PUBLIC_ADDRESS
     * (DestinationIp), PROTOCOL, FROM_PORT (DestinationPort), and its tags. Filters are OPTION*:
     * "source ip_src=10.0.0.0/8", "destination dst_port=80-90". */
    AWS_QUESTION,

    /* Something that is not modelled, with its type in its resource. A route or a name that leads
     * to it gives `unknown`. If it can change other things behind the scenes (an unread nested
     * stack, a macro), SUBJECT* are the ids that it was given, which it may add rules, routes,
     * associations or targets to; an unknown SUBJECT is everything. DESCRIPTION says what to
     * supply. What merely owns interfaces is an AWS_HOST. */
    AWS_UNMODELLED,
    AWS_KIND_COUNT,
};

enum aws_key {
    /* Ids */
    AWS_ID,
    AWS_PARENT,
    AWS_SUBJECT,
    AWS_TARGET,
    AWS_PEER,
    AWS_TABLE,
    AWS_LIST,
    AWS_IN_VPC,
    AWS_IN_SUBNET,
    AWS_IN_GROUP,
    AWS_FROM_TEMPLATE, /* TEMPLATE above */
    AWS_DEFAULT_GROUP,
    AWS_DEFAULT_ACL,
    AWS_MAIN_TABLE,
    AWS_PROPAGATION_TABLE,
    AWS_SERVICE,

    /* Text, kept as it is */
    AWS_NAME,
    AWS_TAG, /* see aws_put_tag */
    AWS_DESCRIPTION,
    AWS_ZONE, /* without a Region, any names that differ where the zones do */
    AWS_ZONE_ID,
    AWS_REGION,
    AWS_PEER_REGION,
    AWS_SOURCE,
    AWS_DESTINATION,
    AWS_SOURCE_PORTS,
    AWS_DESTINATION_PORTS,
    AWS_VARIABLE,
    AWS_RULE_TEXT,
    AWS_OPTION,

    /* Words, in any letter case */
    AWS_TYPE,
    AWS_MODE,
    AWS_STATE, /* a record that is deleted, terminated or the like is dropped */
    AWS_ACTION,
    AWS_STATEFUL_ACTION,
    AWS_PROTOCOL_NAME,
    AWS_DOMAINS,

    /* An address or a block; also see aws_address_of */
    AWS_CIDR,
    AWS_ADDRESS,
    AWS_PUBLIC_ADDRESS,

    AWS_PROTOCOL, /* a name, a number, "all" or -1 */

    /* Whole numbers, from -1 */
    AWS_NUMBER,
    AWS_FROM_PORT,
    AWS_TO_PORT,
    AWS_ICMP_TYPE,
    AWS_ICMP_CODE,

    /* Truths: true, enable, enabled, on, yes, 1 and their opposites, in any letter case */
    AWS_IS_DEFAULT,
    AWS_PUBLIC,
    AWS_ASSIGNS_IPV6,
    AWS_CHECKS_ADDRESSES,
    AWS_EGRESS,
    AWS_OPEN_EGRESS,
    AWS_BLACKHOLE,
    AWS_PROPAGATED,
    AWS_STATIC_ONLY,
    AWS_DEFAULT_ASSOCIATION,
    AWS_DEFAULT_PROPAGATION,
    AWS_GROUP_REFERENCES,
    AWS_APPLIANCE_MODE,
    AWS_CROSS_ZONE,
    AWS_KEEPS_CLIENT,
    AWS_CHECKS_PRIVATE_LINK,
    AWS_STATEFUL,
    AWS_DENIES_GATEWAY,
    AWS_MULTI_ZONE, /* if false, a host is in one subnet of its group; unless true, in a ZONE* */
    AWS_KEY_COUNT,
};

#endif
