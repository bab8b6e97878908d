// The validation layer, with its synchronisation checks, finds nothing; and it does find a planted hazard.
#include "validation.h"
#include "benches/list.h"
#include "gpu/cache.h"
#include "running.h"
#include "scratch.h"

static void open_validated(const struct vb_settings *settings) {
    validation_start();
    context_open(settings);
}

static const char *close_validated(void) {
    vb_context_close(&context);
    return validation_log();
}

static void measure(const struct vb_case *bench_case) {
    struct vb_pace pace = {0};
    struct vb_error error;
    struct vb_bench_instance *instance = vb_bench_instance_create(&context, bench_case, &pace, &error);
    bool ok = instance != NULL;
    for (uint32_t round = 0; ok && round < context.settings.sampling.rounds; round++)
        ok = vb_bench_instance_round(instance, &error);
    vb_bench_instance_destroy(instance);
    if (!ok)
        fail_msg("%s: %s", case_name(bench_case).text, error.message);
}

static void for_cases(size_t most, void (*run)(const struct vb_case *bench_case)) {
    uint64_t random = driver_seed();
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_cases cases = cases_covering(vb_benches[b], &context.caps, &random);
        for (size_t i = 0; i < VB_MIN(most, cases.count); i++)
            run(&cases.list[i]);
        vb_cases_free(&cases);
    }
}

static void every_kernel_is_silent(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    open_validated(&settings);
    for_cases(SIZE_MAX, assert_right);
    for_cases(1, measure);
    assert_string_equal(close_validated(), "");
}

static void cold_caches_are_silent(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    settings.sampling = VB_SAMPLING_ONCE;
    settings.sampling.cold_cache = true;
    open_validated(&settings);
    for_cases(1, measure);
    assert_string_equal(close_validated(), "");
}

static void a_pipeline_cache_file_is_silent(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    VB_COPY(settings.pipeline_cache, "pipelines");
    for (int run = 0; run < 2; run++) {
        struct vb_error error;
        open_validated(&settings);
        assert_true(!run || !context.notes.length); // the saved file was taken
        for_cases(1, measure);
        assert_ok(vb_cache_save(&context.gpu, settings.pipeline_cache, &error), error);
        assert_string_equal(close_validated(), "");
    }
}

static const struct vb_bench *two_passes;

static void plan_without_barrier(const struct vb_case *bench_case, struct vb_plan *plan) {
    two_passes->plan(bench_case, plan);
    assert_int_equal(plan->iteration.count, 2);
    plan->iteration.list[1].overlaps = true;
}

static void a_missing_barrier_is_reported(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("reduce/shared", "n=64Ki,finish=pass");
    struct vb_bench hasty = *bench_case.bench;
    two_passes = bench_case.bench;
    hasty.plan = plan_without_barrier;
    bench_case.bench = &hasty;
    struct vb_settings settings = settings_for_tests();
    struct vb_error error;
    open_validated(&settings);
    (void)case_run(&bench_case, &error); // a race may end either way
    const char *log = close_validated();
    assert_contains(log, "SYNC-HAZARD-");
}

static void warm_ups_are_silent(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    settings.sampling.warm_up_ns = 10 * VB_MS;
    open_validated(&settings);
    for_cases(1, measure);
    assert_string_equal(close_validated(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_missing_barrier_is_reported), scratch_test(every_kernel_is_silent),
        scratch_test(cold_caches_are_silent),        scratch_test(a_pipeline_cache_file_is_silent),
        scratch_test(warm_ups_are_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
