// What the generic tests cannot know about scaling/*.
#include "benches/running.h"

#include "base/match.h"
#include "shaders/scaling/resident.h"

// Far more than a busy machine needs to run two threads at once.
enum { ATTEMPTS = 500 };

static struct vb_kernel kernel;
static struct vb_case running;

static void launch(void) {
    struct vb_launch_times times;
    struct vb_error error;
    kernel.job.readings.count = 0;
    assert_ok(vb_kernel_launch(&kernel, &times, &error) && vb_kernel_verify(&kernel, &error), error);
}

static void start(const char *bench, const char *assignments) {
    struct vb_error error;
    running = case_of(bench, assignments);
    assert_ok(vb_kernel_create(&kernel, &context, &running, VB_NO_SALT, &error) &&
                  vb_kernel_load(&kernel, false, &error),
              error);
    launch();
}

// NAN if the job has no such figure.
static double observed(const struct vb_job *job, const char *name) {
    for (size_t i = 0; i < job->readings.count; i++)
        if (!strcmp(job->readings.list[i].name, name))
            return job->readings.list[i].value;
    return NAN;
}

static struct vb_plan plan_of(const char *bench, const char *assignments, struct vb_caps caps) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_plan plan;
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &bench_case, &caps, &error), error);
    return plan;
}

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    const struct vb_case cases[] = {
        case_of("scaling/spread", "groups=7,n=1000"), case_of("scaling/serial", "groups=3,n=64Mi"),
        case_of("scaling/sum", "groups=5,n=1001"), case_of("scaling/resident", "shared=4")};
    const double work[] = {32000, 2147483648, 4004, 0};
    for (size_t i = 0; i < VB_COUNT(cases); i++)
        assert_near(vb_case_work(&cases[i]), work[i], 0);
}

static void a_job_runs_on_the_workgroups_that_its_id_names(void **state) {
    (void)state;
    struct vb_step together =
        plan_of("scaling/spread", "groups=1000,n=64Mi", caps_large_gpu()).iteration.list[0];
    assert_true(together.groups[0] == 1000 && together.repeats <= 1);
    struct vb_step apart =
        plan_of("scaling/serial", "groups=1000,n=64Mi", caps_large_gpu()).iteration.list[0];
    assert_true(apart.groups[0] == 1 && apart.repeats == 1000 && !apart.overlaps);
    // 1,025 items make five rows of 256.
    assert_int_equal(
        plan_of("scaling/spread", "groups=1000,n=1025", caps_large_gpu()).iteration.list[0].groups[0], 5);
}

// An H100 has 132 multiprocessors, each of which holds 32 workgroups or 2,048 invocations.
static void the_defaults_outnumber_what_a_large_gpu_holds(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    struct vb_cases cases = cases_default();
    double longest_ladder = 0;
    for (const struct vb_case *bench_case = cases.list; bench_case < cases.list + cases.count; bench_case++) {
        struct vb_plan plan;
        struct vb_error error;
        if (!vb_glob("scaling/*", bench_case->bench->name))
            continue;
        assert_ok(vb_plan_build(&plan, bench_case, &caps, &error), error);
        double groups = plan.iteration.list[plan.iteration.count - 1].groups[0];
        double held = 132 * fmin(32, 2048.0 / plan.programs[0].constants[0]);
        if (!strcmp(bench_case->bench->name, "scaling/resident"))
            assert_true(groups >= 4 * held);
        else if (!strcmp(bench_case->bench->name, "scaling/spread"))
            longest_ladder = fmax(longest_ladder, groups / held);
    }
    assert_true(longest_ladder >= 64);
    vb_cases_free(&cases);
}

// The finding relates the sweep to the count for workgroups of the same size.
static void the_ladders_workgroup_size_has_a_default_count(void **state) {
    (void)state;
    const struct vb_caps devices[] = {caps_large_gpu(), context.caps};
    struct vb_cases cases = cases_default();
    for (size_t d = 0; d < VB_COUNT(devices); d++) {
        char id[80];
        VB_FORMAT(id, "scaling/resident/workgroup=%u,shared=0",
                  plan_of("scaling/spread", "groups=1", devices[d]).programs[0].constants[0]);
        size_t found = 0;
        for (size_t i = 0; i < cases.count; i++)
            found += !strcmp(vb_case_id(&cases.list[i]).text, id);
        assert_int_equal(found, 1);
    }
    vb_cases_free(&cases);
}

static void reopen_with_threads(const char *threads) {
    vb_context_close(&context);
    setenv("LP_NUM_THREADS", threads, true);
    context_setup(NULL);
}

// With one thread, nothing can end the first workgroup's wait but its own bound.
static void one_thread_has_one_workgroup_in_flight(void **state) {
    (void)state;
    reopen_with_threads("1");
    start("scaling/resident", "workgroup=64,shared=4Ki");
    assert_near(observed(&kernel.job, "in_flight"), 1, 0);
    vb_kernel_destroy(&kernel);

    start("scaling/sum", "groups=4,n=256Ki");
    assert_true(observed(&kernel.job, "summed") <= observed(&kernel.job, "elapsed"));
    assert_true(observed(&kernel.job, "summed") > observed(&kernel.job, "longest"));
    vb_kernel_destroy(&kernel);
}

static void two_threads_have_two(void **state) {
    (void)state;
    reopen_with_threads("2");
    start("scaling/resident", "workgroup=64,shared=4Ki");
    for (int i = 0; i < ATTEMPTS && observed(&kernel.job, "in_flight") < 2; i++)
        launch();
    assert_near(observed(&kernel.job, "in_flight"), 2, 0);
    vb_kernel_destroy(&kernel);
}

static void a_count_that_does_not_add_up_is_rejected(void **state) {
    (void)state;
    struct vb_plan plan = plan_of("scaling/resident", "launched=3", caps_large_gpu());
    static const struct {
        uint32_t arrived, counted, waited;
        bool right;
    } rows[] = {{3, 2, 2, true}, {3, 3, 3, true}, {2, 2, 2}, {3, 2, 1}, {3, 0, 0}, {3, 4, 4}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        uint32_t census[] = {VB_DOOR_CLOSED | rows[i].arrived, rows[i].counted, rows[i].waited, 7, 21, 35};
        struct vb_job job = {&plan.config, &plan, .data = {NULL, census}, .reference = &(uint32_t){7}};
        struct vb_error error;
        assert_int_equal(plan.config.bench->verify(&job, &error), rows[i].right);
        assert_true(rows[i].right ? observed(&job, "in_flight") == rows[i].counted
                                  : isnan(observed(&job, "in_flight")));
    }
}

// The verifier uses a closed form. This holds it to the job as it is defined, one item at a time.
static void the_arithmetic_is_sixteen_multiply_adds_an_item(void **state) {
    (void)state;
    struct vb_plan plan = plan_of("scaling/spread", "groups=2,n=700", caps_large_gpu());
    uint32_t terms[3], reference[3], sums[2] = {0};
    struct vb_job job = {&plan.config, &plan, .seed = 5, .data = {terms, sums}, .reference = reference};
    plan.config.bench->fill(&job);
    for (uint32_t item = 0; item < 700; item++) {
        uint32_t x = item ^ terms[0];
        for (int i = 0; i < 16; i++)
            x = x * terms[1] + terms[2];
        sums[item >= 512] += x;
    }
    struct vb_error error;
    assert_ok(plan.config.bench->verify(&job, &error), error);
}

static bool verify_timestamps(struct vb_job *job, uint64_t timestamps[3][2], bool device_clock) {
    struct vb_caps caps = caps_large_gpu();
    caps.has[VB_DEVICE_CLOCK] = device_clock;
    struct vb_plan plan = plan_of("scaling/sum", "groups=3", caps);
    uint32_t total = 9;
    struct vb_job whole = {&plan.config, &plan, .data = {NULL, &total, timestamps}, .reference = &total,
                           .runs = 1};
    struct vb_error error;
    bool right = plan.config.bench->verify(&whole, &error);
    job->readings = whole.readings;
    return right;
}

static void timestamps_give_the_summed_longest_and_elapsed_times(void **state) {
    (void)state;
    // Across a carry into the high word.
    uint64_t timestamps[3][2] = {
        {4294967200, 4294967300}, {4294967100, 4294967400}, {4294967390, 4294967450}};
    struct vb_job job;
    assert_true(verify_timestamps(&job, timestamps, true));
    assert_near(observed(&job, "summed"), 460, 0);
    assert_near(observed(&job, "longest"), 300, 0);
    assert_near(observed(&job, "elapsed"), 350, 0);

    assert_true(verify_timestamps(&job, timestamps, false));
    assert_near(observed(&job, "summed"), 460, 0);
    assert_true(isnan(observed(&job, "elapsed")));

    timestamps[2][1] = 3; // the clock wrapped
    assert_true(verify_timestamps(&job, timestamps, true));
    assert_true(isnan(observed(&job, "summed")));

    timestamps[2][1] = UINT64_MAX; // still poison
    assert_false(verify_timestamps(&job, timestamps, true));
}

static void the_sum_is_right_with_a_lesser_clock_or_none(void **state) {
    (void)state;
    context.caps.has[VB_DEVICE_CLOCK] = false;
    start("scaling/sum", "groups=3,n=100001");
    assert_near(observed(&kernel.job, "clock"), 1, 0);
    assert_true(observed(&kernel.job, "longest") > 0 && isnan(observed(&kernel.job, "elapsed")));
    vb_kernel_destroy(&kernel);

    context.caps.has[VB_SUBGROUP_CLOCK] = false;
    start("scaling/sum", "groups=3,n=100001");
    assert_near(observed(&kernel.job, "clock"), 0, 0);
    assert_true(isnan(observed(&kernel.job, "summed")));
    vb_kernel_destroy(&kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test(a_job_runs_on_the_workgroups_that_its_id_names),
        cmocka_unit_test(the_defaults_outnumber_what_a_large_gpu_holds),
        cmocka_unit_test(the_ladders_workgroup_size_has_a_default_count),
        cmocka_unit_test(one_thread_has_one_workgroup_in_flight),
        cmocka_unit_test(two_threads_have_two),
        cmocka_unit_test(a_count_that_does_not_add_up_is_rejected),
        cmocka_unit_test(the_arithmetic_is_sixteen_multiply_adds_an_item),
        cmocka_unit_test(timestamps_give_the_summed_longest_and_elapsed_times),
        cmocka_unit_test_teardown(the_sum_is_right_with_a_lesser_clock_or_none, context_restore),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
