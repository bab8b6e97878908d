// The rest between rounds. The supervisor takes it between two requests, so no clock or deadline of the
// worker runs over it. The worker finds only that the device has been idle, and warms it up as after any idle
// time.
#include "base/system.h"
#include "runner/schedule/run.h"

// A cancellation is noticed within this time.
#define LONGEST_SLEEP (50 * VB_MS)

bool vb_run_begin_round(struct vb_run *run, struct vb_error *error) {
    double left = run->has_begun ? run->settings.sampling.pause_ns : 0;
    double end = vb_now() + left;
    run->has_begun = true;
    while (left > 0) {
        if (vb_cancelled(run->client.cancel))
            return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
        vb_sleep(VB_MIN(left, LONGEST_SLEEP));
        left = end - vb_now();
    }
    return true;
}
