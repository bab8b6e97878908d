// Faults are planted by replacing volk's pointers to the driver's functions.
#include "benches/offload/offload.h"
#include "base/system.h"
#include "benches/running.h"
#include "result_json.h"
#include "scratch.h"
#include "validation.h"

static const char *const parts[] = {"allocate", "upload", "dispatch", "download", "free"};

// Of the last case that was measured.
static struct vb_record record;
static struct vb_error error;

static bool measure_cold(struct vb_case bench_case) {
    struct vb_host_job instance;
    double round_ns;
    vb_record_free(&record);
    bool ok = vb_host_prepare(&instance, &context, &bench_case, &record, &round_ns, &error);
    for (uint32_t round = 1; ok && round <= context.settings.sampling.rounds; round++)
        ok = vb_host_round(&instance, round == context.settings.sampling.rounds, &record, &error);
    vb_host_destroy(&instance);
    return ok;
}

// As under --pipeline-cache, which spares the tests a cold compile for each case.
static bool measure(struct vb_case bench_case) {
    VB_COPY(context.settings.pipeline_cache, "unused");
    return measure_cold(bench_case);
}

static double time_of(const char *metric) {
    return vb_record_figure(&record, metric).median;
}

// lavapipe's memory can be mapped, so it is made to pass for a card whose memory cannot.
static void use_staging(bool staged) {
    context.caps.type = staged ? VB_DISCRETE : VB_SOFTWARE;
}

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    struct vb_case add = case_of("offload/add", "n=1001"), matmul = case_of("offload/matmul", "n=2048");
    assert_near(vb_case_work(&add), 12012, 0);
    assert_near(vb_case_work(&matmul), 17179869184, 0);
}

static void the_matmul_is_the_tuned_one(void **state) {
    (void)state;
    struct vb_case job = case_of("offload/matmul", "n=2048");
    struct vb_case kernel = case_of("matmul/tiled", "m=2048,n=2048,k=2048");
    struct vb_caps caps = caps_large_gpu();
    struct vb_plan ours, tiled;
    assert_ok(vb_plan_build(&ours, &job, &caps, &error), error);
    assert_ok(vb_plan_build(&tiled, &kernel, &caps, &error), error);
    assert_ptr_equal(ours.programs[0].shader, tiled.programs[0].shader);
    assert_memory_equal(ours.programs[0].constants, tiled.programs[0].constants,
                        sizeof ours.programs[0].constants);
    assert_memory_equal(ours.iteration.list[0].groups, tiled.iteration.list[0].groups,
                        sizeof ours.iteration.list[0].groups);
    assert_string_equal(vb_case_id(&ours.config).text, "offload/matmul/n=2048");
    caps.max_allocation = 32 * VB_MIB; // holds two of its matrices
    assert_false(vb_plan_build(&ours, &job, &caps, &error));
    assert_contains(error.message, "the largest allocation");
}

static void the_loops_give_answers_worked_by_hand(void **state) {
    (void)state;
    const float a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8}, sum[] = {6, 8, 10, 12}, product[] = {19, 22, 43, 50};
    float c[4];
    vb_loop_add(a, b, c, 4, 4);
    assert_memory_equal(c, sum, sizeof c);
    vb_loop_matmul(a, b, c, 2, 2);
    assert_memory_equal(c, product, sizeof c);
}

static void assert_measured(const char *bench, const char *size, bool staged) {
    use_staging(staged);
    assert_ok(measure(case_of(bench, size)), error);
    assert_int_equal(record.status, VB_VERIFIED);
    assert_near(number_at(details_json(&record), "observed.staged"), staged, 0);
    for (size_t round = 0; round < context.settings.sampling.rounds; round++) {
        double sum = 0, total = vb_record_find(&record, "total")->samples[round];
        for (size_t i = 0; i < VB_COUNT(parts); i++)
            sum += vb_record_find(&record, parts[i])->samples[round];
        assert_near(sum, total, 2e-4 * total); // samples are rounded to five digits
    }
    assert_true(time_of("warm") > 0 && time_of("resident") > 0 && time_of("kernel") > 0);
    assert_true(time_of("c_loop") > 0);
}

// A piece of staging holds 512Ki elements. So three arrays fit in one, fill it, cross it, and take several.
static void assert_all_sizes_measured(void) {
    static const char *const sizes[] = {"n=1", "n=1025", "n=200000", "n=256Ki", "n=524289", "n=1200001"};
    context.settings.sampling = (struct vb_sampling){.rounds = 2, .warm_ups = 1, .samples = 2};
    for (int staged = 0; staged < 2; staged++) {
        for (size_t i = 0; i < (staged ? VB_COUNT(sizes) : 2); i++)
            assert_measured("offload/add", sizes[i], staged);
        assert_measured("offload/matmul", "n=33", staged);
    }
}

static PFN_vkCmdDispatch real_dispatch;
static PFN_vkCmdCopyBuffer real_copy;
static PFN_vkQueueSubmit real_submit;
static PFN_vkAllocateMemory real_allocate;
static PFN_vkFreeMemory real_free;
static unsigned calls, faulty_call;

static int open_context(void **state) {
    context_setup(state);
    real_dispatch = vkCmdDispatch;
    real_copy = vkCmdCopyBuffer;
    real_submit = vkQueueSubmit;
    real_allocate = vkAllocateMemory;
    real_free = vkFreeMemory;
    return 0;
}

static int remove_faults(void **state) {
    vkCmdDispatch = real_dispatch;
    vkCmdCopyBuffer = real_copy;
    vkQueueSubmit = real_submit;
    vkAllocateMemory = real_allocate;
    vkFreeMemory = real_free;
    calls = 0;
    vb_record_free(&record);
    return context_restore(state);
}

static VKAPI_ATTR void VKAPI_CALL drop_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y,
                                                uint32_t z) {
    if (++calls != faulty_call)
        real_dispatch(commands, x, y, z);
}

// Every run but the first comes after one that left the right answer behind.
static void a_dropped_dispatch_is_caught_in_each_way(void **state) {
    (void)state;
    static const char *const blamed[] = {"wrong output", "as total", "as warm", "as resident", "as total"};
    vkCmdDispatch = drop_dispatch;
    for (unsigned i = 0; i < 4 * VB_COUNT(blamed); i++) {
        struct vb_case bench_case = case_of(i % 2 ? "offload/add" : "offload/matmul", "n=33");
        use_staging(i / 2 % 2);
        calls = 0;
        faulty_call = i / 4 + 1;
        assert_rejected(measure(bench_case), &error, &bench_case, "a dropped dispatch");
        assert_contains(error.message, blamed[i / 4]);
    }
}

static VKAPI_ATTR void VKAPI_CALL shorten_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                               uint32_t count, const VkBufferCopy *regions) {
    VkBufferCopy region = *regions;
    region.size -= ++calls == faulty_call ? 4 : 0;
    real_copy(commands, from, to, count, &region);
}

// The set-up, the whole job and the warm one each upload two arrays and download one.
static void an_upload_that_falls_short_is_caught(void **state) {
    (void)state;
    static const unsigned uploads[] = {1, 2, 4, 5, 7, 8};
    struct vb_case bench_case = case_of("offload/add", "n=1024");
    use_staging(true);
    vkCmdCopyBuffer = shorten_copy;
    for (size_t i = 0; i < VB_COUNT(uploads); i++) {
        calls = 0;
        faulty_call = uploads[i];
        assert_rejected(measure(bench_case), &error, &bench_case, "a short upload");
        assert_contains(error.message, "c[1023]");
    }
}

static vb_loop *right_loop;

static void stop_early(const float *a, const float *b, float *c, size_t n, size_t steps) {
    right_loop(a, b, c, n, steps - 1);
}

static void a_wrong_loop_is_caught(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        struct vb_case bench_case = case_of(i ? "offload/add" : "offload/matmul", "n=33");
        struct vb_bench bench = *bench_case.bench;
        struct vb_offload offload = *(const struct vb_offload *)bench.host;
        right_loop = offload.loop;
        offload.loop = stop_early;
        bench.host = &offload.host;
        bench_case.bench = &bench;
        assert_rejected(measure(bench_case), &error, &bench_case, "a loop that stops early");
        assert_contains(error.message, "plain C loop");
    }
}

static void spin(double ns) {
    for (double end = vb_now() + ns; vb_now() < end;)
        continue;
}

#define DELAY (20 * VB_MS)

static VKAPI_ATTR VkResult VKAPI_CALL allocate_slowly(VkDevice device, const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *host,
                                                      VkDeviceMemory *memory) {
    spin(DELAY);
    return real_allocate(device, info, host, memory);
}

static VKAPI_ATTR void VKAPI_CALL free_slowly(VkDevice device, VkDeviceMemory memory,
                                              const VkAllocationCallbacks *host) {
    spin(memory ? 2 * DELAY : 0);
    real_free(device, memory, host);
}

static VKAPI_ATTR void VKAPI_CALL copy_slowly(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                              uint32_t count, const VkBufferCopy *regions) {
    spin(to == context.staging.buffer.handle ? 3 * DELAY : 2 * DELAY);
    real_copy(commands, from, to, count, regions);
}

// Lower bounds only, which a busy machine cannot break. The delays differ, so none can stand for another.
static void planted_delays_show_in_their_parts(void **state) {
    (void)state;
    context.settings.sampling = VB_SAMPLING_ONCE;
    vkAllocateMemory = allocate_slowly;
    vkFreeMemory = free_slowly;
    vkCmdCopyBuffer = copy_slowly;
    assert_measured("offload/add", "n=1024", true);
    assert_true(time_of("allocate") >= DELAY && time_of("free") >= 2 * DELAY);
    assert_true(time_of("download") >= 3 * DELAY && time_of("upload") >= 4 * DELAY);
    assert_true(time_of("warm") >= 7 * DELAY);
}

static VKAPI_ATTR VkResult VKAPI_CALL count_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                                                   VkFence fence) {
    calls++;
    return real_submit(queue, count, submits, fence);
}

static void small_copies_share_one_submit(void **state) {
    (void)state;
    const uint32_t sent[] = {1, 2, 3};
    uint32_t back[3] = {0};
    struct vb_stream stream = {&context.gpu, &context.staging.buffer};
    struct vb_buffer buffer;
    assert_ok(vb_buffer_create(&context.gpu, &buffer, sizeof sent, false, 0, &error), error);
    vkQueueSubmit = count_submit;
    assert_ok(vb_stream_upload(&stream, &buffer, sent, sizeof sent, &error) &&
                  vb_stream_download(&stream, &buffer, back, sizeof back, &error) &&
                  vb_stream_finish(&stream, &error),
              error);
    assert_int_equal(calls, 1);
    assert_memory_equal(back, sent, sizeof sent);
    vb_stream_destroy(&stream);
    vb_buffer_destroy(&context.gpu, &buffer);
}

static void crawl(const float *a, const float *b, float *c, size_t n, size_t steps) {
    vb_loop_add(a, b, c, n, steps);
    spin((double)steps * VB_MS);
    calls += steps == n;
}

// Returns how many of 12 rounds had a time for the loop. Its arrays are zero, which is their sum.
static unsigned rounds_with_loop(struct vb_baseline baseline, struct vb_readings *readings) {
    static float arrays[3][8192];
    struct vb_case bench_case = case_of("offload/add", "n=1");
    bench_case.value[VB_OFFLOAD_N] = baseline.n;
    struct vb_plan plan;
    assert_ok(vb_plan_build(&plan, &bench_case, &context.caps, &error), error);
    baseline.job = &(struct vb_job){&bench_case, &plan, .data = {arrays[0], arrays[1], arrays[2]}};
    if (!(baseline.predicted_ns > 0))
        vb_baseline_predict(&baseline);
    unsigned count = 0;
    for (int round = 0; round < 12; round++) {
        readings->count = 0;
        assert_ok(vb_baseline_round(&baseline, &VB_SAMPLING_FULL, readings, &error), error);
        count += vb_readings_find(readings, "c_loop") != NULL;
    }
    return count;
}

static void a_slow_loop_is_timed_sparingly_or_not_at_all(void **state) {
    (void)state;
    struct vb_readings readings;
    assert_int_equal(rounds_with_loop((struct vb_baseline){vb_loop_add, NULL, 64, 50 * VB_MS}, &readings),
                     12);
    assert_int_equal(rounds_with_loop((struct vb_baseline){vb_loop_add, NULL, 64, 240 * VB_MS}, &readings),
                     4);
    assert_int_equal(rounds_with_loop((struct vb_baseline){vb_loop_add, NULL, 64, 3 * VB_SECOND}, &readings),
                     2);
    assert_int_equal(rounds_with_loop((struct vb_baseline){crawl, NULL, 8192}, &readings), 0);
    assert_int_equal(calls, 0);
    assert_int_equal(readings.list[0].kind, VB_READING_MISSING);
    assert_contains(readings.list[0].text, "predicted");
}

static void stall_on_one_step(const float *a, const float *b, float *c, size_t n, size_t steps) {
    vb_loop_add(a, b, c, n, steps);
    spin(steps == 1 ? 3 * DELAY : 0);
    calls += steps > 1;
}

// The first part alone would predict eight minutes.
static void a_stall_does_not_end_the_prediction(void **state) {
    (void)state;
    static float arrays[3][8192];
    struct vb_job job = {.data = {arrays[0], arrays[1], arrays[2]}};
    vb_baseline_predict(&(struct vb_baseline){stall_on_one_step, &job, 8192});
    assert_true(calls > 0);
}

static void without_timestamps_only_the_kernel_is_missing(void **state) {
    (void)state;
    VB_COPY(context.timer.distrust, "the queue has no timestamps");
    bool ok = measure(case_of("offload/add", "n=1024"));
    context.timer.distrust[0] = '\0';
    assert_ok(ok, error);
    assert_null(vb_record_find(&record, "kernel"));
    assert_string_equal(text_at(details_json(&record), "unmeasured.kernel"), "the queue has no timestamps");
    assert_true(time_of("total") > 0);
}

static void the_first_use_is_reported_once_and_only_if_cold(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("offload/add", "n=1024");
    assert_ok(measure_cold(bench_case), error);
    assert_int_equal(vb_record_figure(&record, "pipeline").rounds, 1);
    assert_int_equal(vb_record_figure(&record, "first_job").rounds, 1);
    assert_int_equal(vb_record_figure(&record, "warm").rounds, 2);
    assert_ok(measure(bench_case), error);
    assert_contains(text_at(details_json(&record), "unmeasured.pipeline"), "--pipeline-cache");
}

static VKAPI_ATTR VkResult VKAPI_CALL run_out(VkDevice device, const VkMemoryAllocateInfo *info,
                                              const VkAllocationCallbacks *host, VkDeviceMemory *memory) {
    return ++calls == faulty_call ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real_allocate(device, info, host, memory);
}

static void every_size_is_right_and_silent_and_leaks_nothing(void **state) {
    validation_start();
    open_context(state);
    assert_all_sizes_measured();
    vkAllocateMemory = run_out;
    for (faulty_call = 1; faulty_call <= 3; faulty_call++) {
        calls = 0;
        assert_false(measure(case_of("offload/add", "n=1024")));
        assert_int_equal(error.code, VB_ERR_MEMORY);
    }
    remove_faults(state);
    vb_context_close(&context);
    assert_string_equal(validation_log(), "");
}

#define context_test(bench_case) cmocka_unit_test_teardown(bench_case, remove_faults)

// As a driver may: new memory is the last that was freed, with all that it held.
static VkDeviceMemory last_freed;

static VKAPI_ATTR VkResult VKAPI_CALL allocate_used(VkDevice device, const VkMemoryAllocateInfo *info,
                                                    const VkAllocationCallbacks *host,
                                                    VkDeviceMemory *memory) {
    *memory = last_freed;
    last_freed = VK_NULL_HANDLE;
    return *memory ? VK_SUCCESS : real_allocate(device, info, host, memory);
}

static VKAPI_ATTR void VKAPI_CALL keep_memory(VkDevice device, VkDeviceMemory memory,
                                              const VkAllocationCallbacks *host) {
    (void)device, (void)host;
    last_freed = memory ? memory : last_freed;
}

// Each call in turn is the faulty one, in a run of several samples, until none is left.
static void assert_each_fault_is_caught(const char *fault, unsigned least) {
    struct vb_case bench_case = case_of("offload/add", "n=1024");
    unsigned caught = 0;
    for (faulty_call = 1;; faulty_call++, caught++) {
        calls = 0;
        bool ok = measure(bench_case);
        if (calls < faulty_call)
            break;
        assert_rejected(ok, &error, &bench_case, fault);
    }
    assert_true(caught >= least);
}

static void no_run_passes_on_what_an_earlier_one_left(void **state) {
    (void)state;
    context.settings.sampling = (struct vb_sampling){.rounds = 2, .warm_ups = 1, .samples = 2};
    use_staging(true);
    vkAllocateMemory = allocate_used;
    vkFreeMemory = keep_memory;
    vkCmdDispatch = drop_dispatch;
    assert_each_fault_is_caught("a dropped dispatch", 7);
    vkCmdDispatch = real_dispatch;
    vkCmdCopyBuffer = shorten_copy;
    assert_each_fault_is_caught("a short copy", 17);
    real_free(context.gpu.device, last_freed, NULL);
}

static void a_host_benchmark_waits_for_a_warm_up_to_wear_off(void **state) {
    (void)state;
    double warmed_at = context.warmed_at = vb_now();
    assert_ok(measure(case_of("offload/add", "n=1")), error);
    context.warmed_at = 0;
    assert_true(vb_now() - warmed_at >= 250 * VB_MS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(work_matches_values_worked_by_hand),
        context_test(the_matmul_is_the_tuned_one),
        context_test(the_loops_give_answers_worked_by_hand),
        context_test(a_dropped_dispatch_is_caught_in_each_way),
        context_test(an_upload_that_falls_short_is_caught),
        context_test(a_wrong_loop_is_caught),
        context_test(planted_delays_show_in_their_parts),
        context_test(small_copies_share_one_submit),
        context_test(a_slow_loop_is_timed_sparingly_or_not_at_all),
        context_test(a_stall_does_not_end_the_prediction),
        context_test(without_timestamps_only_the_kernel_is_missing),
        context_test(the_first_use_is_reported_once_and_only_if_cold),
        cmocka_unit_test_teardown(no_run_passes_on_what_an_earlier_one_left, remove_faults),
        cmocka_unit_test_teardown(a_host_benchmark_waits_for_a_warm_up_to_wear_off, remove_faults),
    };
    const struct CMUnitTest validated[] = {scratch_test(every_size_is_right_and_silent_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, open_context, context_teardown) +
           cmocka_run_group_tests(validated, NULL, NULL);
}
