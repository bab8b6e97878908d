// A driver that crashes or hangs as it compiles, in a submit, or at exit.
#include "runner/partial.h"

#include <sys/stat.h>
#include <unistd.h>

// In a folder of its own, so that several can wait out their deadlines together.
static struct program start_in(const char *place, const char *way) {
    assert_int_equal(mkdir(place, 0700) || chdir(place), 0);
    struct program program = program_start((struct launch){
        WORDS(THREE_FAMILIES, "--timeout", "10", "--out", "a.json"),
        UNDER_LAYER(scratch_format("VKBENCH_FAULT_IN=%s", place), scratch_format("VKBENCH_FAULT_BY=%s", way),
                    "VKBENCH_FAULT_AFTER=a.json", "VKBENCH_FAULT_TIMES=1")});
    assert_int_equal(chdir(".."), 0);
    return program;
}

static void assert_second_fails_alone(struct program program, const char *path, const char *reason) {
    assert_status(program_finish(program), 1);
    json_t *result = scratch_load(path);
    assert_holds(result, true, "vfv");
    assert_contains(text_at(result, "cases.1.reason"), reason);
    assert_int_equal(json_object_size(json_at(result, "cases.1.metrics")), 0);
}

static void assert_each_place(const char *way, const char *compiling, const char *submitting,
                              const char *closing) {
    struct program compile = start_in("compile", way), submit = start_in("submit", way),
                   leaving = start_in("exit", way);
    assert_second_fails_alone(compile, "compile/a.json", compiling);
    assert_second_fails_alone(submit, "submit/a.json", submitting);
    struct outcome outcome = program_finish(leaving);
    assert_status(outcome, 0);
    assert_contains(outcome.err, closing);
    assert_holds(scratch_load("exit/a.json"), true, "vvv");
}

static void crashes(void **state) {
    (void)state;
    assert_each_place("crash", "the worker crashed while compiling: it was killed by signal 11",
                      "the worker crashed: it was killed by signal 11",
                      "(Segmentation fault) while closing the device");
}

// There the worker's exit status is lost, so only its silence shows the crash.
static void a_crash_at_exit_shows_in_a_program_that_ignores_sigchld(void **state) {
    (void)state;
    const char *const *args =
        WORDS("--ignore-signal=CHLD", VKBENCH_PATH, "--filter", FIRST, "--once", "--out", "-");
    struct outcome clean = program_run((struct launch){args, .executable = "env"});
    assert_status(clean, 0);
    assert_lacks(clean.err, "while closing the device");
    struct outcome crashed = program_run((struct launch){
        args, UNDER_LAYER("VKBENCH_FAULT_IN=exit", "VKBENCH_FAULT_BY=crash", "VKBENCH_FAULT_TIMES=1"),
        .executable = "env"});
    assert_status(crashed, 0);
    assert_contains(crashed.err, "while closing the device");
}

static void hangs(void **state) {
    (void)state;
    assert_each_place("hang", "the worker hung while compiling: it gave no answer in 10",
                      "the worker hung: it gave no answer in 10", "was killed while closing the device");
}

#define FOUR_KERNELS "reduce/*/type=f32,op=sum,n=65536*"

static struct outcome run_with_fault(const char *place, const char *way, const char *times) {
    remove("faults");
    remove("a.json");
    return program_run((struct launch){
        WORDS("--filter", FIRST, "--filter", FOUR_KERNELS, "--filter", THIRD, "--quick", "--once", "--out",
              "a.json"),
        UNDER_LAYER(scratch_format("VKBENCH_FAULT_IN=%s", place), scratch_format("VKBENCH_FAULT_BY=%s", way),
                    scratch_format("VKBENCH_FAULT_TIMES=%s", times), "VKBENCH_FAULT_AFTER=a.json")});
}

static void three_losses_in_a_row_stop_the_run(void **state) {
    (void)state;
    for (const char *const *way = WORDS("crash", "loss"); *way; way++) {
        struct outcome outcome = run_with_fault("submit", *way, "3");
        assert_status(outcome, 1);
        assert_contains(outcome.err, "the run stopped after losses in a row in 3 different kernels");
        assert_contains(outcome.err, "give --resume a.json");
        assert_holds(scratch_load("a.json"), false, "vfff");
    }
    // The failures are results, and stay.
    assert_status(run_vkbench("--resume", "a.json"), 1);
    assert_holds(scratch_load("a.json"), true, "vfffvv");
}

static void two_do_not(void **state) {
    (void)state;
    assert_status(run_with_fault("submit", "crash", "2"), 1);
    assert_holds(scratch_load("a.json"), true, "vffvvv");
}

static void crashes_in_compiling_do_not(void **state) {
    (void)state;
    assert_status(run_with_fault("compile", "crash", "4"), 1);
    assert_holds(scratch_load("a.json"), true, "vffffv");
}

static void losses_in_one_kernel_do_not(void **state) {
    (void)state;
    assert_status(
        program_run((struct launch){
            WORDS("--filter", "atomic/latency", "--set", "steps=1,2,3,4,5", "--once", "--out", "a.json"),
            UNDER_LAYER("VKBENCH_FAULT_IN=submit", "VKBENCH_FAULT_BY=crash", "VKBENCH_FAULT_TIMES=4")}),
        1);
    assert_holds(scratch_load("a.json"), true, "ffffv");
}

static void a_bad_timeout_is_refused(void **state) {
    (void)state;
    for (const char *const *seconds = WORDS("0", "-1", "nan", "1e99", "5s", ""); *seconds; seconds++) {
        struct outcome outcome = run_vkbench(THREE_FAMILIES, "--timeout", *seconds);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "--timeout");
    }
    assert_status(run_vkbench(THREE_FAMILIES, "--timeout", "5", "--in-process"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(crashes),
        scratch_test(a_crash_at_exit_shows_in_a_program_that_ignores_sigchld),
        scratch_test(hangs),
        scratch_test(three_losses_in_a_row_stop_the_run),
        scratch_test(two_do_not),
        scratch_test(crashes_in_compiling_do_not),
        scratch_test(losses_in_one_kernel_do_not),
        scratch_test(a_bad_timeout_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
