/* Two estates side by side. A change is one resource's creation, update or deletion. */
#ifndef NETWORK_AWS_CHANGES_CHANGES_H
#define NETWORK_AWS_CHANGES_CHANGES_H

#include "network/graph/change.h"

struct aws_changes;

/* Adds the changes between two estates, either of which may be NULL, and the order that their
 * tools keep. */
struct aws_changes *aws_compare(struct transition *transition, const struct part *before,
                                const struct part *after);
/* The estate in the moment's state, made in its arena. Returns NULL if the two sides cannot be put
 * into one model. */
struct part *aws_at(struct aws_changes *changes, struct moment *moment);
/* See `concerns` in struct transition. */
bool aws_concerns(struct aws_changes *changes, const struct endpoint *endpoint);
/* See `edits_end` in struct transition. */
bool aws_edits_end(struct aws_changes *changes, const struct endpoint *endpoint);
/* See `meaning` in struct transition. */
uint64_t aws_meaning(struct aws_changes *changes, span at);
/* See `advise` in struct transition. */
bool aws_advise(const struct transition *transition, uint32_t first, uint32_t then,
                struct advice *advice);
/* Makes a part for each side in which a member stands in for those that a changed security group
 * may have elsewhere. Returns false if there is no such group. */
bool aws_stand_ins(struct aws_changes *changes, struct part *parts[SIDE_COUNT]);
/* See `wavers` in struct transition. */
bool aws_stand_in_wavers(const struct aws_changes *changes, const struct endpoint *endpoint);
/* The same stand-ins in the moment's state, as aws_at gives it. Only those that waver have rules.
 */
struct part *aws_stand_ins_at(struct aws_changes *changes, struct moment *moment);

#endif
