// Every verifier rejects faults that are planted on the device.
#include "benches/list.h"
#include "gpu/commands.h"
#include "running.h"

static void for_each_case(void (*check)(const struct vb_case *bench_case)) {
    uint64_t random = driver_seed();
    size_t checked = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_cases cases = cases_covering(vb_benches[b], &context.caps, &random);
        for (size_t i = 0; vb_benches[b]->verify && i < cases.count; i++, checked++)
            check(&cases.list[i]);
        vb_cases_free(&cases);
    }
    assert_true(checked > 0);
}

static uint32_t *download(const struct vb_buffer *buffer) {
    struct vb_error error;
    uint32_t *words = malloc(buffer->size);
    assert_non_null(words);
    assert_ok(vb_staging_download(&context.staging, buffer, words, buffer->size, &error), error);
    return words;
}

static void assert_word_matters(struct vb_kernel *kernel, uint32_t *words, uint64_t at, uint32_t planted,
                                const char *fault) {
    const struct vb_buffer *result = &kernel->workload.buffers[plan_result(&kernel->workload.plan)];
    struct vb_error error;
    uint32_t right = words[at];
    words[at] = planted;
    assert_ok(vb_staging_upload(&context.staging, result, words, result->size, &error), error);
    // If the result is an image, that is what the check downloads.
    assert_ok(vb_workload_finish_upload(&kernel->workload, &kernel->scratch, &error), error);
    words[at] = right;
    assert_rejected(vb_kernel_verify(kernel, &error), &error, kernel->job.bench_case, fault);
}

static void damage_output(const struct vb_case *bench_case, bool exact) {
    struct vb_kernel kernel;
    struct vb_launch_times launch;
    struct vb_error error;
    assert_ok(vb_kernel_create(&kernel, &context, bench_case, VB_NO_SALT, &error) &&
                  vb_kernel_load(&kernel, exact, &error),
              error);
    uint32_t index = plan_result(&kernel.workload.plan);
    uint64_t end = vb_div_up(kernel.workload.plan.buffers[index].size, 4);
    kernel.job.runs = 1;
    assert_rejected(vb_kernel_verify(&kernel, &error), &error, bench_case, "an untouched output");
    if (kernel.reset) {
        assert_ok(vb_gpu_run(&context.gpu, kernel.reset, NULL, &error), error);
        assert_rejected(vb_kernel_verify(&kernel, &error), &error, bench_case, "a reset and no iteration");
    }

    uint32_t *before = download(&kernel.workload.buffers[index]);
    kernel.job.runs = 0;
    assert_ok(vb_kernel_launch(&kernel, &launch, &error) && vb_kernel_verify(&kernel, &error), error);
    uint32_t *after = download(&kernel.workload.buffers[index]);
    uint64_t tail = end - 1;
    while (tail && after[tail] == before[tail])
        tail--;
    assert_word_matters(&kernel, after, tail, before[tail], "its last word unwritten");
    assert_word_matters(&kernel, after, tail, after[tail] ^ 0x40000000, "its last word wrong");
    assert_word_matters(&kernel, after, end, 0, "a write past the end");
    free(before);
    free(after);
    vb_kernel_destroy(&kernel);
}

static void damage_both_outputs(const struct vb_case *bench_case) {
    damage_output(bench_case, false);
    damage_output(bench_case, true);
}

static void an_untouched_output_or_a_wrong_tail_is_rejected(void **state) {
    (void)state;
    for_each_case(damage_both_outputs);
}

static const struct vb_bench *honest;
static size_t short_axis;

// The buffers of the case, with the steps of one that is smaller by one.
static void plan_one_short(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_case shorter = *bench_case;
    shorter.bench = honest;
    shorter.value[short_axis]--;
    struct vb_plan other;
    struct vb_error error;
    assert_ok(vb_plan_build(&other, &shorter, &plan->caps, &error), error);
    honest->plan(bench_case, plan);
    assert_int_equal(other.buffer_count, plan->buffer_count);
    memcpy(plan->programs, other.programs, sizeof plan->programs);
    plan->program_count = other.program_count;
    plan->iteration = other.iteration;
}

static void drop_last_term(const struct vb_case *base) {
    if (is_exempt(base->bench, CHECK_DROPPED_TERM))
        return;
    struct vb_case bench_case = *base;
    struct vb_bench cheat = *base->bench;
    honest = base->bench;
    cheat.plan = plan_one_short;
    // Away from every boundary, so that the smaller case differs in nothing but its last term.
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        if (honest->axes[i].safe >= honest->axes[i].min + 2)
            bench_case.value[i] -= 1;
    assert_right(&bench_case);
    bench_case.bench = &cheat;
    for (short_axis = 0; short_axis < VB_MAX_AXES; short_axis++) {
        struct vb_error error;
        if (honest->axes[short_axis].safe)
            assert_rejected(case_run(&bench_case, &error), &error, &bench_case, "its last term dropped");
    }
}

static void a_dropped_term_is_rejected(void **state) {
    (void)state;
    for_each_case(drop_last_term);
}

// A benchmark instance is opaque, so its faults are planted by replacing the entry points that volk loaded.
static struct {
    PFN_vkCreateBuffer create_buffer;
    PFN_vkCreateImage create_image;
    PFN_vkCmdWriteTimestamp write_timestamp;
    PFN_vkCmdDispatch dispatch;
    PFN_vkCmdCopyBuffer copy;
    VkBuffer buffers[VB_MAX_BUFFERS];
    uint32_t buffer_count, result;
    VkImage image; // the result, if that is an image
    bool timing;
    enum { NONE, DAMAGE, IDLE } fault;
} spy;

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *buffer) {
    VkResult result = spy.create_buffer(device, info, allocator, buffer);
    spy.buffers[spy.buffer_count++ % VB_MAX_BUFFERS] = *buffer;
    return result;
}

// An image is created right after the buffer that carries its bytes.
static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator, VkImage *image) {
    VkResult result = spy.create_image(device, info, allocator, image);
    if (spy.buffer_count == spy.result + 1)
        spy.image = *image;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                                                  VkQueryPool pool, uint32_t query) {
    spy.write_timestamp(commands, stage, pool, query);
    spy.timing = query == 0;
    if (spy.timing || spy.fault != DAMAGE)
        return;
    vb_commands_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdFillBuffer(commands, spy.buffers[spy.result], 0, 8, 0x7e7e7e7e);
    if (!spy.image)
        return;
    VkBufferImageCopy first_texel = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
                                     .imageExtent = {1, 1, 1}};
    vb_commands_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdCopyBufferToImage(commands, spy.buffers[spy.result], spy.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &first_texel);
}

static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (!spy.timing || spy.fault != IDLE)
        spy.dispatch(commands, x, y, z);
}

static VKAPI_ATTR void VKAPI_CALL copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                                       const VkBufferCopy *regions) {
    if (!spy.timing || spy.fault != IDLE)
        spy.copy(commands, from, to, count, regions);
}

static void spoil_timed_commands(const struct vb_case *bench_case) {
    static const char *const names[] = {"no fault", "damage after each sample", "idle timed commands"};
    struct vb_plan plan;
    struct vb_pace pace = {0};
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, bench_case, &context.caps, &error), error);
    if (plan.on_host) // it has no commands; families/transfer.c spoils the host's copy
        return;
    spy.result = plan_result(&plan);
    for (spy.fault = NONE; spy.fault <= IDLE; spy.fault++) {
        spy.buffer_count = 0;
        spy.image = VK_NULL_HANDLE;
        struct vb_bench_instance *instance = vb_bench_instance_create(&context, bench_case, &pace, &error);
        assert_ok(instance, error);
        // A kernel that measures itself is verified in the first round too.
        bool ok = vb_bench_instance_round(instance, &error);
        assert_false(vb_record_measured(vb_bench_instance_record(instance)));
        ok = ok && vb_bench_instance_round(instance, &error);
        if (spy.fault == NONE)
            assert_ok(ok, error);
        else
            assert_rejected(ok, &error, bench_case, names[spy.fault]);
        // Not the guard's doing: the verifier itself must notice.
        assert_true(ok || !strstr(error.message, "after the end"));
        assert_int_equal(vb_bench_instance_record(instance)->status == VB_VERIFIED, ok);
        assert_int_equal(vb_record_rate(vb_bench_instance_record(instance)) > 0,
                         ok && vb_case_work(bench_case) > 0);
        vb_bench_instance_destroy(instance);
    }
}

static void what_the_timed_commands_wrote_is_verified(void **state) {
    (void)state;
    spy.create_buffer = vkCreateBuffer;
    spy.create_image = vkCreateImage;
    spy.write_timestamp = vkCmdWriteTimestamp;
    spy.dispatch = vkCmdDispatch;
    spy.copy = vkCmdCopyBuffer;
    vkCreateBuffer = create_buffer;
    vkCreateImage = create_image;
    vkCmdWriteTimestamp = write_timestamp;
    vkCmdDispatch = dispatch;
    vkCmdCopyBuffer = copy;
    // With a cache file named, trials do not salt their pipelines, and so do not compile them afresh.
    VB_COPY(context.settings.pipeline_cache, "unused");
    for_each_case(spoil_timed_commands);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untouched_output_or_a_wrong_tail_is_rejected),
        cmocka_unit_test(a_dropped_term_is_rejected),
        cmocka_unit_test(what_the_timed_commands_wrote_is_verified), // last: it leaves its spies in place
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
