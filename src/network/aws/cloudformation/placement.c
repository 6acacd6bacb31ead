/* Which zones of its subnet group a database, a cache or the like is in. */
#include "network/aws/cloudformation/making.h"

static const struct placement {
    const char *type;
    const char *spreads, *word; /* it is in several zones if this property has this value */
    const char *zone, *zones;   /* that name its one zone, and each node's */
} placements[] = {
    {"AWS::RDS::DBInstance", "MultiAZ", "true", "AvailabilityZone"},
    {"AWS::Redshift::Cluster", "MultiAZ", "true", "AvailabilityZone"},
    {"AWS::DMS::ReplicationInstance", "MultiAZ", "true", "AvailabilityZone"},
    {"AWS::ElastiCache::CacheCluster", "AZMode", "cross-az", "PreferredAvailabilityZone",
     "PreferredAvailabilityZones[]"},
    {"AWS::ElastiCache::ReplicationGroup", "MultiAZEnabled", "true", NULL,
     "PreferredCacheClusterAZs[]"},
};

static enum truth says(const struct making *host, const char *path, const char *word)
{
    return making_has(host, path) ? making_is(host, path, word) : IS_FALSE;
}

void put_placement(struct making *host)
{
    const struct placement *row = placements, *end = placements + G_N_ELEMENTS(placements);
    while (row < end && !declaration_is(host->declaration, row->type))
        row++;
    if (row == end || (row->zones && put_path(host, row->zones, AWS_ZONE)))
        return;
    enum truth spreads = says(host, row->spreads, row->word);
    if (spreads == IS_TRUE ||
        (spreads == IS_FALSE && says(host, "AutomaticFailoverEnabled", "true") == IS_FALSE))
        aws_put_truth(&host->draft, AWS_MULTI_ZONE, spreads == IS_TRUE);
    else
        aws_put_unknown(&host->draft, AWS_MULTI_ZONE,
                        arena_printf(host->cfn->arena,
                                     "%s may or may not be in several zones; set %s",
                                     host->declaration->logical_id, row->spreads),
                        host->draft.at);
    if (row->zone)
        put_path(host, row->zone, AWS_ZONE);
}
