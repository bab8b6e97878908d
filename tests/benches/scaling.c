// Twice the work costs about twice as much, so none of it was folded away. The device is this process, and
// the cost is its processor time, which other programs do not add to.
#include "base/stats.h"
#include "benches/list.h"
#include "running.h"

#include <time.h>

enum { COPIES = 5, ROUNDS = 5, PAIRS = COPIES * ROUNDS };

// Far above what a submit costs by itself.
#define ENOUGH (4 * VB_MS)

static double processor_time(void) {
    struct timespec now;
    assert_int_equal(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now), 0);
    return (double)now.tv_sec * VB_SECOND + (double)now.tv_nsec;
}

static double cost(struct vb_kernel *kernel) {
    struct vb_launch_times launch;
    struct vb_error error;
    double start = processor_time();
    assert_ok(vb_kernel_launch(kernel, &launch, &error), error);
    return processor_time() - start;
}

static void start(struct vb_kernel *kernel, const struct vb_case *bench_case) {
    struct vb_error error;
    if (!vb_kernel_create(kernel, &context, bench_case, VB_NO_SALT, &error) ||
        !vb_kernel_load(kernel, false, &error))
        fail_msg("%s: %s", case_name(bench_case).text, error.message);
    cost(kernel); // the driver compiles now
}

static double least_cost(struct vb_kernel *kernel) {
    double least = INFINITY;
    for (int i = 0; i < 4; i++)
        least = fmin(least, cost(kernel));
    return least;
}

// Adjacent runs meet the same machine, and the median ignores the pairs that did not. On lavapipe one
// pipeline with its buffers can also stay slower than an identical one, so each case has several copies.
static double cost_ratio(const struct vb_case *once, const struct vb_case *twice) {
    struct vb_kernel small[COPIES], large[COPIES];
    for (size_t copy = 0; copy < COPIES; copy++) {
        start(&small[copy], once);
        start(&large[copy], twice);
    }
    double ratios[PAIRS];
    for (size_t pair = 0; pair < PAIRS; pair++) {
        double first = cost(&small[pair % COPIES]);
        ratios[pair] = cost(&large[pair % COPIES]) / first;
    }
    for (size_t copy = 0; copy < COPIES; copy++) {
        vb_kernel_destroy(&small[copy]);
        vb_kernel_destroy(&large[copy]);
    }
    return vb_median(ratios, PAIRS);
}

// Doubles the size until the case takes long enough, and gives the case at twice that size, with the same
// tuning. Returns false if the driver's limits come first, as its limit on loops may for a single workgroup.
static bool grow(struct vb_case *bench_case, size_t axis, struct vb_case *twice) {
    for (;; bench_case->value[axis] *= 2) {
        assert_true(2 * bench_case->value[axis] <= bench_case->bench->axes[axis].max);
        if (!case_plans(bench_case, &context.caps))
            return false;
        struct vb_kernel instance;
        start(&instance, bench_case);
        bool enough = least_cost(&instance) >= ENOUGH;
        *twice = instance.workload.plan.config;
        twice->value[axis] *= 2;
        vb_kernel_destroy(&instance);
        if (enough)
            return case_plans(twice, &context.caps);
    }
}

// Takes the first of the cases that can grow far enough, which one of them must.
static void assert_scales(const struct vb_cases *cases, size_t axis) {
    struct vb_case bench_case, twice;
    size_t tried = 0;
    do {
        if (tried == cases->count)
            fail_msg("no case of %s grows far enough", cases->list->bench->name);
        bench_case = cases->list[tried++];
    } while (!grow(&bench_case, axis, &twice));
    double expected = vb_case_work(&twice) / vb_case_work(&bench_case);
    assert_true(expected >= 2);
    double ratio = cost_ratio(&bench_case, &twice);
    print_message("%s: twice the %s costs %.2f times as much\n", case_name(&bench_case).text,
                  bench_case.bench->axes[axis].name, ratio);
    if (!(ratio > expected * 0.75 && ratio < expected * 1.4))
        fail_msg("it should cost %.2f times as much", expected);
}

static void twice_the_work_costs_twice_the_time(void **state) {
    (void)state;
    uint64_t random = driver_seed();
    size_t checked = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_cases cases = cases_covering(vb_benches[b], &context.caps, &random);
        for (size_t axis = 0; cases.count && !is_exempt(vb_benches[b], CHECK_SCALING) &&
                              vb_benches[b]->work && axis < VB_MAX_AXES;
             axis++)
            if (vb_benches[b]->axes[axis].safe) {
                assert_scales(&cases, axis);
                checked++;
            }
        vb_cases_free(&cases);
    }
    assert_true(checked > 0 || getenv("ONLY_BENCH"));
}

int main(void) {
    setenv("LP_NUM_THREADS", "1", true); // or threads would contend for atomics, by chance
    const struct CMUnitTest tests[] = {cmocka_unit_test(twice_the_work_costs_twice_the_time)};
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
