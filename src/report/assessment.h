// What the verdicts on a run's cases add up to. The other side is an earlier run, or the run's peers.
#pragma once

#include "compare/comparison.h"

// One case that stands for the others of its kind.
struct vb_example_case {
    char id[VB_ID_SIZE]; // is empty if there is none
    double ratio;        // its time over the other side's, or 0
    char reason[512];
};

// Zero is a run with no fault that was not compared.
struct vb_assessment {
    bool compared, interrupted;
    size_t judged, undecided; // as in a vb_tally, but a broken case is never undecided
    size_t broken;            // wrong or failed, whatever they were on the other side
    size_t slower, faster;    // of the judged cases
    size_t doubts;            // of the undecided ones: both sides have a time, but there is no verdict
    size_t lost;              // measured on the other side, and skipped in this run
    size_t gained;            // measured only in this run
    size_t changed;           // a user's shader wrote another output
    size_t absent;            // on the other side, and not in this run
    struct vb_example_case slowest, doubtful, first_lost, first_broken, first_changed;
};

// `comparison` is sorted and has `result` as its new side. It is NULL if there is nothing to compare with.
void vb_assess(struct vb_assessment *assessment, const struct vb_result *result,
               const struct vb_comparison *comparison);

// Returns whether the run was compared, but too little was judged to say that nothing got slower: it lost a
// case, or no more cases were judged than were left undecided, or than an interruption kept from running.
bool vb_assessment_is_undecided(const struct vb_assessment *assessment);

// Returns the example in words, such as "memory/read bytes=1Mi, 2.00x the time".
struct vb_phrase vb_show_example(const struct vb_example_case *example);

// Adds sentences that give the counts, and an example of each thing that is amiss.
void vb_describe_assessment(struct vb_text *text, const struct vb_assessment *assessment);
