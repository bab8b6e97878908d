// Calibrated timestamps: reading the device's clock from the host.
#pragma once

#include "gpu/device.h"

// The clocks that the driver can read.
struct vb_domains {
    bool device;
    bool host; // the one of vb_now
};

struct vb_clocks {
    uint64_t device;    // in the ticks of a timestamp
    uint64_t host;      // 0 without that domain
    uint64_t deviation; // maxDeviation, in nanoseconds
};

bool vb_clock_domains(const struct vb_physical *physical, struct vb_domains *domains, struct vb_error *error);

// Needs the device's domain.
bool vb_clock_read(struct vb_gpu *gpu, struct vb_domains domains, struct vb_clocks *clocks,
                   struct vb_error *error);
