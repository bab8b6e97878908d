// The prefix sums. The driver has one thread here, so it runs one workgroup to its end before it starts the
// next. That is a device with no forward progress: a workgroup that waits for another waits in vain.
#include "played.h"

#include "benches/scan/scan.h"

// With this configuration a tile has 128 elements. These are 100 tiles, whose last is not whole.
#define SMALL_TILES "workgroup=16,items=2"
#define HUNDRED_TILES "n=12703," SMALL_TILES

static void work_counts_one_read_and_one_write(void **state) {
    (void)state;
    static const struct work_count rows[] = {
        {"scan/passes", "n=7", "B", 56},
        {"scan/lookback", "type=f32,n=256Mi,progress=stalled", "B", 2147483648},
    };
    assert_work(rows, VB_COUNT(rows));
}

// Runs the single pass once, after `change` has had its push constants. Returns whether the output is right.
static bool run_changed(const char *assignments, void (*change)(struct vb_scan_push *push), double *fallbacks,
                        struct vb_error *error) {
    struct vb_case bench_case = case_of("scan/lookback", assignments);
    struct vb_kernel kernel;
    struct vb_launch_times launch;
    assert_ok(vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT, error), *error);
    uint32_t *words = kernel.workload.plan.iteration.list[1].push;
    struct vb_scan_push push;
    memcpy(&push, words, sizeof push);
    if (change)
        change(&push);
    memcpy(words, &push, sizeof push);
    assert_ok(vb_kernel_load(&kernel, false, error) && vb_kernel_launch(&kernel, &launch, error), *error);
    bool right = vb_kernel_verify(&kernel, error);
    if (right)
        *fallbacks = vb_readings_find(&kernel.job.readings, "fallbacks")->value;
    vb_kernel_destroy(&kernel);
    return right;
}

static void assert_fallbacks(const char *assignments, void (*change)(struct vb_scan_push *push),
                             double expected) {
    struct vb_error error;
    double fallbacks = -1;
    assert_ok(run_changed(assignments, change, &fallbacks, &error), error);
    assert_near(fallbacks, expected, 0);
}

// Tiles 7, 15 and so on to 95 stall. However long the next tile waits, only the fallback gets it further.
static void each_stalled_tile_causes_one_fallback_and_the_scan_ends(void **state) {
    (void)state;
    assert_fallbacks(HUNDRED_TILES, NULL, 0);
    assert_fallbacks(HUNDRED_TILES ",progress=stalled,spins=1", NULL, 12);
    assert_fallbacks(HUNDRED_TILES ",progress=stalled,spins=800", NULL, 12);
    assert_fallbacks(HUNDRED_TILES ",progress=stalled,type=f32,order=index,poll=or", NULL, 12);
}

static void wait_without_bound(struct vb_scan_push *push) {
    push->spins = UINT32_MAX;
}

// Old lavapipe breaks off a shader's loops, and only that ends this run. The first 8 tiles wait for none that
// stalls, so the output is right up to there.
static void without_the_fallback_a_stalled_scan_never_gets_past_the_stall(void **state) {
    (void)state;
    if (!context.caps.max_loop_iterations)
        skip();
    struct vb_error error;
    double fallbacks;
    assert_fallbacks("n=1152," SMALL_TILES, wait_without_bound, 0);
    assert_false(run_changed("n=1152,progress=stalled," SMALL_TILES, wait_without_bound, &fallbacks, &error));
    assert_contains(error.message, "element 1024 is");
}

static void stall_every_tile(struct vb_scan_push *push) {
    push->stall = 1;
}

static void never_poll(struct vb_scan_push *push) {
    push->spins = 0;
}

// One thread otherwise finds a prefix in the very first tile that it polls.
static void a_look_back_over_many_tiles_is_right(void **state) {
    (void)state;
    // No tile has a prefix, so each sums the one before it, and adds the published sums of all the others.
    assert_fallbacks(HUNDRED_TILES, stall_every_tile, 99);
    assert_fallbacks(HUNDRED_TILES ",type=f32,order=index,poll=or", stall_every_tile, 99);
    // Each tile sums all of those before it.
    assert_fallbacks(HUNDRED_TILES, never_poll, 100 * 99 / 2.0);
}

static void stall_no_tile(struct vb_scan_push *push) {
    push->stall = 0;
}

static void a_stalled_case_in_which_nothing_stalled_is_rejected(void **state) {
    (void)state;
    struct vb_error error;
    double fallbacks;
    assert_false(run_changed(HUNDRED_TILES ",progress=stalled", stall_no_tile, &fallbacks, &error));
    assert_contains(error.message, "12 tiles were to stall, but there were only 0 fallbacks");
}

// 129 tiles leave 128 sums, which are one whole tile. From 133 tiles on, the sums take a further level.
static void any_length_is_right(void **state) {
    (void)state;
    static const unsigned lengths[] = {1,   2,   3,   4,         5,         127,          128,
                                       131, 132, 259, 128 * 129, 128 * 132, 128 * 133 + 2};
    for (size_t i = 0; i < VB_COUNT(lengths); i++) {
        char assignments[64];
        VB_FORMAT(assignments, "n=%u," SMALL_TILES, lengths[i]);
        const struct vb_case cases[] = {case_of("scan/passes", assignments),
                                        case_of("scan/lookback", assignments)};
        assert_right(&cases[0]);
        assert_right(&cases[1]);
    }
}

// The state is in the timed steps, and no untimed reset helps a scan.
static void clearing_the_state_is_timed(void **state) {
    (void)state;
    played_start(case_of("scan/lookback", "n=64Ki"), 32);
    assert_int_equal(played_plan.reset.count, 0);
    assert_false(vb_plan_restores(&played_plan));
    assert_int_equal(played_plan.iteration.count, 2);
    assert_string_equal(played_plan.programs[played_plan.iteration.list[0].program].shader->name,
                        "scan/clear");
}

// The host plays the device with the plainest scan, which owes nothing to how the check knows the answer.
static void play_scan(const char *assignments) {
    played_start(case_of("scan/passes", assignments), 32);
    *(uint32_t *)played.data[VB_WHOLE_LANES] = 32;
    const void *input = played.data[VB_WHOLE_INPUT];
    void *output = played.data[VB_WHOLE_RESULTS];
    uint32_t whole = 0;
    float real = 0;
    for (uint64_t i = 0; i < played.bench_case->value[VB_SCAN_N]; i++) {
        if (vb_type_chosen(played.bench_case, VB_SCAN_TYPE) == VB_U32) {
            whole += ((const uint32_t *)input)[i];
            ((uint32_t *)output)[i] = whole;
        } else {
            real += ((const float *)input)[i];
            ((float *)output)[i] = real;
        }
    }
}

static void the_check_takes_a_plain_scan_and_no_bit_less(void **state) {
    (void)state;
    const char *const cases[] = {"type=u32,n=100001", "type=f32,n=100001"};
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        play_scan(cases[i]);
        assert_played_right();
        ((uint32_t *)played.data[VB_WHOLE_RESULTS])[70001] ^= 1;
        assert_played_wrong("element 70001 is");
    }
}

// A driver may add a subgroup's lanes in any order. This takes the most words that a subgroup can have, and
// adds first the positive ones of each lane, then its negative ones, and then every other lane.
static void float_words_add_exactly_in_an_awkward_order(void **state) {
    (void)state;
    enum { LANES = 128, ROWS = 32, PARTS = 64, PART = LANES * ROWS * VB_SCAN_WORD };
    play_scan("type=f32,n=1Mi");
    const float *input = played.data[VB_WHOLE_INPUT], *output = played.data[VB_WHOLE_RESULTS];
    for (size_t part = 1; part < PARTS; part++) {
        float halves[2] = {0};
        for (size_t lane = 0; lane < LANES; lane++) {
            float by_sign[2] = {0};
            for (size_t row = 0; row < ROWS; row++) {
                const float *word = input + part * PART + (row * LANES + lane) * VB_SCAN_WORD;
                float sum = (word[0] + word[2]) + (word[1] + word[3]);
                by_sign[sum < 0] += sum;
            }
            halves[lane % 2] += by_sign[0] + by_sign[1];
        }
        double expected = (double)output[(part + 1) * PART - 1] - output[part * PART - 1];
        assert_near(halves[0] + halves[1], expected, 0);
    }
}

// Out of order, a workgroup may have to sum every earlier tile, which old lavapipe would break off.
static void a_look_back_that_the_driver_could_cut_short_is_skipped(void **state) {
    (void)state;
    struct vb_caps caps = context.caps;
    caps.max_loop_iterations = 65535;
    const struct vb_case by_ticket = case_of("scan/lookback", "n=32Mi"),
                         by_index = case_of("scan/lookback", "n=32Mi,order=index");
    assert_true(case_plans(&by_ticket, &caps));
    assert_false(case_plans(&by_index, &caps));
    caps.max_loop_iterations = 0;
    assert_true(case_plans(&by_index, &caps));
}

int main(void) {
    setenv("LP_NUM_THREADS", "1", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_counts_one_read_and_one_write),
        cmocka_unit_test(each_stalled_tile_causes_one_fallback_and_the_scan_ends),
        cmocka_unit_test(without_the_fallback_a_stalled_scan_never_gets_past_the_stall),
        cmocka_unit_test(a_look_back_over_many_tiles_is_right),
        cmocka_unit_test(a_stalled_case_in_which_nothing_stalled_is_rejected),
        cmocka_unit_test(any_length_is_right),
        cmocka_unit_test_teardown(clearing_the_state_is_timed, played_end),
        cmocka_unit_test_teardown(the_check_takes_a_plain_scan_and_no_bit_less, played_end),
        cmocka_unit_test_teardown(float_words_add_exactly_in_an_awkward_order, played_end),
        cmocka_unit_test(a_look_back_that_the_driver_could_cut_short_is_skipped),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
