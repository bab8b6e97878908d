// Work counts, and plans for devices that are not here.
#include "base/random.h"
#include "benches/list.h"
#include "cases.h"
#include "testing.h"

static const struct vb_caps minimum = {
    .type = VB_INTEGRATED,
    .max_invocations = 128,
    .max_shared_bytes = 16 * VB_KIB,
    .max_groups = {65535, 65535, 65535},
    .subgroup_size = 1,
    .min_subgroup_size = 1,
    .max_subgroup_size = 1,
    .max_image_side = 4096,
    .max_storage_range = 128 * VB_MIB,
    .max_allocation = VB_GIB,
    .memory = VB_GIB,
};

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    static const struct work_count rows[] = {
        {"matmul/naive", "m=3,n=5,k=7", "FLOP", 210},
        {"matmul/tiled", "type=f16,m=4096,n=4096,k=4096", "FLOP", 137438953472},
        {"matmul/tiled", "type=f64,m=1Gi,n=1Gi,k=1Gi", "FLOP", 0x1p91},
        {"matmul/coopmat", "type=i8,m=3,n=5,k=7,b=columns", "OP", 210},
        {"alu/coopmat", "n=1000,steps=3", "FLOP", 192000},
        {"reduce/shared", "type=f16,n=1001", "B", 2002},
        {"reduce/shuffle", "type=f32,n=256Mi,finish=atomic", "B", 1073741824},
        {"reduce/arithmetic", "type=f64,op=max,n=2Gi", "B", 17179869184},
        {"reduce/atomic", "type=u32,n=7", "B", 28},
        {"atomic/global", "type=u64,op=cas,addresses=9,n=1000", "OP", 1000},
        {"atomic/global", "lanes=elected,n=1Mi", "OP", 1048576},
        {"atomic/shared", "addresses=32,n=40000", "OP", 40000},
        {"atomic/histogram", "method=private,bins=10,n=12345", "OP", 12345},
    };
    assert_work(rows, VB_COUNT(rows));
}

#define assert_holds(condition)                                                                              \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            fail_msg("%s: not %s", case_name(&plan->config).text, #condition);                               \
    } while (0)

static void assert_steps_fit(const struct vb_plan *plan, const struct vb_steps *steps,
                             const struct vb_caps *caps) {
    for (const struct vb_step *step = steps->list; step < steps->list + steps->count; step++) {
        bool dispatch = step->kind == VB_STEP_DISPATCH;
        assert_holds(step->buffer_count <= 4);
        for (uint32_t i = 0; i < step->buffer_count; i++) {
            assert_holds(step->buffers[i] < plan->buffer_count);
            const struct vb_buffer_plan *buffer = &plan->buffers[step->buffers[i]];
            assert_holds(!dispatch || buffer->image.width || buffer->size <= caps->max_storage_range);
            assert_holds(VB_MAX(buffer->image.width, buffer->image.height) <= caps->max_image_side);
        }
        assert_holds(step->kind != VB_STEP_FILL || plan->buffers[step->buffers[0]].size % 4 == 0);
        assert_holds(!dispatch || step->program < plan->program_count);
        for (size_t i = 0; dispatch && i < 3; i++)
            assert_holds(step->groups[i] >= 1 && step->groups[i] <= caps->max_groups[i]);
    }
}

// Returns false for a skip, which must give a reason.
static bool fits_or_skips(const struct vb_case *bench_case, const struct vb_caps *caps) {
    struct vb_plan built, *plan = &built;
    struct vb_error error;
    if (!vb_plan_build(plan, bench_case, caps, &error)) {
        assert_holds(error.code == VB_ERR_SKIP && strlen(error.message) > 10);
        assert_holds(!strstr(error.message, "a fault in vkbench"));
        return false;
    }
    double bytes = 0;
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        assert_holds(plan->buffers[i].size > 0 && plan->buffers[i].size <= caps->max_allocation);
        bytes += (double)plan->buffers[i].size;
    }
    assert_holds(bytes <= (double)caps->memory);
    for (const struct vb_program *program = plan->programs; program < plan->programs + plan->program_count;
         program++) {
        assert_holds(program->shader && program->shader->size);
        assert_holds(program->constants[0] >= 1 && program->constants[0] <= caps->max_invocations);
        assert_holds(program->shared_bytes <= caps->max_shared_bytes);
        assert_holds(!program->subgroup_size || (caps->has[VB_SUBGROUP_SIZE_CONTROL] &&
                                                 program->constants[0] % program->subgroup_size == 0));
    }
    assert_holds(plan->iteration.count > 0 || bench_case->bench->host);
    assert_steps_fit(plan, &plan->reset, caps);
    assert_steps_fit(plan, &plan->iteration, caps);
    return true;
}

// What an old glslang cannot build is not the plan's doing.
static bool lacks_shader(const struct vb_case *bench_case) {
    struct vb_caps caps = caps_large_gpu();
    struct vb_plan plan;
    struct vb_error error;
    return !vb_plan_build(&plan, bench_case, &caps, &error) && strstr(error.message, "glslang is too old");
}

static bool lacks_every_shader(const struct vb_bench *bench) {
    struct vb_cases cases = cases_default();
    size_t all = 0, lacking = 0;
    for (size_t i = 0; i < cases.count; i++)
        if (cases.list[i].bench == bench) {
            all++;
            lacking += lacks_shader(&cases.list[i]);
        }
    vb_cases_free(&cases);
    return all > 0 && lacking == all;
}

static void defaults_fit_the_minimum_limits_or_skip(void **state) {
    (void)state;
    struct vb_caps featured = minimum;
    memcpy(featured.has, caps_large_gpu().has, sizeof featured.has);
    featured.has[VB_SUBGROUP_SIZE_CONTROL] = false;
    memcpy(featured.has_queue, caps_large_gpu().has_queue, sizeof featured.has_queue);
    // Cooperative matrices also need shapes, and subgroups of a known size.
    struct vb_caps matrices = caps_large_gpu();
    matrices.max_invocations = minimum.max_invocations;
    matrices.max_shared_bytes = minimum.max_shared_bytes;
    struct vb_cases cases = cases_default();
    size_t bare = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        size_t fitting = 0;
        for (size_t i = 0; i < cases.count; i++)
            if (cases.list[i].bench == vb_benches[b]) {
                fitting += fits_or_skips(&cases.list[i],
                                         strstr(vb_benches[b]->name, "/coopmat") ? &matrices : &featured);
                bare += fits_or_skips(&cases.list[i], &minimum);
            }
        if (!fitting && !lacks_every_shader(vb_benches[b]))
            fail_msg("no default case of %s fits the minimum limits", vb_benches[b]->name);
    }
    assert_true(bare > 0 && bare < cases.count);
    vb_cases_free(&cases);
}

static void no_default_is_skipped_on_a_large_gpu(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    struct vb_cases cases = cases_default();
    for (size_t i = 0; i < cases.count; i++) {
        struct vb_plan plan;
        struct vb_error error;
        if (!vb_plan_build(&plan, &cases.list[i], &caps, &error) && !lacks_shader(&cases.list[i]))
            fail_msg("%s: %s", case_name(&cases.list[i]).text, error.message);
        fits_or_skips(&cases.list[i], &caps);
    }
    vb_cases_free(&cases);
}

static void narrow_subgroups_get_a_workgroup_that_holds_them(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    caps.min_subgroup_size = 4;
    struct vb_case bench_case = case_of("reduce/shuffle", "subgroup=4");
    struct vb_plan plan;
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &bench_case, &caps, &error), error);
    assert_int_equal(plan.programs[0].constants[0], 4 * 32);
    assert_int_equal(plan.programs[0].subgroup_size, 4);
    bench_case = case_of("reduce/shuffle", "subgroup=4,workgroup=256");
    assert_false(case_plans(&bench_case, &caps));
}

static uint64_t any_value(const struct vb_axis *axis, uint64_t *random) {
    if (axis->choices)
        return random_choice(random, axis);
    const uint64_t values[] = {axis->initial, axis->initial, axis->min, axis->max,
                               random_between(random, axis->min, axis->max)};
    return values[vb_random_below(random, VB_COUNT(values))];
}

static void any_values_fit_or_skip(void **state) {
    (void)state;
    const struct vb_caps devices[] = {minimum, caps_large_gpu()};
    uint64_t random = 1;
    for (size_t b = 0; b < vb_bench_count; b++) {
        size_t fitting = 0;
        for (size_t attempt = 0; attempt < 4000; attempt++) {
            struct vb_case bench_case = {.bench = vb_benches[b]};
            for (size_t i = 0; i < vb_bench_axis_count(bench_case.bench); i++)
                bench_case.value[i] = any_value(&bench_case.bench->axes[i], &random);
            fitting += fits_or_skips(&bench_case, &devices[attempt % 2]);
        }
        assert_true(fitting > 0 || lacks_every_shader(vb_benches[b]));
    }
}

// Each of these would be small, or zero, if it were worked out in 32 bits.
static void huge_values_skip(void **state) {
    (void)state;
    const struct vb_case cases[] = {
        case_of("matmul/naive", "m=1Gi,n=1Gi,k=1Gi"),
        case_of("matmul/tiled", "type=f64,m=1Gi,n=1Gi,k=1Gi"),
        case_of("matmul/tiled", "m=65536,n=65536,k=1"),
        case_of("reduce/shuffle", "n=1Gi"),
        case_of("reduce/atomic", "type=f64,n=2Gi"),
        case_of("atomic/global", "addresses=32Mi,layout=line"),
        case_of("atomic/shared", "addresses=32Mi,layout=line,n=1"),
        case_of("atomic/histogram", "n=1Gi"),
        case_of("atomic/histogram", "method=private,bins=256Mi"),
    };
    struct vb_caps caps = caps_large_gpu();
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct vb_plan plan;
        struct vb_error error;
        assert_false(vb_plan_build(&plan, &cases[i], &caps, &error));
        assert_contains(error.message, "beyond the device's limits");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test(defaults_fit_the_minimum_limits_or_skip),
        cmocka_unit_test(no_default_is_skipped_on_a_large_gpu),
        cmocka_unit_test(narrow_subgroups_get_a_workgroup_that_holds_them),
        cmocka_unit_test(any_values_fit_or_skip),
        cmocka_unit_test(huge_values_skip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
