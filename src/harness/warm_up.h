// Bringing the device up to the clock that it holds under load. docs/reference/method.md gives the rule.
#pragma once

#include "harness/kernel.h"

// What the warm-ups of one case have shown. Zero it before the first.
struct vb_warm_up {
    uint32_t count;
    double total_ns;
    bool reached_limit;  // one of them was ended by its limit, before the rate had settled
    uint32_t iterations; // in one submit
    double settled_ns;   // the time of an iteration once the rate had settled; 0 if that is not known
};

// Keeps the queue fed with the kernel's iterations until their rate has settled, or the limit in the settings
// is reached. It does nothing if that limit is 0, or if the case has been warmed up and the device has been
// busy since. The kernel's inputs must be loaded, and its outputs are overwritten.
bool vb_warm_up(struct vb_kernel *kernel, struct vb_warm_up *state, struct vb_error *error);

// Waits until the clock has fallen after the last warm-up, for a benchmark that needs an idle device.
void vb_cool_down(const struct vb_context *context);
