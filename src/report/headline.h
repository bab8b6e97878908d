// The few figures that sum up a device.
#pragma once

#include "result/result.h"

struct vb_headline {
    const char *label;
    const char *pattern; // of the cases that can give it
    // A bandwidth comes from the largest working set, the one least served by caches. Otherwise the best
    // rate is taken.
    bool bandwidth;
    const char *ceiling; // what it is a share of, in words; NULL if nothing measured bounds it
};

// Ends with a zeroed entry.
extern const struct vb_headline vb_headlines[];

#define VB_STILL_RISING "still rising at the largest size that ran"

// Whether the device may well do better than this case of the headline: no larger size of its kernel ran, and
// it is clearly faster than the smaller ones, or is the only one that was not skipped.
bool vb_headline_is_rising(const struct vb_headline *headline, const struct vb_result *result,
                           const struct vb_record *record);

// The case that gives the figure. If none has a rate, one that says why; NULL if none was in the run.
const struct vb_record *vb_headline_case(const struct vb_headline *headline, const struct vb_result *result);
