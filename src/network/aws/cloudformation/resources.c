/* What every resource has, whatever its type: names, tags, and what a rollout needs. */
#include "network/aws/cloudformation/making.h"

#include "network/aws/cloudformation/schema.h"

#include <string.h>

static const char *plain_text(struct cfn *cfn, struct datum datum)
{
    if (datum.kind != DATUM_TEXT || strstr(datum.text, "{{resolve:"))
        return NULL;
    /* A stack whose name is not known goes by its label, so that "${AWS::StackName}-web" names. */
    const char *start, *text = datum.text;
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &text));)
        if (!symbol->named)
            return NULL;
    return text_standing_in(cfn, datum.text, false);
}

static void put_tag(struct making *making, const char *key, struct datum value, bool is_sure)
{
    uint32_t count = making->tag_keys.count;
    if (key)
        strings_add_once(making->cfn->arena, &making->tag_keys, key);
    /* The first with a key is the resource's own, and beats one that it inherits. */
    if (making->tag_keys.count == count)
        return;
    const char *text = value.kind == DATUM_NONE ? "" : plain_text(making->cfn, value);
    bool is_known = is_sure && !datum_doubt(making->cfn, value);
    /* The CDK tags all the parts of a construct with its path, which should name only the whole. */
    const char *path = cdk_construct_path(making->declaration);
    if (is_known && path && strcmp(key, "Name") == 0 && text && g_str_has_prefix(path, text) &&
        path[strlen(text)] == '/') {
        aws_put(&making->draft, AWS_TAG, arena_printf(making->cfn->arena, "Name=%s", text),
                value.at);
        return;
    }
    aws_put_tag(&making->draft, key, is_known ? text : NULL, value.at);
    if (!is_known && g_strcmp0(key, "Name") == 0)
        aws_put(&making->draft, AWS_NAME, text, value.at);
}

/* Tags are a list of keys and values, or for some types a mapping. */
static void put_tags(struct making *making, struct datum tags, bool is_sure)
{
    struct cfn *cfn = making->cfn;
    struct datum key = map_entry(tags, "Key") ? datum_field(cfn, tags, "Key") : tags;
    if (tags.kind != DATUM_EITHER && datum_doubt(cfn, key))
        aws_put_unknown(&making->draft, AWS_TAG, "a tag's key is not known", key.at);
    if (tags.kind == DATUM_LIST || tags.kind == DATUM_EITHER) {
        for (uint32_t i = 0; i < tags.count; i++)
            put_tags(making, tags.items[i], is_sure && tags.kind == DATUM_LIST);
    } else if (map_entry(tags, "Key")) {
        put_tag(making, plain_text(cfn, key), datum_field(cfn, tags, "Value"), is_sure);
    } else {
        for (uint32_t i = 0; tags.kind == DATUM_MAP && i < tags.count; i++)
            put_tag(making, tags.entries[i].key, entry_value(&tags.entries[i]), is_sure);
    }
}

static void put_construct_paths(struct making *making, const char *path)
{
    span at = making->declaration->at;
    aws_put(&making->draft, AWS_NAME, path, at);
    /* The construct that people wrote is the parent of the one that CloudFormation sees. */
    const char *last = strrchr(path, '/');
    const char *noun = strrchr(making->declaration->type_name, ':');
    if (last && (!strcmp(last, "/Resource") || !strcmp(last, "/Default") ||
                 (noun && !strcmp(last + 1, noun + 1) &&
                  (!strcmp(last, "/Service") || !strcmp(last, "/Subnet")))))
        aws_put(&making->draft, AWS_NAME,
                arena_strndup(making->cfn->arena, path, (size_t)(last - path)), at);
}

static void put_instance_tags(struct making *host, const struct making *specification)
{
    enum truth applies = making_is(specification, "ResourceType", "instance");
    if (applies != IS_FALSE)
        put_tags(host, making_get(specification, "Tags"),
                 applies == IS_TRUE && !specification->doubt);
}

static void put_inherited_tags(struct making *making)
{
    struct cfn *cfn = making->cfn;
    struct stack *stack = making->declaration->stack;
    struct declaration *template =
        declaration_of(cfn, making_get(making, "LaunchTemplate.LaunchTemplateId"))
            ?: declaration_of(cfn, making_get(making, "LaunchTemplate.Id"));
    if (template) {
        struct datum own = making->properties;
        making->properties = declaration_properties(template);
        each_item(making, "LaunchTemplateData.TagSpecifications", put_instance_tags);
        making->properties = own;
    }
    if (declaration_is(making->declaration, "AWS::Serverless::Function"))
        put_tags(making, sam_global(stack, "Tags"), true);
    /* A stack's tags go to everything in it. */
    for (; stack->parent; stack = stack->parent->stack)
        put_tags(making, declaration_property(stack->parent, "Tags"), true);
    put_tags(
        making,
        evaluate(&stack->scope, node_get(node_get(stack->file->artifact, "properties"), "tags")),
        true);
}

static void put_names(struct making *making)
{
    struct declaration *declaration = making->declaration;
    struct stack *stack = declaration->stack;
    const char *path = cdk_construct_path(declaration);
    const char *own_name = name_property(making->cfn, declaration->type_name);
    if (path)
        put_construct_paths(making, path);
    if (own_name)
        aws_put(&making->draft, AWS_NAME,
                plain_text(making->cfn, declaration_property(declaration, own_name)),
                declaration->at);
    if (!stack->model_scope->name)
        aws_put(&making->draft, AWS_NAME,
                arena_printf(making->cfn->arena, "%s/%s", stack->label, declaration->logical_id),
                declaration->at);
    put_tags(making, declaration_property(declaration, "Tags"), true);
    put_inherited_tags(making);
}

struct digest {
    struct cfn *cfn;
    GChecksum *sum;
    string_vec ids;
};

static void digest_value(void *data, const char *key, struct datum datum)
{
    struct digest *digest = data;
    struct cfn *cfn = digest->cfn;
    const char *text = datum.kind == DATUM_TEXT ? datum.text : "", *start;
    const char *shown = text_shown(cfn, text);
    g_checksum_update(digest->sum, (const guchar *)(key ?: ""), -1);
    g_checksum_update(digest->sum, (const guchar *)shown, (gssize)strlen(shown) + 1);
    for (const struct symbol *symbol; (symbol = symbol_find(cfn, text, &start, &text));)
        if (symbol->resource || symbol->owner)
            strings_add_once(cfn->arena, &digest->ids, symbol->stand_in);
    each_value(cfn, datum, digest_value, digest);
}

/* The ids in the properties that replace the resource, and a digest, since they may be secret. */
static const char *identity(struct declaration *declaration)
{
    struct cfn *cfn = declaration->stack->cfn;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    struct digest digest = {cfn, sum};
    string_vec names = {0};
    replacing_properties(cfn, declaration->type_name, &names);
    VEC_EACH (name, &names)
        digest_value(&digest, NULL, declaration_property(declaration, *name));
    vec_push(cfn->arena, &digest.ids, g_checksum_get_string(sum));
    return aws_intern(cfn->model, strings_join(cfn->arena, &digest.ids, " "));
}

void make_records(struct declaration *declaration, const struct resource_type *type,
                  void (*name)(struct making *making))
{
    struct cfn *cfn = declaration->stack->cfn;
    struct making making = {cfn, declaration, declaration_properties(declaration)};
    aws_begin(&making.draft, cfn->model, declaration->resource, type->kind, declaration->at);
    put_own_id(&making, AWS_ID);
    if (name)
        name(&making);
    aws_put(&making.draft, AWS_TYPE, type->word, NO_SPAN);
    /* Only what bears on the network counts as assumed. */
    cfn->assumed = &declaration->assumed;
    cfn->wording.undecided = 0;
    put_properties(&making, type->properties);
    if (type->more)
        type->more(&making);
    cfn->assumed = NULL;
    declaration->resource->wording = declaration->wording += cfn->wording.undecided;
    aws_end(&making.draft);
    declaration->resource->assumptions = declaration->assumed;
}

void make_resource(struct declaration *declaration, const struct resource_type *type)
{
    struct cfn *cfn = declaration->stack->cfn;
    struct aws_resource *resource = declaration->resource =
        aws_resource_new(cfn->model, declaration->stack->model_scope, declaration->logical_id,
                         declaration->type_name, declaration->at);
    resource->doubt = declaration->doubt;
    resource->create_before_destroy = true;
    resource->identity = identity(declaration);
    make_records(declaration, type, put_names);
}
