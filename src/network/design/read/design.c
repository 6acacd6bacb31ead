/* Merges the top-level sections of a design's documents, and reads them in the order that they
 * depend on each other. */
#include "network/design/read/reader.h"

#include "base/table.h"

#include <string.h>

/* The first three are the sections of names, in their order. */
static const char *const sections[] = {"prefixes",   "ports",   "vlans",    "networks", "links",
                                       "properties", "silence", "internet", "$schema",  NULL};
enum { FIRST_LIST = NAME_SECTIONS, AFTER_LISTS = 7 };

/* Whether it lists networks or properties, going by keys that other files do not have. */
static bool lists_ours(const struct node *list)
{
    const struct node *first = node_count(list) ? list->items : NULL;
    return (node_get(first, "from") && node_get(first, "expect")) ||
           (node_get(first, "id") && node_get(first, "interfaces") && node_get(first, "policies"));
}

bool design_recognises(const struct node *document)
{
    uint32_t ours = 0;
    /* A design in the wrong shape, or with keys of its author's, must not be passed over. */
    if (document->kind != NODE_MAP)
        return lists_ours(document);
    NODE_EACH (item, document) {
        if (lists_ours(item))
            return true;
        const char *section = closest_word(item->key, sections, AFTER_LISTS + 1);
        for (unsigned i = 0; section && i <= AFTER_LISTS; i++) {
            bool fits = i < FIRST_LIST    ? item->kind == NODE_MAP
                        : i < AFTER_LISTS ? item->kind == NODE_LIST &&
                                                (!item->count || item->items->kind == NODE_MAP)
                                          : strcmp(item->key, section) == 0;
            ours += section == sections[i] && fits;
        }
    }
    return ours && ours * 2 >= document->count;
}

static void read_section(struct reader *reader, const node_vec *documents, const char *section,
                         void (*read)(struct reader *, const struct node *))
{
    VEC_EACH (document, documents) {
        const struct node *list = node_get(*document, section);
        if (list && list->kind != NODE_LIST)
            diag_error(reader->diags, list->at, "'%s' must be a list", section);
        else
            NODE_EACH (item, list)
                if (!budget_spent(reader->reading->budget))
                    read(reader, item);
    }
}

struct part *design_read(struct reading *reading, const node_vec *documents, struct part *neighbour)
{
    struct arena *arena = reading->arena, *scratch = arena_new();
    struct design *design = ARENA_NEW(arena, struct design);
    *design = (struct design){{&design_class},
                              arena,
                              reading->diags->sources,
                              .interfaces = table_by_name(arena),
                              .rule_texts = table_by_pointer(arena)};
    struct reader reader = {reading,
                            arena,
                            reading->diags,
                            design,
                            neighbour,
                            .networks = table_by_name(scratch),
                            .risks = table_by_name(scratch),
                            .link_names = table_by_name(scratch),
                            .link_copies = table_by_name(scratch),
                            .property_ids = table_by_name(scratch),
                            .own_interfaces = table_by_name(scratch)};
    uint32_t errors = reading->diags->error_count;
    VEC_EACH (document, documents)
        read_keys(&reader, *document, "a design", sections);
    for (enum name_section names = 0; names < NAME_SECTIONS; names++) {
        reader.names[names] = table_by_name(scratch);
        VEC_EACH (document, documents)
            read_name_definitions(&reader, names, node_get(*document, sections[names]));
        VEC_EACH (document, documents)
            read_names(&reader, names, node_get(*document, sections[names]));
    }
    /* Each stage's errors would only echo in the next. */
    if (reading->diags->error_count == errors)
        read_section(&reader, documents, "networks", read_network);
    if (reading->diags->error_count == errors && !budget_spent(reading->budget)) {
        read_section(&reader, documents, "links", read_link);
        VEC_EACH (document, documents)
            if (node_get(*document, "internet"))
                read_internet(&reader, node_get(*document, "internet"));
        if (!reading->skips_properties)
            read_section(&reader, documents, "properties", read_property);
        read_section(&reader, documents, "silence", read_silence);
    }
    arena_free(scratch);
    return reading->diags->error_count == errors ? &design->part : NULL;
}
