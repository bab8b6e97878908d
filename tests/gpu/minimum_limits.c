// A device that offers little gives right answers, and skips with reasons.
#include "benches/running.h"
#include "layer/modules/minimum.h"
#include "validation.h"

// For this process and those that it starts.
static void start_validated_minimum(void) {
    validation_start();
    layer_start();
    setenv("VKBENCH_MINIMUM_LIMITS", "1", true);
}

static int leave(void **state) {
    unsetenv("VK_INSTANCE_LAYERS");
    unsetenv("VKBENCH_MINIMUM_LIMITS");
    return scratch_leave(state);
}

static json_t *case_in(json_t *result, const char *start) {
    size_t i;
    json_t *record;
    json_array_foreach (json_at(result, "cases"), i, record) {
        if (!strncmp(text_at(record, "id"), start, strlen(start)))
            return record;
    }
    fail_msg("%s did not run", start);
    return NULL;
}

static void assert_verified(json_t *result, const char *const *starts) {
    for (; *starts; starts++) {
        json_t *record = case_in(result, *starts);
        if (strcmp(text_at(record, "status"), "verified"))
            fail_msg("%s: %s", *starts, text_at(record, "reason"));
    }
}

static void assert_skipped(json_t *result, const char *start, const char *reason) {
    assert_string_equal(text_at(case_in(result, start), "status"), "skipped");
    assert_contains(text_at(case_in(result, start), "reason"), reason);
}

static void validation_holds_us_to_the_minimum(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    struct vb_case bench_case = case_of("reduce/shared", "n=4096,workgroup=256");
    start_validated_minimum();
    context_open(&settings);
    assert_false(case_plans(&bench_case, &context.caps));
    context.caps.max_invocations = 256;
    assert_right(&bench_case);
    vb_context_close(&context);
    assert_contains(validation_log(), "maxComputeWorkGroup");
}

static void the_least_of_everything(void **state) {
    (void)state;
    start_validated_minimum();
    // With --max-time, which cases run does not depend on how busy the machine is.
    // The validation layer leaks, and is unloaded too early to be suppressed by name.
    struct outcome run =
        program_run((struct launch){WORDS("--all", "--quick", "--once", "--max-time", "10", "--out", "-"),
                                    WORDS("VKBENCH_MINIMUM_HOST=uncached", "VKBENCH_MINIMUM_HEAP=128",
                                          "VKBENCH_TIMESTAMPS_NONE=1", "LSAN_OPTIONS=detect_leaks=0")});
    json_t *result = outcome_json(run);
    assert_string_equal(validation_log(), "");
    assert_lacks(run.out, " returned VK_");
    assert_near(number_at(result, "device.limits.workgroup"), 128, 0);
    assert_verified(result, WORDS("startup/first_call", "pipeline/caches", "dispatch/batch", "offload/add",
                                  "memory/read", "memory/download", "alu/fma/type=f32",
                                  "matmul/naive/type=f32", "matmul/tiled/type=f32", "reduce/shared",
                                  "atomic/global/type=u32", "atomic/histogram"));
    assert_skipped(result, "reduce/shuffle", "shuffle");
    assert_skipped(result, "alu/fma/type=f16", "lacks");
    assert_contains(run.err, "host clock");
}

static void a_small_heap_skips_what_cannot_fit(void **state) {
    (void)state;
    json_t *result = outcome_json(program_run(
        (struct launch){WORDS("--filter", "memory/copy", "--set", "bytes=1Mi,1536Ki,2Mi,2560Ki,3Mi,32Mi",
                              "--once", "--out", "-"),
                        UNDER_LAYER("VKBENCH_MINIMUM_HOST=uncached", "VKBENCH_MINIMUM_HEAP=12")}));
    for (int i = 0; i < 5; i++)
        assert_string_equal(text_at(result, scratch_format("cases.%d.status", i)), "verified");
    assert_skipped(result, "memory/copy/bytes=33554432", "memory");
    assert_lacks(text_at(result, "cases.5.reason"), "vkAllocateMemory");
}

static void only_non_coherent_memory(void **state) {
    (void)state;
    const char *const *env = UNDER_LAYER("VKBENCH_MINIMUM_HOST=noncoherent");
    json_t *result = outcome_json(
        program_run((struct launch){WORDS("--filter", "startup/*", "--filter", "pipeline/*", "--filter",
                                          "dispatch/*", "--filter", "offload/*", "--filter", "memory/*load/*",
                                          "--filter", SMALL_CASE, "--quick", "--once", "--out", "-"),
                                    env}));
    assert_verified(result, WORDS("startup/first_call", "startup/warmed_call", "pipeline/caches",
                                  "dispatch/wait", "dispatch/split", "dispatch/batch", "offload/add",
                                  "offload/matmul", "memory/upload", "memory/download", SMALL_CASE));
    result = outcome_json(program_run(
        (struct launch){WORDS("--filter", "dispatch/wait/by=memory", "--once", "--out", "-"), env}));
    assert_skipped(result, "dispatch/wait", "both cached and coherent");

    const float ramp[] = {0, 2, 4, 6, 8, 10, 12, 14};
    scratch_write("want.bin", ramp, sizeof ramp);
    result = outcome_json(program_run((struct launch){
        WORDS("shader", (SOURCE_DIR "/tests/cli/shaders/resources.comp"), "--buffer", "0=r32f[4x2]:ramp",
              "--buffer", "1=r32f[4x2]", "--buffer", "values=f32[4]", "--push", "table=values", "--push",
              "gain=2", "--expect", "1=@want.bin", "--once", "--out", "-"),
        env}));
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
}

// The device gives a run 32 MiB. A variant has two buffers of 6 MiB, and a copy to restore one of them.
static void a_pair_of_variants_is_sized_with_its_copies(void **state) {
    (void)state;
    json_t *result = outcome_json(program_run((struct launch){
        WORDS("shader", (SOURCE_DIR "/examples/shaders/saxpy.comp"), "--spec", "0=32,64", "--invocations",
              "64", "--push", "a=2", "--push", "n=64", "--buffer", "0=f32[1536Ki]:random", "--buffer",
              "1=f32[1536Ki]:random", "--quick", "--out", "-"),
        UNDER_LAYER("VKBENCH_MINIMUM_HOST=cached", "VKBENCH_MINIMUM_HEAP=64")}));
    assert_contains(text_at(result, "ranking.variants.1.reason"), "the pair needs 36 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(validation_holds_us_to_the_minimum, scratch_enter, leave),
        cmocka_unit_test_setup_teardown(the_least_of_everything, scratch_enter, leave),
        scratch_test(a_small_heap_skips_what_cannot_fit),
        scratch_test(only_non_coherent_memory),
        scratch_test(a_pair_of_variants_is_sized_with_its_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
