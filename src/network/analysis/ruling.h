/* What the judges of the three kinds of property share. */
#ifndef NETWORK_ANALYSIS_RULING_H
#define NETWORK_ANALYSIS_RULING_H

#include "network/analysis/evidence.h"
#include "network/analysis/judge.h"

struct resolved_excuse {
    GHashTable *from, *to; /* endpoints and their members; NULL: any */
    packet_set packets;
};

struct ruling {
    struct inquiry inquiry;
    struct judging judging;
    struct result *result;
    const char *service; /* " on tcp/443", or "" */
    VEC(struct resolved_excuse) excuses;
    packet_set offending; /* over all pairs, and not accepted */
    uint32_t offending_pairs, accepted_pairs;
    bool undecided;
    packet_set arrived;     /* for `path` */
    string_vec rest_doubts; /* for `path`: what leaves it open whether the answer is partial */
};

/* Each sets the verdict and the headline. */
void rule_possible(struct ruling *ruling);
void rule_reachable(struct ruling *ruling);
void rule_unreachable(struct ruling *ruling);

/* Calls `visit` for each pair of endpoints, until the budget is spent. */
void ruling_each_pair(struct ruling *ruling, void (*visit)(struct ruling *, const struct endpoint *,
                                                           const struct endpoint *));
bool ruling_needs_reply(const struct ruling *ruling, const struct endpoint *from,
                        const struct endpoint *to);
/* Takes away what the question excuses. */
packet_set ruling_unexcused(struct ruling *ruling, const struct endpoint *from,
                            const struct endpoint *to, packet_set packets);
/* Records a pair's violation, and returns the packets that the baseline does not accept. */
packet_set ruling_offend(struct ruling *ruling, const struct endpoint *from,
                         const struct endpoint *to, packet_set packets);
/* Records what leaves a pair's packets undecided, and shows a path if none is shown yet. */
void ruling_doubt(struct ruling *ruling, struct pair *pair, struct game game, packet_set undecided);
/* Hands the doubts recorded so far to `judging.undecided`, if there is one. */
void ruling_pass_doubts(struct ruling *ruling, const struct endpoint *from,
                        const struct endpoint *to);
/* Shows how some of the pair's packets win. */
void ruling_show_arrival(struct ruling *ruling, struct pair *pair, struct game game,
                         packet_set packets);
/* Shows how some of them are lost, with a note on what the blockers alone do not say. */
void ruling_show_loss(struct ruling *ruling, struct pair *pair, struct game game,
                      packet_set packets, struct network_evidence *evidence);
/* Where no reply was asked for, adds a note if it would lose the game that the request won. */
void ruling_note_one_way(struct ruling *ruling, const struct pair *won, struct game game);
/* Forgets the path shown, to make room for a more telling one. */
void ruling_clear_path(struct ruling *ruling);
/* Sets the verdict from what was recorded. */
void ruling_conclude(struct ruling *ruling, const char *holds, const char *violated);
/* " Two settings are in the way.", or "". */
const char *ruling_blockers_text(struct ruling *ruling);

#endif
