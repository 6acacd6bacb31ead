/* Fills a plan's holes without the .tf files.
 *
 * A plan lists what each expression refers to, but not what it does with it. A hole must come from
 * something that is itself unknown; so if only one such thing is referred to, the hole is that, and
 * if several, it is among them. Locals are not in a plan at all. */
#include "network/aws/terraform/root.h"

enum { MAX_CHOICES = 64, MAX_STEPS = 500 };

struct search {
    struct tf_root *root;
    const char *wanted; /* the types that the attribute can refer to, or NULL */
    bool shared;        /* the references also serve other attributes */
    string_vec open, known;
    hcl_vec symbols;   /* for each of `open` */
    uint32_t mentions; /* of those */
    bool selective;    /* the expression may take only some of what it mentions */
    bool conditional;  /* it mentions known values, which may choose null instead */
    bool in_new_vpc;   /* something that it mentions is in a VPC that does not exist yet */
    bool opaque;
    unsigned steps;
};

/* The first row whose word is in the attribute's name applies. */
static const char *types_for(const char *attribute)
{
    static const char *const rows[][2] = {
        {"subnet_group", NULL},
        {"subnet", " aws_subnet aws_default_subnet "},
        {"vpc_zone", " aws_subnet aws_default_subnet "},
        {"security_group", " aws_security_group aws_default_security_group "},
        {"transit_gateway_route_table", " aws_ec2_transit_gateway_route_table "},
        {"transit_gateway_attachment",
         " aws_ec2_transit_gateway_vpc_attachment aws_ec2_transit_gateway_peering_attachment "},
        {"transit_gateway_id", " aws_ec2_transit_gateway "},
        {"default_", NULL},
        {"route_table", " aws_route_table aws_default_route_table "},
        {"network_acl", " aws_network_acl aws_default_network_acl "},
        {"vpc_id", " aws_vpc aws_default_vpc "},
        {"carrier_gateway", ""},
        {"local_gateway", ""},
        {"core_network", ""},
        {"nat_gateway", " aws_nat_gateway "},
        {"egress_only", " aws_egress_only_internet_gateway "},
        {"gateway_id", " aws_internet_gateway aws_vpn_gateway "},
        {"peering", " aws_vpc_peering_connection aws_vpc_peering_connection_accepter "},
        {"vpc_endpoint_id", " aws_vpc_endpoint "},
        {"prefix_list", " aws_ec2_managed_prefix_list "},
        {"allocation", " aws_eip "},
        {"network_interface", " aws_network_interface "},
        {"target_group", " aws_lb_target_group aws_alb_target_group "},
        {"load_balancer_arn", " aws_lb aws_alb "},
        {"listener_arn", " aws_lb_listener aws_alb_listener "},
        {"target_id", " aws_instance "},
        {"instance", " aws_instance "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (strstr(attribute, rows[i][0]))
            return rows[i][1];
    return NULL;
}

static bool is_wanted(const struct search *search, const struct tf_instance *instance)
{
    g_autofree char *word = g_strconcat(" ", instance->block->type, " ", NULL);
    return search->wanted && strstr(search->wanted, word);
}

static void add_known(struct search *search, hcl_ref value)
{
    if (value->kind == HCL_STRING && strchr(value->text, '-'))
        strings_add_once(search->root->arena, &search->known, value->text);
    for (uint32_t i = 0; i < value->count && search->known.count <= MAX_CHOICES; i++)
        add_known(search, value->items[i]);
}

static bool is_in_new_vpc(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    hcl_ref id = hcl_get(instance->self, tf_is(instance, "aws_vpc") ? "id" : "vpc_id");
    uint32_t number;
    /* One that is only looked up, such as the default VPC, is not among these. */
    return id && hcl_is_symbol(id, &number) &&
           g_hash_table_contains(root->reader->by_id, root->symbols.items[number]);
}

static void add_attribute(struct search *search, struct tf_instance *instance, const char *name)
{
    bool is_own_id = strcmp(name, "id") == 0 || strcmp(name, "arn") == 0;
    if (search->shared && search->wanted && is_own_id && instance->block->mapping &&
        !instance->block->is_data && !is_wanted(search, instance))
        return;
    if (!tf_is_open(instance, name)) {
        search->conditional |= !is_own_id;
        if (!search->shared || is_wanted(search, instance))
            add_known(search, tf_planned(instance, name));
        return;
    }
    struct hcl_evaluator *evaluator = &search->root->evaluator;
    hcl_ref value = evaluator->depth++ < HCL_MAX_DEPTH ? hcl_get(instance->self, name) : NULL;
    search->in_new_vpc |= value && is_in_new_vpc(instance);
    evaluator->depth--;
    uint32_t number;
    /* An address may be built into a longer text. */
    if (!value || !hcl_is_symbol(value, &number) || search->root->symbols.items[number][0] == '@') {
        search->opaque = true;
        return;
    }
    uint32_t before = search->open.count;
    strings_add_once(search->root->arena, &search->open, search->root->symbols.items[number]);
    if (search->open.count > before)
        vec_push(search->root->arena, &search->symbols, value);
    search->mentions++;
}

static void follow_resource(struct search *search, struct tf_module *module,
                            struct tf_reference reference)
{
    struct tf_block *block = tf_find(search->root->blocks_by_address, module, reference.name, NULL);
    struct tf_instance *one =
        tf_find(search->root->instances_by_address, module, reference.name, reference.key);
    search->selective |= !one || !reference.attribute;
    if (!block || (reference.key && !one))
        return;
    uint32_t count = one ? 1 : block->instances.count;
    search->opaque |= count > MAX_CHOICES;
    for (uint32_t i = 0; i < count && !search->opaque; i++) {
        struct tf_instance *instance = one ? one : block->instances.items[i];
        /* After a computed index the attribute is not named. */
        if (reference.attribute)
            add_attribute(search, instance, reference.attribute);
        else if (is_wanted(search, instance))
            add_attribute(search, instance, "id");
        else if (tf_is_open(instance, NULL))
            search->opaque = true;
        else
            search->conditional = true;
    }
}

static void follow(struct search *search, struct tf_module *module, const struct node *holder,
                   const string_vec *references);

/* `holder` is the resource or the module call that the expression belongs to. */
static void follow_json(struct search *search, struct tf_module *module, const struct node *holder,
                        const struct node *expression)
{
    string_vec references = {0};
    tf_json_references(search->root->arena, expression, &references);
    add_known(search, hcl_from_json(search->root->arena, node_get(expression, "constant_value")));
    follow(search, module, holder, &references);
}

static void follow_variable(struct search *search, struct tf_module *module, const char *name)
{
    const char *short_name = name + strlen("var.");
    const struct node *call = module->call->json;
    const struct node *given = node_get(node_get(call, "expressions"), short_name);
    const struct node *constant =
        module->parent
            ? node_get(tf_configured(module->call, name), "default")
            : node_get(node_get(node_get(search->root->document, "variables"), short_name),
                       "value");
    uint32_t before = search->mentions;
    if (given)
        follow_json(search, module->parent, call, given);
    else
        add_known(search, hcl_from_json(search->root->arena, constant));
    search->conditional |= search->mentions == before;
}

static void follow_module(struct search *search, struct tf_module *parent,
                          struct tf_reference reference)
{
    struct tf_root *root = search->root;
    const char *key = arena_printf(root->arena, "%s.", reference.key ? reference.key : "");
    struct tf_module *module = tf_find(root->modules, parent, reference.name, key);
    const char *output = arena_printf(root->arena, "output.%s", reference.attribute ?: "");
    const struct node *json = module ? tf_configured(module->call, output) : NULL;
    if (json)
        follow_json(search, module, NULL, node_get(json, "expression"));
    else
        search->opaque = true;
}

static void follow(struct search *search, struct tf_module *module, const struct node *holder,
                   const string_vec *references)
{
    VEC_EACH (text, references) {
        search->opaque |= ++search->steps > MAX_STEPS;
        if (search->opaque)
            return;
        struct tf_reference reference = tf_parse_reference(search->root->arena, *text);
        /* An index into a variable or an output picks from what is behind it. */
        search->selective |= reference.subject != TF_RESOURCE && strchr(*text, '[');
        if (reference.subject == TF_RESOURCE) {
            follow_resource(search, module, reference);
        } else if (reference.subject == TF_MODULE) {
            follow_module(search, module, reference);
        } else if (reference.subject == TF_VARIABLE) {
            search->selective |= reference.attribute != NULL;
            follow_variable(search, module, reference.name);
        } else if (reference.subject == TF_LOCAL) {
            search->opaque = true;
        } else {
            search->conditional = true;
            if (strcmp(reference.name, "each.value") == 0)
                follow_json(search, module, NULL, node_get(holder, "for_each_expression"));
        }
    }
}

static bool is_list(const char *name)
{
    return g_str_has_suffix(name, "s") || strcmp(name, "vpc_zone_identifier") == 0;
}

static bool takes_ids(const char *name)
{
    return types_for(name) ||
           tf_matches(name, WORDS("id", "*_id", "*_ids", "*arn", "*arns", "*name", "*names",
                                  "*identifier", "source", "destination", "resources", "elb",
                                  "load_balancers", "launch_configuration", "version"));
}

/* A plan does not show a literal id in a list that also holds new ones. But all that a list names
 * must be in one VPC, and nothing in a new VPC has an id yet. */
static bool may_hold_literals(const struct tf_instance *instance, const char *name,
                              const struct search *search)
{
    bool names_peers = g_str_has_suffix(instance->block->type, "_security_group") ||
                       g_str_has_prefix(name, "source_");
    return !search->in_new_vpc || strstr(name, "load_balancer_arns") ||
           (names_peers && search->root->joins_vpcs);
}

static hcl_ref undecided(struct tf_root *root, const struct search *search)
{
    struct hcl_value value = {.kind = HCL_UNKNOWN, .open = true, .text = root->advice};
    if (!search->opaque && search->open.count + search->known.count <= MAX_CHOICES) {
        string_vec choices = search->open;
        VEC_EACH (known, &search->known)
            vec_push(root->arena, &choices, *known);
        vec_push(root->arena, &choices, NULL);
        value.keys = choices.items;
    }
    return arena_copy(root->arena, &value, sizeof value);
}

hcl_ref tf_choose(struct tf_instance *instance, const char *name, const string_vec *references,
                  uint32_t holes)
{
    struct tf_root *root = tf_root_of(instance);
    struct tf_module *module = instance->block->module;
    struct search search = {root, types_for(name), holes > 0, .opaque = !references};
    if (references)
        follow(&search, module, instance->block->configured, references);
    if (!search.opaque && !search.open.count && (!holes || !references->count))
        return NULL;
    /* Some holes may come from dynamic blocks, unless there is just one reference for each. */
    search.opaque |= search.mentions < holes || !search.open.count || !takes_ids(name) ||
                     (holes > 1 && (search.selective || search.mentions > holes ||
                                    (is_list(name) && search.open.count > 1)));
    /* An attribute that is set to null may be a hole too, which AWS fills. */
    bool certain = !search.opaque && (holes || !search.conditional);
    bool single = search.open.count == 1 && (!is_list(name) || !search.known.count);
    bool all = is_list(name) && !search.selective && !search.conditional &&
               (!holes || (holes == 1 && !search.known.count));
    search.opaque |= is_list(name) && may_hold_literals(instance, name, &search);
    if (!certain || !(single || all))
        return undecided(root, &search);
    if (!is_list(name))
        return search.symbols.items[0];
    VEC_EACH (known, &search.known)
        vec_push(root->arena, &search.symbols, hcl_string(root->arena, *known));
    if (search.opaque)
        vec_push(root->arena, &search.symbols, undecided(root, &search));
    return hcl_list(root->arena, &search.symbols, true);
}
