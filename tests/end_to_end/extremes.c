// --set values that are zero, negative, huge, or overflow when multiplied.
#include "benches/cases.h"
#include "benches/list.h"
#include "program.h"
#include "runner/selection/mistakes.h"

static void assert_refused(const struct vb_bench *bench, const struct vb_axis *axis, const char *value) {
    static struct vb_assignments sets;
    struct vb_case bench_case = vb_case_initial(bench);
    struct vb_error error;
    char text[100];
    sets.count = 0;
    VB_FORMAT(text, "%s=%s", axis->name, value);
    assert_ok(vb_assignments_parse(&sets, text, &error), error);
    if (vb_check_sets(&sets, &(struct vb_cases){&bench_case, 1}, &(struct vb_strings){0}, &error))
        fail_msg("%s takes %s", bench->name, text);
    assert_int_equal(error.code, VB_ERR_USAGE);
    assert_contains(error.message, value);
    assert_contains(error.message, axis->name);
}

static void every_axis_refuses_what_is_out_of_its_range(void **state) {
    (void)state;
    // Most would wrap to a small number in 64 bits.
    static const char *const never[] = {"-1",
                                        "-0",
                                        "-18446744073709551615",
                                        "18446744073709551617",
                                        "2^64",
                                        "2^-1",
                                        "2^4294967297",
                                        "17179869185Gi",
                                        "1e3",
                                        "0x10",
                                        "1.5",
                                        "nan",
                                        "1Ti"};
    for (size_t b = 0; b < vb_bench_count; b++)
        for (size_t i = 0; i < vb_bench_axis_count(vb_benches[b]); i++) {
            const struct vb_axis *axis = &vb_benches[b]->axes[i];
            for (size_t j = 0; j < VB_COUNT(never); j++)
                assert_refused(vb_benches[b], axis, never[j]);
            if (axis->choices)
                continue;
            assert_refused(vb_benches[b], axis, vb_show_count(axis->max + 1).text);
            if (axis->min) {
                assert_refused(vb_benches[b], axis, "0");
                assert_refused(vb_benches[b], axis, vb_show_count(axis->min - 1).text);
            }
        }
}

enum { MOST_EXTREMES = 16 };

// Ascending: the ends of the range, and the values whose products reach 2^32.
static size_t extremes_of(const struct vb_axis *axis, uint64_t values[MOST_EXTREMES]) {
    const uint64_t between[] = {axis->min + 1, 1 << 16, 1 << 30, INT32_MAX, UINT32_MAX, axis->max - 1};
    size_t count = 0;
    for (; axis->choices && axis->choices[count] && count < MOST_EXTREMES; count++)
        values[count] = count;
    if (axis->choices)
        return count;
    values[count++] = axis->min;
    for (size_t i = 0; i < VB_COUNT(between); i++)
        if (between[i] > values[count - 1] && between[i] < axis->max)
            values[count++] = between[i];
    values[count++] = axis->max;
    return count;
}

#define assert_holds(condition)                                                                              \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            fail_msg("%s: not %s", case_name(bench_case).text, #condition);                                  \
    } while (0)

// Returns the size of its inputs and outputs together, since one array may be cut into several buffers. It is
// 0 for a skip.
static uint64_t plan_or_skip(const struct vb_case *bench_case, const struct vb_caps *caps) {
    static struct vb_plan plan;
    struct vb_error error;
    assert_holds(isfinite(vb_case_work(bench_case)) && vb_case_work(bench_case) >= 0);
    if (!vb_plan_build(&plan, bench_case, caps, &error)) {
        assert_holds(error.code == VB_ERR_SKIP && strchr(error.message, ':'));
        assert_holds(!strstr(error.message, "a fault in vkbench"));
        return 0;
    }
    uint64_t size = 1;
    for (uint32_t i = 0; i < plan.buffer_count; i++) {
        assert_holds(plan.buffers[i].size && plan.buffers[i].size <= caps->max_allocation);
        size += plan.buffers[i].role == VB_SCRATCH ? 0 : plan.buffers[i].size;
    }
    for (const struct vb_step *step = plan.iteration.list; step < plan.iteration.list + plan.iteration.count;
         step++)
        for (size_t i = 0; step->kind == VB_STEP_DISPATCH && i < 3; i++)
            assert_holds(step->groups[i] && step->groups[i] <= caps->max_groups[i]);
    return size;
}

// Unsigned arithmetic wraps in silence. It shows as more of a size giving less work, or smaller buffers.
static size_t walk_axis(struct vb_case *bench_case, size_t axis, const struct vb_caps *caps) {
    uint64_t values[MOST_EXTREMES], last_size = 0;
    double last_work = 0;
    size_t planned = 0;
    for (size_t i = 0, count = extremes_of(&bench_case->bench->axes[axis], values); i < count; i++) {
        bench_case->value[axis] = values[i];
        uint64_t size = plan_or_skip(bench_case, caps);
        planned += size > 0;
        if (!bench_case->bench->axes[axis].safe)
            continue;
        assert_holds(vb_case_work(bench_case) >= last_work);
        assert_holds(!size || size >= last_size);
        last_work = vb_case_work(bench_case);
        last_size = VB_MAX(size, last_size);
    }
    return planned;
}

static void every_pair_of_extremes_plans_or_skips(void **state) {
    (void)state;
    struct vb_caps devices[] = {caps_large_gpu(), caps_large_gpu()};
    // On this one no limit hides what comes after its check.
    devices[1].memory = devices[1].max_allocation = UINT64_C(1) << 50;
    devices[1].max_storage_range = UINT32_MAX;
    size_t planned = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        size_t axes = vb_bench_axis_count(vb_benches[b]);
        for (size_t pair = 0; pair < axes * axes; pair++) {
            struct vb_case bench_case = vb_case_initial(vb_benches[b]);
            uint64_t values[MOST_EXTREMES];
            for (size_t i = extremes_of(&bench_case.bench->axes[pair / axes], values); i--;) {
                bench_case.value[pair / axes] = values[i];
                for (size_t d = 0; d < VB_COUNT(devices); d++)
                    planned += walk_axis(&bench_case, pair % axes, &devices[d]);
            }
        }
    }
    assert_true(planned > 1000);
}

// `kib` caps the address space, as `ulimit -v` takes it.
static struct outcome run_capped(const char *kib, const char *filter, const char *set) {
    return program_run(
        (struct launch){.executable = "sh",
                        .args = WORDS("-c", "ulimit -v \"$0\" && exec \"$@\"", kib, VKBENCH_PATH, "--quick",
                                      "--once", "--out", "-", "--filter", filter, "--set", set),
                        // So that the driver's needs do not grow with the cores.
                        .env = WORDS("LP_NUM_THREADS=1", "MALLOC_ARENA_MAX=1")});
}

static void assert_all_skipped(struct outcome outcome, const char *reason) {
    json_t *cases = json_at(outcome_json(outcome), "cases");
    assert_true(json_array_size(cases));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        assert_string_equal(text_at(json_array_get(cases, i), "status"), "skipped");
        assert_contains(text_at(json_array_get(cases, i), "reason"), reason);
    }
}

// AddressSanitizer reserves terabytes.
#ifdef __SANITIZE_ADDRESS__
#define CAP "unlimited"
#else
#define CAP "1048576"
#endif

static void the_command_refuses_or_skips_within_a_gibibyte(void **state) {
    (void)state;
    static const char *const refused[] = {"n=0", "n=-1", "n=2^64", "m=99999999999999999999"};
    for (size_t i = 0; i < VB_COUNT(refused); i++) {
        struct outcome outcome = run_capped(CAP, "matmul", refused[i]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "is not a value of");
    }
    assert_all_skipped(run_capped(CAP, "matmul/naive", "type=f32,m=64Ki,1Gi,n=64Ki,1Gi,k=1,1Gi"),
                       "beyond the device's limits");
}

static void what_fits_the_device_but_not_the_cap_is_skipped(void **state) {
    (void)state;
    if (!strcmp(CAP, "unlimited"))
        skip();
    assert_all_skipped(run_capped(CAP, "memory/upload/bytes=536870912", "bytes=512Mi"), "memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_axis_refuses_what_is_out_of_its_range),
        cmocka_unit_test(every_pair_of_extremes_plans_or_skips),
        scratch_test(the_command_refuses_or_skips_within_a_gibibyte),
        scratch_test(what_fits_the_device_but_not_the_cap_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
