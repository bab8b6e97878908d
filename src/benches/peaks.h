// The peaks of a device that a user's shader can be a share of.
#pragma once

#include "plan/bench.h"

struct vb_peak {
    const char *name; // as a user reads it
    const struct vb_bench *bench;
    const char *cases; // selects the summary's sweep of that benchmark
    // It applies to a shader that declares `feature`, or with `unless`, to one that does not. Every shader
    // has the peaks for which this is VB_FEATURE_COUNT.
    enum vb_feature feature;
    bool unless;
    bool memory; // it bounds --bytes, and otherwise --flops
};

enum { VB_PEAK_COUNT = 6 };

extern const struct vb_peak vb_peaks[VB_PEAK_COUNT];
