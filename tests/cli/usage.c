// Help, selection, explanations and mistakes.
#include "program.h"

#include <vkbench/vkbench.h>

static void help_names_every_option(void **state) {
    (void)state;
    struct outcome help = run_vkbench("--help");
    assert_status(help, 0);
    assert_string_equal(help.err, "");
    assert_fits(help.out);
    for (const char *const *name = WORDS(
             "--all", "--filter", "--set", "--quick", "--list", "--device", "--queue-family", "--out",
             "--pipeline-cache", "--cold-cache", "--once", "--in-process", "--help", "--version", "devices",
             "explain", "show", "compare", "ab", "report", "--format", "--threshold", "--a", "--b");
         *name; name++)
        assert_contains(help.out, scratch_format("\n  %s ", *name));

    struct outcome bare = program_run((struct launch){0});
    assert_status(bare, 2);
    assert_string_equal(bare.out, "");
    assert_string_equal(bare.err, help.out);
}

static void version_is_printed(void **state) {
    (void)state;
    struct outcome version = run_vkbench("--version");
    assert_status(version, 0);
    assert_contains(version.out, scratch_format("vkbench %s (", vkbench_version()));
}

static void a_failed_write_is_an_error(void **state) {
    (void)state;
    for (const char *const *option = WORDS("--version", "--help", "--list"); *option; option++) {
        struct outcome outcome = program_run(
            (struct launch){WORDS("-c", "exec \"$0\" $1 >&-", VKBENCH_PATH, *option), .executable = "sh"});
        assert_status(outcome, 2);
        assert_contains(outcome.err, "cannot write the output");
    }
}

static const char *listed(const char *const *args) {
    struct outcome outcome =
        program_run((struct launch){args, WORDS("VK_DRIVER_FILES=none", "VK_ICD_FILENAMES=none")});
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void lists_are_narrowed_without_a_device(void **state) {
    (void)state;
    assert_contains(listed(WORDS("--list")), SMALL_CASE "\n");
    assert_string_equal(listed(WORDS("--list", "--quick", "--filter=matmul/naive")), SMALL_CASE "\n");
    // A star crosses slashes, and a case that two filters match is listed once.
    assert_string_equal(listed(WORDS("--list", "--filter", "mat*naive*f32,m=64,*", "--filter", SMALL_CASE)),
                        SMALL_CASE "\n");
    // Filters see the ids after --set, and cases made equal merge.
    assert_string_equal(listed(WORDS("--list", "--filter", "matmul/naive/*,m=3,*", "--set", "m=3", "--set",
                                     "n=1Ki,2^11", "--set", "k=5")),
                        "matmul/naive/type=f32,m=3,n=1024,k=5\nmatmul/naive/type=f32,m=3,n=2048,k=5\n");
}

static void mistakes_name_the_nearest(void **state) {
    (void)state;
    const struct {
        const char *const *args;
        const char *message;
    } mistakes[] = {
        {WORDS("--fliter", "x"), "did you mean \"--filter\""},
        {WORDS("--all", "--cold"), "did you mean \"--cold-cache\""},
        {WORDS("all"), "did you mean \"--all\""},
        {WORDS("devces"), "did you mean \"devices\""},
        {WORDS("inspect", "--all", "--push", "a=1"), "--push needs a shader file"},
        {WORDS("inspect", "a.comp", "--filter", "matmul"), "--filter is for the built-in cases"},
        {WORDS("inspect", "a.comp", "--quick"), "--quick is for the built-in cases"},
        {WORDS("shader"), "usage: vkbench shader FILE..."},
        {WORDS("--explain"), "did you mean \"explain\""},
        {WORDS("matmul"), "did you mean --filter 'matmul'"},
        {WORDS("--filter", "matmull/*"), "did you mean \"matmul/*\""},
        {WORDS("--filter", SMALL_CASE, "--filter", "reduce/shufle"), "did you mean \"reduce/shuffle\""},
        {WORDS("explain", "matmul/tild"), "did you mean \"matmul/tiled\""},
        {WORDS("--filter", "matmul/*", "--set", "tpye=f32"), "did you mean \"type\""},
        {WORDS("--filter", "reduce/*", "--set", "op=summ"), "did you mean \"sum\""},
        {WORDS("--filter", "matmul/*", "--set", "n=0"), "a whole number from 1"},
        {WORDS("--set", "n"), "axis=value"},
        {WORDS("--filter"), "--filter needs a value"},
        {WORDS("--out", "--quick"), "--out needs a value"},
        {WORDS("--all=yes"), "--all takes no value"},
        {WORDS("--once"), "nothing is selected"},
        {WORDS("--filter", SMALL_CASE, "--queue-family", "-1"), "--queue-family takes a whole number"},
        {WORDS("devices", "--quick"), "--quick does not apply to devices"},
        {WORDS("devices", "0"), "does not expect \"0\""},
        {WORDS("show"), "usage: vkbench show FILE"},
        {WORDS("show", "absent.json"), "cannot read absent.json"},
        {WORDS("show", "absent.json", "--format", "tabel"), "did you mean \"table\""},
        {WORDS("--filter", "\033[2J"), "\"?[2J\""},
    };
    for (size_t i = 0; i < VB_COUNT(mistakes); i++) {
        struct outcome outcome = program_run((struct launch){mistakes[i].args});
        assert_contains(outcome.err, mistakes[i].message);
        assert_status(outcome, 2);
        assert_string_equal(outcome.out, "");
    }
    assert_int_equal(scratch_glob("*", NULL), 0);
}

static void explain_gives_the_work_and_the_plan(void **state) {
    (void)state;
    const char *const *args = WORDS("explain", "matmul/naive/type=f32,m=3,n=5,k=7");
    struct outcome outcome = program_run((struct launch){args});
    assert_status(outcome, 0);
    assert_contains(outcome.out, "k=7: 210 FLOP");
    assert_contains(outcome.out, "On llvmpipe");
    assert_contains(outcome.out, " workgroups of ");

    const char *without_device = listed(args);
    assert_contains(without_device, "k=7: 210 FLOP");
    assert_contains(without_device, "There is no device");
    assert_fits(listed(WORDS("explain", "*")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(help_names_every_option),    scratch_test(version_is_printed),
        scratch_test(a_failed_write_is_an_error), scratch_test(lists_are_narrowed_without_a_device),
        scratch_test(mistakes_name_the_nearest),  scratch_test(explain_gives_the_work_and_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
