// Every kernel is right on this driver.
#include "base/random.h"
#include "benches/list.h"
#include "running.h"

enum size { LEAST, WHOLE_TILES, PAST_A_TILE, RANDOM, FOLDED, SIZES };

static struct vb_case resized(const struct vb_case *base, enum size size, uint64_t *random) {
    struct vb_case bench_case = *base;
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        const struct vb_axis *axis = &base->bench->axes[i];
        if (!axis->safe)
            continue;
        uint64_t tile = case_tile(base, i, &context.caps);
        const uint64_t values[SIZES] = {
            [LEAST] = axis->min,
            [WHOLE_TILES] = 2 * tile,
            [PAST_A_TILE] = tile + 1,
            [RANDOM] = axis->min + vb_random_below(random, 3 * VB_MAX(tile, axis->safe)),
            [FOLDED] = 4 * tile + 1,
        };
        bench_case.value[i] = VB_MIN(values[size], axis->max);
    }
    return bench_case;
}

static void right_at(const struct vb_case *base, enum size size, uint64_t *random) {
    struct vb_case bench_case = resized(base, size, random);
    // Five workgroups in rows of three: a second dimension, and one workgroup too many.
    if (size == FOLDED)
        context.caps.max_groups[0] = 3;
    assert_right(&bench_case);
    context_restore(NULL);
}

static void every_pair_of_choices_is_right_at_every_kind_of_size(void **state) {
    (void)state;
    uint64_t random = driver_seed();
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_cases cases = cases_covering(vb_benches[b], &context.caps, &random);
        // This driver has every feature but NVIDIA's own, so no other kernel goes untested everywhere.
        if (!cases.count && strcmp(vb_benches[b]->name, "matmul/coopmat2") != 0 && !vb_benches[b]->host &&
            driver_is("lavapipe26") && !getenv("ONLY_BENCH"))
            fail_msg("no case of %s can run", vb_benches[b]->name);
        for (size_t i = 0; i < cases.count; i++)
            for (enum size size = 0; size < SIZES; size++)
                right_at(&cases.list[i], size, &random);
        vb_cases_free(&cases);
    }
}

// Changes tunable axes one at a time, and keeps each change after which the case still plans.
static bool tune_at_random(struct vb_case *bench_case, bool least, uint64_t *random) {
    bool changed = false;
    for (size_t attempt = 0; attempt < (size_t)8 * VB_MAX_AXES; attempt++) {
        size_t i = attempt % VB_MAX_AXES;
        const struct vb_axis *axis = &bench_case->bench->axes[i];
        if (!axis->tunable)
            continue;
        struct vb_case next = *bench_case;
        next.value[i] = least ? axis->min : random_between(random, axis->min, axis->max);
        if (axis->choices)
            next.value[i] = random_choice(random, axis);
        else if (next.value[i] && vb_random_below(random, 2))
            next.value[i] = VB_MAX(axis->min, UINT64_C(1) << ilogb((double)next.value[i]));
        if (case_plans(&next, &context.caps)) {
            *bench_case = next;
            changed = true;
        }
    }
    return changed;
}

static void tunables_change_no_result(void **state) {
    (void)state;
    uint64_t random = driver_seed();
    size_t tuned = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_cases cases = cases_covering(vb_benches[b], &context.caps, &random);
        for (size_t i = 0; i < 2 && cases.count; i++) {
            // Sized first, because a tuning that plans at one size may not at another.
            struct vb_case bench_case =
                resized(&cases.list[vb_random_below(&random, cases.count)], RANDOM, &random);
            if (!tune_at_random(&bench_case, i == 0, &random))
                continue;
            assert_right(&bench_case);
            tuned++;
        }
        vb_cases_free(&cases);
    }
    assert_true(tuned >= vb_bench_count / 3 || getenv("ONLY_BENCH"));
}

static void subgroups_have_the_size_that_the_driver_was_chosen_for(void **state) {
    (void)state;
    uint32_t expected = driver_is("lavapipe-16")                              ? 16
                        : driver_is("lavapipe-4") || driver_is("swiftshader") ? 4
                                                                              : 8;
    assert_int_equal(context.caps.subgroup_size, expected);
    const struct vb_case cases[] = {case_of("reduce/shuffle", "n=5000"),
                                    case_of("reduce/arithmetic", "n=5000"),
                                    case_of("atomic/global", "n=5000,lanes=elected")};
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct vb_kernel kernel;
        struct vb_launch_times launch;
        struct vb_error error;
        assert_ok(vb_kernel_create(&kernel, &context, &cases[i], VB_NO_SALT, &error) &&
                      vb_kernel_load(&kernel, false, &error) && vb_kernel_launch(&kernel, &launch, &error) &&
                      vb_kernel_verify(&kernel, &error),
                  error);
        assert_string_equal(kernel.job.readings.list[0].name, "subgroup");
        assert_near(kernel.job.readings.list[0].value, expected, 0);
        vb_kernel_destroy(&kernel);
    }
}

// Old lavapipe ends loops silently, so the longest sum that is not skipped is where a miscount would show.
static void a_long_sum_is_right_or_skipped(void **state) {
    (void)state;
    const char *const benches[] = {"matmul/naive", "matmul/tiled"};
    for (size_t i = 0; i < VB_COUNT(benches); i++) {
        struct vb_case bench_case = case_of(benches[i], "m=2,n=3,k=70001");
        uint64_t *k = &bench_case.value[vb_bench_axis(bench_case.bench, "k")];
        struct vb_error error;
        if (case_run(&bench_case, &error))
            continue;
        assert_int_equal(error.code, VB_ERR_SKIP);
        assert_contains(error.message, "loops after 65535 iterations");
        while (*k > 1 && !case_plans(&bench_case, &context.caps))
            --*k;
        assert_true(*k > 50000);
        assert_right(&bench_case);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subgroups_have_the_size_that_the_driver_was_chosen_for),
        cmocka_unit_test_teardown(every_pair_of_choices_is_right_at_every_kind_of_size, context_restore),
        cmocka_unit_test(tunables_change_no_result),
        cmocka_unit_test(a_long_sum_is_right_or_skipped),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
