#include "document/document.h"

#include "document/builder.h"

#include <string.h>

static const struct node *parse_with(bool (*read)(struct builder *), struct arena *arena,
                                     struct source *source, struct diags *diags,
                                     struct budget *budget, const struct item_sink *sink)
{
    struct builder builder = {arena, arena, source, diags, budget, sink};
    const struct node *documents = NULL;
    if (builder_open(&builder, NODE_LIST, 0) && read(&builder) && builder_close(&builder))
        documents = arena_copy(arena, &vec_last(&builder.nodes), sizeof *documents);
    if (builder.arena != arena)
        arena_free(builder.arena);
    vec_free(&builder.nodes);
    vec_free(&builder.slots);
    return documents;
}

const struct node *document_parse(struct arena *arena, struct source *source, struct diags *diags,
                                  struct budget *budget)
{
    return document_stream(arena, source, diags, budget, NULL);
}

const struct node *document_stream(struct arena *arena, struct source *source, struct diags *diags,
                                   struct budget *budget, const struct item_sink *sink)
{
    if (strncmp(source->text, "PK\3\4", 4) == 0) {
        source->is_secret = true;
        diag_error(
            diags, source_span(source, 0),
            "this is a zip file; of a Terraform plan, give the output of `terraform show -json`");
        return NULL;
    }
    /* JSON is YAML, but its own parser is ten times as fast and knows surrogate pairs. */
    const char *start = source->text + strspn(source->text, " \t\r\n");
    const char *second = *start ? start + 1 + strspn(start + 1, " \t\r\n") : start;
    if ((*start != '{' && *start != '[') || !strchr("\"{[]}", *second))
        return parse_with(read_yaml, arena, source, diags, budget, NULL);

    struct diags before = *diags;
    const struct node *documents = parse_with(read_json, arena, source, diags, budget, sink);
    if (documents)
        return documents;
    /* A Terraform state holds passwords, even if it cannot be read as one. */
    source->is_secret = strstr(source->text, "\"terraform_version\"");
    const char *suffix = strrchr(source->path, '.');
    if (!suffix || (strcasecmp(suffix, ".yaml") != 0 && strcasecmp(suffix, ".yml") != 0))
        return NULL;
    /* A YAML file in flow style may begin just like JSON. */
    *diags = before;
    return parse_with(read_yaml, arena, source, diags, budget, NULL);
}

const struct node *document_expand(struct arena *arena, const struct node *node,
                                   struct diags *diags)
{
    if (!node_is(node, NODE_RAW))
        return node;
    struct source part = {.text = node->text, .size = node->count, .start = node->at};
    const struct node *documents = parse_with(read_json, arena, &part, diags, NULL, NULL);
    return documents ? documents->items : NULL;
}

const struct node *node_get(const struct node *map, const char *key)
{
    if (!node_is(map, NODE_MAP))
        return NULL;
    NODE_EACH (item, map)
        if (item->key[0] == key[0] && strcmp(item->key, key) == 0)
            return item->kind == NODE_NULL ? NULL : item;
    return NULL;
}

const char *node_text(const struct node *node)
{
    return node_is(node, NODE_SCALAR) ? node->text : NULL;
}

const char *node_get_text(const struct node *map, const char *key)
{
    return node_text(node_get(map, key));
}
