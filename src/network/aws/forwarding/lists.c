#include "network/aws/forwarding/lists.h"

#include "network/aws/forwarding/stop.h"

/* A template does not say what is in the lists of S3 and DynamoDB. They lie within these. */
static const char amazon_space[] =
    "1.178.0.0/16 3.0.0.0/8 13.0.0.0/8 15.0.0.0/8 16.0.0.0/8 18.0.0.0/8 35.0.0.0/8 43.0.0.0/8 "
    "52.0.0.0/8 54.0.0.0/8 76.223.0.0/16 99.0.0.0/8 108.128.0.0/9 140.179.0.0/16 161.189.0.0/16";

bool is_gateway_endpoint(const struct thing *thing)
{
    return thing->kind == AWS_ENDPOINT &&
           (!thing_has(thing, AWS_TYPE) || thing_says(thing, AWS_TYPE, "gateway"));
}

static struct thing *list_of(struct thing *endpoint)
{
    struct thing *list = thing_get(endpoint, AWS_LIST);
    if (list && list->record)
        return list;
    link_vec lists = estate_mentioning(endpoint->estate, thing_item(endpoint, AWS_SERVICE).text,
                                       AWS_PREFIX_LIST, AWS_SERVICE);
    return lists.count ? lists.items[0].thing : list;
}

static void add_entries(struct ranges *ranges, const struct thing *thing, const char *doubt)
{
    EACH_ITEM (each, thing, AWS_CIDR) {
        struct block block = {.doubt = first_doubt(doubt, each.item.doubt), .at = each.item.at};
        if (each.item.text && parse_addresses(each.item.text, &block.value))
            vec_push(thing->estate->arena, &ranges->blocks, block);
        else
            ranges->doubt = block.doubt ? block.doubt : "an address is not assigned yet";
    }
}

static struct ranges read_list(struct thing *list)
{
    struct ranges ranges = {0};
    if (!list)
        return ranges;
    add_entries(&ranges, list, NULL);
    link_vec entries = thing_referrers(list, AWS_PREFIX_ENTRY, AWS_PARENT);
    VEC_EACH (entry, &entries)
        add_entries(&ranges, entry->thing, entry->doubt);
    if (!list->record || (!ranges.blocks.count && !thing_is_dumped(list)))
        ranges.doubt = first_doubt(ranges.doubt, thing_hides(list));
    else if (!ranges.blocks.count && !ranges.doubt)
        ranges.doubt = estate_words(list->estate,
                                    "the entries of %s are not in the input; add the output of "
                                    "`aws ec2 get-managed-prefix-list-entries`",
                                    thing_name(list));
    return ranges;
}

bool service_addresses(struct thing *endpoint, const struct value **addresses)
{
    struct estate *estate = endpoint->estate;
    struct ranges ranges = read_list(list_of(endpoint));
    struct value *all = ARENA_ARRAY(estate->arena, struct value, ranges.blocks.count + 1);
    for (uint32_t i = 0; i < ranges.blocks.count; i++)
        all[i] = ranges.blocks.items[i].value;
    *addresses = ranges.blocks.count ? value_any_of(estate->arena, all, ranges.blocks.count)
                                     : values_of(estate, FIELD_IP_DST, amazon_space);
    return ranges.blocks.count > 0;
}

static bool serves(const struct thing *endpoint, const struct thing *list, const char *service)
{
    return (service && service == thing_item(endpoint, AWS_SERVICE).text) ||
           (list && list == thing_get(endpoint, AWS_LIST));
}

struct ranges list_ranges(struct thing *list, struct thing *endpoint, const struct owner *owner)
{
    if (endpoint && (!list || !list->record))
        list = list_of(endpoint);
    struct ranges ranges = read_list(list);
    const char *service = thing_item(endpoint ? endpoint : list, AWS_SERVICE).text;
    bool is_storage =
        endpoint ||
        (service && (g_str_has_suffix(service, ".s3") || g_str_has_suffix(service, ".dynamodb")));
    if (ranges.blocks.count || !is_storage)
        return ranges;

    struct estate *estate = (endpoint ? endpoint : list)->estate;
    bool is_for_it = owner_is(owner, OWNER_SERVICE) &&
                     (owner->thing == endpoint || serves(owner->thing, list, service));
    if (!is_for_it && (owner_is(owner, OWNER_SERVICE) || (owner && owner->ip)))
        return (struct ranges){0};
    const char *doubt = estate_words(estate,
                                     "the addresses of %s are not in the input; add the output of "
                                     "`aws ec2 describe-prefix-lists`",
                                     service ? service : thing_name(endpoint));
    const struct value *space = values_of(estate, FIELD_IP_DST, amazon_space);
    ranges.doubt = NULL;
    for (uint32_t i = 0; i < space->count; i++)
        vec_push(estate->arena, &ranges.blocks,
                 (struct block){space->items[i], is_for_it ? NULL : doubt});
    return ranges;
}
