// Where a result goes, and reading it back.
#include "program.h"

#include <unistd.h>

#define BRIEF_RUN "--filter", SMALL_CASE, "--once"

static void assert_result_at(const char *path) {
    assert_string_equal(text_at(scratch_load(path), "cases.0.id"), SMALL_CASE);
}

static void tables_are_data_and_progress_is_not(void **state) {
    (void)state;
    struct outcome outcome = run_vkbench(BRIEF_RUN);
    const char *path;
    assert_status(outcome, 0);
    assert_int_equal(scratch_glob("results/*/*/*", NULL), 1);
    assert_int_equal(scratch_glob("results/mesa/llvmpipe*/2???????T??????Z-llvmpipe*.json", &path), 1);
    assert_result_at(path);

    const char *rest = outcome.out;
    for (const char *const *part = WORDS("Device   llvmpipe", "Driver", "This is a software device",
                                         "matmul/naive", "pipeline", "dispatch", "execution", "spread",
                                         "rate", "FLOP/s", "Headline", "1 verified", "Saved to ");
         *part; part++) {
        assert_contains(rest, *part);
        rest = strstr(rest, *part);
    }
    assert_string_equal(rest, scratch_format("Saved to %s\n", path));
    assert_contains(outcome.err, "vkbench: running matmul");
    assert_lacks(outcome.out, "running");
    assert_lacks(outcome.err, "FLOP/s");
    assert_null(strpbrk(outcome.out, "\033\r"));
    assert_null(strpbrk(outcome.err, "\033\r"));
}

static void json_is_alone_on_standard_output(void **state) {
    (void)state;
    for (const char *const *out = WORDS("-", "/dev/fd/1"); *out; out++) {
        struct outcome outcome = run_vkbench(BRIEF_RUN, "--out", *out);
        assert_string_equal(text_at(outcome_json(outcome), "cases.0.id"), SMALL_CASE);
        assert_contains(outcome.err, "Headline");
    }
    assert_int_equal(scratch_glob("*", NULL), 0);
}

static void closed_streams_do_not_disturb_a_run(void **state) {
    (void)state;
    struct outcome outcome = program_run(
        (struct launch){WORDS("-c", "exec \"$0\" \"$@\" 2>&-", VKBENCH_PATH, BRIEF_RUN, "--out", "a.json"),
                        .executable = "sh"});
    assert_status(outcome, 0);
    assert_result_at("a.json");
}

static void a_folder_gains_a_file_each_run(void **state) {
    (void)state;
    assert_status(run_vkbench(BRIEF_RUN, "--out", "new/folder/"), 0);
    assert_status(run_vkbench(BRIEF_RUN, "--out", "new/folder"), 0);
    assert_int_equal(scratch_glob("new/folder/mesa/*/*", NULL), 2);
    assert_int_equal(scratch_glob("new/folder/mesa/*/*.json", NULL), 2);
}

static void an_empty_file_is_a_placeholder(void **state) {
    (void)state;
    scratch_write("made by mktemp", "", 0);
    assert_status(run_vkbench(BRIEF_RUN, "--out", "made by mktemp"), 0);
    assert_result_at("made by mktemp");
    assert_int_equal(scratch_glob("*", NULL), 1);
}

// Permissions do not stop root, but these do.
static void a_bad_path_is_refused_before_the_run(void **state) {
    (void)state;
    scratch_write("taken", "mine", 4);
    for (const char *const *out = WORDS("taken", "taken/a.json", "taken/folder/", "absent/a.json"); *out;
         out++) {
        struct outcome outcome = run_vkbench(BRIEF_RUN, "--out", *out);
        assert_status(outcome, 2);
        assert_contains(outcome.err, scratch_format("%.*s", (int)strcspn(*out, "/"), *out));
        assert_lacks(outcome.err, "running");
        assert_string_equal(outcome.out, "");
    }
    assert_string_equal(scratch_read("taken", NULL), "mine");
    assert_int_equal(scratch_glob("*", NULL), 1);
}

static void a_full_disk_does_not_lose_the_result(void **state) {
    (void)state;
    if (access("/dev/full", W_OK))
        skip();
    assert_int_equal(symlink("/dev/full", "full"), 0);
    struct outcome outcome = run_vkbench(BRIEF_RUN, "--out", "full");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "cannot write full");
    assert_contains(outcome.out, "Saved to vkbench-rescued.json\n");
    assert_result_at("vkbench-rescued.json");
}

static void show_prints_what_the_run_did(void **state) {
    (void)state;
    struct outcome run = run_vkbench("--quick", "--filter", SMALL_CASE, "--filter",
                                     "reduce/atomic/type=u32,*", "--out", "a.json");
    struct outcome shown = run_vkbench("show", "a.json");
    assert_status(run, 0);
    assert_status(shown, 0);
    assert_string_equal(scratch_format("%sSaved to a.json\n", shown.out), run.out);

    struct outcome piped = program_run(
        (struct launch){WORDS("-c", "cat a.json | \"$0\" show -", VKBENCH_PATH), .executable = "sh"});
    assert_status(piped, 0);
    assert_string_equal(piped.out, shown.out);

    struct outcome narrowed = run_vkbench("show", "a.json", "--filter", "reduce/*");
    assert_status(narrowed, 0);
    assert_contains(narrowed.out, "reduce/atomic");
    assert_lacks(narrowed.out, "matmul");

    struct outcome mistyped = run_vkbench("show", "a.json", "--filter", "reduce", "--filter", "matmul/niave");
    assert_status(mistyped, 2);
    assert_contains(mistyped.err, "did you mean \"matmul/naive\"");

    scratch_write("cut.json", scratch_read("a.json", NULL), 500);
    struct outcome cut = run_vkbench("show", "cut.json");
    assert_status(cut, 2);
    assert_contains(cut.err, "cut.json: the file is truncated");
    assert_string_equal(cut.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(tables_are_data_and_progress_is_not),
        scratch_test(json_is_alone_on_standard_output),
        scratch_test(closed_streams_do_not_disturb_a_run),
        scratch_test(a_folder_gains_a_file_each_run),
        scratch_test(an_empty_file_is_a_placeholder),
        scratch_test(a_bad_path_is_refused_before_the_run),
        scratch_test(a_full_disk_does_not_lose_the_result),
        scratch_test(show_prints_what_the_run_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
