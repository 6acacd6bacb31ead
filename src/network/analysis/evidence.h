/* From sets and paths to results: packets listed, and paths checked and put into words. */
#ifndef NETWORK_ANALYSIS_EVIDENCE_H
#define NETWORK_ANALYSIS_EVIDENCE_H

#include "network/analysis/pair.h"
#include "network/analysis/search/trace.h"

struct packet_list evidence_packets(struct inquiry *inquiry, packet_set packets);
void evidence_set_packets(struct inquiry *inquiry, struct network_evidence *evidence,
                          packet_set packets);

/* Writes down who sends and who receives, and by which addresses. */
void evidence_name_ends(const struct call *call, struct network_evidence *evidence);
/* Walks an example packet along the path, rule by rule, and writes down its hops. A path that
 * does not check out is the inquiry's fault. */
void evidence_path(struct inquiry *inquiry, const struct path *path, struct result *result,
                   struct network_evidence *evidence);
/* Adds the blocker of a pair that has no calls. */
void evidence_no_call(const struct pair *pair, struct network_evidence *evidence);
/* Shows how some of these packets win the game. If it is not played `surely`, the path may end
 * at what is unknown. */
void evidence_arrival(struct call *call, struct game game, packet_set packets,
                      struct result *result);
/* Shows how some of these packets of the pair's are lost, and what is in the way. If the game is
 * for every pick, the path takes picks that lose. */
void evidence_loss(struct pair *pair, struct game game, packet_set packets, struct result *result,
                   struct network_evidence *evidence);

#endif
