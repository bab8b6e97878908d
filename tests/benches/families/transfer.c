// memory/upload and memory/download by a transfer queue, and through mapped device memory.
#include "benches/running.h"
#include "gpu/placement.h"
#include "harness/feed.h"
#include "layer/modules/minimum.h"
#include "layer/modules/queues.h"
#include "result/id.h"
#include "result/legacy.h"
#include "validation.h"

static const char *const directions[] = {"memory/upload", "memory/download"};

// Opens a card with these queue families. The host can map 64 MiB of its memory, which is not coherent.
static void open_card(const char *families, const struct vb_settings *settings) {
    layer_start();
    setenv("VKBENCH_QUEUES", families, true);
    setenv("VKBENCH_MINIMUM_HOST", "noncoherent", true);
    setenv("VKBENCH_MINIMUM_BAR", "64", true);
    context_open(settings);
}

static int leave(void **state) {
    unsetenv("VK_INSTANCE_LAYERS");
    return scratch_leave(state);
}

// Takes every round of a small case. The caller destroys the instance.
static struct vb_bench_instance *measure(const char *bench, const char *assignments) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_error error;
    struct vb_bench_instance *instance =
        vb_bench_instance_create(&context, &bench_case, &(struct vb_pace){0}, &error);
    assert_ok(instance, error);
    for (uint32_t round = 0; round < context.settings.sampling.rounds; round++)
        assert_ok(vb_bench_instance_round(instance, &error), error);
    assert_int_equal(vb_bench_instance_record(instance)->status, VB_VERIFIED);
    return instance;
}

static const struct vb_metric *execution_of(const struct vb_bench_instance *instance) {
    return vb_record_find(vb_bench_instance_record(instance), "execute");
}

static void both_ways_are_right_and_silent(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    settings.sampling.warm_up_ns = 5 * VB_MS;
    settings.sampling.sample_ns = 0.1 * VB_MS;
    validation_start();
    open_card("gc1,t1", &settings);
    for (size_t i = 0; i < VB_COUNT(directions); i++) {
        struct vb_bench_instance *queued = measure(directions[i], "via=transfer,bytes=1000");
        const struct vb_timer *timer = &context.other_timers[VB_TRANSFER_QUEUE];
        assert_ptr_equal(timer->gpu, vb_gpu_queue(&context.gpu, VB_TRANSFER_QUEUE));
        assert_true(timer->distrust[0] || execution_of(queued)->clock == VB_CLOCK_DEVICE);
        vb_bench_instance_destroy(queued);

        struct vb_bench_instance *mapped = measure(directions[i], "via=mapped,bytes=1000");
        const struct vb_record *record = vb_bench_instance_record(mapped);
        assert_int_equal(record->metric_count, 1); // nothing is recorded or submitted
        assert_int_equal(execution_of(mapped)->clock, VB_CLOCK_HOST);
        assert_false(execution_of(mapped)->by_host);
        assert_int_equal(record->details.memory_type, 2);
        vb_bench_instance_destroy(mapped);
    }
    vb_context_close(&context);
    assert_string_equal(validation_log(), "");
}

static void a_family_without_timestamps_is_timed_by_the_host(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    validation_start();
    open_card("gc1,tn1", &settings);
    struct vb_bench_instance *instance = measure("memory/upload", "via=transfer,bytes=1000");
    assert_true(execution_of(instance)->by_host);
    assert_contains(execution_of(instance)->note, "the queue has no timestamps");
    assert_int_not_equal(context.timer.format.bits, 0);
    vb_bench_instance_destroy(instance);
    vb_context_close(&context);
    assert_string_equal(validation_log(), "");
}

static PFN_vkQueueSubmit real_submit;

static VKAPI_ATTR VkResult VKAPI_CALL drop_transfers(VkQueue queue, uint32_t count,
                                                     const VkSubmitInfo *batches, VkFence fence) {
    bool drops = queue == vb_gpu_queue(&context.gpu, VB_TRANSFER_QUEUE)->queue;
    return real_submit(queue, drops ? 0 : count, batches, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL ignore_ranges(VkDevice device, uint32_t count,
                                                    const VkMappedMemoryRange *ranges) {
    (void)device, (void)count, (void)ranges;
    return VK_SUCCESS;
}

// Times a batch without the work of the transfer queue, and without flushing or invalidating.
static bool passes_when_lost(const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_kernel kernel;
    struct vb_elapsed elapsed;
    assert_ok(vb_kernel_create(&kernel, &context, bench_case, VB_NO_SALT, error), *error);
    assert_ok(vb_kernel_load(&kernel, false, error), *error);
    assert_ok(vb_kernel_set_batch(&kernel, 3, error), *error);
    PFN_vkFlushMappedMemoryRanges flush = vkFlushMappedMemoryRanges;
    PFN_vkInvalidateMappedMemoryRanges invalidate = vkInvalidateMappedMemoryRanges;
    real_submit = vkQueueSubmit;
    vkQueueSubmit = drop_transfers;
    vkFlushMappedMemoryRanges = vkInvalidateMappedMemoryRanges = ignore_ranges;
    bool ok = vb_kernel_sample(&kernel, &elapsed, error);
    vkQueueSubmit = real_submit;
    vkFlushMappedMemoryRanges = flush;
    vkInvalidateMappedMemoryRanges = invalidate;
    ok = ok && vb_kernel_verify(&kernel, error);
    vb_kernel_destroy(&kernel);
    return ok;
}

static void bytes_that_never_arrive_are_caught(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    struct vb_error error;
    open_card("gcn1,tn1", &settings);
    for (size_t i = 0; i < VB_COUNT(directions); i++) {
        struct vb_case control = case_of(directions[i], "bytes=64");
        assert_ok(passes_when_lost(&control, &error), error);
        for (const char *const *way = VB_CHOICES("via=transfer,bytes=64", "via=mapped,bytes=64"); *way;
             way++) {
            struct vb_case bench_case = case_of(directions[i], *way);
            assert_rejected(passes_when_lost(&bench_case, &error), &error, &bench_case, "lost bytes");
        }
    }
    vb_context_close(&context);
}

static void a_stale_or_damaged_host_copy_is_caught(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    context_open(&settings);
    for (size_t i = 0; i < VB_COUNT(directions); i++) {
        struct vb_case bench_case = case_of(directions[i], "via=mapped,bytes=64");
        struct vb_kernel kernel;
        struct vb_elapsed elapsed;
        struct vb_error error;
        assert_ok(vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT, &error), error);
        assert_ok(vb_kernel_load(&kernel, false, &error), error);
        assert_ok(vb_kernel_set_batch(&kernel, 3, &error), error);
        assert_ok(vb_kernel_sample(&kernel, &elapsed, &error), error);
        assert_ok(vb_kernel_verify(&kernel, &error), error);
        uint8_t *copied = kernel.workload.buffers[plan_result(&kernel.workload.plan)].mapped;
        copied[3 * 64 - 1] ^= 1;
        assert_rejected(vb_kernel_verify(&kernel, &error), &error, &bench_case, "a wrong last byte");
        copied[3 * 64 - 1] ^= 1;
        assert_ok(vb_kernel_poison(&kernel, &error), error);
        assert_rejected(vb_kernel_verify(&kernel, &error), &error, &bench_case, "no copy since the poison");
        vb_kernel_destroy(&kernel);
    }
    vb_context_close(&context);
}

// --energy verifies what a feed wrote, and a feed copies more slices than a sample does.
static void the_copies_of_a_feed_pass_the_check(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    open_card("gcn1,tn1", &settings);
    for (const char *const *way = VB_CHOICES("bytes=64", "via=transfer,bytes=64"); *way; way++) {
        struct vb_case bench_case = case_of("memory/upload", *way);
        struct vb_kernel kernel;
        struct vb_feed feed = {.kernel = &kernel, .iterations = 5};
        struct vb_error error;
        assert_ok(vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT, &error), error);
        assert_ok(vb_kernel_load(&kernel, false, &error), error);
        assert_ok(vb_feed_create(&feed, 0, &error), error);
        assert_ok(vb_feed_advance(&feed, &error), error);
        vb_feed_destroy(&feed);
        assert_ok(vb_kernel_verify(&kernel, &error), error);
        vb_kernel_destroy(&kernel);
    }
    vb_context_close(&context);
}

static void assert_skips(const struct vb_caps *caps, const char *bench, const char *assignments,
                         const char *reason) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_plan plan;
    struct vb_error error;
    assert_false(vb_plan_build(&plan, &bench_case, caps, &error));
    assert_int_equal(error.code, VB_ERR_SKIP);
    assert_contains(error.message, reason);
}

static void a_chosen_memory_type_must_be_mappable(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    struct vb_case bench_case = case_of("memory/upload", "via=mapped,bytes=64");
    struct vb_error error;
    open_card("gcn1", &settings);
    for (uint32_t type = 0; type < 3; type++) {
        struct vb_sampling sampling = {.has_memory_type = true, .memory_type = type};
        assert_ok(vb_gpu_place_buffers(&context.gpu, &sampling, &context.caps, &error), error);
        if (type == 2)
            assert_right(&bench_case);
        else
            assert_skips(&context.caps, "memory/upload", "via=mapped,bytes=64", "--memory-type");
    }
    vb_context_close(&context);
}

static void what_a_card_cannot_do_is_skipped(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    caps.mappable_memory = 192 * VB_MIB;
    struct vb_case largest_write = case_of("memory/upload", "via=mapped,bytes=192Mi");
    struct vb_case largest_read = case_of("memory/download", "via=mapped,bytes=1Mi");
    assert_true(case_plans(&largest_write, &caps));
    assert_true(case_plans(&largest_read, &caps));
    assert_skips(&caps, "memory/upload", "via=mapped,bytes=193Mi", "resizable BAR");
    assert_skips(&caps, "memory/download", "via=mapped,bytes=2Mi", "too slowly");
    caps.mappable_memory = 0;
    caps.has_queue[VB_TRANSFER_QUEUE] = false;
    for (size_t i = 0; i < VB_COUNT(directions); i++) {
        assert_skips(&caps, directions[i], "via=mapped", "lacks device-local memory that the host can map");
        assert_skips(&caps, directions[i], "via=transfer", "lacks a queue family for transfers alone");
    }
}

// Each case maps 16 MiB and a guard zone, so the two do not fit together.
static void cases_take_turns_in_a_small_bar(void **state) {
    (void)state;
    json_t *result = outcome_json(program_run((struct launch){
        WORDS("--filter", "memory/*load/*", "--set", "via=mapped,bytes=4Ki", "--once", "--out", "-"),
        UNDER_LAYER("VKBENCH_MINIMUM_HOST=cached", "VKBENCH_MINIMUM_BAR=32")}));
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_string_equal(text_at(result, "cases.1.status"), "verified");
}

static void only_the_compute_queue_gives_a_headline(void **state) {
    (void)state;
    for (size_t i = 0; i < VB_COUNT(directions); i++) {
        struct vb_case released = case_of(directions[i], "bytes=4096");
        struct vb_case queued = case_of(directions[i], "via=transfer");
        struct vb_case mapped = case_of(directions[i], "via=mapped");
        const char *selector = released.bench->traits.headlines.list[0].cases;
        assert_string_equal(vb_case_id(&released).text, vb_phrase("%s/bytes=4096", directions[i]).text);
        assert_true(vb_id_selects(vb_case_id(&released).text, selector));
        assert_false(vb_id_selects(vb_case_id(&queued).text, selector));
        assert_false(vb_id_selects(vb_case_id(&mapped).text, selector));
        // A report may apply the headline of an older run, which selected every case, to a newer one.
        struct vb_headline stored = released.bench->traits.headlines.list[0];
        VB_FORMAT(stored.cases, "%s/*", directions[i]);
        assert_string_equal(vb_legacy_headline(&stored)->cases, selector);
    }
}

#define card_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        card_test(both_ways_are_right_and_silent),
        card_test(a_family_without_timestamps_is_timed_by_the_host),
        card_test(bytes_that_never_arrive_are_caught),
        card_test(a_stale_or_damaged_host_copy_is_caught),
        card_test(the_copies_of_a_feed_pass_the_check),
        card_test(a_chosen_memory_type_must_be_mappable),
        card_test(cases_take_turns_in_a_small_bar),
        cmocka_unit_test(what_a_card_cannot_do_is_skipped),
        cmocka_unit_test(only_the_compute_queue_gives_a_headline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
