// A pattern says how to fill one struct of an array, member by member. An array of plain values is the case
// of one member. A pattern is one block without pointers, so it is compared and sent to a worker as bytes.
#pragma once

#include "base/scalar.h"
#include "base/text.h"

enum { VB_MAX_PATTERN_MEMBERS = 32 };

enum vb_fill {
    VB_FILL_ZERO,
    VB_FILL_CONSTANT,
    VB_FILL_RAMP,   // counts from 0, on through the structs, and wraps in an integer type
    VB_FILL_RANDOM, // floats in [0, 1), or integers of any value
    VB_FILL_RANGE,
    VB_FILL_NORMAL, // integers are rounded, and saturate
    VB_FILL_LIST,   // starts again when it runs out
};

// The order of these fields leaves no padding, whose bytes could differ between equal patterns.
struct vb_pattern_member {
    enum vb_scalar type;
    enum vb_fill fill;
    uint64_t offset, count;           // where it starts in the struct, and how many values it has
    uint64_t bits;                    // of a constant, or of the least integer of a range
    uint64_t span;                    // how many integers a range has; 0 stands for 2^64
    double low, high;                 // a range, without `high`; a float type holds both exactly
    double mean, deviation;           // of a normal distribution
    uint64_t list_offset, list_count; // where a list starts in the pattern's `lists`, and its length
};

struct vb_pattern {
    uint64_t stride, count;
    struct vb_pattern_member members[VB_MAX_PATTERN_MEMBERS];
    uint8_t lists[]; // the values of the members' lists
};

// Fills `size` bytes, which are a whole number of structs. Padding is 0.
void vb_pattern_fill(const struct vb_pattern *pattern, uint64_t seed, void *data, uint64_t size);

// Appends the pattern, much as a user would write it. A list is given by its length.
void vb_pattern_describe(const struct vb_pattern *pattern, struct vb_text *text);

// Appends the struct's type for the header of a .npy file. Its fields are f0, f1 and so on.
void vb_pattern_add_npy_type(const struct vb_pattern *pattern, struct vb_text *text);
