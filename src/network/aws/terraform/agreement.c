/* Whether a value in the .tf files and one in a plan are the same, once the provider has tidied it.
 */
#include "network/aws/terraform/root.h"

#include "network/packets/notation.h"

/* The provider stores what is not set as null, "", 0, false or [], as it pleases. */
static bool is_zero(hcl_ref value)
{
    switch (value ? value->kind : HCL_NULL) {
    case HCL_BOOL:
        return !value->truth;
    case HCL_NUMBER:
        return value->number == 0;
    case HCL_STRING:
        return !*value->text;
    default:
        return !value || (value->kind < HCL_LAZY && !value->count);
    }
}

static bool same_meaning(const char *name, const char *a, const char *b)
{
    struct value left, right;
    if (g_ascii_strcasecmp(a, b) == 0)
        return true;
    if (!strstr(name, "protocol"))
        return strchr(a, ':') && parse_addresses(a, &left) && parse_addresses(b, &right) &&
               left.low == right.low && left.high == right.high;
    if (strcmp(a, "-1") == 0)
        return g_ascii_strcasecmp(b, "all") == 0;
    return parse_protocol(a, &left) && parse_protocol(b, &right) && left.low == right.low;
}

hcl_ref tf_as_blocks(struct arena *arena, hcl_ref planned, hcl_ref written)
{
    if (planned->kind != HCL_LIST || written->kind != HCL_MAP)
        return written;
    hcl_vec one = {0};
    vec_push(arena, &one, written);
    return hcl_list(arena, &one, false);
}

static bool some_item_agrees(struct arena *arena, const char *name, hcl_ref item, hcl_ref list,
                             bool item_is_planned, uint32_t likeliest)
{
    for (uint32_t i = 0; i < list->count; i++) {
        hcl_ref other = list->items[(likeliest + i) % list->count];
        if (tf_agrees(arena, name, item_is_planned ? item : other, item_is_planned ? other : item))
            return true;
    }
    return false;
}

bool tf_agrees(struct arena *arena, const char *name, hcl_ref planned, hcl_ref written)
{
    if (!written || written->kind == HCL_NULL || written->kind >= HCL_LAZY || hcl_failed(planned))
        return true;
    if (is_zero(planned) && is_zero(written))
        return true;
    if (planned->kind == HCL_NUMBER && written->kind == HCL_NUMBER)
        return planned->number == written->number;
    written = tf_as_blocks(arena, planned, written);
    if (planned->kind == HCL_MAP && written->kind == HCL_MAP) {
        for (uint32_t i = 0; i < planned->count; i++)
            if (!tf_agrees(arena, planned->keys[i], planned->items[i],
                           hcl_get(written, planned->keys[i])))
                return false;
        return true;
    }
    if (hcl_is_sequence(planned) && hcl_is_sequence(written)) {
        for (uint32_t i = 0; i < planned->count; i++)
            if (!some_item_agrees(arena, name, planned->items[i], written, true, i))
                return false;
        for (uint32_t i = 0; i < written->count && planned->count * written->count != 1; i++)
            if (!some_item_agrees(arena, name, written->items[i], planned, false, i))
                return false;
        return true;
    }
    planned = hcl_to_string(arena, planned);
    written = hcl_to_string(arena, written);
    return !hcl_failed(planned) && !hcl_failed(written) &&
           same_meaning(name, planned->text, written->text);
}

/* How many of a planned block's fields are set although the written block does not set them. */
static uint32_t unexplained(hcl_ref planned, hcl_ref written)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < planned->count; i++) {
        hcl_ref field = planned->keys ? hcl_get(written, planned->keys[i]) : NULL;
        count += !is_zero(planned->items[i]) && is_zero(field);
    }
    return count;
}

int64_t tf_find_planned(struct arena *arena, hcl_ref planned, hcl_ref written, const hcl_ref *taken)
{
    int64_t best = -1;
    uint32_t least = UINT32_MAX;
    bool tied = false;
    for (uint32_t i = 0; i < planned->count; i++) {
        if (!tf_agrees(arena, "", planned->items[i], written))
            continue;
        uint32_t cost = unexplained(planned->items[i], written);
        if (cost < least)
            tied = false;
        else if (cost == least)
            tied |= hcl_equal(planned->items[i], planned->items[best]) == HCL_NO;
        if (cost < least || (cost == least && taken[best] && !taken[i]))
            best = i;
        least = MIN(least, cost);
    }
    return tied ? -1 : best;
}
