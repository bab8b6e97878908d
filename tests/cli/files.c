// A command loses none of the user's files, and saves nothing private.
#include "user.h"

#include <sys/stat.h>
#include <unistd.h>

#define STORED SOURCE_DIR "/tests/end_to_end/released/stored/steady.json"
#define SHADER " s.comp --buffer 0=@data.raw "

static void write_text(const char *path, const char *text) {
    scratch_write(path, text, strlen(text));
}

static void write_inputs(void) {
    write_text("s.comp", "#version 450\n#include \"body.inc\"\n");
    write_text("body.inc", "layout(binding = 0) buffer B { uint b[]; };\nvoid main() { b[0] += 1; }\n");
    write_text("data.raw", "12345678");
    write_text("m.json", "{\"version\": 1, \"shader\": \"s.comp\", \"buffers\": {\"0\": \"@data.raw\"}}");
    copy_in(STORED, "a.json");
}

static void assert_refused(const char *arguments, const char *part) {
    struct outcome outcome = run_typed(".", scratch_format("vkbench %s", arguments));
    assert_status(outcome, 2);
    assert_contains(outcome.err, part);
    assert_string_equal(outcome.out, "");
}

static void assert_kept(const char *path, const char *arguments, const char *part) {
    size_t size;
    const char *before = scratch_read(path, &size);
    assert_refused(arguments, part);
    assert_file_holds(path, before, size);
}

static void no_output_replaces_an_input(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"s.comp", "inspect s.comp --out ./s.comp"},
        {"s.comp", "inspect s.comp --out soft"},
        {"body.inc", "inspect s.comp --out hard"},
        {"s.comp", "inspect m.json --out s.comp"},
        {"m.json", "ab m.json --out m.json"},
        {"data.raw", "ab" SHADER "--out data.raw"},
        {"body.inc", "tune" SHADER "-D A=1,2 --out body.inc"},
        {"data.raw", "tune m.json -D A=1,2 --out data.raw"},
        {"body.inc", "shader" SHADER "--dump 0=body.inc"},
        {"data.raw", "shader" SHADER "--pipeline-cache data.raw"},
        {"m.json", "show - --out m.json < m.json"},
    };
    write_inputs();
    assert_true(!symlink("s.comp", "soft") && !link("body.inc", "hard"));
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_kept(rows[i][0], rows[i][1], "would overwrite the input");
    assert_refused("shader" SHADER "--dump 0=x --out x", "would both go to x");
    assert_refused("shader" SHADER "--dump 0=x --pipeline-cache x", "would both go to x");
    assert_refused("--quick --out x --pipeline-cache ./x", "would both go to ./x");
}

static void no_output_replaces_a_result_or_a_tuning(void **state) {
    (void)state;
    write_inputs();
    const char *whole = scratch_read("a.json", NULL);
    const char *const *damaged = WORDS(scratch_format("<<<<<<< HEAD\n%s", whole), whole + 40, "{\"form",
                                       "vkbench: running\n{\"format\": 1, \"cases\": []}");
    for (; *damaged; damaged++) {
        write_text("old.json", *damaged);
        assert_kept("old.json", "show a.json --out old.json", "old.json holds a result");
    }
    scratch_write("old.json", (char[64]){0}, 64);
    assert_kept("old.json", "compare a.json a.json --out old.json", "old.json holds a result");
    assert_kept("a.json", "shader" SHADER "--dump 0=a.json", "a.json holds a result");
    assert_kept("a.json", "--quick --pipeline-cache a.json", "a.json holds a result");
    write_text("tuning.json", "{\"tuning_format\": 1, \"entr");
    assert_kept("tuning.json", "show a.json --out tuning.json", "holds a saved tuning");
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    (void)state;
    static const mode_t modes[] = {0600, 0666, 0750};
    for (size_t i = 0; i < VB_COUNT(modes); i++) {
        struct stat status;
        write_text("table", "old");
        assert_int_equal(chmod("table", modes[i]), 0);
        assert_status(run_vkbench("show", (STORED), "--out", "table"), 0);
        assert_contains(scratch_read("table", NULL), "llvmpipe");
        assert_int_equal(stat("table", &status), 0);
        assert_int_equal(status.st_mode & 0777, modes[i]);
    }
}

static void the_extension_chooses_the_format(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"show a.json", "x.CSV", "csv"},
        {"show a.json", "x.md", "markdown"},
        {"show a.json", "x.json", "gbench"},
        {"show a.json", "x.txt", "table"},
        {"compare a.json a.json", "x.json", "json"},
        {"show a.json --format table", "y.csv", "table"},
    };
    write_inputs();
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        assert_status(run_typed(".", scratch_format("vkbench %s --out %s", rows[i][0], rows[i][1])), 0);
        struct outcome named =
            run_typed(".", scratch_format("vkbench %s --format %s", rows[i][0], rows[i][2]));
        assert_string_equal(scratch_read(rows[i][1], NULL), named.out);
    }
    assert_refused("tune --quick --out z.html", "asks for html");
    // These took any name in the released version, so they only warn.
    struct outcome outcome = run_typed(".", "vkbench inspect s.comp --out z.json");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "z.json will not hold json, because inspect writes plain text");
    outcome = run_typed(".", "vkbench --filter memory/copy --quick --once --out z.csv");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "z.csv will not hold csv, because a run saves its result as JSON");
    assert_status(run_typed(".", "vkbench show z.csv"), 0);
}

static void every_list_refuses_thousands_commas(void **state) {
    (void)state;
    write_inputs();
    write_text("commas.json", "{\"version\": 1, \"shader\": \"s.comp\", \"groups\": \"1,024\"}");
    assert_refused("--list --set n=1,024", "--set: 1,024 looks like a number with thousands commas");
    assert_refused("shader commas.json", "groups: 1,024 looks like");
    for (const char *const *flag =
             WORDS("--param N=1,024", "-D N=1,024", "--spec 0=1,024", "--push n=1,024", "--groups 1,024",
                   "--invocations 1,024", "--buffer '0=u32[1,024]'", "--expect 0=1,024");
         *flag; flag++)
        assert_refused(scratch_format("shader s.comp %s", *flag), "write 1024.");
    struct outcome listed = run_vkbench("--list", "--filter", "memory/copy", "--set", "bytes=16, 384");
    assert_string_equal(listed.out, "memory/copy/bytes=16\nmemory/copy/bytes=384\n");
}

static void a_result_holds_no_home_folder_or_secret(void **state) {
    (void)state;
    write_inputs();
    struct outcome outcome = run_typed(
        ".", "export HOME=/srv/jdoe VK_SERVICE_AUTH=hunter2 MESA_OPTIONS=token=hunter2; vkbench shader" SHADER
             "--once --out - -D DIR=/srv/jdoe/x -D API_TOKEN=hunter2a,hunter2b -D KEY_BITS=32 "
             "--compile-option=-DSECRET=hunter2 --compile-option=-DAT=/home/jdoe --name /srv/jdoe/s "
             "--label mesa=/srv/jdoe/mesa --label password=hunter2");
    json_t *result = outcome_json(outcome);
    assert_lacks(outcome.out, "jdoe");
    assert_lacks(outcome.out, "hunter2");
    assert_string_equal(text_at(result, "labels.mesa"), "~/mesa");
    assert_string_equal(text_at(result, "cases.0.values.DIR"), "~/x");
    assert_contains(text_at(result, "cases.0.id"), "API_TOKEN=hidden,");
    assert_string_equal(text_at(result, "cases.1.values.API_TOKEN"), "hidden-2");
    assert_near(number_at(result, "cases.0.values.KEY_BITS"), 32, 0);
    assert_contains(outcome.err, "a label is saved as password=hidden");
}

static void a_hint_is_near_or_absent(void **state) {
    (void)state;
    write_inputs();
    write_text("key.json", "{\"version\": 1, \"shader\": \"s.comp\", \"colour\": 1}");
    for (const char *const *line =
             WORDS("run", "--banana", "show a.json --format xml", "show a.json --filter banana",
                   "--filter banana", "--filter matmul --set banana=1", "--filter matmul --set type=banana",
                   "shader key.json", ("shader" SHADER "--buffer banana=u32"));
         *line; line++) {
        struct outcome outcome = run_typed(".", scratch_format("vkbench %s", *line));
        assert_status(outcome, 2);
        assert_lacks(outcome.err, "did you mean");
    }
    assert_refused("show a.json --format md", "did you mean \"markdown\"?");
    assert_refused("--filter sum", "did you mean \"*sum*\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(no_output_replaces_an_input),
        scratch_test(no_output_replaces_a_result_or_a_tuning),
        scratch_test(a_replaced_file_keeps_its_permissions),
        scratch_test(the_extension_chooses_the_format),
        scratch_test(every_list_refuses_thousands_commas),
        scratch_test(a_result_holds_no_home_folder_or_secret),
        scratch_test(a_hint_is_near_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
