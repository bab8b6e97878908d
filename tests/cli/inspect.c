// vkbench inspect, on a driver with statistics and on one without.
#include "benches/cases.h"
#include "gpu/opening.h"
#include "harness/bench_instance.h"
#include "result_json.h"
#include "under_layer.h"

#include <signal.h>
#include <sys/wait.h>

#define PEAK "alu/fma/type=f32,n=4096,steps=2048"

static void it_prints_what_the_driver_gives(void **state) {
    (void)state;
    struct outcome outcome =
        run_vkbench("inspect", "--filter", PEAK, "--filter", "alu/fma/type=f32,n=8,steps=8");
    assert_status(outcome, 0);
    assert_fits(outcome.out);
    assert_contains(outcome.out, "2 compiled, 0 skipped, 0 failed");
    if (!on_driver("radv")) {
        assert_contains(outcome.out, "This driver gives no statistics");
        assert_lacks(outcome.out, "registers");
        return;
    }
    assert_contains(outcome.out, "subgroup 64, registers ");
    assert_contains(outcome.out, "Spilled VGPRs 0");
    assert_contains(outcome.out, "same as    alu/fma/");
    assert_lacks(outcome.out, "s_endpgm");
    assert_status(run_vkbench("inspect", "--filter", PEAK, "--assembly", "--out", "code.txt"), 0);
    assert_contains(scratch_read("code.txt", NULL), "\n\ts_endpgm");
}

static void a_shader_is_compiled_at_each_point_and_a_long_id_is_spelt_out(void **state) {
    (void)state;
    const char *defines[8];
    for (size_t i = 0; i < VB_COUNT(defines); i++)
        defines[i] = scratch_format("-DA%030zu=1", i);
    struct outcome outcome = run_vkbench("inspect", (SOURCE_DIR "/tests/cli/shaders/spin.comp"), "--param",
                                         "N=3,5", "--spec", "SPIN=N*7", defines[0], defines[1], defines[2],
                                         defines[3], defines[4], defines[5], defines[6], defines[7]);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "2 compiled, 0 skipped, 0 failed");
    assert_contains(outcome.out, "SPIN=21");
    assert_contains(outcome.out, "SPIN=35");
}

static void a_skip_gives_its_reason_and_nothing_runs(void **state) {
    (void)state;
    struct outcome outcome = run_vkbench("inspect", "--filter", PEAK, "--set", "workgroup=96");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "96 is not a power of two");
    assert_contains(outcome.out, "0 compiled, 1 skipped");
    assert_status(run_vkbench("inspect"), 2);
    // Any dispatch would kill the worker.
    assert_status(program_run((struct launch){.args = WORDS("inspect", "--filter", PEAK),
                                              .env = UNDER_LAYER("VKBENCH_CRASH_FROM=1")}),
                  0);
}

static enum vb_code compile(struct vb_inspector *inspector, const char *operation) {
    struct vb_case bench_case = case_of("alu/special", operation);
    struct vb_inspection inspection;
    struct vb_error error;
    if (vb_inspect(inspector, &bench_case, &inspection, &error))
        return VB_OK;
    assert_contains(error.message, "the worker crashed");
    return error.code;
}

static void a_crash_fails_one_case(void **state) {
    (void)state;
    struct vb_inspector inspector;
    inspector_open(&inspector, false);
    assert_int_equal(compile(&inspector, "op=sin"), VB_OK);
    assert_int_equal(kill((pid_t)inspector.run->client.process.id, SIGKILL), 0);
    // Until it is dead, and leaving it for the client to reap.
    assert_int_equal(
        waitid(P_PID, (id_t)inspector.run->client.process.id, &(siginfo_t){0}, WEXITED | WNOWAIT), 0);
    assert_int_equal(compile(&inspector, "op=sin,n=7"), VB_OK); // an equal program needs no worker
    assert_int_equal(compile(&inspector, "op=exp2"), VB_ERR_LOST);
    assert_int_equal(compile(&inspector, "op=log2"), VB_OK);
    inspector_close(&inspector);
}

// Without its check, a kernel is measured even on a driver that computes nothing.
static json_t *measure_unchecked(const char *pipeline_cache) {
    struct vb_case bench_case = case_of("alu/fma", "n=8,steps=8");
    struct vb_bench bench = *bench_case.bench;
    bench.verify = NULL;
    bench_case.bench = &bench;
    struct vb_settings settings = {.queue_family = VB_ANY_QUEUE_FAMILY, .sampling = VB_SAMPLING_ONCE};
    VB_COPY(settings.pipeline_cache, pipeline_cache);
    struct vb_context context;
    struct vb_pace pace = {0};
    struct vb_error error;
    assert_ok(vb_context_open(&context, &settings, &error), error);
    struct vb_bench_instance *instance = vb_bench_instance_create(&context, &bench_case, &pace, &error);
    assert_ok(instance && vb_bench_instance_round(instance, &error), error);
    json_t *details = json_incref(details_json(vb_bench_instance_record(instance)));
    vb_bench_instance_destroy(instance);
    vb_context_close(&context);
    return details;
}

static void a_run_stores_the_main_figures(void **state) {
    (void)state;
    json_t *cold = measure_unchecked(""), *cached = measure_unchecked("cache");
    assert_null(json_at(cached, "statistics"));
    if (on_driver("radv")) {
        assert_int_equal(number_at(cold, "statistics.0.subgroup"), 64);
        assert_true(number_at(cold, "statistics.0.registers") > 0);
        assert_true(json_dumpb(json_at(cold, "statistics.0"), NULL, 0, JSON_COMPACT) < 160);
        assert_contains(text_at(cached, "unmeasured.statistics"), "--pipeline-cache");
    } else {
        assert_null(json_at(cold, "statistics"));
    }
    json_decref(cold);
    json_decref(cached);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_prints_what_the_driver_gives),
        scratch_test(a_skip_gives_its_reason_and_nothing_runs),
        scratch_test(a_shader_is_compiled_at_each_point_and_a_long_id_is_spelt_out),
        scratch_test(a_crash_fails_one_case),
        scratch_test(a_run_stores_the_main_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
