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

static void excludes_only_take_away(void **state) {
    (void)state;
    const char *rest = listed(WORDS("--list", "--exclude", "memory/*", "--exclude", "reduce"));
    assert_contains(rest, SMALL_CASE "\n");
    assert_lacks(rest, "memory/");
    assert_lacks(rest, "reduce/");
    // No larger case takes the place of the smallest, and an exclude may name what was not selected.
    assert_string_equal(listed(WORDS("--list", "--quick", "--filter", "matmul/naive", "--exclude", SMALL_CASE,
                                     "--exclude", "memory", "--filter", "atomic/latency/steps=64")),
                        "atomic/latency/steps=64\n");
    assert_string_equal(listed(WORDS("--list", "--filter", "matmul/naive", "--set", "m=3,7", "--set", "n=1",
                                     "--set", "k=1", "--exclude", "*,m=7,*")),
                        "matmul/naive/type=f32,m=3,n=1,k=1\n");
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
        {WORDS("ab", "--push", "a=1"), "--push needs a shader file: vkbench ab FILE"},
        {WORDS("ab", "a.comp", "--filter", "matmul"), "--filter is for the built-in cases"},
        {WORDS("ab", "a.comp", "b.comp", "c.comp"), "does not expect \"c.comp\""},
        {WORDS("tune", "a.comp", "--tuning", "."), "--tuning is for the built-in cases"},
        {WORDS("inspect", "--compile-option", "--nan-clamp"), "--compile-option needs a shader file"},
        {WORDS("shader"), "usage: vkbench shader FILE..."},
        {WORDS("--explain"), "did you mean \"explain\""},
        {WORDS("matmul"), "did you mean --filter 'matmul'"},
        {WORDS("--filter", "matmull/*"), "did you mean \"matmul/*\""},
        {WORDS("--filter", SMALL_CASE, "--filter", "reduce/shufle"), "did you mean \"reduce/shuffle\""},
        {WORDS("explain", "matmul/tild"), "did you mean \"matmul/tiled\""},
        {WORDS("--filter", "matmul/*", "--set", "tpye=f32"), "did you mean \"type\""},
        {WORDS("--filter", "reduce/*", "--set", "op=summ"), "did you mean \"sum\""},
        {WORDS("--filter", "matmul/*", "--set", "n=0"), "a whole number from 1"},
        {WORDS("--list", "--filter", "!memory/*"), "give --exclude 'memory/*'"},
        {WORDS("show", "absent.json", "--filter", "!memory"), "give --exclude 'memory'"},
        {WORDS("--exclude", "!memory"), "give --filter 'memory'"},
        {WORDS("--exclude", "memroy/*"),
         "--exclude: no case matches \"memroy/*\"; did you mean \"memory/*\""},
        {WORDS("--exclude", "*"), "--exclude leaves out every case"},
        {WORDS("--all", "--rounds", "0"), "--rounds takes a whole number from 1 to 1000"},
        {WORDS("--all", "--samples", "1001"), "--samples takes a whole number from 1 to 1000"},
        {WORDS("--all", "--rounds", "13", "--samples", "1000"), "13 rounds of 1000 samples are too many"},
        {WORDS("--all", "--once", "--rounds", "2"), "--once times a single iteration, so --rounds"},
        {WORDS("--all", "--pause", "-1"), "--pause takes seconds"},
        {WORDS("--all", "--memory-type", "32"), "--memory-type takes a whole number from 0 to 31"},
        {WORDS("--all", "--label", "fan"), "--label: write KEY=VALUE"},
        {WORDS("--all", "--label", "=off"), "--label: write KEY=VALUE"},
        {WORDS("--all", "--label", "a=1", "--label", "ab=2", "--label", "a=3"), "\"a\" is given twice"},
        {WORDS("--all", "--label", "a=1\n2"), "has a control character"},
        {WORDS("--all", "--label", "a=caf\xe9"), "is not UTF-8"},
        {WORDS("--all", "--label", scratch_format("%065d=1", 0)), "a key has at most 64 bytes"},
        {WORDS("--all", "--label", scratch_format("a=%0257d", 0)), "a value has at most 256 bytes"},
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
        scratch_test(excludes_only_take_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
