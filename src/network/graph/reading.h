/* What every reader of a network is given. */
#ifndef NETWORK_GRAPH_READING_H
#define NETWORK_GRAPH_READING_H

#include "base/budget.h"
#include "network/graph/question.h"

struct reading {
    struct arena *arena; /* lives as long as the network */
    struct diags *diags;
    struct budget *budget;
    string_vec parameters;  /* NAME=VALUE */
    const char *region;     /* or NULL */
    bool before;            /* of a Terraform plan, read the state before it, not after */
    bool skips_properties;  /* of designs: the other side of a change states them */
    bool skips_order;       /* nothing will ask what waits for what */
    bool has_plan;          /* set by the reader of a Terraform plan */
    question_vec questions; /* readers add those that the inputs state */
    silence_vec silences;
};

#endif
