#include "harness/feed.h"

#include "base/system.h"

#include <math.h>

enum { MAX_ITERATIONS = 4096 };

static bool record(struct vb_feed *feed, size_t turn, struct vb_error *error) {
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

bool vb_feed_submit(struct vb_feed *feed, struct vb_error *error) {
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

static bool await_oldest(struct vb_feed *feed, struct vb_error *error) {
    return vb_gpu_wait(&feed->kernel->context->gpu, feed->fences[feed->finished++ % 2], error);
}

bool vb_feed_advance(struct vb_feed *feed, struct vb_error *error) {
    if (!vb_feed_submit(feed, error))
        return false;
    return await_oldest(feed, error);
}

// Finds how many iterations make a submit long enough. That is only measured if the case has had no sample,
// or if restoring its buffers adds a time that the samples leave out.
static bool choose_iterations(struct vb_feed *feed, double submit_ns, struct vb_error *error) {
    const struct vb_kernel *kernel = feed->kernel;
    double iteration_ns = kernel->iteration_ns;
    if (iteration_ns <= 0 || vb_plan_restores(&kernel->workload.plan)) {
        feed->iterations = kernel->batch;
        if (!record(feed, 0, error))
            return false;
        double start = vb_now();
        if (!vb_feed_advance(feed, error))
            return false;
        iteration_ns = (vb_now() - start) / feed->iterations;
    }
    feed->iterations = (uint32_t)fmin(ceil(submit_ns / fmax(iteration_ns, 1)), MAX_ITERATIONS);
    return true;
}

bool vb_feed_create(struct vb_feed *feed, double submit_ns, struct vb_error *error) {
    feed->kernel->context->gpu.iteration_timeout = feed->kernel->workload.plan.iteration_timeout;
    for (size_t i = 0; i < 2; i++)
        if (!vb_fence_create(&feed->kernel->context->gpu, &feed->fences[i], error))
            return false;
    if (!feed->iterations && !choose_iterations(feed, submit_ns, error))
        return false;
    if (!record(feed, 0, error))
        return false;
    return record(feed, 1, error);
}

// A wait that fails has already waited for the device to be idle, or marked it as stuck.
bool vb_feed_drain(struct vb_feed *feed, struct vb_error *error) {
    while (feed->finished < feed->submitted && !feed->kernel->context->gpu.stuck)
        if (!await_oldest(feed, error))
            return false;
    return true;
}

void vb_feed_destroy(struct vb_feed *feed) {
    struct vb_gpu *gpu = &feed->kernel->context->gpu;
    struct vb_error ignored;
    while (!vb_feed_drain(feed, &ignored))
        continue;
    for (size_t i = 0; i < 2; i++) {
        vb_commands_free(gpu, &feed->commands[i]);
        VB_DESTROY(gpu, vkDestroyFence, &feed->fences[i]);
    }
    gpu->iteration_timeout = 0;
}
