// Runs the job of offload/overlap in three ways: stage by stage, in turn on one queue, and overlapped.
#include "base/system.h"
#include "benches/offload/offload.h"
#include "benches/offload/overlap.h"
#include "shaders/offload/overlap.h"

// The first metrics are the times of the stages alone.
enum { IN_TURN = VB_STAGE_COUNT, OVERLAPPED, METRICS };

static const char *const metric_names[METRICS] = {"upload", "kernel", "download", "in_turn", "overlapped"};

static const VkPipelineStageFlags pipeline_stages[VB_STAGE_COUNT] = {
    VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT};

struct overlap_chunk {
    VkDescriptorSet set; // covers only this chunk, so that a kernel cannot touch one that is being copied
    // The overlapped job has a submit for each stage, and a semaphore from each submit to the next.
    VkCommandBuffer commands[VB_STAGE_COUNT];
    VkSemaphore done[VB_STAGE_COUNT - 1];
};

// All the commands are recorded once, in the set-up.
struct overlap_state {
    struct vb_workload *workload;
    struct vb_job data; // points into the mapped buffers
    struct vb_gpu *queues[VB_STAGE_COUNT];
    // This is the kernel if its command buffer also holds the download, which saves a semaphore.
    enum vb_job_stage last_submit;
    uint64_t chunk_size;
    uint32_t chunk_count, rounds_begun;
    VkDescriptorPool pool;
    VkCommandBuffer alone[VB_STAGE_COUNT], in_turn, scratch;
    struct overlap_chunk chunks[VB_OVERLAP_MAX_CHUNKS];
};

enum vb_queue vb_overlap_queue(const struct vb_case *bench_case, const struct vb_caps *caps,
                               enum vb_job_stage stage) {
    // A copy engine comes first, because a compute queue may copy with the shader cores.
    static const enum vb_queue for_copies[] = {VB_TRANSFER_QUEUE, VB_SECOND_TRANSFER_QUEUE,
                                               VB_SECOND_COMPUTE_QUEUE};
    uint64_t downloads = bench_case->value[VB_OVERLAP_DOWNLOADS];
    if (stage == VB_STAGE_KERNEL || (stage == VB_STAGE_DOWNLOAD && downloads == VB_ON_COMPUTE_QUEUE))
        return VB_MAIN_QUEUE;
    bool skips_one = stage == VB_STAGE_DOWNLOAD && downloads == VB_ON_THIRD_QUEUE;
    for (size_t i = 0; i < VB_COUNT(for_copies); i++) {
        if (!caps->has_queue[for_copies[i]])
            continue;
        if (!skips_one)
            return for_copies[i];
        skips_one = false;
    }
    return VB_QUEUE_COUNT;
}

static bool create_sets(struct overlap_state *state, struct vb_error *error) {
    struct vb_gpu *gpu = state->workload->gpu;
    const struct vb_layout *layout = state->workload->sets[VB_STAGE_KERNEL].layout;
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                 state->chunk_count * layout->plan.binding_count};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = state->chunk_count, .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    if (!VB_CREATE(gpu, error, vkCreateDescriptorPool, &pool, &state->pool))
        return false;
    VkDescriptorSetAllocateInfo allocate = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, state->pool,
                                            1, layout->sets};
    for (uint32_t i = 0; i < state->chunk_count; i++) {
        if (!VB_GPU(gpu, error, vkAllocateDescriptorSets, gpu->device, &allocate, &state->chunks[i].set))
            return false;
        VkDescriptorBufferInfo range = {state->workload->buffers[VB_OVERLAP_DEVICE].handle,
                                        i * state->chunk_size, state->chunk_size};
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = state->chunks[i].set,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &range,
        };
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    return true;
}

static void record_kernel(const struct overlap_state *state, VkCommandBuffer commands, uint32_t chunk) {
    const struct vb_workload *workload = state->workload;
    VkPipelineLayout layout = workload->sets[VB_STAGE_KERNEL].layout->handle;
    struct vb_overlap_push push = {.words = (uint32_t)(state->chunk_size / 16),
                                   .fmas = (uint32_t)workload->plan.config.value[VB_OVERLAP_FMAS],
                                   .one = 1};
    uint64_t groups = vb_div_up(push.words, workload->plan.programs[0].constants[0]);
    uint64_t rows = vb_div_up(groups, workload->plan.caps.max_groups[0]);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, workload->pipelines[0].handle);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &state->chunks[chunk].set,
                            0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
    vkCmdDispatch(commands, (uint32_t)vb_div_up(groups, rows), (uint32_t)rows, 1);
}

static void record_stage(const struct overlap_state *state, VkCommandBuffer commands, enum vb_job_stage stage,
                         uint32_t chunk) {
    if (stage == VB_STAGE_KERNEL) {
        record_kernel(state, commands, chunk);
        return;
    }
    const struct vb_buffer *buffers = state->workload->buffers;
    const struct vb_step *copy = &state->workload->plan.iteration.list[stage];
    VkBufferCopy region = {chunk * state->chunk_size, chunk * state->chunk_size, state->chunk_size};
    vkCmdCopyBuffer(commands, buffers[copy->buffers[0]].handle, buffers[copy->buffers[1]].handle, 1, &region);
}

// Nothing separates the chunks of a stage alone, so its time is the least that any schedule could take.
static bool record_alone(struct overlap_state *state, enum vb_job_stage stage, struct vb_error *error) {
    if (!vb_commands_begin(state->queues[stage], &state->alone[stage], error))
        return false;
    for (uint32_t chunk = 0; chunk < state->chunk_count; chunk++)
        record_stage(state, state->alone[stage], stage, chunk);
    if (stage == VB_STAGE_DOWNLOAD)
        vb_commands_to_host(state->alone[stage], VK_PIPELINE_STAGE_TRANSFER_BIT);
    return vb_commands_end(state->queues[stage], state->alone[stage], error);
}

static bool record_in_turn(struct overlap_state *state, struct vb_error *error) {
    struct vb_gpu *gpu = state->workload->gpu;
    if (!vb_commands_begin_bare(gpu, &state->in_turn, false, error))
        return false;
    for (uint32_t chunk = 0; chunk < state->chunk_count; chunk++) {
        for (enum vb_job_stage stage = 0; stage < VB_STAGE_COUNT; stage++) {
            vb_commands_barrier(state->in_turn, VB_BOTH_STAGES);
            record_stage(state, state->in_turn, stage, chunk);
        }
    }
    vb_commands_to_host(state->in_turn, VK_PIPELINE_STAGE_TRANSFER_BIT);
    return vb_commands_end(gpu, state->in_turn, error);
}

// Records one submit of the overlapped job, and creates the semaphore that it signals.
static bool record_overlapped(struct overlap_state *state, enum vb_job_stage stage, uint32_t chunk,
                              struct vb_error *error) {
    struct vb_gpu *queue = state->queues[stage];
    VkCommandBuffer *commands = &state->chunks[chunk].commands[stage];
    VkSemaphoreCreateInfo binary = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    bool is_last = stage == state->last_submit;
    if (!is_last && !VB_CREATE(queue, error, vkCreateSemaphore, &binary, &state->chunks[chunk].done[stage]))
        return false;
    if (!vb_commands_begin_bare(queue, commands, false, error))
        return false;
    record_stage(state, *commands, stage, chunk);
    if (is_last && stage == VB_STAGE_KERNEL) {
        // This barrier does not hold back the next chunk's kernel, which may run during the download.
        VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_TRANSFER_READ_BIT};
        vkCmdPipelineBarrier(*commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             0, 1, &barrier, 0, NULL, 0, NULL);
        record_stage(state, *commands, VB_STAGE_DOWNLOAD, chunk);
    }
    if (is_last && chunk + 1 == state->chunk_count)
        vb_commands_to_host(*commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    return vb_commands_end(queue, *commands, error);
}

static bool record_all(struct overlap_state *state, struct vb_error *error) {
    bool ok = record_in_turn(state, error);
    for (enum vb_job_stage stage = 0; ok && stage < VB_STAGE_COUNT; stage++)
        ok = record_alone(state, stage, error);
    for (uint32_t chunk = 0; ok && chunk < state->chunk_count; chunk++)
        for (enum vb_job_stage stage = 0; ok && stage <= state->last_submit; stage++)
            ok = record_overlapped(state, stage, chunk, error);
    return ok;
}

// The job's very last submit signals its queue's fence. Every other submit has ended before that one does.
static bool submit_stage(struct overlap_state *state, enum vb_job_stage stage, uint32_t index,
                         struct vb_error *error) {
    struct vb_gpu *queue = state->queues[stage];
    const struct overlap_chunk *chunk = &state->chunks[index];
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &chunk->commands[stage]};
    if (stage > VB_STAGE_UPLOAD) {
        submit.waitSemaphoreCount = 1;
        submit.pWaitSemaphores = &chunk->done[stage - 1];
        submit.pWaitDstStageMask = &pipeline_stages[stage];
    }
    if (stage < state->last_submit) {
        submit.signalSemaphoreCount = 1;
        submit.pSignalSemaphores = &chunk->done[stage];
    }
    bool ends_job = stage == state->last_submit && index + 1 == state->chunk_count;
    return vb_gpu_submit_batches(queue, &submit, 1, ends_job ? queue->fence : VK_NULL_HANDLE, error);
}

// Submits chunk by chunk, so that the first kernel can start while the host is still submitting. A queue
// works in order, so a download that waits for its kernel would hold up the uploads behind it. If they share
// a queue, all the downloads are therefore submitted last.
static bool submit_overlapped(struct overlap_state *state, struct vb_error *error) {
    bool downloads_last = state->queues[VB_STAGE_DOWNLOAD] == state->queues[VB_STAGE_UPLOAD];
    enum vb_job_stage last = downloads_last ? VB_STAGE_KERNEL : state->last_submit;
    bool ok = true;
    for (uint32_t chunk = 0; ok && chunk < state->chunk_count; chunk++)
        for (enum vb_job_stage stage = 0; ok && stage <= last; stage++)
            ok = submit_stage(state, stage, chunk, error);
    for (uint32_t chunk = 0; ok && downloads_last && chunk < state->chunk_count; chunk++)
        ok = submit_stage(state, VB_STAGE_DOWNLOAD, chunk, error);
    return ok;
}

// Times one metric, from before its first submit until the host has seen its work end.
static bool time_metric(struct overlap_state *state, size_t metric, double *ns, struct vb_error *error) {
    struct vb_gpu *queue = state->workload->gpu;
    VkCommandBuffer commands = state->in_turn;
    if (metric < VB_STAGE_COUNT) {
        queue = state->queues[metric];
        commands = state->alone[metric];
    } else if (metric == OVERLAPPED) {
        queue = state->queues[VB_STAGE_DOWNLOAD];
    }
    if (!VB_GPU(queue, error, vkResetFences, queue->device, 1, &queue->fence))
        return false;
    double start = vb_now();
    bool ok;
    if (metric == OVERLAPPED)
        ok = submit_overlapped(state, error);
    else
        ok = vb_gpu_submit(queue, commands, queue->fence, error);
    ok = ok && vb_gpu_wait(queue, queue->fence, error);
    *ns = vb_now() - start;
    return ok;
}

// Runs the job once, as the metrics from `first` to `last`. The poison keeps an earlier job's data from
// passing for a chunk that has not arrived.
static bool run_job(struct overlap_state *state, size_t first, size_t last, double ns[METRICS],
                    struct vb_error *error) {
    bool ok = vb_workload_poison(state->workload, &state->scratch, false, error);
    for (size_t metric = first; ok && metric <= last; metric++)
        ok = time_metric(state, metric, &ns[metric], error);
    return ok;
}

static bool check_job(struct overlap_state *state, const char *way, struct vb_error *error) {
    const struct vb_buffer *output = &state->workload->buffers[VB_OVERLAP_OUTPUT];
    if (!vb_buffer_invalidate(state->workload->gpu, output, output->size, error))
        return false;
    if (state->data.bench_case->bench->verify(&state->data, error))
        return true;
    return vb_fail(error, error->code, "%s, from the job timed %s", error->message, way);
}

// A race may show in only some jobs, so the overlapped one is always checked. A check takes longer than a
// job, so the other two ways are checked only with `check_all`.
static bool run_each_way(struct overlap_state *state, bool check_all, double ns[METRICS],
                         struct vb_error *error) {
    bool ok = run_job(state, VB_STAGE_UPLOAD, VB_STAGE_DOWNLOAD, ns, error);
    if (ok && check_all)
        ok = check_job(state, "stage by stage", error);
    ok = ok && run_job(state, IN_TURN, IN_TURN, ns, error);
    if (ok && check_all)
        ok = check_job(state, "as in_turn", error);
    ok = ok && run_job(state, OVERLAPPED, OVERLAPPED, ns, error);
    return ok && check_job(state, "as overlapped", error);
}

static bool sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct overlap_state *state = job->state;
    const struct vb_sampling *sampling = &job->context->settings.sampling;
    double times[METRICS][VB_MAX_SAMPLES], start = vb_now();
    uint32_t taken = 0;
    state->rounds_begun++;
    bool check_all = state->rounds_begun == 1 || state->rounds_begun == sampling->rounds;
    do {
        double ns[METRICS];
        if (!run_each_way(state, check_all, ns, error))
            return false;
        for (size_t metric = 0; metric < METRICS; metric++)
            times[metric][taken] = ns[metric];
        taken++;
    } while (vb_offload_goes_on(sampling, taken, vb_now() - start));
    uint32_t warm_ups = VB_MIN((uint32_t)sampling->warm_ups, taken - 1), count = taken - warm_ups;
    for (size_t metric = 0; metric < METRICS; metric++) {
        const double *kept = times[metric] + warm_ups;
        vb_read_time(readings, metric_names[metric], kept[vb_index_of_rank(kept, count, (count - 1) / 2)]);
    }
    vb_read_fact(readings, "upload_family", state->queues[VB_STAGE_UPLOAD]->family);
    vb_read_fact(readings, "download_family", state->queues[VB_STAGE_DOWNLOAD]->family);
    vb_read_fact(readings, "transfer_queue", job->context->caps.has_queue[VB_TRANSFER_QUEUE]);
    vb_read_fact(readings, "memory_type", state->workload->buffers[VB_OVERLAP_DEVICE].memory_type);
    return true;
}

static bool load_input(struct overlap_state *state, uint32_t seed, struct vb_error *error) {
    struct vb_workload *workload = state->workload;
    const struct vb_buffer *input = &workload->buffers[VB_OVERLAP_INPUT];
    if (!vb_job_create(&state->data, &workload->plan, seed, error))
        return false;
    state->data.data[VB_OVERLAP_INPUT] = input->mapped;
    state->data.data[VB_OVERLAP_OUTPUT] = workload->buffers[VB_OVERLAP_OUTPUT].mapped;
    state->data.bench_case->bench->fill(&state->data);
    return vb_buffer_flush(workload->gpu, input, input->size, error);
}

static bool setup(struct vb_host_job *job, struct vb_error *error) {
    struct overlap_state *state = job->state;
    struct vb_context *context = job->context;
    state->workload = &job->workload;
    state->chunk_size = vb_overlap_chunk_size(job->bench_case);
    state->chunk_count = (uint32_t)job->bench_case->value[VB_OVERLAP_CHUNKS];
    for (enum vb_job_stage stage = 0; stage < VB_STAGE_COUNT; stage++)
        state->queues[stage] =
            vb_gpu_queue(&context->gpu, vb_overlap_queue(job->bench_case, &context->caps, stage));
    bool shares_queue = state->queues[VB_STAGE_DOWNLOAD] == state->queues[VB_STAGE_KERNEL];
    state->last_submit = shares_queue ? VB_STAGE_KERNEL : VB_STAGE_DOWNLOAD;
    bool ok = vb_workload_allocate(state->workload, error);
    ok = ok && vb_workload_compile(state->workload, VB_NO_SALT, error);
    ok = ok && create_sets(state, error);
    ok = ok && record_all(state, error);
    ok = ok && load_input(state, context->settings.seed, error);
    // The first job pays for the first use of the queues, the memory and the pipeline, and is not kept.
    double unused[METRICS];
    ok = ok && run_job(state, OVERLAPPED, OVERLAPPED, unused, error);
    return ok && check_job(state, "as overlapped", error);
}

static void teardown(struct vb_host_job *job) {
    struct overlap_state *state = job->state;
    struct vb_gpu *gpu = job->workload.gpu;
    for (struct overlap_chunk *chunk = state->chunks; chunk < state->chunks + state->chunk_count; chunk++) {
        for (size_t stage = 0; stage < VB_STAGE_COUNT; stage++)
            vb_commands_free(state->queues[stage], &chunk->commands[stage]);
        for (size_t stage = 0; stage < VB_COUNT(chunk->done); stage++)
            VB_DESTROY(gpu, vkDestroySemaphore, &chunk->done[stage]);
    }
    for (size_t stage = 0; stage < VB_STAGE_COUNT; stage++)
        vb_commands_free(state->queues[stage], &state->alone[stage]);
    vb_commands_free(gpu, &state->in_turn);
    vb_commands_free(gpu, &state->scratch);
    VB_DESTROY(gpu, vkDestroyDescriptorPool, &state->pool);
    vb_job_free(&state->data);
}

const struct vb_host_bench vb_overlap_host = {
    .state_size = sizeof(struct overlap_state),
    .costly = true,
    .setup = setup,
    .teardown = teardown,
    .sample = sample,
};
