#include "constructed.h"

#include "base/text.h"

#define QUIET 0.01

// The whole job takes 1 us more than the warm one. Compiling takes 300 ms: 100 of them in the first job.
static void make_size(const char *job, unsigned n, double warm, double resident, double loop, double spread) {
    make_case(n, "offload/%s/n=%u", job, n);
    make_time("total", warm + 1e3, spread);
    make_time("warm", warm, spread);
    make_time("resident", resident, spread);
    make_time("pipeline", 200e6, spread);
    make_time("first_job", warm + 100e6, spread);
    if (loop > 0)
        make_time("c_loop", loop, spread);
}

// Matmuls of 16, 32, 64 and so on, against a loop that always takes 100 us.
static void make_warm_sweep(const double *us, size_t count, double spread) {
    for (size_t i = 0; i < count; i++)
        make_size("matmul", 16U << i, us[i] * 1e3, 1e3, 100e3, spread);
}
#define SWEEP(spread, ...)                                                                                   \
    make_warm_sweep((double[]){__VA_ARGS__}, VB_COUNT(((double[]){__VA_ARGS__})), spread)

// 200 ms to open the device. The rest is about another kernel.
static void make_startup(const char *axes, double scale) {
    static const char *const names[] = {"total",    "loader",       "instance",
                                        "device",   "allocation",   "shader_module",
                                        "pipeline", "first_submit", "second_submit"};
    static const double ms[] = {321, 10, 90, 100, 40, 1, 30, 50, 5};
    make_case(0, "startup/first_call/%s", axes);
    for (size_t i = 0; i < VB_COUNT(names); i++)
        make_time(names[i], ms[i] * 1e6 * scale, QUIET);
}

static void make_whole(const char *id, double kernel, double transfers) {
    make_case(1, "%s", id);
    make_time("total", 2e3 + transfers + kernel + 5e3 + 3e3, QUIET);
    make_time("allocate", 2e3, QUIET);
    make_time("upload", transfers * 0.75, QUIET);
    make_time("dispatch", kernel + 5e3, QUIET);
    make_time("download", transfers * 0.25, QUIET);
    make_time("free", 3e3, QUIET);
    if (kernel > 0)
        make_time("kernel", kernel, QUIET);
}

static void the_share_is_that_of_the_largest_size(void **state) {
    (void)state;
    make_whole("offload/add/n=1048576", 10e3, 180e3);
    make_whole("offload/add/n=1024", 3e3, 17e3);
    make_skip("offload/add/n=16777216", "too slow");
    make_whole("offload/matmul/n=512", 60e3, 10e3);
    assert_near(finding_value("kernel_share"), 5, 1e-9);
    assert_contains(finding_text("kernel_share"), "5.0% of a whole vector add at n=1Mi");
    assert_contains(finding_text("kernel_share"), "75% of a whole matmul at n=512");
    assert_answer("kernel_share", "5.0% of a vector add, 75% of a matmul.");
    assert_true(finding_cites("kernel_share", "offload/matmul/n=512"));
    assert_near(finding_value("kernel_share/add"), 5, 1e-9);
    assert_contains(finding_text("kernel_share/add"),
                    "allocate 2.00 us, upload 135 us, dispatch 15.0 us, download 45.0 us, free 3.00 us");
    assert_contains(finding_text("kernel_share/add"), "At n=1024 the kernel is 10% of 30.0 us");
    assert_near(finding_value("kernel_share/matmul"), 75, 1e-9);
    assert_contains(finding_text("kernel_share/matmul"), "copy and free is 75% shorter");
}

static void copies_as_long_as_the_kernel_are_the_same(void **state) {
    (void)state;
    make_whole("offload/add/n=1024", 100e3, 96e3);
    assert_contains(finding_text("kernel_share/add"), "copy and free is the same, within 10%");
}

static void a_share_needs_the_kernels_own_time(void **state) {
    (void)state;
    make_whole("offload/add/n=1024", 0, 17e3);
    assert_true(vb_values_set_text(&made.records->details.unmeasured, "kernel", "no timestamps"));
    make_whole("offload/matmul/n=512", 60e3, 10e3);
    assert_no_value("kernel_share", "has no kernel: no timestamps");
    assert_no_value("kernel_share/add", "no timestamps");
    assert_contains(finding_text("kernel_share"), "75% of a whole matmul");
}

static void each_answer_has_its_own_crossing(void **state) {
    (void)state;
    make_startup("n=64,warmup=empty", 0.01);
    make_startup("n=1024", 10);
    make_startup("n=256", 1);
    // In no order. At 1024 the loop's 450 ms loses to start-up only if a part of that is forgotten.
    make_size("matmul", 2048, 8e6, 1e6, 540e6, QUIET);
    make_size("matmul", 32, 30e3, 15e3, 3e3, QUIET);
    make_size("matmul", 1024, 2e6, 1e5, 450e6, QUIET);
    make_size("matmul", 64, 35e3, 16e3, 26e3, QUIET);
    make_size("matmul", 128, 50e3, 20e3, 200e3, QUIET);
    assert_near(finding_value("break_even/matmul_resident"), 64, 0);
    assert_near(finding_value("break_even/matmul_warm"), 128, 0);
    assert_near(finding_value("break_even/matmul_startup"), 2048, 0);
    assert_near(finding_value("break_even"), 128, 0);
    assert_answer("break_even", "From n=128, for a matmul.");
    assert_contains(finding_text("break_even"), "plain optimised C loop");
    assert_contains(finding_text("break_even"),
                    "With start-up: From n=2048. Warm with transfers: From n=128. "
                    "With the data already on the device: From n=64.");
    assert_contains(finding_text("break_even/matmul_warm"), "stays ahead up to n=2048");
    assert_contains(finding_text("break_even/matmul_warm"), "at n=64 the device takes 35.0 us");
    assert_contains(finding_text("break_even/matmul_startup"),
                    "start-up is 200 ms (+-0.5%) to open the device and 300 ms to compile");
    assert_contains(finding_text("break_even/matmul_startup"), "at n=2048 the device takes 508 ms");
    assert_true(finding_cites("break_even/matmul_startup", "startup/first_call/n=256"));
    assert_false(finding_cites("break_even/matmul_warm", "startup/first_call/n=256"));
    assert_null(finding("break_even/add_warm"));
}

static void an_add_has_answers_of_its_own(void **state) {
    (void)state;
    make_size("add", 1024, 1e6, 1e5, 1e3, QUIET);
    make_size("add", 65536, 50e6, 1e6, 3e6, QUIET);
    assert_near(finding_value("break_even/add_resident"), 65536, 0);
    assert_no_value("break_even/add_warm", "Never, up to n=64Ki");
    assert_no_value("break_even", "offload/matmul/* was not in this run");
    assert_contains(finding_text("break_even"), "on the device: From n=64Ki.");
    assert_answer("break_even", "Never, up to n=64Ki, for a vector add.");
}

static void start_up_needs_a_cold_compile(void **state) {
    (void)state;
    make_startup("n=256", 1);
    SWEEP(QUIET, 200);
    vb_record_remove(&made.records[1], "pipeline");
    assert_no_value("break_even/matmul_startup", "offload/matmul/n=16 has no pipeline");
}

static void without_start_up_only_that_answer_is_missing(void **state) {
    (void)state;
    SWEEP(QUIET, 200, 50);
    assert_no_value("break_even/matmul_startup", "startup/first_call/* was not in this run");
    make_skip("startup/first_call/n=256", "it needs a fresh process");
    assert_no_value("break_even/matmul_startup", "it needs a fresh process");
    make_startup("n=256,warmup=empty", 1);
    assert_no_value("break_even/matmul_startup", "only variants");
    assert_contains(finding_text("break_even"), "With start-up: Not measured.");
    assert_near(finding_value("break_even"), 32, 0);
}

static void never_is_an_answer_and_says_where_the_sizes_end(void **state) {
    (void)state;
    SWEEP(QUIET, 300, 200, 150);
    make_skip("offload/matmul/n=512", "predicted 9 s");
    make_skip("offload/matmul/n=128", "predicted 1 s");
    assert_no_value("break_even", "Warm with transfers: Never, up to n=64.");
    assert_no_value("break_even/matmul_warm", "Never, up to n=64: at n=64 the device takes 150 us");
    assert_answer("break_even", "Never, up to n=64, for a matmul.");
    assert_answer("break_even/matmul_warm", "Never, up to n=64.");
    assert_no_value("break_even/matmul_warm", "n=128 was skipped: predicted 1 s");
    assert_no_value("break_even/matmul_resident", "Already at the smallest size measured, n=16");
    assert_answer("break_even/matmul_resident", "Already at n=16.");
}

static void a_loop_that_was_not_run_is_not_compared(void **state) {
    (void)state;
    SWEEP(QUIET, 300);
    make_size("matmul", 4096, 1e3, 1e3, 0, QUIET);
    assert_true(vb_values_set_text(&made.records[1].details.unmeasured, "c_loop", "predicted 20 s"));
    assert_no_value("break_even/matmul_warm", "Never, up to n=16");
    assert_no_value("break_even/matmul_warm", "n=4096 has no c_loop: predicted 20 s");
}

static void a_crossing_within_the_noise_says_so(void **state) {
    (void)state;
    SWEEP(0.1, 100, 300, 105, 90, 50);
    assert_near(finding_value("break_even/matmul_warm"), 256, 0);
    assert_contains(finding_text("break_even/matmul_warm"),
                    "too noisy to tell, so the crossing may be as early as n=64");
    assert_contains(finding_text("break_even"), "From n=256 (too noisy to tell at n=128)");
    assert_answer("break_even", "From n=256 or earlier, for a matmul.");
}

static void a_lead_within_the_noise_is_no_crossing(void **state) {
    (void)state;
    SWEEP(0.1, 300, 90);
    assert_no_value("break_even/matmul_warm", "Too noisy to tell from n=32 on");
    assert_too_noisy("break_even");
}

static void a_crossing_must_hold_at_every_larger_size(void **state) {
    (void)state;
    SWEEP(QUIET, 200, 50, 200);
    assert_no_value("break_even/matmul_warm", "Never, up to n=64, but for a lead at n=32 that does not last");
    make_size("matmul", 128, 50e3, 1e3, 100e3, QUIET);
    assert_near(finding_value("break_even/matmul_warm"), 128, 0);
    assert_contains(finding_text("break_even/matmul_warm"), "a lead at n=32 does not last");
}

static void one_round_decides_only_a_wide_gap(void **state) {
    (void)state;
    SWEEP(0, 300, 70, 40);
    for (size_t i = 0; i < made.record_count; i++)
        for (size_t j = 0; j < made.records[i].metric_count; j++)
            made.records[i].metrics[j].round_count = 1;
    assert_near(finding_value("break_even/matmul_warm"), 64, 0);
    assert_contains(finding_text("break_even/matmul_warm"), "too noisy to tell");
}

static void cases_without_figures_give_no_value(void **state) {
    (void)state;
    make_startup("n=256", 1);
    assert_null(finding("kernel_share"));
    assert_null(finding("break_even"));
    assert_null(finding("break_even/matmul_startup"));
    make_skip("offload/add/n=1024", "not enough memory");
    make_case(1, "offload/matmul/n=16");
    make_time("total", 0, 0);
    static const char *const ids[] = {"kernel_share", "kernel_share/add", "break_even",
                                      "break_even/add_startup", "break_even/add_resident"};
    for (size_t i = 0; i < VB_COUNT(ids); i++)
        assert_no_value(ids[i], "not enough memory");
    assert_no_value("kernel_share/matmul", "has no time for total");
    assert_no_value("break_even/matmul_warm", "has no warm");
}

static void a_steady_tie_is_no_win(void **state) {
    (void)state;
    SWEEP(QUIET, 300, 101);
    assert_answer("break_even/matmul_warm", "Never, up to n=32.");
    assert_contains(finding_text("break_even/matmul_warm"), "where the two take the same time");
}

static void noise_does_not_end_a_lead(void **state) {
    (void)state;
    SWEEP(0.1, 300, 50, 90);
    assert_too_noisy("break_even/matmul_warm");
    assert_contains(finding_text("break_even/matmul_warm"), "from n=32 on");
    assert_null(strstr(finding_text("break_even/matmul_warm"), "does not last"));
}

// Adds a BLAS to the last case. With no threads, the library does not report them.
static void make_blas(double ns, const char *name, unsigned threads) {
    struct vb_values *observed = &made.records[made.record_count - 1].details.observed;
    make_time("blas", ns, QUIET);
    assert_true(vb_values_set_text(observed, "blas_library", name));
    assert_true(!threads || vb_values_set_number(observed, "blas_threads", threads));
}

// The device beats the loop from n=32. It beats the BLAS from n=64 if resident, n=128 if warm, and n=256
// cold.
static void make_blas_sweep(void) {
    static const double us[][4] = {
        {30, 10, 2, 1}, {31, 11, 50, 5}, {40, 12, 400, 20}, {60, 20, 3000, 200}, {100, 50, 9e6, 2e6}};
    make_startup("n=64", 1);
    for (unsigned i = 0; i < VB_COUNT(us); i++) {
        make_size("matmul", 16U << i, us[i][0] * 1e3, us[i][1] * 1e3, us[i][2] * 1e3, QUIET);
        make_blas(us[i][3] * 1e3, "OpenBLAS 0.3.21 (Zen)", 8);
    }
}

static void a_blas_has_its_own_crossings_and_moves_none_of_the_loops(void **state) {
    (void)state;
    make_blas_sweep();
    assert_near(finding_value("break_even_blas/resident"), 64, 0);
    assert_near(finding_value("break_even_blas"), 128, 0);
    assert_near(finding_value("break_even_blas/startup"), 256, 0);
    assert_answer("break_even_blas", "From n=128.");
    assert_contains(finding_text("break_even_blas"), "beat OpenBLAS 0.3.21 (Zen) on 8 threads, warm");
    assert_contains(finding_text("break_even_blas"), "60.0 us (+-0.5%) and the BLAS 200 us");
    assert_contains(finding_text("break_even_blas"), "At n=128 the plain loop takes 3.00 ms");
    assert_null(strstr(finding_text("break_even_blas"), "no faster"));
    assert_null(strstr(finding_text("break_even_blas"), "Not every size"));
    assert_contains(finding_text("break_even"),
                    "on 8 threads? With start-up: From n=256. Warm with transfers: From n=128.");
    assert_near(finding_value("break_even"), 32, 0);
    assert_near(finding_value("break_even/matmul_warm"), 32, 0);
    assert_answer("break_even", "From n=32, for a matmul.");
}

static void a_size_at_which_the_blas_failed_is_named(void **state) {
    (void)state;
    make_blas_sweep();
    vb_record_remove(&made.records[4], "blas");
    assert_true(vb_values_set_text(&made.records[4].details.unmeasured, "blas", "wrong output"));
    assert_near(finding_value("break_even_blas"), 256, 0);
    assert_contains(finding_text("break_even_blas"),
                    "Not every size was compared: offload/matmul/n=128 has no blas: wrong output.");
}

static void a_blas_that_is_slower_than_the_loop_is_doubted(void **state) {
    (void)state;
    SWEEP(QUIET, 200);
    make_blas(500e3, "libblas.so.3", 0);
    assert_answer("break_even_blas", "Already at n=16.");
    assert_contains(finding_text("break_even_blas"), "libblas.so.3 on an unknown number of threads");
    assert_contains(finding_text("break_even_blas"), "no faster there, so it may be untuned");
    assert_answer("break_even", "Never, up to n=16, for a matmul.");
}

static void without_a_blas_one_finding_says_why(void **state) {
    (void)state;
    SWEEP(QUIET, 200, 50);
    assert_null(finding("break_even_blas"));
    for (size_t i = 0; i < made.record_count; i++)
        assert_true(vb_values_set_text(&made.records[i].details.unmeasured, "blas", "no BLAS"));
    assert_no_value("break_even_blas", "Not measured: offload/matmul/n=16 has no blas: no BLAS.");
    assert_null(finding("break_even_blas/resident"));
    assert_null(strstr(finding_text("break_even"), "BLAS"));
    assert_near(finding_value("break_even"), 32, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_share_is_that_of_the_largest_size),
        made_test(copies_as_long_as_the_kernel_are_the_same),
        made_test(a_share_needs_the_kernels_own_time),
        made_test(each_answer_has_its_own_crossing),
        made_test(an_add_has_answers_of_its_own),
        made_test(start_up_needs_a_cold_compile),
        made_test(without_start_up_only_that_answer_is_missing),
        made_test(never_is_an_answer_and_says_where_the_sizes_end),
        made_test(a_loop_that_was_not_run_is_not_compared),
        made_test(a_crossing_within_the_noise_says_so),
        made_test(a_lead_within_the_noise_is_no_crossing),
        made_test(a_crossing_must_hold_at_every_larger_size),
        made_test(one_round_decides_only_a_wide_gap),
        made_test(cases_without_figures_give_no_value),
        made_test(a_steady_tie_is_no_win),
        made_test(noise_does_not_end_a_lead),
        made_test(a_blas_has_its_own_crossings_and_moves_none_of_the_loops),
        made_test(a_size_at_which_the_blas_failed_is_named),
        made_test(a_blas_that_is_slower_than_the_loop_is_doubted),
        made_test(without_a_blas_one_finding_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
