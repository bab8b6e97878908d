// Timing a submit on the device's clock and the host's, and finding out whether to trust the first.
#pragma once

#include "gpu/buffer.h"
#include "harness/timestamps.h"

struct vb_timer {
    struct vb_gpu *gpu;
    struct vb_timestamp_format format;
    char distrust[128];   // why the device's clock is not used; empty if it is
    double query_pair_ns; // the time between two consecutive timestamps; 0 if it is too short to resolve
    // The time domains that the driver can calibrate. The host's is the clock that vb_now reads.
    struct {
        bool device, host;
    } domains;
};

// Creates the queue's timestamp queries, compares its clock with the host's, and sets `distrust` if they
// disagree.
bool vb_timer_calibrate(struct vb_timer *timer, struct vb_gpu *gpu, struct vb_error *error);

// Runs commands that were recorded between vb_commands_timestamp_start and vb_commands_timestamp_end.
bool vb_timer_run(const struct vb_timer *timer, VkCommandBuffer commands, struct vb_elapsed *elapsed,
                  struct vb_error *error);

// Reads the timestamps of such commands that the caller has run itself, which took `host_ns` on the host.
bool vb_timer_read(const struct vb_timer *timer, double host_ns, struct vb_elapsed *elapsed,
                   struct vb_error *error);

// Reads both clocks at one moment, as nearly as the driver can. The timer must have `domains.device`.
bool vb_timer_sync(const struct vb_timer *timer, struct vb_sync *sync, struct vb_error *error);
