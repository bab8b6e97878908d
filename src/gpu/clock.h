// Calibrated timestamps: reading the device's clock from the host.
#pragma once

#include "gpu/device.h"

// The time domains that the driver can calibrate.
struct vb_domains {
    bool device;
    bool host; // the clock that vb_now reads
};

struct vb_clocks {
    uint64_t device;    // in the ticks of a timestamp
    uint64_t host;      // as vb_now gives it; 0 if the driver lacks the host's domain
    uint64_t deviation; // maxDeviation, in nanoseconds
};

bool vb_clock_domains(const struct vb_physical *physical, struct vb_domains *domains, struct vb_error *error);

// Reads the clocks with vkGetCalibratedTimestamps. The driver must have the device's domain.
bool vb_clock_read(struct vb_gpu *gpu, struct vb_domains domains, struct vb_clocks *clocks,
                   struct vb_error *error);
