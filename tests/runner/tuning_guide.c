// Runs the commands of docs/guide/tuning-a-kernel.md, at small sizes. Each workgroup has a planted cost, so
// the tiled kernel is the faster one on any machine.
#include "cli/user.h"
#include "layer/modules/planted.h"

#define EXAMPLES SOURCE_DIR "/examples/shaders/matmul"

static const char *replaced(const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    return at ? scratch_format("%.*s%s%s", (int)(at - text), text, to, at + strlen(from)) : text;
}

static struct outcome run_small(const char *line) {
    // A full run with a rate would also measure the ceilings, which takes long.
    line = replaced(line, " --flops '2*N*N*N'", " --once");
    line = replaced(line, "N=256,1024", "N=16,40");
    line = replaced(line, "N=1024", "N=40");
    line = replaced(line, "--budget 120", "--budget 1");
    line = replaced(line, "--quick", "--once");
    line = replaced(line, "vkbench ab", "vkbench ab --rounds 2");
    const char *script = scratch_format("vkbench() { \"$0\" \"$@\"; }; %s", line);
    return program_run((struct launch){.executable = "sh",
                                       .args = WORDS("-c", script, VKBENCH_PATH),
                                       .env = UNDER_LAYER("VKBENCH_GROUP_COST=0.1")});
}

static void the_guides_commands_work(void **state) {
    (void)state;
    for (const char *const *name = WORDS("naive.comp", "naive.json", "tiled.comp", "tiled.json"); *name;
         name++)
        copy_in(scratch_format(EXAMPLES "/%s", *name), *name);
    const char *const expected[] = {"unchecked", "unchecked", "(verified)", "faster", "verified"};
    const char *at = scratch_read(SOURCE_DIR "/docs/guide/tuning-a-kernel.md", NULL);
    for (size_t i = 0; i < VB_COUNT(expected); i++) {
        at = strstr(at, "```sh\n");
        assert_non_null(at);
        at += strlen("```sh\n");
        struct outcome outcome = run_small(scratch_format("%.*s", (int)strcspn(at, "`"), at));
        assert_status(outcome, 0);
        assert_contains(outcome.out, expected[i]);
    }
    assert_null(strstr(at, "```sh\n"));
    const char *candidates = scratch_read("candidates.csv", NULL);
    assert_contains(candidates, ",1,verified,");
    assert_lacks(candidates, ",wrong,");
}

static void the_examples_run_as_their_comments_say(void **state) {
    (void)state;
    for (const char *const *name = WORDS("naive.comp", "tiled.comp"); *name; name++) {
        const char *line = command_in(scratch_read(scratch_format(EXAMPLES "/%s", *name), NULL));
        json_t *result = outcome_json(run_typed(EXAMPLES, scratch_format("%s --once --out -", line)));
        assert_int_equal(json_array_size(json_at(result, "cases")), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_guides_commands_work),
        scratch_test(the_examples_run_as_their_comments_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
