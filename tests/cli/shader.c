// One shader at a time, as a user runs it.
#include "cli/user.h"
#include "under_layer.h"

#include <sys/stat.h>

enum { SCALED = 64 * 64 };

static uint32_t want[SCALED];

static void lay_out_scale(void) {
    static uint32_t in[SCALED];
    for (uint32_t i = 0; i < SCALED; i++) {
        in[i] = i * 2654435761U;
        want[i] = in[i] * 3 + 7;
    }
    scratch_write("in.bin", in, sizeof in);
    scratch_write("want.bin", want, sizeof want);
    assert_int_equal(mkdir("lib", 0700), 0);
    copy_in(DATA("scale.comp"), "scale.comp");
    copy_in(DATA("lib/step.glsl"), "lib/step.glsl");
}

// It works in place, so it stays right only if every iteration sees in.bin.
#define SCALE_LINE                                                                                           \
    "vkbench shader scale.comp -D MUL=3 -I lib --spec 3=64 --push add=7 --groups 64,1,1 "                    \
    "--buffer 0=f32[1048576]:random --buffer 1.2=@in.bin --expect 1.2=@want.bin --dump 1.2=out.bin "         \
    "--bytes 8388608"

static void a_shader_is_checked_timed_and_saved(void **state) {
    (void)state;
    static const char *const metrics[] = {"pipeline", "pipeline_cached", "first_dispatch", "record",
                                          "submit",   "round_trip",      "execute"};
    lay_out_scale();
    struct outcome run = run_typed(".", SCALE_LINE);
    assert_status(run, 0);
    assert_file_holds("out.bin", want, sizeof want);
    assert_contains(run.out, "1 case: 1 verified.");
    assert_lacks(run.out, "Findings");
    assert_lacks(run.out, "Headline");
    assert_lacks(run.out, "Ranking");

    const char *path;
    assert_int_equal(scratch_glob("results/*/*/*.json", &path), 1);
    json_t *result = scratch_load(path);
    assert_contains(text_at(result, "cases.0.id"), "shader/scale");
    for (size_t i = 0; i < VB_COUNT(metrics); i++)
        assert_true(number_at(result, scratch_format("cases.0.metrics.%s.median", metrics[i])) > 0);
    double rate = 8388608e9 / number_at(result, "cases.0.metrics.execute.median");
    assert_near(number_at(result, "cases.0.rate.value") / rate, 1, 1e-3);
    assert_string_equal(text_at(result, "cases.0.rate.unit"), "B/s");

    json_t *verdicts = outcome_json(run_vkbench("compare", path, path, "--format", "json"));
    assert_string_equal(text_at(verdicts, "cases.0.id"), text_at(result, "cases.0.id"));
    assert_near(number_at(verdicts, "cases.0.ratio"), 1, 0);
}

static void a_wrong_output_exits_1_and_is_still_dumped(void **state) {
    (void)state;
    lay_out_scale();
    want[SCALED - 1] ^= 1;
    scratch_write("want.bin", want, sizeof want);
    want[SCALED - 1] ^= 1;
    struct outcome run = run_typed(".", SCALE_LINE " --quick --out run.json");
    assert_status(run, 1);
    assert_contains(run.out, "want.bin");
    assert_file_holds("out.bin", want, sizeof want);
    json_t *result = scratch_load("run.json");
    assert_string_equal(text_at(result, "cases.0.status"), "wrong");
    assert_null(json_at(result, "cases.0.rate"));
}

static void an_accumulator_shows_one_iteration_with_cold_caches(void **state) {
    (void)state;
    const uint32_t total = 1000 + 31 * 32 / 2;
    scratch_write("want.bin", &total, sizeof total);
    json_t *result = run_result("shader", DATA("count.comp"), "--groups", "2", "--buffer", "0=u32[1]:1000",
                                "--expect", "0=@want.bin", "--dump", "0=out.bin", "--cold-cache", "--once");
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_true(json_is_true(json_at(result, "sampling.cold_cache")));
    assert_file_holds("out.bin", &total, sizeof total);
}

static void a_missing_binding_exits_2_with_a_line_that_runs(void **state) {
    (void)state;
    copy_in(DATA("count.comp"), "count.comp");
    struct outcome refused = run_vkbench("shader", "count.comp");
    assert_status(refused, 2);
    assert_contains(refused.err, "Total");
    assert_int_equal(scratch_glob("results/*/*/*", NULL), 0);
    json_t *result =
        outcome_json(run_typed(".", scratch_format("%s --once --out -", command_in(refused.err))));
    assert_string_equal(text_at(result, "cases.0.status"), "unchecked");
}

static void hlsl_runs_by_its_entry_point(void **state) {
    (void)state;
    static const uint32_t odd[] = {1, 3, 5, 7, 9, 11, 13, 15};
    assert_status(program_run((struct launch){.executable = GLSLANG_PATH,
                                              .args = WORDS("-V", "-D", "-S", "comp", "-e", "twice",
                                                            DATA("twice.hlsl"), "-o", "twice.spv")}),
                  0);
    run_result("shader", "twice.spv", "--entry", "twice", "--buffer", "0=u32[8]:ramp", "--dump", "0=out.bin",
               "--once");
    assert_file_holds("out.bin", odd, sizeof odd);
}

static void images_a_uniform_block_and_an_address_reach_the_shader(void **state) {
    (void)state;
    static const float table[] = {1000, 2000, 3000, 4000};
    float image[2][4];
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 4; x++)
            image[y][x] = (float)(2 * (4 * y + x) + 10 * x + 100 * y) + table[x];
    scratch_write("table.bin", table, sizeof table);
    run_result("shader", DATA("resources.comp"), "--buffer", "0=r32f[4x2]:ramp", "--buffer", "1=r32f[4x2]",
               "--buffer", "values=@table.bin", "--push", "table=values", "--push", "gain=2", "--push",
               "slope=10,100", "--dump", "1=out.bin", "--once");
    assert_file_holds("out.bin", image, sizeof image);
}

static void a_crash_is_a_failed_case_and_leaves_an_old_dump_alone(void **state) {
    (void)state;
    scratch_write("out.bin", "old", 3);
    struct outcome run = program_run((struct launch){
        .args = WORDS("shader", DATA("count.comp"), "--groups", "54321", "--buffer", "0=u32[1]", "--dump",
                      "0=out.bin", "--once", "--out", "-"),
        .env = UNDER_LAYER("VKBENCH_CRASH_FROM=54321"),
    });
    assert_status(run, 1);
    json_t *result = scratch_json(run.out);
    assert_true(json_is_true(json_at(result, "complete")));
    assert_string_equal(text_at(result, "cases.0.status"), "failed");
    assert_contains(text_at(result, "cases.0.reason"), "signal");
    assert_contains(run.err, "nothing was dumped");
    assert_file_holds("out.bin", "old", 3);
}

static void inspect_takes_a_shader_with_no_buffers(void **state) {
    (void)state;
    struct outcome run = run_vkbench("inspect", DATA("count.comp"));
    assert_status(run, 0);
    assert_contains(run.out, "shader/count");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_shader_is_checked_timed_and_saved),
        scratch_test(a_wrong_output_exits_1_and_is_still_dumped),
        scratch_test(an_accumulator_shows_one_iteration_with_cold_caches),
        scratch_test(a_missing_binding_exits_2_with_a_line_that_runs),
        scratch_test(hlsl_runs_by_its_entry_point),
        scratch_test(images_a_uniform_block_and_an_address_reach_the_shader),
        scratch_test(a_crash_is_a_failed_case_and_leaves_an_old_dump_alone),
        scratch_test(inspect_takes_a_shader_with_no_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
