/* What Reachability Analyzer and Network Access Analyzer would be asked. */
#include "network/aws/terraform/types/types.h"

#include "network/aws/cloudformation/cloudformation.h"

static void put_filter(struct tf_draft *path, const char *end)
{
    static const char *const sides[][2] = {{"source", "src"}, {"destination", "dst"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        const char *start = arena_printf(path->arena, "filter_at_%s.%s", end, sides[i][0]);
        hcl_vec addresses = tf_values(path, arena_printf(path->arena, "%s_address", start));
        VEC_EACH (address, &addresses)
            tf_put_value(path, AWS_OPTION, arena_printf(path->arena, "%s ip_%s=", end, sides[i][1]),
                         *address, start);
        tf_put_port_ranges(path, arena_printf(path->arena, "%s_port_range", start), AWS_OPTION,
                           arena_printf(path->arena, "%s %s_port=", end, sides[i][1]), '-');
    }
}

void tf_put_question(struct tf_draft *path)
{
    if (!tf_says(path, "destination_port", "0"))
        tf_put_path(path, "destination_port", AWS_FROM_PORT);
    put_filter(path, "source");
    put_filter(path, "destination");
}

static const char *camel_case(struct arena *arena, const char *name)
{
    char *text = arena_strdup(arena, name), *end = text;
    for (const char *c = name; *c; c++)
        if (*c != '_')
            *end++ = (char)(c == name || c[-1] == '_' ? g_ascii_toupper(*c) : *c);
    *end = '\0';
    return text;
}

/* The provider spells the API's names in snake case, and puts each of its objects in a list. */
static struct node as_in_api(struct tf_draft *scope, const char *name, hcl_ref value,
                             const char **doubt)
{
    bool is_object = name && tf_matches(name, WORDS("source", "destination", "*_statement"));
    if (is_object && hcl_is_sequence(value))
        value = value->count ? value->items[0] : &hcl_null;
    struct node node = {name ? camel_case(scope->arena, name) : NULL, .at = scope->draft.at,
                        .key_at = scope->draft.at, .quoted = true};
    if (value->kind == HCL_MAP || hcl_is_sequence(value)) {
        VEC(struct node) items = {0};
        for (uint32_t i = 0; i < value->count; i++) {
            struct node item =
                as_in_api(scope, value->keys ? value->keys[i] : NULL, value->items[i], doubt);
            if (item.kind != NODE_NULL)
                vec_push(scope->arena, &items, item);
        }
        node.kind = value->kind == HCL_MAP ? NODE_MAP : NODE_LIST;
        node.items = items.items;
        node.count = items.count;
    } else if (value->kind == HCL_STRING && tf_text_of(scope, value) &&
               *tf_text_of(scope, value) != '@') {
        node.kind = NODE_SCALAR;
        node.text = aws_intern(scope->draft.model, tf_text_of(scope, value));
        node.count = (uint32_t)strlen(node.text);
    } else if (value != &hcl_null) {
        *doubt = aws_intern(
            scope->draft.model,
            arena_printf(scope->arena, "part of %s is not known: %s", scope->instance->address,
                         hcl_failed(value) ? value->text : tf_root_of(scope->instance)->advice));
    }
    return node;
}

void tf_put_access_scope(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    struct aws_model *model = root->reader->model;
    struct tf_draft scope = tf_view(instance);
    scope.draft.model = model;
    scope.draft.at = instance->block->declared ? instance->block->declared->at : instance->at;
    struct hcl_entry paths[] = {{"match_paths", tf_attribute(instance, "match_paths")},
                                {"exclude_paths", tf_attribute(instance, "exclude_paths")}};
    const char *doubt = NULL;
    struct node node =
        as_in_api(&scope, NULL, hcl_map(root->arena, &(hcl_entries){paths, 2}, NO_SPAN), &doubt);
    aws_put_access_scope(model, aws_intern(model, instance->address), &node, doubt);
}
