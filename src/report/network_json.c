#include "report/changes.h"
#include "report/network.h"

#include <string.h>

/* In the shape of a design's `match`, so that it can be pasted into one. */
json_t *json_from_box(const struct packet_box *box, bool single_values)
{
    json_t *object = json_object();
    VEC_EACH (field, &box->fields) {
        json_t *values = single_values ? json_from_text(field->values.items[0])
                                       : json_from_strings(&field->values);
        json_object_set_new_nocheck(object, field->field,
                                    field->negated ? json_pack("{s:o}", "not", values) : values);
    }
    return object;
}

static void set_packets(json_t *object, const struct packet_list *packets)
{
    json_t *boxes = json_array();
    VEC_EACH (box, &packets->boxes)
        json_array_append_new(boxes, json_from_box(box, false));
    json_object_set_new_nocheck(object, "packets", boxes);
    if (packets->incomplete)
        json_object_set_new(object, "packets_incomplete", json_true());
}

static void set_flag(json_t *object, const char *key, bool flag)
{
    if (flag)
        json_object_set_new_nocheck(object, key, json_true());
}

static json_t *from_hop(const struct hop *hop)
{
    json_t *object = json_object();
    json_set_text(object, "kind", hop->kind);
    json_set_text(object, "component", hop->component);
    json_set_text(object, "node", hop->node);
    json_set_text(object, "text", hop->text);
    json_object_set_new_nocheck(object, "source", json_from_place(hop->source));
    if (hop->rewritten)
        json_object_set_new(object, "packet", json_from_box(&hop->header, true));
    set_flag(object, "reply", hop->in_reply);
    set_flag(object, "blocks", hop->blocks);
    set_flag(object, "uncertain", hop->uncertain);
    set_flag(object, "fixed", hop->fixed);
    if (hop->blocks)
        json_object_set_new(object, "fix", json_from_text(hop->fix));
    json_set_text(object, "code", hop->code);
    json_set_text(object, "side", hop->side);
    return object;
}

json_t *json_from_hops(const hop_vec *hops)
{
    json_t *array = json_array();
    VEC_EACH (hop, hops)
        json_array_append_new(array, from_hop(*hop));
    return array;
}

static void add_evidence(json_t *object, const struct network_evidence *evidence, bool with_path)
{
    json_set_text(object, "change", evidence->change);
    json_set_text(object, "component", evidence->component);
    json_set_text(object, "from", evidence->from);
    json_set_text(object, "to", evidence->to);
    json_set_text(object, "count", evidence->count);
    if (evidence->has_packets)
        set_packets(object, &evidence->packets);
    if (evidence->example_text) {
        json_object_set_new(object, "example", json_from_box(&evidence->example, true));
        json_set_text(object, "sender", evidence->sender);
        json_set_text(object, "receiver", evidence->receiver);
        json_set_text(object, "sender_address", evidence->sender_address);
        json_set_text(object, "receiver_address", evidence->receiver_address);
        set_flag(object, "arrives", evidence->arrives);
    }
    if (with_path || evidence->example_text) {
        json_object_set_new(object, "hops", json_from_hops(&evidence->hops));
        json_object_set_new(object, "reply_hops", json_from_hops(&evidence->reply_hops));
        json_object_set_new(object, "blockers", json_from_hops(&evidence->blockers));
    }
    if (evidence->failed.count)
        json_object_set_new(object, "failed", json_from_hops(&evidence->failed));
    if (evidence->causes.count || evidence->change)
        json_object_set_new(object, "causes", json_from_hops(&evidence->causes));
}

void network_add_json(json_t *object, const char *command, const struct result *result)
{
    const struct network_evidence *evidence = result->network;
    bool is_path = strcmp(command, "path") == 0, is_check = strcmp(command, "check") == 0;
    if (is_path || (is_check && result->verdict == VERDICT_REACHABLE))
        json_object_set_new(object, "partial", json_boolean(evidence->partial));
    add_evidence(object, evidence, is_path || is_check);
    if (evidence->rollout)
        rollout_add_json(object, evidence->rollout);
    if (evidence->rest) {
        json_t *rest = json_object();
        add_evidence(rest, evidence->rest, true);
        json_object_set_new(object, "rest", rest);
    }
    set_flag(object, "accepted", evidence->accepted);
    if (!is_check || !evidence->violations.count)
        return;
    json_t *violations = json_array();
    VEC_EACH (pair, &evidence->violations) {
        json_t *violation = json_object();
        json_set_text(violation, "from", pair->from);
        json_set_text(violation, "to", pair->to);
        set_packets(violation, &pair->packets);
        if (pair->accepted)
            json_object_set_new(violation, "accepted", json_true());
        json_array_append_new(violations, violation);
    }
    json_object_set_new(object, "violations", violations);
}

static void put_node(struct json_stream *stream, const struct map_node *node)
{
    json_open(stream, NULL, '{');
    json_put_text(stream, "id", node->id);
    json_put_text(stream, "label", node->label);
    json_put_text(stream, "kind", node->kind);
    json_put_text(stream, "parent", node->parent);
    json_put_text(stream, "detail", node->detail);
    json_put_place(stream, "source", node->source);
    if (node->is_setting)
        json_put(stream, "setting", json_true());
    if (node->uses.count)
        json_put(stream, "uses", json_from_strings(&node->uses));
    json_open(stream, "rules", '[');
    VEC_EACH (rule, &node->rules) {
        json_open(stream, NULL, '{');
        json_put_text(stream, "text", rule->text);
        json_put_place(stream, "source", rule->source);
        json_close(stream, '}');
    }
    json_close(stream, ']');
    json_close(stream, '}');
}

static void put_link(struct json_stream *stream, const struct map_link *link)
{
    json_open(stream, NULL, '{');
    json_put_text(stream, "id", link->id);
    json_put_text(stream, "from", link->from);
    json_put_text(stream, "to", link->to);
    json_put_text(stream, "from_label", link->from_label);
    json_put_text(stream, "to_label", link->to_label);
    if (link->one_way)
        json_put(stream, "one_way", json_true());
    json_put_place(stream, "source", link->source);
    json_close(stream, '}');
}

void json_put_map(struct json_stream *stream, const struct network_map *map)
{
    json_open(stream, "map", '{');
    json_open(stream, "nodes", '[');
    VEC_EACH (node, &map->nodes)
        put_node(stream, node);
    json_close(stream, ']');
    json_open(stream, "links", '[');
    VEC_EACH (link, &map->links)
        put_link(stream, link);
    json_close(stream, ']');
    json_close(stream, '}');
}
