// A run that is stopped from outside, or that cannot write. The driver hangs meanwhile, with a deadline
// beyond the tests' deadline, so a stop that waited for it would fail.
#include "runner/partial.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN THREE_FAMILIES, "--timeout", "3600", "--out", "a.json"

static void assert_stopped(struct program program, pid_t worker, int signal, const char *statuses) {
    assert_true(worker > 0);
    struct outcome outcome = program_finish(program);
    assert_status(outcome, 128 + signal);
    assert_contains(outcome.err, "give --resume a.json");
    assert_true(kill(worker, 0) == -1 && errno == ESRCH);
    assert_holds(scratch_load("a.json"), false, statuses);
    assert_status(run_vkbench("--resume", "a.json"), 0);
    assert_holds(scratch_load("a.json"), true, "vvv");
    assert_int_equal(remove("a.json"), 0);
}

static void by_a_signal(void **state) {
    (void)state;
    for (const int *signal = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *signal; signal++) {
        struct program program = start_with_fault((struct launch){WORDS(RUN), HANGING_LATER});
        pid_t worker = program_child(program);
        assert_int_equal(kill(program.id, *signal), 0);
        assert_stopped(program, worker, *signal, "v");
    }
}

static void before_any_case_is_finished(void **state) {
    (void)state;
    struct program program = start_with_fault(
        (struct launch){WORDS(RUN), UNDER_LAYER("VKBENCH_FAULT_IN=compile", "VKBENCH_FAULT_BY=hang",
                                                "VKBENCH_FAULT_TIMES=1")});
    pid_t worker = program_child(program);
    assert_int_equal(kill(-program.id, SIGINT), 0);
    assert_stopped(program, worker, SIGINT, "");
}

static void by_a_closed_pipe(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    assert_true(reader >= 0);
    struct program program = start_with_fault(
        (struct launch){WORDS("-c", "exec \"$0\" \"$@\" >pipe", VKBENCH_PATH, RUN), HANGING_LATER, "sh"});
    pid_t worker = program_child(program);
    close(reader);
    assert_stopped(program, worker, SIGPIPE, "v");
}

static void on_a_terminal(void **state) {
    (void)state;
    setenv("TERM", "xterm", true);
    unsetenv("NO_COLOR");
    struct program program = program_start((struct launch){WORDS(RUN), HANGING_LATER, .columns = 100});
    for (size_t faults = 0; !faults; poll(NULL, 0, 5))
        if (scratch_glob("faults", NULL))
            scratch_read("faults", &faults);
    assert_int_equal(kill(-program.id, SIGINT), 0);
    const char *screen = program_finish(program).out, *bar = "", *colour = "none";
    for (const char *at = screen; *at; at++) {
        bar = strncmp(at, "\r[", 2) ? bar : at;
        colour = *at != '\033' || at[2] == 'K' ? colour : at;
    }
    assert_contains(bar, "\r\033[K");
    assert_memory_equal(colour, "\033[0m", 4);
    assert_lacks(screen, "\033[?"); // no mode is ever set, so even SIGKILL leaves the cursor as it was
    assert_memory_equal(screen + strlen(screen) - 1, "\n", 1);
}

static void assert_no_orphan_lives(void) {
    while (wait(NULL) > 0)
        continue;
    assert_int_equal(errno, ECHILD);
}

// The moments are spread over the run by how much it has done, and then by up to 15 ms.
static void by_sigkill_at_any_moment(void **state) {
    (void)state;
    static const char *const stages[] = {"running matmul", "running reduce", "running atomic"};
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    assert_status(run_vkbench("--filter", FIRST, "--once", "--out", "old/"), 0);
    const char *old_path;
    assert_int_equal(scratch_glob("old/*/*/*.json", &old_path), 1);
    const char *old = scratch_read(old_path, NULL);
    for (int moment = 0; moment < 12; moment++) {
        struct program program = program_start((struct launch){WORDS(THREE_FAMILIES, "--out", "old/")});
        program_await(program, stages[moment % 3]);
        poll(NULL, 0, moment / 3 * 5);
        kill(program.id, SIGKILL);
        program_finish(program);
        assert_no_orphan_lives();
        assert_string_equal(scratch_read(old_path, NULL), old);
        assert_int_equal(rename(old_path, "aside"), 0);
        const char *path;
        size_t left = scratch_glob("old/*/*/*.json", &path);
        assert_in_range(left, moment % 3 > 0, 1);
        if (left) {
            json_t *first = json_at(scratch_load(path), "cases.0");
            assert_status(run_vkbench("--resume", path), 0);
            assert_holds(scratch_load(path), true, "vvv");
            assert_true(json_equal(json_at(scratch_load(path), "cases.0"), first));
            assert_int_equal(remove(path), 0);
        }
        // A kill between naming a finished file and moving it leaves that name, but never half a file.
        while (scratch_glob("old/*/*/*", &path)) {
            assert_non_null(scratch_load(path));
            assert_int_equal(remove(path), 0);
        }
        assert_int_equal(rename("aside", old_path), 0);
    }
}

// A limit on the size of a file stands in for the disk. Our streams are files too, so they go to a pipe.
static struct outcome run_with_room(size_t bytes) {
    const char *script =
        scratch_format("set -o pipefail; prlimit --fsize=%zu \"$0\" \"$@\" 2>&1 | cat", bytes);
    return program_run((struct launch){WORDS("-c", script, VKBENCH_PATH, RUN), .executable = "bash"});
}

static void by_a_full_disk(void **state) {
    (void)state;
    size_t one, three;
    assert_status(run_vkbench("--filter", FIRST, "--once", "--out", "one.json"), 0);
    assert_status(run_vkbench(THREE_FAMILIES, "--out", "three.json"), 0);
    scratch_read("one.json", &one);
    scratch_read("three.json", &three);
    assert_int_equal(remove("one.json") || remove("three.json"), 0);

    struct outcome outcome = run_with_room(0);
    assert_status(outcome, 2);
    assert_contains(outcome.out, "cannot write a.json");
    assert_lacks(outcome.out, "running");
    assert_int_equal(scratch_glob("*.json*", NULL), 0);

    outcome = run_with_room(one + (three - one) / 3);
    assert_status(outcome, 2);
    assert_contains(outcome.out, "the run goes on without a checkpoint");
    assert_contains(outcome.out, "a.json still holds the last checkpoint");
    assert_contains(outcome.out, "3 verified");
    assert_int_equal(scratch_glob("*.json*", NULL), 1);
    assert_holds(scratch_load("a.json"), false, "v");
    assert_status(run_vkbench("--resume", "a.json"), 0);
    assert_holds(scratch_load("a.json"), true, "vvv");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(by_a_signal),
        scratch_test(before_any_case_is_finished),
        scratch_test(by_a_closed_pipe),
        scratch_test(on_a_terminal),
        scratch_test(by_sigkill_at_any_moment),
        scratch_test(by_a_full_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
