// What the views need to know about kernels: their ceilings, headline figures, charts and order of metrics.
// A benchmark declares its traits in its descriptor, and a run writes those that concern its cases into its
// result. So any version of vkbench can show a kernel that it has never heard of.
//
// Every trait starts with `cases`, which is a selector as vb_id_selects describes it.
#pragma once

#include "result/values.h"

// The fastest case among `bound` is the most that `cases` could reach. Of several ceilings that select one
// case, the first applies.
struct vb_ceiling {
    char cases[96], bound[96];
    // A rate in bytes depends on the working set, so its bound must do nearly the same amount of work.
    // Otherwise the bound is a peak, and its axis "n" must be large enough to fill the device.
    bool same_size;
    // In place of `bound`, this may name some of the case's own metrics, separated by spaces. They are stages
    // that could all run at once, so the time of the slowest is the least that the case could take.
    char stages[64];
};

// One of the few figures that sum up a device.
struct vb_headline {
    char cases[96], label[48];
    uint64_t position; // headlines are shown in rising order of this
    // A bandwidth comes from the largest working set, which caches serve least. Otherwise the best rate
    // counts.
    bool bandwidth;
    char ceiling[64]; // what it is a share of, in words; empty if it has no ceiling
    char limit[16];   // the hardware's limit that bounds it: "f32", "bandwidth" or "link"; may be empty
    // A GPU that reaches less than this share of that limit or ceiling is slower than it should be. It is 0
    // if no share is too low.
    double low_share;
    double full_work; // a case with this much work fills even a large GPU
};

// A chart of the report. It has one of three forms:
// - With `along`, it follows one kernel along that axis, with a line for each device.
// - With `along` and `by`, each device has a drawing, with a line for each variant and one for their ceiling.
// - With `by` alone, each device has a drawing, with a bar for the largest case of each variant.
struct vb_sweep_chart {
    char cases[96];
    char name[32];     // for an anchor and a file, so lower-case letters and dashes
    uint64_t position; // charts are shown in rising order of this
    char title[64], caption[200], heading[64];
    char along[32]; // the axis that varies. If it lists several, only cases where they are equal are drawn
    char by[64];    // the axes that tell the variants apart, separated by commas; "kernel" is its name
    // For bars, this may name metrics, separated by spaces. Each gets a bar of its time, in place of the
    // rate.
    char metrics[96];
    char x_label[64], y_label[64]; // bars have only the first, which says what their length is
    bool x_is_bytes;
    bool y_is_time; // of one unit of work, in place of the rate
    bool even_only; // an odd size is there to test a ragged edge, which is other work
    // These may name a larger job, which is drawn instead if no device would lose a point by that.
    char larger_cases[96], larger_heading[64];
};

// Tables show these metrics in this order, and any others after them by name.
struct vb_metric_order {
    char cases[96];
    char names[256]; // separated by spaces
};

struct vb_traits {
    VB_LIST_OF(const struct vb_ceiling) ceilings;
    VB_LIST_OF(const struct vb_headline) headlines;
    VB_LIST_OF(const struct vb_sweep_chart) charts;
    VB_LIST_OF(const struct vb_metric_order) metric_orders;
};

// These initialise the members of a constant struct vb_traits, from the initialisers of their elements.
#define VB_TRAIT_LIST(type, ...)                                                                             \
    { (const struct type[]){__VA_ARGS__}, VB_COUNT(((const struct type[]){__VA_ARGS__})) }
#define VB_CEILINGS(...) VB_TRAIT_LIST(vb_ceiling, __VA_ARGS__)
#define VB_HEADLINES(...) VB_TRAIT_LIST(vb_headline, __VA_ARGS__)
#define VB_CHARTS(...) VB_TRAIT_LIST(vb_sweep_chart, __VA_ARGS__)
#define VB_METRIC_ORDERS(...) VB_TRAIT_LIST(vb_metric_order, __VA_ARGS__)

// Views use no more traits of each kind than this, however many a file has.
enum { VB_MAX_TRAITS = 48 };
