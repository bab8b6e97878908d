// Bringing the device up to the clock that it holds under load. docs/reference/method.md gives the rule.
#include "harness/feed.h"

#include "base/stats.h"
#include "base/system.h"

#include <math.h>

// Another warm-up is needed once the device has been idle this long in total since the last one.
#define LONG_IDLE (20 * VB_MS)

// A governor can hold a low clock steady for a while before it raises it. A warm-up therefore has a minimum:
// several times the preceding idle time, since a short idle time lowers the clock less, but at most this.
#define LONGEST_MINIMUM (500 * VB_MS)
enum { MINIMUM_PER_IDLE = 5 };

// The rate is judged in windows of this share of that minimum. It has settled when two in a row agree.
#define WINDOW_SHARE 0.25
#define AGREEMENT 1.02

enum { MAX_WINDOW = 256 };

static bool agree(double a, double b) {
    return a <= b * AGREEMENT && b <= a * AGREEMENT;
}

// Runs each command buffer once, starting and ending with the second one in the queue. The queue never runs
// empty, so if the timestamps fail, the host's time over both still measures the device.
static bool run_both(struct vb_feed *feed, double *iteration_ns, struct vb_error *error) {
    double start = vb_now();
    for (size_t i = 0; i < 2; i++)
        if (!vb_feed_advance(feed, error))
            return false;
    struct vb_elapsed elapsed = {.host = vb_now() - start};
    if (vb_feed_has_timestamps(feed) && !vb_timer_read(feed->kernel->timer, elapsed.host, &elapsed, error))
        return false;
    *iteration_ns = (elapsed.device > 0 ? elapsed.device : elapsed.host / 2) / feed->iterations;
    return true;
}

// Returns for how long the device has had no work since the last warm-up.
static double idle_time(const struct vb_context *context) {
    return context->warmed_at > 0 ? vb_now() - context->warmed_at - context->busy_ns : INFINITY;
}

static double minimum_time(double idle_ns) {
    return fmin(MINIMUM_PER_IDLE * idle_ns, LONGEST_MINIMUM);
}

static bool feed_until_settled(struct vb_feed *feed, struct vb_warm_up *state, double deadline,
                               struct vb_error *error) {
    struct vb_context *context = feed->kernel->context;
    double now = vb_now(), minimum_ns = minimum_time(idle_time(context));
    double earliest_end = now + minimum_ns, last_median = 0;
    feed->submitted = feed->finished = 1; // so that the second command buffer goes first
    if (!vb_feed_submit(feed, error))
        return false;
    // The times of an iteration in consecutive turns of the first command buffer.
    double window[MAX_WINDOW], window_began = now;
    size_t window_count = 0;
    unsigned as_fast_as_before = 0;
    while (now < deadline) {
        double iteration_ns, before = now;
        if (!run_both(feed, &iteration_ns, error))
            return false;
        now = vb_now();
        // If this turn is the last, idle time counts from here, apart from the submit that is still queued.
        context->warmed_at = now;
        context->busy_ns = iteration_ns * feed->iterations;
        // A host that is held up lets the queue run empty, and the clock may then be low again.
        double busy_ns = 2 * context->busy_ns, idle_ns = now - before - busy_ns;
        if (idle_ns >= fmax(LONG_IDLE, busy_ns)) {
            earliest_end = fmax(earliest_end, now + minimum_time(idle_ns));
            as_fast_as_before = 0;
            vb_gpu_notify(&context->gpu, VB_WORK_ENDS);
            continue;
        }
        // Two turns must be as fast, because on the host's clock a wait that ends late makes the next turn
        // look short.
        as_fast_as_before = iteration_ns <= state->settled_ns * AGREEMENT ? as_fast_as_before + 1 : 0;
        if (as_fast_as_before == 2)
            return true;
        window[window_count++] = iteration_ns;
        if (window_count < MAX_WINDOW && now - window_began < WINDOW_SHARE * minimum_ns)
            continue;
        double median = vb_median(window, window_count);
        if (now >= earliest_end && agree(median, last_median)) {
            state->settled_ns = median;
            return true;
        }
        last_median = median;
        window_began = now;
        window_count = 0;
        vb_gpu_notify(&context->gpu, VB_WORK_ENDS);
    }
    state->reached_limit = true;
    return true;
}

bool vb_warm_up(struct vb_kernel *kernel, struct vb_warm_up *state, struct vb_error *error) {
    struct vb_context *context = kernel->context;
    double start = vb_now();
    if (context->settings.sampling.warm_up_ns <= 0 || (state->count && idle_time(context) < LONG_IDLE))
        return true;
    struct vb_feed feed = {.kernel = kernel, .iterations = state->iterations};
    bool ok = vb_feed_create(&feed, VB_SHORT_SUBMIT, error);
    ok = ok && feed_until_settled(&feed, state, start + context->settings.sampling.warm_up_ns, error);
    ok = ok && vb_feed_drain(&feed, error);
    vb_feed_destroy(&feed);
    state->iterations = feed.iterations;
    state->count++;
    state->total_ns += vb_now() - start;
    return ok;
}
