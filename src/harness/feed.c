#include "harness/feed.h"

#include "base/system.h"
#include "harness/host_copy.h"

#include <math.h>

enum { MAX_ITERATIONS = 4096 };

bool vb_feed_has_timestamps(const struct vb_feed *feed) {
    return vb_gpu_computes(feed->kernel->queue);
}

static void record_iterations(const struct vb_kernel *kernel, VkCommandBuffer commands, uint32_t count) {
    const struct vb_workload *workload = &kernel->workload;
    vb_workload_record_reset(workload, commands);
    vb_commands_barrier(commands, vb_commands_stages(kernel->queue));
    if (workload->plan.on_host)
        vb_host_copy_record_traffic(workload, &kernel->context->staging.buffer, commands, count);
    else
        vb_workload_record_iterations(workload, commands, count);
    vb_commands_barrier(commands, vb_commands_stages(kernel->queue));
}

static bool record(struct vb_feed *feed, size_t turn, struct vb_error *error) {
    VkCommandBuffer *commands = &feed->commands[turn];
    struct vb_gpu *queue = feed->kernel->queue;
    // Buffers that the plan restores must be restored before every iteration.
    uint32_t in_a_row = vb_plan_restores(&feed->kernel->workload.plan) ? 1 : feed->iterations;
    bool is_timed = turn == 0 && vb_feed_has_timestamps(feed);
    if (!vb_commands_begin(queue, commands, error))
        return false;
    if (is_timed)
        vb_commands_timestamp_start(queue, *commands);
    for (uint32_t done = 0; done < feed->iterations; done += in_a_row)
        record_iterations(feed->kernel, *commands, in_a_row);
    if (is_timed)
        vb_commands_timestamp_end(queue, *commands);
    return vb_commands_end(queue, *commands, error);
}

bool vb_feed_submit(struct vb_feed *feed, struct vb_error *error) {
    struct vb_kernel *kernel = feed->kernel;
    const struct vb_plan *plan = &kernel->workload.plan;
    size_t turn = feed->submitted % 2;
    if (!vb_gpu_submit(kernel->queue, feed->commands[turn], feed->fences[turn], error))
        return false;
    feed->submitted++;
    kernel->job.batch = vb_plan_restores(plan) ? 1 : feed->iterations;
    if (vb_plan_restores(plan))
        kernel->job.runs = 1;
    else
        kernel->job.runs = feed->iterations + (plan->reset.count ? 0 : kernel->job.runs);
    return true;
}

static bool await_oldest(struct vb_feed *feed, struct vb_error *error) {
    return vb_gpu_wait(feed->kernel->queue, feed->fences[feed->finished++ % 2], error);
}

bool vb_feed_advance(struct vb_feed *feed, struct vb_error *error) {
    if (!vb_feed_submit(feed, error))
        return false;
    return await_oldest(feed, error);
}

// Finds how many iterations make a submit long enough. That is only measured if the case has had no sample,
// if restoring its buffers adds a time that the samples leave out, or if its samples are the host's work.
static bool choose_iterations(struct vb_feed *feed, double submit_ns, struct vb_error *error) {
    const struct vb_kernel *kernel = feed->kernel;
    double iteration_ns = kernel->iteration_ns;
    const struct vb_plan *plan = &kernel->workload.plan;
    if (iteration_ns <= 0 || vb_plan_restores(plan) || plan->on_host) {
        feed->iterations = plan->on_host ? 1 : kernel->batch;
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
    feed->kernel->queue->iteration_timeout = feed->kernel->workload.plan.iteration_timeout;
    for (size_t i = 0; i < 2; i++)
        if (!vb_fence_create(feed->kernel->queue, &feed->fences[i], error))
            return false;
    if (!feed->iterations && !choose_iterations(feed, submit_ns, error))
        return false;
    if (!record(feed, 0, error))
        return false;
    return record(feed, 1, error);
}

// A wait that fails has already waited for the device to be idle, or marked it as stuck.
bool vb_feed_drain(struct vb_feed *feed, struct vb_error *error) {
    while (feed->finished < feed->submitted && !feed->kernel->queue->stuck)
        if (!await_oldest(feed, error))
            return false;
    return true;
}

void vb_feed_destroy(struct vb_feed *feed) {
    struct vb_gpu *gpu = feed->kernel->queue;
    struct vb_error ignored;
    while (!vb_feed_drain(feed, &ignored))
        continue;
    for (size_t i = 0; i < 2; i++) {
        vb_commands_free(gpu, &feed->commands[i]);
        VB_DESTROY(gpu, vkDestroyFence, &feed->fences[i]);
    }
    gpu->iteration_timeout = 0;
}
