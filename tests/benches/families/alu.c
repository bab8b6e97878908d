#include "benches/alu/chains.h"
#include "benches/running.h"

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    static const struct {
        const char *bench, *assignments;
        double work;
    } rows[] = {
        {"alu/fma", "type=f32,n=16Mi,steps=2048", 137438953472},
        {"alu/fma", "type=f16,n=3,steps=5", 120},
        {"alu/fma", "type=f64,n=3,steps=5", 60},
        {"alu/fma", "type=i32,n=3,steps=5", 60},
        {"alu/fma", "type=i16,n=3,steps=5", 120},
        {"alu/fma", "type=i64,n=3,steps=5", 60},
        {"alu/fma", "type=f16f32,n=3,steps=5", 60},
        {"alu/dot", "n=3,steps=5", 240},
        {"alu/dot", "type=bf16,n=3,steps=5", 960},
        {"alu/convert", "type=f64,n=3,steps=5", 30},
        {"alu/special", "op=sin,n=3,steps=5", 15},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_case bench_case = case_of(rows[i].bench, rows[i].assignments);
        assert_near(vb_case_work(&bench_case), rows[i].work, 0);
    }
}

// Runs the case with some steps left out, and leaves it for the caller to destroy.
static bool run_short(struct vb_kernel *kernel, const struct vb_case *bench_case, bool exact,
                      uint32_t dropped, struct vb_error *error) {
    struct vb_launch_times launch;
    assert_ok(vb_kernel_create(kernel, &context, bench_case, VB_NO_SALT, error) &&
                  vb_kernel_load(kernel, exact, error),
              *error);
    kernel->workload.plan.iteration.list[0].push[offsetof(struct vb_chain_push, steps) / 4] -= dropped;
    return vb_kernel_launch(kernel, &launch, error) && vb_kernel_verify(kernel, error);
}

static void assert_drop_rejected(const struct vb_case *bench_case, bool exact, uint32_t dropped) {
    struct vb_kernel kernel;
    struct vb_error error;
    assert_rejected(run_short(&kernel, bench_case, exact, dropped, &error), &error, bench_case,
                    "steps dropped");
    vb_kernel_destroy(&kernel);
}

// The longest chains have the widest tolerances, and come nearest to the ends of the types' ranges.
static void one_dropped_step_of_the_longest_chain_is_rejected(void **state) {
    (void)state;
    const char *const benches[] = {"alu/fma", "alu/dot", "alu/convert", "alu/special"};
    for (size_t b = 0; b < VB_COUNT(benches); b++) {
        struct vb_case bench_case = case_of(benches[b], "n=256");
        const struct vb_axis *axes = bench_case.bench->axes;
        bench_case.value[VB_CHAIN_STEPS] = axes[VB_CHAIN_STEPS].max;
        for (uint64_t *kind = &bench_case.value[VB_CHAIN_KIND]; axes[VB_CHAIN_KIND].choices[*kind]; ++*kind) {
            struct vb_error error;
            // No driver here has bf16, so alu_types.c plays one.
            if (!case_run(&bench_case, &error) && (strstr(error.message, "glslang is too old") ||
                                                   strstr(error.message, "lacks shaderBFloat16")))
                continue;
            assert_right(&bench_case);
            assert_drop_rejected(&bench_case, false, 1);
        }
    }
}

// The timed halves repeat every six steps, so it takes the exact pass to count them.
static void a_dropped_period_of_halves_is_rejected(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("alu/fma", "type=f16,n=256");
    assert_drop_rejected(&bench_case, true, 6);
}

// Vulkan allows doubles a float's precision, and so must the check. This driver gives them their own.
static void doubles_are_computed_as_doubles(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("alu/fma", "type=f64,n=1,steps=1000");
    struct vb_kernel kernel;
    struct vb_error error;
    double input[4] = {0}, end = 0;
    assert_ok(run_short(&kernel, &bench_case, false, 0, &error) &&
                  vb_staging_download(&context.staging, &kernel.workload.buffers[VB_CHAIN_INPUT], input,
                                      sizeof input, &error) &&
                  vb_staging_download(&context.staging, &kernel.workload.buffers[VB_CHAIN_OUTPUT], &end,
                                      sizeof end, &error),
              error);
    // A step is a matrix with determinant 1 and trace 2 - a^2, so its powers have a closed form.
    double a = input[0], x = input[2], y = input[3], angle = acos(1 - a * a / 2), next = y - a * (x + a * y);
    assert_true(fabs(a) >= 0.5);
    assert_near(end, (next * sin(1000 * angle) - y * sin(999 * angle)) / sin(angle), 1e-11);
    vb_kernel_destroy(&kernel);
}

static void the_tuning_for_a_gpu_is_right(void **state) {
    (void)state;
    context.caps.type = VB_DISCRETE;
    struct vb_case bench_case = case_of("alu/fma", "n=1000,steps=200");
    assert_right(&bench_case);
}

// A compiler could work out two chains that start alike as one, and the peak would then read too high.
static void no_two_chains_of_an_invocation_start_from_one_row(void **state) {
    (void)state;
    const struct vb_axis *axes = case_of("alu/fma", "n=1").bench->axes;
    for (uint64_t workgroup = 1; workgroup <= axes[VB_CHAIN_WORKGROUP].max; workgroup *= 2)
        for (uint64_t apart = 1; apart < axes[VB_CHAIN_ITEMS].max; apart++)
            assert_int_not_equal(apart * workgroup % VB_CHAIN_ROWS, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test(one_dropped_step_of_the_longest_chain_is_rejected),
        cmocka_unit_test(a_dropped_period_of_halves_is_rejected),
        cmocka_unit_test(doubles_are_computed_as_doubles),
        cmocka_unit_test_teardown(the_tuning_for_a_gpu_is_right, context_restore),
        cmocka_unit_test(no_two_chains_of_an_invocation_start_from_one_row),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
