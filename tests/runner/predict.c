#include "testing.h"

#include "harness/host.h"
#include "runner/schedule/predict.h"
#include "runner/selection/summary.h"

enum { TYPE, ROWS, COLUMNS };

static const struct vb_bench bench = {
    .name = "fake/kernel",
    .axes = {{"type", "", VB_CHOICES("a", "b")}, {"rows", .safe = 64}, {"columns", .safe = 64}},
};

// A device on which an iteration takes overhead + ns_each * (rows * columns) ^ power.
struct device {
    double overhead, ns_each, power;
    bool lost;
    unsigned probes;
    double longest;
    struct vb_case first;
};

static struct vb_case sized(uint64_t rows, uint64_t columns) {
    return (struct vb_case){&bench, {[ROWS] = rows, [COLUMNS] = columns}};
}

static bool probe(void *context, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    struct device *device = context;
    if (!device->probes++)
        device->first = *bench_case;
    assert_true(device->probes < 50);
    *ns = device->overhead +
          device->ns_each *
              pow((double)bench_case->value[ROWS] * (double)bench_case->value[COLUMNS], device->power);
    device->longest = fmax(device->longest, *ns);
    return !device->lost || vb_fail(error, VB_ERR_LOST, "device lost");
}

static double predict_with(struct vb_predictor *predictor, struct vb_case bench_case) {
    const struct device *device = predictor->context;
    struct vb_error error;
    double ns = -1;
    assert_ok(vb_predict(predictor, &bench_case, device->power == 2, 100 * VB_MS, &ns, &error), error);
    return ns;
}

static double predict(struct device *device, struct vb_case bench_case) {
    struct vb_predictor predictor = {probe, device};
    double ns = predict_with(&predictor, bench_case);
    vb_predictor_free(&predictor);
    return ns;
}

static void a_safe_size_needs_no_probe(void **state) {
    (void)state;
    struct device device = {.ns_each = 1, .power = 1};
    assert_near(predict(&device, sized(64, 3)), 0, 0);
    assert_int_equal(device.probes, 0);
}

static void one_probe_is_enough_for_a_case_within_the_limit(void **state) {
    (void)state;
    struct device device = {.ns_each = 2, .power = 1};
    assert_near(predict(&device, sized(6400, 10)), 128000, 1e-6);
    assert_int_equal(device.probes, 1);
    assert_int_equal(device.first.value[ROWS], 64);
    assert_int_equal(device.first.value[COLUMNS], 10);
}

static void overhead_does_not_condemn_a_fast_case(void **state) {
    (void)state;
    // The case takes 1 ms + 26.8 ms. Its safe size, scaled up, would say 65 s.
    struct device device = {.overhead = 1e6, .ns_each = 0.1, .power = 1};
    assert_in_range((uint64_t)predict(&device, sized(16384, 16384)), 27800000, 100000000);
    assert_true(device.longest <= 40e6);
}

static void a_slow_case_is_found_out_by_short_probes(void **state) {
    (void)state;
    // 10^10 elements at 10 ns each. A probe of 8 ms or more is at most 0.7 % overhead.
    struct device device = {.overhead = 5e4, .ns_each = 10, .power = 1};
    assert_near(predict(&device, sized(100000, 100000)), 1e11, 7e8);
    assert_true(device.longest >= 8e6 && device.longest <= 40e6);
}

static void quadratic_cost_is_scaled_by_the_square(void **state) {
    (void)state;
    struct device device = {.ns_each = 1, .power = 2};
    assert_near(predict(&device, sized(1000000, 1)), 1e12, 1);
    assert_true(device.longest <= 40e6);
}

static double cube(const struct vb_case *bench_case) {
    return pow((double)bench_case->value[ROWS], 3);
}

static void a_host_benchmark_is_scaled_by_its_work(void **state) {
    (void)state;
    static const struct vb_host_bench host;
    struct vb_bench square = bench;
    square.host = &host;
    square.work = cube;
    struct device device = {.power = 1};
    struct vb_predictor predictor = {probe, &device};
    struct vb_case small = sized(100, 1), large = sized(400, 1);
    small.bench = large.bench = &square;
    struct vb_error error;
    assert_ok(vb_predictor_learn(&predictor, &small, 1e4, &error), error);
    assert_near(predict_with(&predictor, large), 64e4, 1e-6);
    vb_predictor_free(&predictor);
}

static void only_smaller_cases_of_the_same_kind_are_reused(void **state) {
    (void)state;
    struct device device = {.ns_each = 1, .power = 1};
    struct vb_predictor predictor = {probe, &device};
    struct vb_bench other = bench;
    struct vb_case unrelated[] = {sized(500, 500), sized(500, 500), sized(2000, 100)};
    unrelated[0].bench = &other;
    unrelated[1].value[TYPE] = 1;
    struct vb_case small = sized(10, 10), largest = sized(100, 100);
    struct vb_error error;
    assert_ok(vb_predictor_learn(&predictor, &largest, 3e4, &error), error);
    assert_ok(vb_predictor_learn(&predictor, &small, 1e4, &error), error);
    for (size_t i = 0; i < VB_COUNT(unrelated); i++)
        assert_ok(vb_predictor_learn(&predictor, &unrelated[i], 1, &error), error);
    assert_near(predict_with(&predictor, sized(1000, 1000)), 3e6, 0);
    assert_int_equal(device.probes, 0);
    vb_predictor_free(&predictor);
}

static void a_failed_probe_is_passed_on(void **state) {
    (void)state;
    struct device device = {.lost = true};
    struct vb_predictor predictor = {probe, &device};
    struct vb_case bench_case = sized(1000, 1000);
    struct vb_error error;
    double ns;
    assert_false(vb_predict(&predictor, &bench_case, false, VB_SECOND, &ns, &error));
    assert_int_equal(error.code, VB_ERR_LOST);
    assert_int_equal(predictor.known.count, 0);
}

// Windows resets any GPU after 2 s, and Intel's Linux drivers an engine after 640 ms.
static void no_iteration_comes_near_a_watchdog(void **state) {
    (void)state;
    const uint32_t vendors[] = {VB_VENDOR_NVIDIA, VB_VENDOR_AMD, VB_VENDOR_INTEL, 0x14e4};
    for (size_t i = 0; i < VB_COUNT(vendors); i++) {
        struct vb_caps caps = {.type = VB_INTEGRATED, .vendor = vendors[i]};
        assert_true(2 * vb_watchdog_limit(&caps) <= (i < 2 ? 2000 : 640) * VB_MS);
        assert_true(vb_time_budget(&caps) <= vb_watchdog_limit(&caps));
    }
}

static bool probe_fast(void *context, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    (void)context, (void)bench_case, (void)error;
    *ns = 1;
    return true;
}

static void a_summary_keeps_its_sizes_through_a_slow_spell(void **state) {
    (void)state;
    struct vb_run run = {.predictor = {probe_fast}};
    run.caps = (struct vb_caps){.type = VB_SOFTWARE,
                                .max_invocations = 1024,
                                .max_shared_bytes = 32 * VB_KIB,
                                .max_groups = {65535, 65535, 65535},
                                .subgroup_size = 8,
                                .max_storage_range = VB_GIB,
                                .max_allocation = VB_GIB,
                                .memory = 4 * VB_GIB};
    struct vb_case_set set = {0};
    struct vb_error error;
    assert_ok(vb_summary_select(&set, &run, &error), error);
    size_t kept = 0;
    for (size_t i = 0; i < set.selected.count; i++) {
        struct vb_case chosen = set.selected.list[i], ordinary = chosen;
        if (!vb_run_check_time(&run, &chosen, &error))
            continue; // this device lacks its features
        assert_ok(vb_predictor_learn(&run.predictor, &chosen, 2 * vb_time_budget(&run.caps), &error), error);
        assert_ok(vb_run_check_time(&run, &chosen, &error), error);
        ordinary.asked = false;
        kept += !vb_run_check_time(&run, &ordinary, &error);
    }
    assert_true(kept >= 3);
    vb_case_set_free(&set);
    vb_predictor_free(&run.predictor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_safe_size_needs_no_probe),
        cmocka_unit_test(one_probe_is_enough_for_a_case_within_the_limit),
        cmocka_unit_test(overhead_does_not_condemn_a_fast_case),
        cmocka_unit_test(a_slow_case_is_found_out_by_short_probes),
        cmocka_unit_test(quadratic_cost_is_scaled_by_the_square),
        cmocka_unit_test(a_host_benchmark_is_scaled_by_its_work),
        cmocka_unit_test(only_smaller_cases_of_the_same_kind_are_reused),
        cmocka_unit_test(a_failed_probe_is_passed_on),
        cmocka_unit_test(no_iteration_comes_near_a_watchdog),
        cmocka_unit_test(a_summary_keeps_its_sizes_through_a_slow_spell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
