// A worker or a subprocess that crashes or hangs, and a run that is interrupted.
#include "program.h"

#include "runner/schedule/run.h"
#include "runner/selection/select.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define VICTIM "matmul/naive/type=f32,m=2,n=2,k=2"

// A case's progress is reported before it is predicted, before it is prepared, and before each round.
enum { PREPARING = 2, SECOND_ROUND = 4 };

struct fault {
    int signal, moment;
    struct vb_client *client;
    int reports;
    pid_t worker;
};

static void injected_fault(void *context, const struct vb_progress *progress) {
    struct fault *fault = context;
    fault->client->deadline = 0;
    if (strcmp(progress->id, VICTIM) || ++fault->reports != fault->moment)
        return;
    fault->worker = (pid_t)fault->client->process.id;
    assert_true(fault->worker > 0);
    assert_int_equal(kill(fault->worker, fault->signal), 0);
    // Short for this request alone, so that a busy machine fails no other.
    if (fault->signal == SIGSTOP)
        fault->client->deadline = 100 * VB_MS;
}

static void assert_gone(pid_t worker) {
    assert_true(kill(worker, 0) == -1 && errno == ESRCH);
}

static void assert_fails_alone(struct fault fault, const char *reason) {
    const char *filters[] = {TINY_CASE, VICTIM, "matmul/naive/type=f32,m=3,n=3,k=3"};
    struct vb_run run = {
        .settings = {.queue_family = VB_ANY_QUEUE_FAMILY, .seed = 1, .sampling = VB_SAMPLING_QUICK},
        .client = {.executable = VKBENCH_PATH},
        .progress = injected_fault,
        .context = &fault,
    };
    struct vb_cases cases;
    struct vb_error error;
    fault.client = &run.client;
    assert_ok(vb_select(&(struct vb_selection){.filters = {filters, VB_COUNT(filters)}}, &cases, &error),
              error);
    assert_ok(vb_run_open(&run, &error) && vb_run_cases(&run, &cases, &error), error);
    assert_gone(fault.worker);
    assert_true(run.result.complete);
    assert_int_equal(run.result.record_count, 3);
    assert_int_equal(vb_result_count(&run.result, VB_VERIFIED), 2);
    for (size_t i = 0; i < run.result.record_count; i++) {
        const struct vb_record *record = &run.result.records[i];
        bool victim = !strcmp(record->id, VICTIM);
        assert_int_equal(record->status, victim ? VB_FAILED : VB_VERIFIED);
        assert_int_equal(vb_record_figure(record, NULL).rounds, victim ? 0 : 3);
        if (victim)
            assert_contains(record->reason, reason);
    }
    assert_ok(vb_client_close(&run.client, &error), error);
    vb_run_free(&run);
    vb_cases_free(&cases);
}

static void a_crash_fails_one_case(void **state) {
    (void)state;
    assert_fails_alone((struct fault){SIGKILL, PREPARING}, "the worker crashed: it was killed by signal 9");
    assert_fails_alone((struct fault){SIGKILL, SECOND_ROUND},
                       "the worker crashed: it was killed by signal 9");
}

static void a_hang_fails_one_case(void **state) {
    (void)state;
    assert_fails_alone((struct fault){SIGSTOP, SECOND_ROUND}, "the worker hung: it gave no answer in 100 ms");
}

// Finishes the small case, and returns as seconds of other work begin.
static struct program start_long_run(const char *more, const char *option) {
    struct program program = program_start(
        (struct launch){WORDS("--filter", SMALL_CASE, "--filter", more, "--out", "a.json", option)});
    program_await(program, "running reduce");
    return program;
}

static void a_failed_case_sets_the_status(void **state) {
    (void)state;
    struct program program = start_long_run("reduce/sh*n=65536,*", "--quick");
    pid_t worker = program_child(program);
    assert_true(worker > 0);
    assert_int_equal(kill(worker, SIGKILL), 0);
    struct outcome outcome = program_finish(program);
    assert_status(outcome, 1);
    assert_contains(outcome.out, "\nFailed\n  reduce/");
    assert_contains(outcome.out, " verified, 1 failed.");
    assert_true(json_is_true(json_at(scratch_load("a.json"), "complete")));
}

static void assert_interrupted(struct program program, int signal) {
    struct outcome outcome = program_finish(program);
    assert_status(outcome, 128 + signal);
    assert_contains(outcome.err, "interrupted");
    json_t *result = scratch_load("a.json");
    assert_true(json_is_false(json_at(result, "complete")));
    assert_string_equal(text_at(result, "cases.0.id"), SMALL_CASE);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    struct outcome shown = run_vkbench("show", "a.json");
    assert_status(shown, 0);
    assert_contains(shown.out, "The run was not completed.");
    assert_lacks(shown.out, "Failed");
    assert_int_equal(remove("a.json"), 0);
}

static void an_interrupt_keeps_what_was_finished(void **state) {
    (void)state;
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < VB_COUNT(signals); i++) {
        struct program program = start_long_run("reduce/*", NULL);
        pid_t worker = program_child(program);
        assert_true(worker > 0);
        assert_int_equal(kill(-program.id, signals[i]), 0); // the whole job, as Ctrl-C does
        assert_interrupted(program, signals[i]);
        assert_gone(worker);
    }
}

static void in_process_has_no_worker_and_can_be_interrupted(void **state) {
    (void)state;
    struct program program = start_long_run("reduce/*", "--in-process");
    assert_int_equal(program_child(program), 0);
    assert_int_equal(kill(program.id, SIGINT), 0);
    assert_interrupted(program, SIGINT);
}

static void assert_orphan_was_killed(pid_t id) {
    int status = 0;
    kill(id, SIGCONT);
    assert_int_equal(waitpid(id, &status, 0), id);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void a_worker_dies_with_its_supervisor(void **state) {
    (void)state;
    // The orphan becomes our child. It is stopped, so that it cannot notice the closed channel and exit.
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    struct program program = start_long_run("reduce/*", NULL);
    pid_t worker = program_child(program);
    assert_true(worker > 0);
    assert_int_equal(kill(worker, SIGSTOP), 0);
    assert_int_equal(kill(program.id, SIGKILL), 0);
    assert_status(program_finish(program), -SIGKILL);
    assert_orphan_was_killed(worker);
}

// As /proc shows it: 'T' if it is stopped, and 0 if it is gone.
static char state_of(pid_t id) {
    char state = 0;
    FILE *file = fopen(scratch_format("/proc/%d/stat", id), "r");
    if (!file)
        return 0;
    bool read = fscanf(file, "%*s %*s %c", &state) == 1;
    fclose(file);
    return read ? state : '\0';
}

struct family {
    struct program program;
    pid_t worker, subprocess;
};

// Returns with a subprocess stopped in the middle of its work, and the worker's temporary folder in place.
static struct family catch_fresh_process(void) {
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    assert_int_equal(mkdir("tmp", 0700), 0);
    struct family family = {program_start((struct launch){
        WORDS("--filter", "pipeline/caches/shader=large", "--filter", SMALL_CASE, "--out", "a.json"),
        WORDS(scratch_format("TMPDIR=%s/tmp", scratch_folder()))})};
    program_await(family.program, "running pipeline");
    family.worker = program_child(family.program);
    assert_true(family.worker > 0);
    for (char state = 0; state != 'T'; poll(NULL, 0, 2)) {
        assert_true(state_of(family.worker));
        family.subprocess = program_child((struct program){family.worker});
        // The driver's threads show that it is past its own start.
        if (!family.subprocess ||
            scratch_glob(scratch_format("/proc/%d/task/*", family.subprocess), NULL) < 2)
            continue;
        kill(family.subprocess, SIGSTOP);
        while ((state = state_of(family.subprocess)) && state != 'T' && state != 'Z')
            poll(NULL, 0, 1);
    }
    assert_int_equal(scratch_glob("tmp/*/driver", NULL), 1);
    return family;
}

static void assert_first_case_failed(struct family family, const char *reason) {
    assert_status(program_finish(family.program), 1);
    json_t *result = scratch_load("a.json");
    assert_string_equal(text_at(result, "cases.0.status"), "failed");
    assert_contains(text_at(result, "cases.0.reason"), reason);
    assert_contains(text_at(result, "cases.0.reason"), "killed by signal 9");
    assert_string_equal(text_at(result, "cases.1.status"), "verified");
    assert_null(json_at(result, "findings.0.value"));
    assert_gone(family.worker);
    assert_int_equal(scratch_glob("tmp/*", NULL), 0);
}

static void a_fresh_process_that_dies_fails_one_case(void **state) {
    (void)state;
    struct family family = catch_fresh_process();
    assert_int_equal(kill(family.subprocess, SIGKILL), 0);
    assert_first_case_failed(family, "a fresh process failed");
    assert_gone(family.subprocess);
}

static void a_fresh_process_dies_with_its_worker(void **state) {
    (void)state;
    struct family family = catch_fresh_process();
    assert_int_equal(kill(family.worker, SIGKILL), 0);
    assert_first_case_failed(family, "the worker crashed");
    assert_orphan_was_killed(family.subprocess);
}

static void an_interrupt_leaves_no_fresh_process_and_no_folder(void **state) {
    (void)state;
    struct family family = catch_fresh_process();
    assert_int_equal(kill(-family.program.id, SIGINT), 0);
    assert_status(program_finish(family.program), 128 + SIGINT);
    assert_gone(family.worker);
    assert_orphan_was_killed(family.subprocess);
    assert_int_equal(scratch_glob("tmp/*", NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_crash_fails_one_case),
        scratch_test(a_hang_fails_one_case),
        scratch_test(a_failed_case_sets_the_status),
        scratch_test(an_interrupt_keeps_what_was_finished),
        scratch_test(in_process_has_no_worker_and_can_be_interrupted),
        scratch_test(a_worker_dies_with_its_supervisor),
        scratch_test(a_fresh_process_that_dies_fails_one_case),
        scratch_test(a_fresh_process_dies_with_its_worker),
        scratch_test(an_interrupt_leaves_no_fresh_process_and_no_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
