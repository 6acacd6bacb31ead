/* Finds each resource's type, and does what all types share: ids, names, tags and Regions. */
#include "network/aws/terraform/types/types.h"

static void index_types(struct tf_reader *reader)
{
    static const struct tf_type *const tables[] = {tf_vpc_types,      tf_filter_types,
                                                   tf_gateway_types,  tf_host_types,
                                                   tf_balancer_types, tf_firewall_types};
    reader->types = table_by_name(reader->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct tf_type *type = tables[i]; type->name; type++) {
            char *names = arena_strdup(reader->arena, type->name);
            for (char *name; (name = strsep(&names, " "));)
                g_hash_table_insert(reader->types, name, (gpointer)type);
        }
}

/* Links between other things have ids too, but nothing refers to them. */
static bool has_identity(const struct tf_type *type)
{
    switch (type->kind) {
    case AWS_BLOCK:
    case AWS_ROUTE:
    case AWS_TABLE_ASSOCIATION:
    case AWS_PROPAGATION:
    case AWS_ACL_RULE:
    case AWS_ACL_ASSOCIATION:
    case AWS_GROUP_RULE:
    case AWS_PREFIX_ENTRY:
    case AWS_ATTACHMENT:
    case AWS_REGISTRATION:
    case AWS_PUBLIC_ACCESS:
        return false;
    default:
        return true;
    }
}

static bool is_lookup(const struct tf_instance *instance)
{
    return instance->block->is_data || instance->block->mapping->is_lookup;
}

void tf_find_types(struct tf_reader *reader)
{
    index_types(reader);
    reader->by_id = table_by_name(reader->arena);
    VEC_EACH (root, &reader->roots) {
        VEC_EACH (item, &(*root)->blocks) {
            struct tf_block *block = *item;
            block->mapping = g_hash_table_lookup(
                reader->types,
                block->is_data ? arena_printf(reader->arena, "data.%s", block->type) : block->type);
            if (!block->mapping && !block->is_data)
                block->mapping = tf_other_type(block);
        }
        VEC_EACH (instance, &(*root)->instances) {
            const struct tf_type *type = (*instance)->block->mapping;
            if (type && has_identity(type) && !is_lookup(*instance))
                g_hash_table_insert(reader->by_id, (gpointer)tf_id(*instance), *instance);
        }
    }
}

/* Names are unique within one kind of resource only. */
static const char *name_key(struct arena *arena, const char *type, const char *name)
{
    return arena_printf(arena, "%s %s", type, name);
}

static void add_to_index(struct tf_reader *reader, GHashTable *index, const char *type,
                         const char *name, struct tf_instance *instance)
{
    const char *key = name_key(reader->arena, type, name);
    tf_instance_vec *alike = g_hash_table_lookup(index, key);
    if (!alike)
        g_hash_table_insert(index, (gpointer)key,
                            alike = ARENA_NEW(reader->arena, tf_instance_vec));
    vec_push(reader->arena, alike, instance);
}

static void index_instance(struct tf_reader *reader, struct tf_instance *instance)
{
    const struct tf_type *type = instance->block->mapping;
    struct tf_draft view = tf_view(instance);
    const char *name = type->named_by ? node_get_text(instance->values, type->named_by) : NULL;
    if (instance->block->is_data) {
        const char *kind = arena_printf(reader->arena, "data.%s", instance->block->type);
        if (name) {
            add_to_index(reader, reader->names, kind, name, instance);
            add_to_index(reader, reader->names, kind, tf_id(instance), instance);
        }
        return;
    }
    const char *partner = type->partner_by ? tf_text(&view, type->partner_by) : NULL;
    if (name)
        add_to_index(reader, reader->names,
                     arena_strndup(reader->arena, type->name, strcspn(type->name, " ")), name,
                     instance);
    if (partner)
        add_to_index(reader, reader->partners, instance->block->type, partner, instance);
}

static tf_instance_vec naming(struct tf_reader *reader, const char *type, const char *name)
{
    g_autofree char *key =
        name && g_hash_table_size(reader->partners) ? g_strjoin(" ", type, name, NULL) : NULL;
    tf_instance_vec *found = key ? g_hash_table_lookup(reader->partners, key) : NULL;
    return found ? *found : (tf_instance_vec){0};
}

struct tf_instance *tf_partner_of(struct tf_instance *from, const char *type, const char *id)
{
    tf_instance_vec found = naming(tf_root_of(from)->reader, type, id);
    return found.count ? found.items[0] : NULL;
}

tf_instance_vec tf_partners(struct tf_instance *instance, const char *type)
{
    struct tf_reader *reader = tf_root_of(instance)->reader;
    const char *named_by = instance->block->mapping->named_by;
    const char *names[] = {tf_id(instance),
                           named_by ? node_get_text(instance->values, named_by) : NULL};
    tf_instance_vec partners = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        tf_instance_vec found = naming(reader, type, names[i]);
        VEC_EACH (partner, &found)
            vec_push(reader->arena, &partners, *partner);
    }
    return partners;
}

struct tf_instance *tf_partner(struct tf_instance *instance, const char *type)
{
    tf_instance_vec partners = tf_partners(instance, type);
    return partners.count ? partners.items[0] : NULL;
}

/* The field of an ARN with this index, or NULL. */
static const char *arn_field(struct arena *arena, const struct node *values, int index)
{
    const char *field = node_get_text(values, "arn");
    for (; field && index; index--)
        field = strchr(field, ':') ? strchr(field, ':') + 1 : NULL;
    return field && *field && *field != ':' ? arena_strndup(arena, field, strcspn(field, ":"))
                                            : NULL;
}

const struct node *tf_provider_of(const struct tf_block *block)
{
    const struct node *document = block->module->root->document;
    const char *key = node_get_text(block->configured, "provider_config_key");
    const struct node *providers = node_get(node_get(document, "configuration"), "provider_config");
    const struct node *provider = key ? node_get(providers, key) : NULL;
    /* Older plans name an inherited provider after the module that inherits it. */
    return !provider && node_count(providers) == 1 ? providers->items : provider;
}

static const char *provider_region(const struct tf_instance *instance)
{
    const struct node *document = tf_root_of(instance)->document;
    const struct node *provider = tf_provider_of(instance->block);
    const struct node *region = node_get(node_get(provider, "expressions"), "region");
    const struct node *references = node_get(region, "references");
    const char *name = node_count(references) == 1 ? node_text(references->items) : NULL;
    if (!name || !g_str_has_prefix(name, "var.") || node_get(provider, "module_address"))
        return node_get_text(region, "constant_value");
    const char *value =
        node_get_text(node_get(node_get(document, "variables"), name + strlen("var.")), "value");
    /* It may be only part of an expression, such as a key into a map. */
    return value && g_regex_match_simple("^[a-z]{2}(-[a-z]+)+-[0-9]+$", value, 0, 0) ? value : NULL;
}

static const char *region_of(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    struct tf_block *block = instance->block;
    const char *region = node_get_text(instance->values, "region");
    if (!region || !*region)
        region = arn_field(root->arena, instance->values, 3);
    if (!region && !block->region)
        block->region = provider_region(instance) ?: root->region;
    return region ? region : block->region;
}

struct tf_instance *tf_named(struct tf_instance *from, const char *type, hcl_ref name)
{
    struct tf_root *root = tf_root_of(from);
    const char *text = name->kind == HCL_STRING ? tf_spell(root, name) : NULL;
    if (!text)
        return NULL;
    tf_instance_vec *alike =
        g_hash_table_lookup(root->reader->names, name_key(root->arena, type, text));
    if (!alike)
        return g_hash_table_lookup(root->reader->by_id, text);
    struct tf_instance *best = NULL;
    int most = -1;
    VEC_EACH (other, alike) {
        int score =
            2 * (tf_root_of(*other) == root) + (g_strcmp0(region_of(*other), region_of(from)) == 0);
        if (score >= most)
            best = score > most ? *other : NULL;
        most = MAX(most, score);
    }
    return best;
}

/* What does not say where it is, is where all the others are, if they agree. */
static void find_common_place(struct tf_root *root)
{
    const char *common[2] = {0};
    bool mixed[2] = {0};
    VEC_EACH (instance, &root->instances)
        for (int i = 0; i < 2 && (*instance)->block->mapping && !(*instance)->block->is_data; i++) {
            const char *field = arn_field(root->arena, (*instance)->before, 3 + i);
            mixed[i] |= field && common[i] && strcmp(field, common[i]) != 0;
            common[i] = field ?: common[i];
        }
    root->region = (mixed[0] ? NULL : common[0]) ?: root->reader->model->reading->region;
    root->account = mixed[1] ? NULL : common[1];
}

static const struct aws_scope *scope_of(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    struct aws_model *model = root->reader->model;
    const char *region = aws_intern(model, region_of(instance));
    const char *account =
        aws_intern(model, root->account ?: arn_field(root->arena, instance->before, 4));
    VEC_EACH (scope, &root->scopes)
        if ((*scope)->region == region && (*scope)->account == account)
            return *scope;
    struct aws_scope *scope = aws_scope_new(model, root->name);
    scope->region = region;
    scope->account = account;
    vec_push(root->arena, &root->scopes, scope);
    return scope;
}

static void put_identity(struct tf_draft *draft, const struct tf_type *type)
{
    struct tf_instance *instance = draft->instance;
    const char *id = tf_id(instance), *arn = node_get_text(instance->values, "arn");
    aws_put(&draft->draft, AWS_ID, id, draft->draft.at);
    if (g_strcmp0(arn, id) != 0)
        aws_put(&draft->draft, AWS_ID, arn, draft->draft.at);
    if (type->named_by)
        aws_put(&draft->draft, AWS_NAME, node_get_text(instance->values, type->named_by), NO_SPAN);
    tf_put_tags(draft);
}

/* A plan shows it only for what it replaces, but it also puts off a plain deletion. */
static bool creates_first(const struct tf_instance *instance)
{
    const struct hcl_expr *written = hcl_find_expr(
        hcl_find_block(instance->block->declared, "lifecycle"), "create_before_destroy");
    return instance->create_before_destroy ||
           (!instance->replaced && written && written->literal == &hcl_true);
}

static void describe(struct tf_instance *instance, struct arena *scratch)
{
    struct tf_root *root = tf_root_of(instance);
    struct aws_model *model = root->reader->model;
    const struct tf_block *block = instance->block;
    const struct tf_type *type = block->mapping;
    if (type->is_setting || (type->applies && !type->applies(instance)) ||
        (block->is_data && tf_is_open(instance, NULL)))
        return;
    struct aws_resource *resource =
        aws_resource_new(model, scope_of(instance), instance->address, block->type,
                         block->declared ? block->declared->at : instance->at);
    resource->is_lookup = is_lookup(instance);
    resource->replaced = instance->replaced;
    resource->create_before_destroy = creates_first(instance);
    resource->wording = instance->unknown ? root->digest : 0;
    resource->identity = aws_intern(model, tf_id(instance));
    if (!model->reading->skips_order)
        tf_set_dependencies(instance, resource);

    struct tf_draft draft = {.instance = instance, .arena = scratch};
    aws_begin(&draft.draft, model, resource, type->kind, resource->at);
    if (has_identity(type))
        put_identity(&draft, type);
    tf_put(&draft, type->fields);
    if (type->more)
        type->more(&draft);
    tf_end(&draft);
    if (instance->rests_on_files)
        vec_push(model->arena, &resource->assumptions,
                 "the .tf files are those that the plan was made from; they agree with all that it "
                 "records");
    if (block->is_provisioned)
        vec_push(model->arena, &resource->assumptions, "provisioners change no networking");
}

static void describe_instances(struct tf_root *root)
{
    enum { BATCH = 16 };
    struct budget *budget = root->reader->model->reading->budget;
    for (uint32_t first = 0; first < root->instances.count && !budget_spent(budget);
         first += BATCH) {
        struct arena *scratch = arena_new();
        for (uint32_t i = first; i < MIN(first + BATCH, root->instances.count); i++)
            if (root->instances.items[i]->block->mapping)
                describe(root->instances.items[i], scratch);
        arena_free(scratch);
    }
}

/* Terraform may put off resources whose count it cannot tell yet. */
static void describe_deferred(struct tf_root *root)
{
    const struct node *deferred = node_get(root->document, "deferred_changes");
    if (!root->is_planned || !node_count(deferred))
        return;
    static const char why[] = "the plan defers some changes; give a complete one";
    struct aws_model *model = root->reader->model;
    struct aws_draft draft;
    aws_begin(&draft, model,
              aws_resource_new(model, aws_scope_new(model, root->name), "deferred changes", NULL,
                               deferred->key_at),
              AWS_UNMODELLED, deferred->key_at);
    aws_put(&draft, AWS_DESCRIPTION, why, draft.at);
    aws_put_unknown(&draft, AWS_SUBJECT, why, draft.at);
    aws_end(&draft);
}

void tf_describe_all(struct tf_reader *reader)
{
    reader->names = table_by_name(reader->arena);
    reader->partners = table_by_name(reader->arena);
    reader->claims = table_by_name(reader->arena);
    VEC_EACH (item, &reader->roots) {
        struct tf_root *root = *item;
        find_common_place(root);
        tf_find_provisioned(root);
        VEC_EACH (instance, &root->removed)
            if ((*instance)->block->mapping)
                tf_claim(*instance);
        VEC_EACH (instance, &root->instances) {
            if (!(*instance)->block->mapping)
                continue;
            if ((*instance)->before && !(*instance)->block->is_data)
                tf_claim(*instance);
            index_instance(reader, *instance);
        }
    }
    VEC_EACH (root, &reader->roots) {
        describe_instances(*root);
        describe_deferred(*root);
    }
    VEC_EACH (root, &reader->roots)
        VEC_EACH (block, &(*root)->blocks)
            if ((*block)->mapping && (*block)->mapping->kind == AWS_QUESTION &&
                (*block)->mapping->is_setting)
                VEC_EACH (instance, &(*block)->instances)
                    tf_put_access_scope(*instance);
}
