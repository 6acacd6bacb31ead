/* The resources of both sides, paired up. */
#ifndef NETWORK_AWS_CHANGES_UNITS_H
#define NETWORK_AWS_CHANGES_UNITS_H

#include "network/aws/changes/changes.h"
#include "network/aws/estate/estate.h"

enum tool { TOOL_NONE, TOOL_CLOUDFORMATION, TOOL_TERRAFORM };

struct unit_record {
    const struct aws_record *record;
    uint32_t number; /* in its side's model */
    uint64_t digest;
    bool is_shared; /* the other side has the same */
};

struct unit_side {
    const struct aws_resource *resource; /* NULL if the side lacks it */
    VEC(struct unit_record) records;
};

/* One declared resource. */
struct unit {
    const char *name; /* with its scope's, if that tells it from another */
    struct unit_side sides[SIDE_COUNT];
    bool is_replaced;
    bool creates_first; /* what is new is made before this is deleted */
    /* The change that takes each side's records away or brings them; the same for an update. */
    uint32_t changes[SIDE_COUNT];
};

typedef VEC(struct unit *) unit_vec;

struct aws_changes {
    struct transition *transition;
    struct estate *estates[SIDE_COUNT]; /* NULL on a side without AWS input */
    unit_vec units, changed;
    GHashTable *old_ids; /* of replaced resources: their old selves get others */
    bool touches_groups, touches_lists;
    const struct aws_index *merged; /* once a state has been asked for */
    bool is_merged;
    string_vec staged;       /* the names of the groups that get stand-ins */
    GHashTable *wavering;    /* of those, the ones whose rules take more than one change */
    const struct cast *cast; /* those of the after side */
    GHashTable *meanings;    /* by span, once asked for */
    GHashTable *extent;   /* the groups, hosts and VPCs that the changes concern, once asked for */
    bool is_bounded;      /* they concern nothing else */
    bool has_loose_edits; /* they may alter what any host admits */
};

#define OLD_SUFFIX " (old)"

static inline const struct aws_resource *unit_resource(const struct unit *unit)
{
    return unit->sides[unit->sides[SIDE_AFTER].resource ? SIDE_AFTER : SIDE_BEFORE].resource;
}

enum tool unit_tool(const struct unit *unit);
/* A fact's text on the before side, with ids of replaced resources made those of their old selves.
 */
const char *old_text(const struct aws_changes *changes, const struct aws_fact *fact);
/* Lists the transition's borders. */
void aws_find_borders(struct aws_changes *changes);
/* Fills in the changes' needs. */
void aws_order(struct aws_changes *changes);

#endif
