/* Whatever the text, it is either a tree that evaluates, or one error with a position. */
#include "network/aws/terraform/hcl/eval.h"
#include "parsers/parsers.h"

static void evaluate(struct arena *arena, const struct hcl_block *file)
{
    struct hcl_evaluator evaluator = {arena, &(struct budget){0}, .fuel = 100000};
    struct hcl_entry names[] = {{"a", hcl_symbol(arena, 1)},
                                {"b", hcl_symbol(arena, 2)},
                                {"later", hcl_unknown(arena, "later")}};
    struct hcl_scope scope = {&evaluator, hcl_map(arena, &(hcl_entries){names, 3}, NO_SPAN)};
    hcl_block_references(arena, file, &(string_vec){0});
    VEC_EACH (attribute, &file->attributes)
        hcl_eval(scope, attribute->expr);
    VEC_EACH (block, &file->blocks)
        hcl_eval_member(scope, file, hcl_block_kind(block));
}

bool try_hcl(const uint8_t *data, size_t size)
{
    struct diags *diags = diags_new(arena_new());
    struct source *source = source_from_text(diags, "a.tf", (const char *)data, size);
    const struct hcl_block *file = source ? hcl_parse(diags->arena, source, diags) : NULL;
    bool parses = file;
    require(diags->error_count == !parses, "there is a tree or one error", "");
    if (parses)
        evaluate(diags->arena, file);
    else if (source)
        require(sources_find(diags->sources, diags->list.items[0].at) == source,
                "an error has a position", diags->list.items[0].message);
    arena_free(diags->arena);
    return parses;
}
