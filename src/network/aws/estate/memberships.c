/* The security groups of an interface. */
#include "network/aws/estate/nics.h"

enum { MOST_GROUPS = 32 };

struct group_list {
    uint64_t count;
    struct link items[MOST_GROUPS];
};

static void add_group(struct group_list *list, struct thing *group, const char *doubt)
{
    for (uint64_t i = 0; i < list->count; i++)
        if (list->items[i].thing == group)
            return;
    if (list->count == MOST_GROUPS)
        list->items[MOST_GROUPS - 1].thing =
            estate_missing(group->estate, "an interface has more groups than AWS allows");
    else if (!group->is_absent)
        list->items[list->count++] =
            (struct link){group, group->record ? first_doubt(doubt, group->doubt) : doubt};
}

const struct groups *nic_find_groups(const struct nic *nic)
{
    struct estate *estate = nic->owner->estate;
    if (nic->role != ROLE_HOST && nic->role != ROLE_BALANCER && nic->role != ROLE_ENDPOINT)
        return NULL;
    struct group_list list;
    list.count = 0;
    struct thing *setter = nic_setter(nic, AWS_IN_GROUP);
    EACH_ITEM (each, setter, AWS_IN_GROUP)
        add_group(&list, thing_of_item(setter, &each.item),
                  each.item.text ? each.item.doubt : NULL);
    if (!setter->record)
        add_group(&list, setter, NULL);
    if (!thing_is_dumped(nic->owner)) {
        link_vec attached = nic_attached(nic, AWS_GROUP, nic->role == ROLE_ENDPOINT);
        VEC_EACH (link, &attached)
            add_group(&list, link->thing, link->doubt);
    }
    if (thing_says(nic->owner, AWS_TYPE, "eks")) {
        link_vec own = thing_referrers(nic->owner, AWS_GROUP, AWS_PARENT);
        VEC_EACH (link, &own)
            add_group(&list, link->thing, link->doubt);
        if (thing_get(nic->owner, AWS_DEFAULT_GROUP))
            add_group(&list, thing_get(nic->owner, AWS_DEFAULT_GROUP), NULL);
    }
    if (!list.count && nic->role == ROLE_BALANCER &&
        (thing_says(nic->owner, AWS_TYPE, "network") ||
         thing_says(nic->owner, AWS_TYPE, "gateway") || nic->owner->kind == AWS_INTERFACE))
        return NULL;
    if (!list.count && nic->role == ROLE_BALANCER && thing_item(nic->owner, AWS_TYPE).doubt)
        add_group(&list, estate_missing(estate, thing_item(nic->owner, AWS_TYPE).doubt), NULL);
    if (!list.count)
        add_group(&list, vpc_default(nic->subnet->vpc, AWS_GROUP), NULL);
    return estate_intern(estate, &list, sizeof(struct groups) + list.count * sizeof(struct link));
}
