// Bringing the device up to the clock that it holds under load. docs/reference/method.md gives the rule.
#include "harness/kernel.h"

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

// The length of one submit. Two are in the queue, so the host has this long to add the next.
#define SUBMIT_NS (2 * VB_MS)
enum { MAX_ITERATIONS = 4096, MAX_WINDOW = 256 };

// Two command buffers with the same iterations, which take turns in the queue. The device has only one pair
// of timestamp queries, and the first command buffer writes them.
struct feed {
    struct vb_kernel *kernel;
    uint32_t iterations; // in each command buffer
    VkCommandBuffer commands[2];
    VkFence fences[2];
    uint64_t submitted, finished;
};

static bool record(struct feed *feed, size_t turn, struct vb_error *error) {
    VkCommandBuffer *commands = &feed->commands[turn];
    const struct vb_workload *workload = &feed->kernel->workload;
    // Buffers that the plan restores must be restored before every iteration.
    uint32_t in_a_row = vb_plan_restores(&workload->plan) ? 1 : feed->iterations;
    if (!vb_commands_begin(workload->gpu, commands, error))
        return false;
    if (turn == 0)
        vb_commands_timestamp_start(workload->gpu, *commands);
    for (uint32_t done = 0; done < feed->iterations; done += in_a_row) {
        vb_workload_record_reset(workload, *commands);
        vb_commands_barrier(*commands, VB_BOTH_STAGES);
        vb_workload_record_iterations(workload, *commands, in_a_row);
        vb_commands_barrier(*commands, VB_BOTH_STAGES);
    }
    if (turn == 0)
        vb_commands_timestamp_end(workload->gpu, *commands);
    return vb_commands_end(workload->gpu, *commands, error);
}

static bool submit_next(struct feed *feed, struct vb_error *error) {
    struct vb_kernel *kernel = feed->kernel;
    const struct vb_plan *plan = &kernel->workload.plan;
    size_t turn = feed->submitted % 2;
    if (!vb_gpu_submit(&kernel->context->gpu, feed->commands[turn], feed->fences[turn], error))
        return false;
    feed->submitted++;
    if (vb_plan_restores(plan))
        kernel->job.runs = 1;
    else
        kernel->job.runs = feed->iterations + (plan->reset.count ? 0 : kernel->job.runs);
    return true;
}

static bool await_oldest(struct feed *feed, struct vb_error *error) {
    return vb_gpu_wait(&feed->kernel->context->gpu, feed->fences[feed->finished++ % 2], error);
}

// Submits the next command buffer, and then waits for the oldest one in the queue.
static bool advance(struct feed *feed, struct vb_error *error) {
    if (!submit_next(feed, error))
        return false;
    return await_oldest(feed, error);
}

// Finds how many iterations make a submit long enough. That is only measured if the case has had no sample,
// or if restoring its buffers adds a time that the samples leave out.
static bool choose_iterations(struct feed *feed, struct vb_error *error) {
    const struct vb_kernel *kernel = feed->kernel;
    double iteration_ns = kernel->iteration_ns;
    if (iteration_ns <= 0 || vb_plan_restores(&kernel->workload.plan)) {
        feed->iterations = kernel->batch;
        if (!record(feed, 0, error))
            return false;
        double start = vb_now();
        if (!advance(feed, error))
            return false;
        iteration_ns = (vb_now() - start) / feed->iterations;
    }
    feed->iterations = (uint32_t)fmin(ceil(SUBMIT_NS / fmax(iteration_ns, 1)), MAX_ITERATIONS);
    return true;
}

static bool create_feed(struct feed *feed, struct vb_error *error) {
    for (size_t i = 0; i < 2; i++)
        if (!vb_fence_create(&feed->kernel->context->gpu, &feed->fences[i], error))
            return false;
    if (!feed->iterations && !choose_iterations(feed, error))
        return false;
    if (!record(feed, 0, error))
        return false;
    return record(feed, 1, error);
}

// Waits for what is still in the queue. A wait that fails has already waited for the device to be idle, or
// marked it as stuck.
static bool drain(struct feed *feed, struct vb_error *error) {
    while (feed->finished < feed->submitted && !feed->kernel->context->gpu.stuck)
        if (!await_oldest(feed, error))
            return false;
    return true;
}

static void destroy_feed(struct feed *feed) {
    struct vb_gpu *gpu = &feed->kernel->context->gpu;
    struct vb_error ignored;
    while (!drain(feed, &ignored))
        continue;
    for (size_t i = 0; i < 2; i++) {
        vb_commands_free(gpu, &feed->commands[i]);
        VB_DESTROY(gpu, vkDestroyFence, &feed->fences[i]);
    }
}

static bool agree(double a, double b) {
    return a <= b * AGREEMENT && b <= a * AGREEMENT;
}

// Runs each command buffer once, starting and ending with the second one in the queue. The queue never runs
// empty, so if the timestamps fail, the host's time over both still measures the device.
static bool run_both(struct feed *feed, double *iteration_ns, struct vb_error *error) {
    double start = vb_now();
    for (size_t i = 0; i < 2; i++)
        if (!advance(feed, error))
            return false;
    struct vb_elapsed elapsed;
    if (!vb_timer_read(&feed->kernel->context->timer, vb_now() - start, &elapsed, error))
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

static bool feed_until_settled(struct feed *feed, struct vb_warm_up *state, double deadline,
                               struct vb_error *error) {
    struct vb_context *context = feed->kernel->context;
    double now = vb_now(), minimum_ns = minimum_time(idle_time(context));
    double earliest_end = now + minimum_ns, last_median = 0;
    feed->submitted = feed->finished = 1; // so that the second command buffer goes first
    if (!submit_next(feed, error))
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
    struct feed feed = {.kernel = kernel, .iterations = state->iterations};
    context->gpu.iteration_timeout = kernel->workload.plan.iteration_timeout;
    bool ok = create_feed(&feed, error);
    ok = ok && feed_until_settled(&feed, state, start + context->settings.sampling.warm_up_ns, error);
    ok = ok && drain(&feed, error);
    destroy_feed(&feed);
    context->gpu.iteration_timeout = 0;
    state->iterations = feed.iterations;
    state->count++;
    state->total_ns += vb_now() - start;
    return ok;
}
