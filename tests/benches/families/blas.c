// The BLAS that offload/matmul is held against. Most tests need no device: this program serves as the process
// of each sample.
#include "benches/offload/blas.h"
#include "base/cores.h"
#include "benches/cases.h"
#include "benches/offload/blas_library.h"
#include "program.h"
#include "runner/worker/client.h"

#define STAND_IN(kind) STAND_IN_BLAS_DIR "/libstand_in_blas_" kind ".so"

static struct vb_context context;

// Of the last case that was sampled.
static struct vb_record record;

static int start(void **state) {
    context = (struct vb_context){.settings = {.sampling = VB_SAMPLING_ONCE, .deadline = 90 * VB_SECOND},
                                  .run_fresh = vb_client_run_subprocess};
    unsetenv("STAND_IN_BLAS");
    unsetenv("OMP_NUM_THREADS");
    unsetenv("LD_LIBRARY_PATH");
    setenv("STAND_IN_BLAS_LOG", "log", true);
    setenv(VB_BLAS_VARIABLE, STAND_IN("OPENBLAS"), true);
    return scratch_enter(state);
}

static int finish(void **state) {
    vb_record_free(&record);
    return scratch_leave(state);
}

static void sample(const char *size) {
    struct vb_case bench_case = case_of("offload/matmul", size);
    struct vb_host_job job = {&context, &bench_case};
    struct vb_blas_rounds rounds = {0};
    vb_record_free(&record);
    record = (struct vb_record){.status = VB_VERIFIED};
    for (size_t round = 0; round < context.settings.sampling.rounds; round++) {
        struct vb_readings readings = {0};
        vb_blas_round(&rounds, &job, &readings);
        for (size_t i = 0; i < readings.count; i++)
            assert_true(vb_reading_store(&record, &readings.list[i], &readings.list[i].value, 1));
    }
}

static const char *reason(void) {
    const char *text = vb_values_text(&record.details.unmeasured, "blas");
    return text ? text : "";
}

// `threads` is -1 where the result must give no number.
static void assert_timed(const char *name, double threads) {
    assert_string_equal(reason(), "");
    assert_true(vb_record_figure(&record, "blas").median > 0);
    assert_string_equal(vb_values_text(&record.details.observed, "blas_library"), name);
    assert_near(vb_values_number(&record.details.observed, "blas_threads", -1), threads, 0);
}

static void assert_missing(const char *part) {
    assert_contains(reason(), part);
    assert_null(vb_record_find(&record, "blas"));
}

static size_t count_loads(void) {
    size_t count = 0;
    for (const char *at = scratch_glob("log", NULL) ? scratch_read("log", NULL) : ""; *at; at++)
        count += *at == '\n';
    return count;
}

static void each_kind_of_library_is_called_and_named(void **state) {
    (void)state;
    static const char *const kinds[][2] = {{STAND_IN("OPENBLAS"), "OpenBLAS 0.3.99 (Zen)"},
                                           {STAND_IN("MKL"), "MKL 2024.2"},
                                           {STAND_IN("BLIS"), "BLIS 0.9.0 (zen3)"}};
    for (size_t i = 0; i < VB_COUNT(kinds); i++) {
        setenv(VB_BLAS_VARIABLE, kinds[i][0], true);
        sample("n=33");
        assert_timed(kinds[i][1], vb_usable_cores());
    }
    setenv(VB_BLAS_VARIABLE, STAND_IN("FORTRAN"), true);
    sample("n=33");
    assert_timed("libstand_in_blas_FORTRAN.so", -1);
}

static void the_users_thread_count_stands(void **state) {
    (void)state;
    setenv("OMP_NUM_THREADS", "37", true);
    sample("n=1");
    assert_timed("OpenBLAS 0.3.99 (Zen)", 37);
}

static void a_planted_delay_shows_and_thins_out_the_rounds(void **state) {
    (void)state;
    setenv("STAND_IN_BLAS", "slow", true);
    context.settings.sampling = VB_SAMPLING_FULL;
    sample("n=1");
    // The first process makes at least five products, so twelve like it would take five times the allowance.
    struct vb_figure figure = vb_record_figure(&record, "blas");
    assert_true(figure.median >= 20 * VB_MS);
    assert_int_equal(figure.rounds, 3);
    assert_int_equal(count_loads(), 3);
    assert_string_equal(vb_record_find(&record, "blas")->note, "it was timed in one round of every 5");
}

static void a_library_that_would_take_too_long_is_not_timed(void **state) {
    (void)state;
    setenv("STAND_IN_BLAS", "crawl", true);
    sample("n=200");
    assert_missing("beyond the time budget of 2.00 s: predicted");
}

static void a_faulty_library_gets_no_time_and_no_second_try(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"load", "killed by signal 9"}, {"crash", "killed by signal 9"}, {"idle", "wrong output"},
        {"lazy", "wrong output"},       {"inexact", "C[0][0]"},
    };
    context.settings.sampling = VB_SAMPLING_QUICK;
    for (size_t i = 0; i < VB_COUNT(faults); i++) {
        setenv("STAND_IN_BLAS", faults[i][0], true);
        sample("n=64");
        assert_missing(faults[i][1]);
        assert_int_equal(count_loads(), i + 1);
    }
    assert_contains(reason(), "from OpenBLAS 0.3.99");
}

static void a_bad_choice_is_explained_and_nothing_takes_its_place(void **state) {
    (void)state;
    scratch_write("text.so", "not a library", 13);
    const char *const choices[][2] = {
        {"none", "VKBENCH_BLAS is none"},
        {"/home/someone/libtypo.so", "cannot use libtypo.so, from VKBENCH_BLAS: cannot open"},
        {"./text.so", "cannot use text.so, from VKBENCH_BLAS: file too short"},
        {"libm.so.6", "it has neither cblas_sgemm nor sgemm_"},
        {scratch_folder(), "names a folder"},
    };
    for (size_t i = 0; i < VB_COUNT(choices); i++) {
        setenv(VB_BLAS_VARIABLE, choices[i][0], true);
        sample("n=16");
        assert_missing(choices[i][1]);
        assert_lacks(reason(), "someone");
    }
}

// The loader stops at the first file of a name, so empty files hide the system's libraries.
static void the_search_passes_over_broken_files_and_may_find_none(void **state) {
    (void)state;
    const char *last = "";
    for (const char *const *file = vb_blas_files; *file; file++) {
        last = *file;
        scratch_write(last, "", 0);
    }
    setenv("LD_LIBRARY_PATH", scratch_folder(), true);
    setenv(VB_BLAS_VARIABLE, "", true);
    sample("n=16");
    assert_missing("no BLAS could be opened; install OpenBLAS, or name a library in VKBENCH_BLAS");

    size_t size;
    const char *bytes = scratch_read(STAND_IN("FORTRAN"), &size);
    scratch_write(last, bytes, size);
    sample("n=16");
    assert_timed("libblas.so.3", -1);
}

static void the_systems_openblas_is_found_and_right(void **state) {
    (void)state;
    setenv(VB_BLAS_VARIABLE, "libopenblas.so.0", true);
    sample("n=1");
    if (*reason() && !getenv("CI"))
        skip();
    unsetenv(VB_BLAS_VARIABLE);
    unsetenv("GOTO_NUM_THREADS");
    static const char *const sizes[] = {"n=17", "n=129"};
    for (unsigned i = 0; i < VB_COUNT(sizes); i++) {
        unsigned threads = VB_MIN(i + 1, vb_usable_cores());
        setenv("OPENBLAS_NUM_THREADS", scratch_format("%u", threads), true);
        sample(sizes[i]);
        assert_string_equal(reason(), "");
        const char *name = vb_values_text(&record.details.observed, "blas_library");
        assert_contains(name, "OpenBLAS 0.");
        assert_timed(name, threads);
    }
}

#define ONE_CASE "--filter", "offload/matmul/n=16"

static void a_run_names_the_library_and_keeps_it_from_the_device(void **state) {
    (void)state;
    setenv("OMP_NUM_THREADS", "3", true);
    json_t *result = run_result(ONE_CASE, "--quick");
    assert_int_equal(json_array_size(json_at(result, "cases.0.metrics.blas.rounds")), 3);
    assert_string_equal(text_at(result, "cases.0.observed.blas_library"), "OpenBLAS 0.3.99 (Zen)");
    assert_near(number_at(result, "cases.0.observed.blas_threads"), 3, 0);
    json_t *findings = json_at(result, "findings");
    assert_contains(text_at(json_array_get(findings, json_array_size(findings) - 1), "text"),
                    "beat OpenBLAS 0.3.99 (Zen) on 3 threads");
    assert_string_equal(scratch_read("log", NULL), "alone\nalone\nalone\n");
}

static void assert_only_the_blas_is_missing(json_t *result, const char *part) {
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_true(number_at(result, "cases.0.metrics.c_loop.median") > 0);
    assert_null(json_at(result, "cases.0.metrics.blas"));
    assert_contains(text_at(result, "cases.0.unmeasured.blas"), part);
}

static void a_crash_costs_no_other_figure(void **state) {
    (void)state;
    setenv("STAND_IN_BLAS", "crash", true);
    assert_only_the_blas_is_missing(run_result(ONE_CASE, "--once"), "crashed");
}

static void no_library_is_loaded_in_process_or_between_pairs(void **state) {
    (void)state;
    assert_only_the_blas_is_missing(run_result(ONE_CASE, "--once", "--in-process"), "in-process");
    assert_int_equal(count_loads(), 0);
    // Each side first runs the case once by itself.
    struct outcome paired = run_vkbench("ab", ONE_CASE, "--rounds", "1", "--a", "", "--b", "SIDE=b");
    assert_contains(paired.out, "offload/matmul");
    assert_int_equal(count_loads(), 2);
}

// This comes last, because the process remembers the hang.
static void only_one_case_waits_for_a_library_that_hangs(void **state) {
    (void)state;
    setenv("STAND_IN_BLAS", "hang", true);
    context.settings.deadline = VB_SECOND;
    sample("n=16");
    assert_missing("it gave no answer in 500 ms, and was killed. If it is only slow, raise --timeout");
    sample("n=32");
    assert_missing("the BLAS hung on another case");
}

#define blas_test(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(int argc, char **argv) {
    if (argc > 1 && !strcmp(argv[1], VB_WORKER_ARGUMENT))
        return !vb_worker_serve();
    const struct CMUnitTest tests[] = {
        blas_test(each_kind_of_library_is_called_and_named),
        blas_test(the_users_thread_count_stands),
        blas_test(a_planted_delay_shows_and_thins_out_the_rounds),
        blas_test(a_library_that_would_take_too_long_is_not_timed),
        blas_test(a_faulty_library_gets_no_time_and_no_second_try),
        blas_test(a_bad_choice_is_explained_and_nothing_takes_its_place),
        blas_test(the_search_passes_over_broken_files_and_may_find_none),
        blas_test(the_systems_openblas_is_found_and_right),
        blas_test(a_run_names_the_library_and_keeps_it_from_the_device),
        blas_test(a_crash_costs_no_other_figure),
        blas_test(no_library_is_loaded_in_process_or_between_pairs),
        blas_test(only_one_case_waits_for_a_library_that_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
