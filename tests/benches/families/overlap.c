// The layer gives lavapipe several queues. Faults are planted by replacing volk's pointers to functions.
#include "benches/offload/overlap.h"
#include "played.h"
#include "under_layer.h"
#include "validation.h"

static const char *const arrangements[] = {"copy_queue", "compute_queue", "third_queue"};

// Of the last case that was measured.
static struct vb_record record;
static struct vb_error error;

static PFN_vkCmdDispatch real_dispatch;
static PFN_vkCmdCopyBuffer real_copy;
static PFN_vkQueueSubmit real_submit;

static struct vb_case overlap_case(const char *downloads, const char *rest) {
    return case_of("offload/overlap", vb_phrase("downloads=%s,%s", downloads, rest).text);
}

static void open_with_queues(const char *families) {
    layer_start();
    setenv("VKBENCH_QUEUES", families, true);
    struct vb_settings settings = settings_for_tests();
    settings.sampling.rounds = 1;
    context_open(&settings);
    real_dispatch = vkCmdDispatch;
    real_copy = vkCmdCopyBuffer;
    real_submit = vkQueueSubmit;
}

static void close_context(void) {
    vkCmdDispatch = real_dispatch;
    vkCmdCopyBuffer = real_copy;
    vkQueueSubmit = real_submit;
    vb_record_free(&record);
    vb_context_close(&context);
    unsetenv("VK_INSTANCE_LAYERS");
    unsetenv("VKBENCH_QUEUE_COPY");
    unsetenv("VKBENCH_QUEUE_DISPATCH");
}

static bool measure(struct vb_case bench_case) {
    struct vb_host_job job;
    double round_ns;
    vb_record_free(&record);
    bool ok = vb_host_prepare(&job, &context, &bench_case, &record, &round_ns, &error);
    for (uint32_t round = 1; ok && round <= context.settings.sampling.rounds; round++)
        ok = vb_host_round(&job, round == context.settings.sampling.rounds, &record, &error);
    vb_host_destroy(&job);
    return ok;
}

static void the_work_is_whole_chunks(void **state) {
    (void)state;
    struct vb_case ragged = overlap_case("copy_queue", "chunks=3,bytes=2000");
    assert_near(vb_case_work(&ragged), 3 * 512, 0);
    struct vb_case too_fine = overlap_case("copy_queue", "chunks=8,bytes=2000");
    struct vb_caps caps = caps_large_gpu();
    assert_false(vb_plan_build(&played_plan, &too_fine, &caps, &error));
    assert_contains(error.message, "each chunk needs at least 256 bytes");
}

static void copies_prefer_a_copy_engine_and_too_few_queues_skip(void **state) {
    (void)state;
    static const struct {
        bool second_compute, transfer, second_transfer;
        enum vb_queue copies, third;
    } devices[] = {
        {true, true, true, VB_TRANSFER_QUEUE, VB_SECOND_TRANSFER_QUEUE},
        {true, true, false, VB_TRANSFER_QUEUE, VB_SECOND_COMPUTE_QUEUE},
        {false, true, false, VB_TRANSFER_QUEUE, VB_QUEUE_COUNT},
        {true, false, false, VB_SECOND_COMPUTE_QUEUE, VB_QUEUE_COUNT},
        {false, false, false, VB_QUEUE_COUNT, VB_QUEUE_COUNT},
    };
    for (size_t d = 0; d < VB_COUNT(devices); d++) {
        struct vb_caps caps = caps_large_gpu();
        caps.has_queue[VB_SECOND_COMPUTE_QUEUE] = devices[d].second_compute;
        caps.has_queue[VB_TRANSFER_QUEUE] = devices[d].transfer;
        caps.has_queue[VB_SECOND_TRANSFER_QUEUE] = devices[d].second_transfer;
        const enum vb_queue downloads[] = {devices[d].copies, VB_MAIN_QUEUE, devices[d].third};
        for (size_t i = 0; i < VB_COUNT(arrangements); i++) {
            struct vb_case job = overlap_case(arrangements[i], "chunks=4");
            assert_int_equal(vb_overlap_queue(&job, &caps, VB_STAGE_UPLOAD), devices[d].copies);
            assert_int_equal(vb_overlap_queue(&job, &caps, VB_STAGE_KERNEL), VB_MAIN_QUEUE);
            assert_int_equal(vb_overlap_queue(&job, &caps, VB_STAGE_DOWNLOAD), downloads[i]);
            bool has_second = devices[d].copies != VB_QUEUE_COUNT;
            bool planned = vb_plan_build(&played_plan, &job, &caps, &error);
            assert_int_equal(planned, has_second && downloads[i] != VB_QUEUE_COUNT);
            if (!planned)
                assert_contains(error.message, has_second ? "lacks a third queue" : "lacks a second queue");
        }
    }
}

static void the_check_sees_one_step_or_one_index(void **state) {
    (void)state;
    enum { ELEMENTS = 1024, FMAS = 65536 };
    played_start(overlap_case("copy_queue", "fmas=64Ki,chunks=4,bytes=4Ki"), 32);
    const float *input = played.data[VB_OVERLAP_INPUT];
    float *output = played.data[VB_OVERLAP_OUTPUT];
    for (size_t i = 0; i < ELEMENTS; i++)
        output[i] = input[i] + FMAS;
    assert_played_right();
    for (size_t i = 0; i < ELEMENTS; i++) {
        const float wrong[] = {output[i] - 1, input[(i + 1) % ELEMENTS] + FMAS, input[i], NAN};
        for (size_t w = 0; w < VB_COUNT(wrong); w++) {
            output[i] = wrong[w];
            assert_played_wrong(vb_phrase("element %zu, in chunk %zu,", i, i / 256).text);
        }
        output[i] = input[i] + FMAS;
    }
}

// A model of a device whose queues each work in order, at a known cost for each command. It follows the real
// submits, and notes when each fence would be signalled, counted from the fence before.
static struct queue_model {
    double costs[VB_STAGE_COUNT];
    struct modelled_object {
        uintptr_t handle;
        double time; // a command buffer's cost, or when a queue is free or a semaphore is signalled
    } objects[256];
    double start, jobs[32];
    size_t job_count;
    VkBuffer device_buffer;
} model;

static double *time_of(uintptr_t handle) {
    struct modelled_object *object = model.objects;
    while (object->handle && object->handle != handle)
        object++;
    assert_true(object + 1 < model.objects + VB_COUNT(model.objects));
    object->handle = handle;
    return &object->time;
}

static VKAPI_ATTR void VKAPI_CALL model_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y,
                                                 uint32_t z) {
    *time_of((uintptr_t)commands) += model.costs[VB_STAGE_KERNEL];
    real_dispatch(commands, x, y, z);
}

// The first copy that is recorded is an upload.
static VKAPI_ATTR void VKAPI_CALL model_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                             uint32_t count, const VkBufferCopy *regions) {
    if (!model.device_buffer)
        model.device_buffer = to;
    *time_of((uintptr_t)commands) +=
        model.costs[to == model.device_buffer ? VB_STAGE_UPLOAD : VB_STAGE_DOWNLOAD];
    real_copy(commands, from, to, count, regions);
}

static VKAPI_ATTR VkResult VKAPI_CALL model_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                                                   VkFence fence) {
    double now = fmax(*time_of((uintptr_t)queue), model.start);
    for (const VkSubmitInfo *submit = submits; submit < submits + count; submit++) {
        for (uint32_t i = 0; i < submit->waitSemaphoreCount; i++)
            now = fmax(now, *time_of((uintptr_t)submit->pWaitSemaphores[i]));
        for (uint32_t i = 0; i < submit->commandBufferCount; i++)
            now += *time_of((uintptr_t)submit->pCommandBuffers[i]);
        for (uint32_t i = 0; i < submit->signalSemaphoreCount; i++)
            *time_of((uintptr_t)submit->pSignalSemaphores[i]) = now;
    }
    *time_of((uintptr_t)queue) = now;
    if (fence && now > model.start) {
        assert_true(model.job_count < VB_COUNT(model.jobs));
        model.jobs[model.job_count++] = now - model.start;
        model.start = now;
    }
    return real_submit(queue, count, submits, fence);
}

// The best that 16 chunks can do is to keep the busiest queue busy, but for filling and draining.
static void no_queue_waits_longer_than_it_must(void **state) {
    (void)state;
    static const struct {
        const char *downloads;
        double costs[VB_STAGE_COUNT], overlapped;
    } jobs[] = {
        {"copy_queue", {2, 7, 3}, 2 + 16 * 7 + 3},    {"copy_queue", {4, 5, 3}, 16 * (4 + 3)},
        {"compute_queue", {9, 1, 7}, 16 * 9 + 1 + 7}, {"compute_queue", {2, 7, 3}, 2 + 16 * (7 + 3)},
        {"third_queue", {5, 5, 5}, 18 * 5},           {"third_queue", {2, 3, 9}, 2 + 3 + 16 * 9},
    };
    open_with_queues("gc1,t2");
    vkCmdDispatch = model_dispatch;
    vkCmdCopyBuffer = model_copy;
    vkQueueSubmit = model_submit;
    for (size_t i = 0; i < VB_COUNT(jobs); i++) {
        const double *costs = jobs[i].costs;
        model = (struct queue_model){{costs[0], costs[1], costs[2]}};
        assert_ok(measure(overlap_case(jobs[i].downloads, "fmas=1,chunks=16,bytes=4Ki")), error);
        // The set-up's job comes first.
        const double expected[] = {jobs[i].overlapped,
                                   16 * costs[0],
                                   16 * costs[1],
                                   16 * costs[2],
                                   16 * (costs[0] + costs[1] + costs[2]),
                                   jobs[i].overlapped};
        assert_int_equal(model.job_count, VB_COUNT(expected));
        for (size_t j = 0; j < VB_COUNT(expected); j++)
            assert_near(model.jobs[j], expected[j], 0);
    }
    close_context();
}

// A busy machine only adds time, so these are lower bounds.
static void every_time_includes_its_delayed_stages(void **state) {
    (void)state;
    setenv("VKBENCH_QUEUE_COPY", "3", true);
    setenv("VKBENCH_QUEUE_DISPATCH", "10", true);
    open_with_queues("gc1,t2");
    for (size_t i = 0; i < VB_COUNT(arrangements); i++) {
        assert_ok(measure(overlap_case(arrangements[i], "fmas=1,chunks=4,bytes=1Ki")), error);
        assert_true(vb_record_figure(&record, "upload").median >= 4 * 3 * VB_MS);
        assert_true(vb_record_figure(&record, "kernel").median >= 4 * 10 * VB_MS);
        assert_true(vb_record_figure(&record, "download").median >= 4 * 3 * VB_MS);
        assert_true(vb_record_figure(&record, "in_turn").median >= 4 * 16 * VB_MS);
        assert_true(vb_record_figure(&record, "overlapped").median >= (3 + 4 * 10 + 3) * VB_MS);
    }
    close_context();
}

static unsigned calls, faulty_call;

static VKAPI_ATTR void VKAPI_CALL drop_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y,
                                                uint32_t z) {
    if (++calls != faulty_call)
        real_dispatch(commands, x, y, z);
}

static VKAPI_ATTR void VKAPI_CALL drop_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                            uint32_t count, const VkBufferCopy *regions) {
    if (++calls != faulty_call)
        real_copy(commands, from, to, count, regions);
}

// Each of the three ways records three commands for each of the two chunks.
static void any_dropped_command_is_caught(void **state) {
    (void)state;
    static const char *const blamed[] = {"as in_turn", "stage by stage", "as overlapped"};
    open_with_queues("gc1,t2");
    vkCmdDispatch = drop_dispatch;
    vkCmdCopyBuffer = drop_copy;
    for (size_t i = 0; i < VB_COUNT(arrangements); i++) {
        struct vb_case job = overlap_case(arrangements[i], "fmas=1,chunks=2,bytes=512");
        for (faulty_call = 1; faulty_call <= 18; faulty_call++) {
            calls = 0;
            assert_rejected(measure(job), &error, &job, "a dropped command");
            assert_contains(error.message, blamed[(faulty_call - 1) / 6]);
            assert_int_equal(calls, 18);
        }
    }
    close_context();
}

static VKAPI_ATTR VkResult VKAPI_CALL empty_a_submit(VkQueue queue, uint32_t count,
                                                     const VkSubmitInfo *submits, VkFence fence) {
    if (!count || ++calls != faulty_call)
        return real_submit(queue, count, submits, fence);
    VkSubmitInfo emptied = *submits;
    emptied.commandBufferCount = 0;
    return real_submit(queue, 1, &emptied, fence);
}

// With one chunk the set-up has four submits. A round has ten: the three ways, each after its poison.
static void the_last_round_checks_every_way_and_each_round_the_overlap(void **state) {
    (void)state;
    static const struct {
        unsigned round, submit;
        const char *blamed;
    } faults[] = {
        {2, 8, "as overlapped"}, {3, 3, "stage by stage"}, {3, 6, "as in_turn"}, {3, 10, "as overlapped"}};
    open_with_queues("gc1,t2");
    context.settings.sampling.rounds = 3;
    vkQueueSubmit = empty_a_submit;
    struct vb_case job = overlap_case("third_queue", "fmas=1,chunks=1,bytes=256");
    for (size_t i = 0; i < VB_COUNT(faults); i++) {
        calls = 0;
        faulty_call = 4 + 10 * (faults[i].round - 1) + faults[i].submit;
        assert_rejected(measure(job), &error, &job, "an empty submit");
        assert_contains(error.message, faults[i].blamed);
    }
    close_context();
}

// One submit that signals is held back until the next submit, which should wait for it, has run.
static VKAPI_ATTR VkResult VKAPI_CALL ignore_a_wait(VkQueue queue, uint32_t count,
                                                    const VkSubmitInfo *submits, VkFence fence) {
    static VkSubmitInfo held;
    static VkQueue held_queue;
    if (count && submits->signalSemaphoreCount && ++calls == faulty_call) {
        held = *submits;
        held_queue = queue;
        return VK_SUCCESS;
    }
    if (!held_queue)
        return real_submit(queue, count, submits, fence);
    VkSubmitInfo early = *submits, semaphores = *submits;
    early.waitSemaphoreCount = early.signalSemaphoreCount = 0;
    semaphores.commandBufferCount = 0;
    assert_int_equal(real_submit(queue, 1, &early, VK_NULL_HANDLE), VK_SUCCESS);
    assert_int_equal(vkQueueWaitIdle(queue), VK_SUCCESS);
    assert_int_equal(real_submit(held_queue, 1, &held, VK_NULL_HANDLE), VK_SUCCESS);
    held_queue = VK_NULL_HANDLE;
    return real_submit(queue, 1, &semaphores, fence);
}

// The set-up's job signals six times. So these faults follow jobs that left the right data in every buffer.
static void a_chunk_that_is_read_before_it_arrives_is_caught(void **state) {
    (void)state;
    open_with_queues("gc1,t2");
    vkQueueSubmit = ignore_a_wait;
    struct vb_case job = overlap_case("third_queue", "fmas=1,chunks=3,bytes=768");
    for (faulty_call = 7; faulty_call <= 12; faulty_call++) {
        calls = 0;
        assert_rejected(measure(job), &error, &job, "a wait that was ignored");
        assert_contains(error.message, vb_phrase("in chunk %u,", (faulty_call - 7) / 2).text);
        assert_contains(error.message, "as overlapped");
    }
    close_context();
}

static void every_arrangement_is_right_and_silent(void **state) {
    (void)state;
    static const struct {
        const char *families;
        size_t arrangements;
        double transfer_queue, third_family;
    } devices[] = {{"gc1,t2", 3, 1, 1}, {"gc1,c1,tn1", 3, 1, 0}, {"gc2", 2}};
    static const char *const sizes[] = {"fmas=1,chunks=1,bytes=256", "fmas=35,chunks=5,bytes=70000"};
    for (size_t d = 0; d < VB_COUNT(devices); d++) {
        validation_start();
        open_with_queues(devices[d].families);
        for (size_t i = 0; i < devices[d].arrangements * VB_COUNT(sizes); i++) {
            assert_ok(measure(overlap_case(arrangements[i / 2], sizes[i % 2])), error);
            assert_int_equal(record.status, VB_VERIFIED);
        }
        const struct vb_values *observed = &record.details.observed;
        assert_near(vb_values_number(observed, "transfer_queue", -1), devices[d].transfer_queue, 0);
        assert_near(vb_values_number(observed, "download_family", -1), devices[d].third_family, 0);
        close_context();
        assert_string_equal(validation_log(), "");
    }
}

// The device's limit is lowered, so that a chunk of seven workgroups needs three rows of three.
static void a_large_chunk_is_dispatched_in_rows(void **state) {
    (void)state;
    open_with_queues("gc1,t1");
    context.caps.max_groups[0] = 3;
    assert_ok(measure(overlap_case("copy_queue", "fmas=2,chunks=2,bytes=56Ki")), error);
    close_context();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_work_is_whole_chunks),
        cmocka_unit_test(copies_prefer_a_copy_engine_and_too_few_queues_skip),
        cmocka_unit_test_teardown(the_check_sees_one_step_or_one_index, played_end),
        scratch_test(no_queue_waits_longer_than_it_must),
        scratch_test(every_time_includes_its_delayed_stages),
        scratch_test(any_dropped_command_is_caught),
        scratch_test(the_last_round_checks_every_way_and_each_round_the_overlap),
        scratch_test(a_chunk_that_is_read_before_it_arrives_is_caught),
        scratch_test(a_large_chunk_is_dispatched_in_rows),
        scratch_test(every_arrangement_is_right_and_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
