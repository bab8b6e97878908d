// Judges each of several cards of one model against the others.
#pragma once

#include "report/assessment.h"

// With fewer cards than this, nothing says which of them is the odd one.
enum { VB_LEAST_PEERS = 3 };

// Healthy cards of one model differ by a few percent, so a card must be slower than this to be named.
#define VB_PEER_THRESHOLD 0.05

struct vb_peer {
    const struct vb_result *result;
    // These are against the median card of each case that at least VB_LEAST_PEERS cards measured alike.
    struct vb_assessment assessment;
    double mean_ratio; // the geometric mean of its times over that card's; 0 if it has no such case
};

// Fills in all but the results, which the caller sets. It fails only for lack of memory.
bool vb_peers_judge(struct vb_peer *peers, size_t count, struct vb_error *error);
