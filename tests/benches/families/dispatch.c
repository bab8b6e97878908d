// The launches are what their ids say, and a driver that misbehaves earns no figure. Faults are planted by
// replacing volk's pointers. tools/layer has the delays.
#include "benches/running.h"

#include "harness/host.h"
#include "program.h"
#include "result_json.h"
#include "validation.h"

static struct {
    PFN_vkCmdDispatch dispatch;
    PFN_vkCmdDispatchIndirect indirect;
    PFN_vkCmdPipelineBarrier barrier;
    PFN_vkCmdWriteTimestamp timestamp;
    PFN_vkBeginCommandBuffer begin;
    PFN_vkGetCalibratedTimestampsEXT calibrate;
    struct vb_timer timer;
} real;

struct recording {
    int dispatches, indirect, barriers, timestamps;
};

static struct recording current, last_with_dispatch;
static int recordings, dispatches_to_drop;
static bool drop_host_timed; // in a split case, that is the busy kernel
static struct { uint64_t host_shift, deviation; } lie;

static VkResult spy_begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    current = (struct recording){0};
    recordings++;
    return real.begin(commands, info);
}

static bool keep_dispatch(int *count) {
    bool keep = (*count)++ >= dispatches_to_drop && (current.timestamps || !drop_host_timed);
    last_with_dispatch = current;
    return keep;
}

static void spy_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (keep_dispatch(&current.dispatches))
        real.dispatch(commands, x, y, z);
}

static void spy_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    if (keep_dispatch(&current.indirect))
        real.indirect(commands, buffer, offset);
}

static void spy_barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                        VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *barriers,
                        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                        const VkImageMemoryBarrier *images) {
    current.barriers++;
    real.barrier(commands, from, to, flags, count, barriers, buffer_count, buffers, image_count, images);
}

static void spy_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool,
                          uint32_t query) {
    current.timestamps++;
    real.timestamp(commands, stage, pool, query);
}

static VkResult spy_calibrate(VkDevice device, uint32_t count, const VkCalibratedTimestampInfoEXT *infos,
                              uint64_t *timestamps, uint64_t *deviation) {
    VkResult result = real.calibrate(device, count, infos, timestamps, deviation);
    if (count > 1)
        timestamps[1] += lie.host_shift;
    *deviation += lie.deviation;
    return result;
}

#define SPY(function, name) (real.name = (function), (function) = spy_##name)

static int install_spies(void **state) {
    context_setup(state);
    SPY(vkCmdDispatch, dispatch);
    SPY(vkCmdDispatchIndirect, indirect);
    SPY(vkCmdPipelineBarrier, barrier);
    SPY(vkCmdWriteTimestamp, timestamp);
    SPY(vkBeginCommandBuffer, begin);
    SPY(vkGetCalibratedTimestampsEXT, calibrate);
    // A machine that is very busy at start-up can make a good clock look slow.
    context.timer.distrust[0] = '\0';
    real.timer = context.timer;
    return 0;
}

static struct vb_bench_instance *instance;

static int restore(void **state) {
    vb_bench_instance_destroy(instance);
    instance = NULL;
    dispatches_to_drop = 0;
    drop_host_timed = false;
    lie.host_shift = lie.deviation = 0;
    context.timer = real.timer;
    return context_restore(state);
}

static bool prepare(const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_pace pace = {0};
    vb_bench_instance_destroy(instance);
    instance = vb_bench_instance_create(&context, bench_case, &pace, error);
    return instance;
}

static bool finish(struct vb_error *error) {
    bool ok = true;
    for (uint32_t round = 0; ok && round < context.settings.sampling.rounds; round++)
        ok = vb_bench_instance_round(instance, error);
    return ok;
}

static const struct vb_record *measure(const char *bench, const char *assignments) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_error error;
    assert_ok(prepare(&bench_case, &error) && finish(&error), error);
    assert_int_equal(vb_bench_instance_record(instance)->status, VB_VERIFIED);
    return vb_bench_instance_record(instance);
}

static double median(const struct vb_record *record, const char *name) {
    struct vb_figure figure = vb_record_figure(record, name);
    if (!figure.rounds)
        fail_msg("%s has no %s", record->id, name);
    return figure.median;
}

static void assert_missing(const struct vb_record *record, const char *name, const char *reason) {
    assert_null(vb_record_find(record, name));
    assert_contains(text_at(json_at(details_json(record), "unmeasured"), name), reason);
}

static void the_commands_are_what_the_id_says(void **state) {
    (void)state;
    static const struct {
        const char *bench, *assignments;
        struct recording expected;
    } rows[] = {
        {"dispatch/wait", "by=poll", {1, 0, 0, 0}},
        {"dispatch/batch", "n=7", {7, 0, 0, 0}},
        {"dispatch/batch", "n=7,barrier=yes,record=again", {7, 0, 7, 0}},
        {"dispatch/batch", "n=3,call=indirect", {0, 3, 0, 0}},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        measure(rows[i].bench, rows[i].assignments);
        assert_memory_equal(&last_with_dispatch, &rows[i].expected, sizeof last_with_dispatch);
    }
}

static int recordings_in_a_round(const char *bench, const char *assignments) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_error error;
    assert_ok(prepare(&bench_case, &error), error);
    recordings = 0;
    assert_ok(vb_bench_instance_round(instance, &error), error);
    return recordings;
}

static void reused_commands_are_not_recorded_again(void **state) {
    (void)state;
    assert_int_equal(recordings_in_a_round("dispatch/wait", "by=poll"), 0);
    // The rest is the check's.
    assert_int_equal(recordings_in_a_round("dispatch/batch", "n=2,record=again"),
                     recordings_in_a_round("dispatch/batch", "n=2") + 1);
}

static void a_batch_counts_its_dispatches(void **state) {
    (void)state;
    const struct vb_record *record = measure("dispatch/batch", "n=8");
    assert_near(record->work, 8, 0);
    assert_near(8 * median(record, "each") / median(record, "launch"), 1, 1e-3);
    assert_null(vb_record_find(record, "record"));
}

static void a_dropped_dispatch_is_wrong(void **state) {
    (void)state;
    const struct vb_case cases[] = {
        case_of("dispatch/wait", "by=block"),  case_of("dispatch/wait", "by=counter"),
        case_of("dispatch/wait", "by=memory"), case_of("dispatch/split", "queue=busy"),
        case_of("dispatch/batch", "n=100"),    case_of("dispatch/batch", "n=100,call=indirect,barrier=yes"),
    };
    struct vb_error error;
    dispatches_to_drop = 1;
    for (size_t i = 0; i < VB_COUNT(cases); i++)
        assert_rejected(prepare(&cases[i], &error), &error, &cases[i], "a dropped dispatch");
}

static void a_driver_that_stops_working_is_caught_by_the_last_round(void **state) {
    (void)state;
    const struct vb_case cases[] = {case_of("dispatch/wait", "by=poll"), case_of("dispatch/split", "by=poll"),
                                    case_of("dispatch/batch", "n=5")};
    struct vb_error error;
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        dispatches_to_drop = 0;
        assert_ok(prepare(&cases[i], &error), error);
        dispatches_to_drop = 1;
        assert_rejected(finish(&error), &error, &cases[i], "a dispatch dropped later");
    }
}

static void a_busy_kernel_that_does_not_run_is_wrong(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("dispatch/split", "queue=busy");
    struct vb_error error;
    drop_host_timed = true;
    assert_rejected(prepare(&bench_case, &error), &error, &bench_case, "no busy kernel");
    assert_contains(error.message, "busy kernel");
}

static void assert_parts_add_up(void) {
    context.settings.sampling = VB_SAMPLING_ONCE;
    const struct vb_record *record = measure("dispatch/split", "queue=busy");
    double sum = median(record, "record") + median(record, "to_start") + median(record, "execute");
    // A host that is interrupted while it reads the clocks cannot resolve the wake.
    double wake = vb_record_figure(record, "wake").median;
    assert_near(sum + wake, median(record, "launch"), 0.01 * (sum + wake) + 3 * median(record, "deviation"));
    assert_int_equal(vb_record_find(record, "execute")->clock, VB_CLOCK_DEVICE);
}

static void the_parts_add_up_on_any_host_clock(void **state) {
    (void)state;
    assert_true(context.timer.domains.device && context.timer.domains.host);
    assert_parts_add_up();
    lie.host_shift = 37 * (uint64_t)VB_SECOND;
    assert_parts_add_up();
    context.timer.domains.host = false;
    assert_parts_add_up();
}

static void assert_unsplit(const char *reason, bool executes) {
    const struct vb_record *record = measure("dispatch/split", "queue=idle");
    for (const char *const *name = WORDS("queued", "wake", "to_start"); *name; name++)
        assert_missing(record, *name, reason);
    assert_true(median(record, "launch") > median(record, "submit") && median(record, "record") > 0);
    if (executes)
        assert_true(median(record, "execute") > 0);
    else
        assert_missing(record, "execute", reason);
}

static void what_the_clocks_cannot_give_is_missing_with_its_reason(void **state) {
    (void)state;
    lie.deviation = 600 * (uint64_t)VB_SECOND;
    assert_unsplit("uncertainty", true);
    context.timer.domains.device = false;
    assert_unsplit("lacks calibrated timestamps", true);
    context.timer = real.timer;
    VB_COPY(context.timer.distrust, "planted distrust");
    assert_unsplit("planted distrust", false);
}

static void semaphore_waits_need_the_feature(void **state) {
    (void)state;
    struct vb_caps caps = context.caps;
    caps.has[VB_TIMELINE_SEMAPHORE] = false;
    struct vb_case timeline = case_of("dispatch/wait", "by=timeline"),
                   counter = case_of("dispatch/wait", "by=counter");
    struct vb_case poll = case_of("dispatch/wait", "by=poll");
    assert_true(!case_plans(&timeline, &caps) && !case_plans(&counter, &caps) && case_plans(&poll, &caps));
}

// A thread that never sleeps may still be interrupted, so one round that agrees settles it.
static void a_polling_thread_spends_its_whole_wait(void **state) {
    (void)state;
    context.settings.sampling = VB_SAMPLING_ONCE;
    for (int attempt = 0; attempt < 200; attempt++) {
        const struct vb_record *record = measure("dispatch/wait", "by=poll");
        if (fabs(vb_record_figure(record, "cpu").median / median(record, "round_trip") - 1) < 0.5)
            return;
    }
    fail_msg("%s", "the CPU time of polling is never near its wall time");
}

static bool sample_with_late_part(struct vb_host_job *job, struct vb_readings *readings,
                                  struct vb_error *error) {
    (void)error;
    int *rounds = job->state;
    vb_read_time(readings, "launch", 4);
    vb_read_time(readings, "submit", 1);
    if ((*rounds)++)
        vb_read_time(readings, "queued", 2);
    else
        vb_read_missing(readings, "queued", "too short");
    vb_read_time(readings, "wake", 3);
    return true;
}

static void a_part_that_the_first_round_lacks_keeps_its_place(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("dispatch/split", "by=poll");
    struct vb_bench bench = *bench_case.bench;
    bench.host =
        &(struct vb_host_bench){.state_size = sizeof(int), .costly = true, .sample = sample_with_late_part};
    bench_case.bench = &bench;
    struct vb_host_job host;
    struct vb_record record = {0};
    struct vb_error error;
    double round_ns;
    assert_ok(vb_host_prepare(&host, &context, &bench_case, &record, &round_ns, &error), error);
    for (int round = 0; round < 3; round++)
        assert_ok(vb_host_round(&host, round == 2, &record, &error), error);
    const char *const order[] = {"launch", "submit", "queued", "wake"};
    assert_int_equal(record.metric_count, VB_COUNT(order));
    for (size_t i = 0; i < VB_COUNT(order); i++)
        assert_string_equal(record.metrics[i].name, order[i]);
    assert_near(vb_record_figure(&record, "queued").median, 2, 0);
    vb_host_destroy(&host);
    vb_record_free(&record);
}

// The host may rely on a kernel's store only after a barrier to the host.
static void only_a_wait_on_memory_has_a_barrier(void **state) {
    (void)state;
    measure("dispatch/wait", "by=memory");
    assert_int_equal(current.barriers, 1);
    measure("dispatch/wait", "by=poll");
    assert_int_equal(current.barriers, 0);
}

static void every_case_is_silent_under_validation_and_answers_the_question(void **state) {
    (void)state;
    validation_start();
    // The layer leaks its own records.
    json_t *result = outcome_json(
        program_run((struct launch){.args = WORDS("--filter", "dispatch", "--once", "--out", "-"),
                                    .env = WORDS("LSAN_OPTIONS=detect_leaks=0")}));
    assert_string_equal(validation_log(), "");
    json_t *cases = json_at(result, "cases"), *findings = json_at(result, "findings");
    assert_int_equal(json_array_size(cases), 24);
    for (size_t i = 0; i < json_array_size(cases); i++)
        assert_string_equal(text_at(json_array_get(cases, i), "status"), "verified");
    assert_string_equal(text_at(result, "cases.1.id"), "dispatch/wait/by=poll");
    assert_string_equal(text_at(result, "cases.1.primary"), "round_trip");
    assert_int_equal(json_array_size(findings), 7);
    // The second needs the device's clock.
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (i != 1 || !json_at(result, "device.timestamps.distrusted"))
            assert_true(number_at(json_array_get(findings, i), "value") > 0);
}

#define spied_test(bench_case) cmocka_unit_test_teardown(bench_case, restore)

int main(void) {
    const struct CMUnitTest tests[] = {
        spied_test(the_commands_are_what_the_id_says),
        spied_test(reused_commands_are_not_recorded_again),
        spied_test(a_batch_counts_its_dispatches),
        spied_test(a_dropped_dispatch_is_wrong),
        spied_test(a_driver_that_stops_working_is_caught_by_the_last_round),
        spied_test(a_busy_kernel_that_does_not_run_is_wrong),
        spied_test(the_parts_add_up_on_any_host_clock),
        spied_test(what_the_clocks_cannot_give_is_missing_with_its_reason),
        spied_test(semaphore_waits_need_the_feature),
        spied_test(a_polling_thread_spends_its_whole_wait),
        spied_test(a_part_that_the_first_round_lacks_keeps_its_place),
        spied_test(only_a_wait_on_memory_has_a_barrier),
        scratch_test(every_case_is_silent_under_validation_and_answers_the_question),
    };
    return cmocka_run_group_tests(tests, install_spies, context_teardown);
}
