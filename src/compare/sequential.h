// The rule of `ab`: a sign test on rounds, which may be applied again after every round without raising its
// rate of errors. docs/reference/verdicts.md describes it.
#pragma once

#include "compare/paired.h"

// The chance that a comparison of equal sides calls any of its cases slower or faster. The test comes close
// to this bound, so it lies well below the aim of 1 in 100.
#define VB_SEQUENTIAL_ALPHA 0.002

// The chance that a case's interval, after any of its rounds, misses the true ratio.
#define VB_INTERVAL_ALPHA 0.05

// Whether more rounds could change a verdict.
enum vb_outlook {
    VB_DECIDED,
    VB_UNDECIDED,
    VB_LOOKS_CHANGED, // undecided, but the ratio is beyond the threshold and most rounds agree
};

// Returns the most of `rounds` fair tosses that may be heads for the test to pass, or -1 if the rounds are
// too few. The chance that an endless series of tosses ever passes is at most `alpha`.
long vb_sequential_limit(size_t rounds, double alpha);

// Gives the verdict that holds if no more rounds are taken. The pairs are whole rounds, each of which had
// processes of its own. Returns false if memory ran out, and the verdict is then inconclusive.
bool vb_judge_rounds(struct vb_judgement *judgement, enum vb_outlook *outlook,
                     const struct vb_paired_samples *pairs, struct vb_paired_rule rule);
