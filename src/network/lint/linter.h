/* What the checks share. Each finding stands for one cause, and gathers all its packets. */
#ifndef NETWORK_LINT_LINTER_H
#define NETWORK_LINT_LINTER_H

#include "network/analysis/evidence.h"
#include "network/design/model.h"

enum finding_kind {
    FINDING_LOOP,
    FINDING_SHADOWED,
    FINDING_BLACK_HOLE,
    FINDING_ONE_WAY,
    FINDING_LINKS_DISAGREE,
    FINDING_OPEN_SSH,
    FINDING_OPEN_DATABASE,
    FINDING_KINDS,
};

struct finding {
    enum finding_kind kind;
    const char *component; /* what a silence names */
    struct result *result; /* not yet among the results */
    packet_set packets;
};

struct linter {
    struct inquiry inquiry;
    const struct design *design; /* or NULL */
    struct part *estate;         /* or NULL */
    packet_set packets;          /* of the families that the design speaks of */
    struct course everywhere;    /* with no goal */
    /* Of every packet from every end; but from an estate's hosts, only of those that may loop or
     * enter the design. */
    struct search flood;
    GHashTable *tables_checked;
    GHashTable *homes; /* of an interface: the destinations that its network sends out of it */
    struct interner causes;
    VEC(struct finding *) findings; /* by cause */
    string_vec doubts;
};

/* Adds packets to the finding for a cause. If it is new, its headline is NULL, and the caller is
 * to describe it. */
struct finding *linter_finding(struct linter *linter, enum finding_kind kind, const void *cause,
                               packet_set packets);
/* Shows a path from a start to the visit, for one of the packets, and on along `arcs`. */
void linter_show_path(struct linter *linter, struct finding *finding, const struct search *search,
                      uint32_t visit, packet_set packets, const struct arc *const *arcs,
                      uint32_t arc_count, enum ending ending);
/* Adds a cause: a rule or a link. */
void linter_blame(struct linter *linter, struct finding *finding, const char *kind,
                  const char *component, const char *text, span at);
void linter_doubt(struct linter *linter, const char *what, const char *doubt);
/* Findings about one rule are one finding, whatever it affects. */
const void *linter_cause_at(struct linter *linter, GHashTable *causes, const struct hop *hop);
/* Gives the finding the evidence of another result. */
void finding_adopt(struct finding *finding, const struct result *shown, const struct hop *culprit);
/* The estate's endpoints with this name or type; with neither, all. None without an estate. */
endpoint_vec linter_select(struct linter *linter, const char *name, const char *type);

typedef VEC(struct start) start_vec;

/* Adds a start for each family that the packets have. */
void linter_add_starts(struct linter *linter, start_vec *starts, const struct address *source,
                       const void *dst_owner, packet_set packets, bool replies);

static inline const struct graph_node *visited_node(const struct search *search, uint32_t visit)
{
    return graph_node(search->graph, search->visits.items[visit].node);
}

static inline bool is_design_port(struct port port, enum design_port kind)
{
    return port.part->class == &design_class && port.kind == kind;
}

/* Also finds the design's families and homes, so it comes first. */
void find_shadowed(struct linter *linter);
/* Fills `flood`. Returns false if it could not be finished. */
bool flood(struct linter *linter);
/* By visit: the packets that can go on from there for ever. In the inquiry's arena. */
packet_set *endless_packets(struct linter *linter, const struct search *search);
void find_loops(struct linter *linter);
void find_black_holes(struct linter *linter);
void find_disagreements(struct linter *linter);
void find_one_way(struct linter *linter);
void check_estate_tables(struct linter *linter, const struct search *search);
void find_lost_replies(struct linter *linter, packet_set connections);
void find_estate_faults(struct linter *linter);

#endif
