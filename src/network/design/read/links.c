/* Links, and the interface that leads to the internet. */
#include "network/design/read/reader.h"

#include <string.h>

const char *read_end_name(struct reader *reader, const struct node *node)
{
    if (node->kind != NODE_MAP)
        return read_text(reader, node);
    /* `venue: lan`, with a space, is a mapping to YAML. */
    if (node->count == 1 && g_hash_table_contains(reader->networks, node->items->key) &&
        node_text(node->items))
        return arena_printf(reader->arena, "%s:%s", node->items->key, node->items->text);
    if (!read_keys(reader, node, "an endpoint", KEYS("network", "interface")))
        return NULL;
    const char *network = read_text(reader, read_required(reader, node, "network"));
    const char *interface = read_text(reader, read_required(reader, node, "interface"));
    return network && interface ? arena_printf(reader->arena, "%s:%s", network, interface) : NULL;
}

static bool names_interface(struct reader *reader, const struct node *node, const char *name)
{
    g_autofree char *network = g_strndup(name, strcspn(name, ":"));
    return node->kind == NODE_MAP || !reader->neighbour || !reader->neighbour->class->attach ||
           (strchr(name, ':') && g_hash_table_contains(reader->networks, network));
}

static void join_islands(struct design_network *a, struct design_network *b)
{
    struct design_network *root = (struct design_network *)design_island(a);
    struct design_network *sides[] = {a, b};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        for (struct design_network *network = sides[i], *next; network && network != root;
             network = next) {
            next = network->island;
            network->island = root;
        }
}

static bool attach(struct reader *reader, struct link *link, const struct node *node, unsigned far)
{
    struct attachment attachment = {link->ends[far], node_get(node, "endpoints")->items[far].at};
    const struct node *announces = node_get(node, "announces");
    struct value value;
    if (announces && !read_value(reader, FIELD_IP_DST, announces, &value))
        return false;
    attachment.announces = link->announces = announces ? value_keep(reader->arena, value) : NULL;
    if (!link->one_way || far == 0)
        attachment.outward = design_port(&reader->design->part, PORT_LINK, &link->crossings[far]);
    return reader->neighbour->class->attach(reader->neighbour, &attachment,
                                            &link->crossings[!far].onward, reader->diags);
}

static bool name_link(struct reader *reader, struct link *link, const struct node *id)
{
    link->has_id = id;
    link->name = id ? read_text(reader, id)
                    : arena_printf(reader->arena, "%s %s %s", link->ends[0],
                                   link->one_way ? "->" : "--", link->ends[1]);
    if (!link->name)
        return false;
    const struct link *earlier = g_hash_table_lookup(reader->link_names, link->name);
    if (earlier && id)
        return read_twice(reader, id->at, earlier->at, "link", link->name);
    /* Parallel links are separate cables, and fail apart. */
    char *base = (char *)link->name;
    unsigned copy = earlier ? GPOINTER_TO_UINT(g_hash_table_lookup(reader->link_copies, base)) : 0;
    while (g_hash_table_contains(reader->link_names, link->name))
        link->name = arena_printf(reader->arena, "%s (%u)", base, ++copy + 1);
    if (copy)
        g_hash_table_insert(reader->link_copies, base, GUINT_TO_POINTER(copy));
    g_hash_table_insert(reader->link_names, (char *)link->name, link);
    return true;
}

static void connect_link(struct reader *reader, struct link *link, struct interface *ends[2])
{
    for (unsigned from = 0; from < 2; from++) {
        struct crossing *crossing = &link->crossings[from];
        struct interface *near = ends[from], *far = ends[!from];
        *crossing =
            (struct crossing){link, near, far, design_port(&reader->design->part, PORT_ENTER, far)};
        if (near && read_implied(reader, link->at, near->network->risks.count))
            VEC_EACH (risk, &near->network->risks)
                vec_push(reader->arena, &link->hazards, *risk);
        if (link->one_way && from == 1)
            continue;
        if (near)
            vec_push(reader->arena, &near->outward, crossing);
        if (far)
            vec_push(reader->arena, &far->inward, crossing);
    }
    if (ends[0] && ends[1])
        join_islands(ends[0]->network, ends[1]->network);
}

void read_link(struct reader *reader, const struct node *node)
{
    if (!read_keys(reader, node, "a link",
                   KEYS("endpoints", "id", "one_way", "risks", "announces")))
        return;
    const struct node *endpoints = read_required(reader, node, "endpoints");
    if (endpoints && (endpoints->kind != NODE_LIST || endpoints->count != 2))
        diag_error(reader->diags, endpoints->at, "a link has a list of two endpoints");
    if (!node_is(endpoints, NODE_LIST) || endpoints->count != 2)
        return;
    struct link *link = ARENA_NEW(reader->arena, struct link);
    struct interface *ends[2];
    *link = (struct link){.at = node->at, .definition = node};
    bool good = read_flag(reader, node_get(node, "one_way"), &link->one_way);
    for (unsigned i = 0; i < 2; i++) {
        const struct node *end = &endpoints->items[i];
        const char *name = link->ends[i] = read_end_name(reader, end);
        ends[i] = name ? g_hash_table_lookup(reader->design->interfaces, name) : NULL;
        if (name && !ends[i] && (names_interface(reader, end, name) || (i == 1 && !ends[0])))
            good = read_unknown(reader, end, "interface", name, reader->design->interfaces);
        good &= name != NULL;
    }
    if (!good || !name_link(reader, link, node_get(node, "id")))
        return;
    link->hazard = (struct hazard){link->name, link->at};
    vec_push(reader->arena, &link->hazards, &link->hazard);
    read_risks(reader, node_get(node, "risks"), &link->hazards);
    link->risk_count = link->hazards.count - 1;
    connect_link(reader, link, ends);
    vec_push(reader->arena, &reader->design->links, link);
    if (!ends[0] || !ends[1])
        attach(reader, link, node, !ends[1]);
    else if (node_get(node, "announces"))
        diag_error(reader->diags, node_get(node, "announces")->key_at,
                   "only a link to AWS announces routes");
}

void read_internet(struct reader *reader, const struct node *node)
{
    struct design *design = reader->design;
    const char *name = read_end_name(reader, node);
    const struct interface *interface = name ? g_hash_table_lookup(design->interfaces, name) : NULL;
    if (name && !interface)
        read_unknown(reader, node, "interface", name, design->interfaces);
    if (design->internet)
        read_twice(reader, node->key_at, design->internet->at, "name", "internet");
    if (!interface || design->internet)
        return;
    struct address outside = interface->member.sources.items[0];
    outside.value = value_public_addresses(reader->arena);
    struct member *member = ARENA_NEW(reader->arena, struct member);
    *member = (struct member){&design->part, "internet", interface};
    vec_push(reader->arena, &member->sources, outside);
    vec_push(reader->arena, &member->targets, outside);
    design->internet = ARENA_NEW(reader->arena, struct endpoint);
    *design->internet = (struct endpoint){"internet", node->key_at, .expects_reply = true};
    vec_push(reader->arena, &design->internet->members, member);
}
