// An output that is damaged after the very last dispatch of a run makes its case wrong.
#include "layer/modules/damage.h"
#include "harness/trusted.h"

// A steady device makes the same number of submits in every run.
#define STEADY "VKBENCH_DELAY_EXECUTE=1.5", "VKBENCH_STEADY=1"

// Runs with damage after submit `after`, or with none for 0.
typedef struct outcome runner(const char *const *args, size_t after);

static const char *tally_setting(void) {
    scratch_write("tally", "", 0);
    return scratch_format("VKBENCH_DAMAGE_TALLY=%s/tally", scratch_folder());
}

static struct outcome run_whole(const char *const *args, size_t after) {
    return program_run((struct launch){
        args, UNDER_LAYER(STEADY, tally_setting(), scratch_format("VKBENCH_DAMAGE_AFTER=%zu", after))});
}

static struct outcome run_side_b(const char *const *args, size_t after) {
    const char *side = scratch_format("VKBENCH_DAMAGE_AFTER=%zu '%s'", after, tally_setting());
    return program_run((struct launch){
        WORDS("ab", "--quick", "--format", "json", "--threshold", "99999", "--filter", args[0], "--b", side),
        UNDER_LAYER(STEADY)});
}

// A clean run counts the submits. A busy machine can change their number, and then both runs are made again.
static json_t *damaged_last(runner *run, const char *const *args) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        size_t clean, damaged;
        assert_status(run(args, 0), 0);
        scratch_read("tally", &clean);
        struct outcome outcome = run(args, clean);
        scratch_read("tally", &damaged);
        if (damaged != clean)
            continue;
        assert_status(outcome, 1);
        return json_at(scratch_json(outcome.out), "cases.0");
    }
    fail_msg("%s", "no two runs made the same number of submits");
    return NULL;
}

static void assert_wrong(const char *const *args) {
    json_t *record = damaged_last(run_whole, args);
    assert_string_equal(text_at(record, "status"), "wrong");
    assert_contains(text_at(record, "reason"), "wrong output");
    assert_null(json_at(record, "rate"));
    assert_int_equal(json_object_size(json_at(record, "metrics")), 0);
}

static void of_a_kernel(void **state) {
    (void)state;
    assert_wrong(WORDS("--filter", TINY_CASE, "--quick", "--out", "-"));
}

static void of_a_host_benchmark(void **state) {
    (void)state;
    assert_wrong(WORDS("--filter", "offload/add/n=1024", "--once", "--out", "-"));
    assert_wrong(WORDS("--filter", "dispatch/wait/by=block", "--quick", "--out", "-"));
}

static void of_a_users_shader(void **state) {
    (void)state;
    const char *source = "#version 450\n"
                         "layout(local_size_x = 4) in;\n"
                         "layout(binding = 0) buffer B { uint b[]; };\n"
                         "void main() { b[gl_LocalInvocationIndex] += 7; }\n";
    const uint32_t wanted[] = {7, 7, 7, 7};
    scratch_write("add.comp", source, strlen(source));
    scratch_write("want.bin", wanted, sizeof wanted);
    assert_wrong(WORDS("shader", "add.comp", "--invocations", "4", "--buffer", "0=u32[4]:zero", "--expect",
                       "0=@want.bin", "--once", "--out", "-"));
}

static void on_one_side_of_ab(void **state) {
    (void)state;
    json_t *judged = damaged_last(run_side_b, WORDS(TINY_CASE));
    assert_string_equal(text_at(judged, "verdict"), "incomparable");
    assert_contains(text_at(judged, "reason"), "wrong on side B");
    assert_false(json_is_number(json_at(judged, "ratio")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(of_a_kernel),
        scratch_test(of_a_host_benchmark),
        scratch_test(of_a_users_shader),
        scratch_test(on_one_side_of_ab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
