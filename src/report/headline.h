// The few figures that sum up a device.
#pragma once

#include "result/result.h"

// Headlines in the order in which they are shown. They belong to the results that they came from.
struct vb_headlines {
    const struct vb_headline *list[VB_MAX_TRAITS];
    size_t count;
};

// Adds those headlines of a result whose labels are not there yet.
void vb_headlines_add(struct vb_headlines *headlines, const struct vb_result *result);

struct vb_headlines vb_headlines_of(const struct vb_result *result);

#define VB_STILL_RISING "still rising at the largest size that ran"

// Returns whether the device may well do better than this case of the headline: no larger size of its kernel
// ran, and it is clearly faster than the smaller ones, or is the only one that was not skipped.
bool vb_headline_is_rising(const struct vb_headline *headline, const struct vb_result *result,
                           const struct vb_record *record);

// Returns the case that gives the figure. If none has a rate it is one that says why, or NULL if none ran.
const struct vb_record *vb_headline_case(const struct vb_headline *headline, const struct vb_result *result);

// Returns a number that is equal for cases that do the same work, with the same caches and memory type.
uint64_t vb_work_hash(const struct vb_result *result, const struct vb_record *record);

// Returns the run's case that does this work and has a rate, or NULL.
const struct vb_record *vb_same_work(const struct vb_result *result, uint64_t work);

// The case that gives one device's figure for a headline. It is zero if no case has a rate.
struct vb_headline_entry {
    const struct vb_record *record;
    uint64_t work; // its vb_work_hash
};

struct vb_headline_entry vb_headline_entry(const struct vb_headline *headline,
                                           const struct vb_result *result);

// Returns the entry whose work the most entries have, and of several such the largest. It sorts the entries.
struct vb_headline_entry vb_headline_commonest(struct vb_headline_entry *entries, size_t count);

// Returns whether the case is large enough for its rate to show what the device can do.
bool vb_headline_fills_device(const struct vb_headline *headline, const struct vb_record *record);

// Returns whether a cache may have served much of the case's working set.
bool vb_headline_may_be_cached(const struct vb_headline *headline, const struct vb_result *result,
                               const struct vb_record *record);

// Returns the most that the hardware could do, in the unit of the headline's rate, or 0 if that is unknown.
double vb_headline_limit(const struct vb_headline *headline, const struct vb_device_info *device);
