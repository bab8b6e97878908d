// The latency kernels make every step of their chains. Old lavapipe ends a chain after a few milliseconds,
// too soon for device/scaling.c, so these compare lengths that are further apart.
#include "base/text.h"
#include "benches/running.h"

#include <time.h>

static const struct {
    const char *bench, *assignments;
    unsigned steps; // enough to cost several launches
} chains[] = {
    {"subgroup/latency", "op=shuffle,", 1000000},
    {"subgroup/latency", "op=broadcast,", 400000},
    {"subgroup/latency", "op=ballot,", 400000},
    {"subgroup/latency", "op=add,", 400000},
    {"subgroup/latency", "op=shared,", 100000},
    {"subgroup/latency", "op=barrier,", 4000},
    {"atomic/latency", "", 400000},
};

static struct vb_case chain_of(size_t chain, unsigned steps) {
    char assignments[64];
    VB_FORMAT(assignments, "%ssteps=%u", chains[chain].assignments, steps);
    return case_of(chains[chain].bench, assignments);
}

// In processor time, which other programs do not add to.
static double least_cost(struct vb_case bench_case) {
    struct vb_kernel kernel;
    struct vb_launch_times launch;
    struct vb_error error;
    assert_ok(vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT, &error) &&
                  vb_kernel_load(&kernel, false, &error),
              error);
    double least = INFINITY;
    for (int i = 0; i < 9; i++) {
        clock_t start = clock();
        assert_ok(vb_kernel_launch(&kernel, &launch, &error), error);
        least = fmin(least, (double)(clock() - start));
    }
    assert_ok(vb_kernel_verify(&kernel, &error), error);
    vb_kernel_destroy(&kernel);
    return least;
}

// A chain that a compiler had put in closed form would cost the same at any length.
static void a_longer_chain_costs_more(void **state) {
    (void)state;
    for (size_t i = 0; i < VB_COUNT(chains); i++) {
        struct vb_case bench_case = chain_of(i, chains[i].steps);
        double ratio = least_cost(bench_case) / least_cost(chain_of(i, chains[i].steps / 64));
        if (!(ratio > 3))
            fail_msg("%s costs only %.1f times as much as a 64th of it", case_name(&bench_case).text, ratio);
    }
}

static void the_longest_chain_that_is_not_skipped_is_right(void **state) {
    (void)state;
    const size_t ends[] = {0, VB_COUNT(chains) - 1};
    for (size_t i = 0; i < VB_COUNT(ends); i++) {
        struct vb_case bench_case = chain_of(ends[i], 1 << 20);
        uint64_t *steps = &bench_case.value[vb_bench_axis(bench_case.bench, "steps")];
        while (*steps > 1000000 && !case_plans(&bench_case, &context.caps))
            --*steps;
        assert_right(&bench_case);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_longer_chain_costs_more),
        cmocka_unit_test(the_longest_chain_that_is_not_skipped_is_right),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
