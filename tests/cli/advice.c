// What `vkbench shader` suggests and warns of, and how it compiles.
#include "cli/user.h"

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

static const char *compile_hlsl(const char *path) {
    const char *entry = ends_with(path, "twice.hlsl") ? "twice" : "main";
    assert_status(program_run((struct launch){
                      .executable = GLSLANG_PATH,
                      .args = WORDS("-V", "-D", "-S", "comp", "-e", entry, path, "-o", "hlsl.spv")}),
                  0);
    return "hlsl.spv";
}

// An unknown name makes vkbench suggest a command, even for a shader that needs no flag.
static const char *suggestion_for(const char *file, const char *flags) {
    struct outcome refused =
        run_typed(".", scratch_format("vkbench shader '%s' %s --push no_such_member=1", file, flags));
    assert_status(refused, 2);
    const char *advice = strstr(refused.err, "A command to start from:");
    if (!advice)
        fail_msg("%s gets no suggestion:\n%s", file, refused.err);
    return command_in(advice ? advice : "");
}

// There is no such device, so nothing runs. vkbench finds that out only after it has accepted the shader's
// flags.
static void assert_accepted(const char *command) {
    struct outcome run = run_typed(".", scratch_format("%s --device no-such-device", command));
    if (!strstr(run.err, "no-such-device"))
        fail_msg("%s\nis refused:\n%s", command, run.err);
}

static void the_suggestion_for_every_shader_is_accepted(void **state) {
    (void)state;
    struct outcome found =
        program_run((struct launch){.executable = "find",
                                    .args = WORDS((SOURCE_DIR "/tests"), (SOURCE_DIR "/examples"), "-name",
                                                  "*.comp", "-o", "-name", "*.hlsl")});
    assert_status(found, 0);
    size_t count = 0;
    for (const char *line = found.out; *line; line += strcspn(line, "\n") + 1) {
        const char *path = scratch_format("%.*s", (int)strcspn(line, "\n"), line);
        // These are copies of shaders that are elsewhere.
        if (strstr(path, "/tests/end_to_end/"))
            continue;
        const char *flags = scratch_format("-D MUL=3 -D SCALE=float -I '%s'", DATA("lib"));
        bool is_hlsl = ends_with(path, ".hlsl");
        assert_accepted(is_hlsl ? suggestion_for(compile_hlsl(path), "") : suggestion_for(path, flags));
        count++;
    }
    assert_true(count >= 15);
    // The check can fail: a command that lacks a binding is refused before the device is sought.
    assert_lacks(run_vkbench("shader", DATA("count.comp"), "--device", "no-such-device").err,
                 "no-such-device");
}

static void a_block_and_its_member_may_have_one_name(void **state) {
    (void)state;
    static const uint32_t want[] = {7, 10, 13, 16};
    run_result("shader", compile_hlsl(DATA("same_name.hlsl")), "--buffer", "0=u32[4]", "--push", "ubo.add=7",
               "--push", "ubo.ubo.scale=0,3", "--dump", "0=out.bin", "--once");
    assert_file_holds("out.bin", want, sizeof want);
}

#define NAMESAKES                                                                                            \
    "vkbench shader namesakes.comp --buffer '0=u32[4]' --push source.size=0,1 --push 1.2.size=0,0,2 "        \
    "--push push.size=3 --dump 0=out.bin --once --out - "

static void constants_that_share_an_id_are_warned_of_until_it_is_given(void **state) {
    (void)state;
    static const uint32_t one[] = {4123, 0, 0, 0}, all[] = {4123, 4123, 4123, 4123};
    copy_in(DATA("namesakes.comp"), "namesakes.comp");
    struct outcome run = run_typed(".", NAMESAKES);
    assert_contains(run.err, "different defaults");
    assert_contains(run.err, "0=4");
    assert_file_holds("out.bin", one, sizeof one);
    assert_lacks(run_typed(".", NAMESAKES "--spec BLOCK=4").err, "different defaults");
    assert_file_holds("out.bin", all, sizeof all);
    assert_contains(suggestion_for("namesakes.comp", ""), " --spec 0=4 ");
}

static void constants_and_members_take_expressions(void **state) {
    (void)state;
    static const uint32_t want[] = {2053, 2053, 0, 0};
    run_result("shader", DATA("namesakes.comp"), "--param", "M=6", "--spec", "BLOCK=M/3", "--buffer",
               "0=u32[4]", "--push", "source.size=0,0", "--push", "1.2.size=0,0,M-1", "--push",
               "push.size=BLOCK+1", "--dump", "0=out.bin", "--once");
    assert_file_holds("out.bin", want, sizeof want);
}

static void optimising_changes_the_code_and_the_id_but_not_the_output(void **state) {
    (void)state;
    static const uint32_t want[] = {4123, 4123, 4123, 4123};
    copy_in(DATA("namesakes.comp"), "namesakes.comp");
    json_t *plain = outcome_json(run_typed(".", NAMESAKES "--spec 0=4"));
    remove("out.bin");
    json_t *optimised = outcome_json(run_typed(".", NAMESAKES "--spec 0=4 -O"));
    assert_file_holds("out.bin", want, sizeof want);
    assert_contains(text_at(optimised, "cases.0.id"), "optimise=yes");
    assert_lacks(text_at(plain, "cases.0.id"), "optimise");
    assert_string_not_equal(text_at(plain, "cases.0.spirv"), text_at(optimised, "cases.0.spirv"));
    struct outcome run = run_typed(".", "export VKBENCH_SPIRV_OPT=./absent; " NAMESAKES "-O");
    assert_int_not_equal(run.status, 0);
    assert_contains(run.err, "VKBENCH_SPIRV_OPT");
}

static void compile_options_reach_the_compiler_and_the_suggestion(void **state) {
    (void)state;
    copy_in(DATA("namesakes.comp"), "namesakes.comp");
    // Without names, members go by their offsets.
    const char *command =
        suggestion_for("namesakes.comp", "-O --compile-option -g0 --compile-option=--target-env=vulkan1.2");
    assert_contains(command,
                    "--compile-option=-g0 --compile-option=--target-env --compile-option=vulkan1.2 -O");
    assert_contains(command, "--push push.@0=1");
    json_t *result = outcome_json(run_typed(".", scratch_format("%s --once --out -", command)));
    assert_contains(text_at(result, "cases.0.id"), "compile=-g0_--target-env_vulkan1.2");
    static const char *const refused[] = {"'-g -o kept'", "'--DepFile kept'", "--no-such-option"};
    for (size_t i = 0; i < VB_COUNT(refused); i++)
        assert_status(run_typed(".", scratch_format(NAMESAKES "--compile-option=%s", refused[i])), 2);
    assert_int_equal(scratch_glob("kept", NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_suggestion_for_every_shader_is_accepted),
        scratch_test(a_block_and_its_member_may_have_one_name),
        scratch_test(constants_that_share_an_id_are_warned_of_until_it_is_given),
        scratch_test(constants_and_members_take_expressions),
        scratch_test(optimising_changes_the_code_and_the_id_but_not_the_output),
        scratch_test(compile_options_reach_the_compiler_and_the_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
