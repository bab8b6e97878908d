// `vkbench summary`, and `show --summary` on made-up runs of a GPU.
#include "runner/selection/summary.h"
#include "benches/list.h"
#include "program.h"

#define LIMITS "\"hardware\":{\"f32_limit\":10e12,\"bandwidth_limit\":1e12}"
#define FMA "alu/fma/type=f32,n=16777216,steps=2048"

static void assert_one_screen(const char *text) {
    size_t lines = 0;
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1, lines++)
        assert_in_range(strcspn(line, "\n"), 0, 80);
    assert_in_range(lines, 1, 50);
}

// The case takes 1 ms.
static const char *made_case(const char *id, double work, const char *unit, const char *more) {
    return scratch_format(
        "{\"id\":\"%s\",\"status\":\"verified\",\"work\":{\"value\":%.0f,\"unit\":\"%s\"},%s"
        "\"metrics\":{\"execute\":{\"rounds\":[[1e6],[1e6]]}}}",
        id, work, unit, more);
}

static const char *summarise(const char *header, const char *device, const char *cases) {
    const char *text = scratch_format("{\"format\":1,\"complete\":true,%s\"device\":{\"name\":\"Card\","
                                      "\"type\":\"discrete\",%s},\"cases\":[%s]}",
                                      header, device, cases);
    scratch_write("run.json", text, strlen(text));
    struct outcome shown = run_vkbench("show", "run.json", "--summary");
    assert_status(shown, 0);
    assert_one_screen(shown.out);
    return shown.out;
}

static void a_low_share_is_told_from_a_normal_one(void **state) {
    (void)state;
    const char *screen = summarise("", LIMITS, made_case(FMA, 9e9, "FLOP", ""));
    assert_contains(screen, "90% of limit\n");
    assert_contains(screen, "No warnings.");
    const char *fma = made_case(FMA, 9e9, "FLOP", "");
    screen = summarise("", "\"hardware\":{\"f32_limit\":20e12}", fma);
    assert_contains(screen, "Low: f32 multiply-add is 45% of the limit; 60% or more is normal.");
    assert_contains(summarise("", "\"hardware\":{\"f32_limit\":20e12,\"dual_issue\":true}", fma),
                    "No warnings.");
    assert_lacks(summarise("", "\"hardware\":{}", fma), "of limit");
    screen = summarise("", LIMITS, made_case(FMA, 1e8, "FLOP", ""));
    assert_lacks(screen, "Low");
    assert_contains(screen, "Too small to fill the device: f32 multiply-add.");
}

static void the_link_and_throttling_are_warned_of(void **state) {
    (void)state;
    // Four lanes of PCIe 4.0 carry 7.877 GB/s.
    const char *screen =
        summarise("", "\"sensors\":{\"pcie_width\":4,\"pcie_max_width\":16,\"pcie_generation\":4}",
                  made_case("memory/upload/bytes=7000000", 7e6, "B",
                            "\"conditions\":{\"core_mhz\":900,\"throttled\":\"temperature\"},"));
    assert_contains(screen, "89% of link");
    assert_contains(screen, "The PCIe link is x4, and the card can do x16.");
    assert_contains(screen, "throttled in 1 of 1 cases (temperature)");
    assert_contains(screen, "core 900 MHz");
    assert_contains(summarise("", "\"sensors\":{\"stand_in\":true}", ""), "made up for a test");
}

static void cold_caches_serve_nothing(void **state) {
    (void)state;
    const char *read = made_case("memory/read/bytes=260000000", 260e6, "B", "");
    assert_contains(summarise("", LIMITS, read), "Caches may have served memory read.");
    assert_contains(run_vkbench("show", "run.json").out, "which caches may serve");
    const char *screen = summarise("\"sampling\":{\"cold_cache\":true},", LIMITS, read);
    assert_contains(screen, "with cold data caches");
    assert_lacks(screen, "Caches may");
    assert_lacks(run_vkbench("show", "run.json").out, "caches may");
}

static void any_run_fits_one_screen(void **state) {
    (void)state;
    const char *layers = "\"validation\"", *cases = made_case(FMA, 9e9, "FLOP", "");
    for (int i = 0; i < 60; i++)
        layers = scratch_format("%s,\"validation %0300d\"", layers, i);
    assert_contains(summarise("", scratch_format("\"layers\":[%s]", layers), cases),
                    "There is no room for 51 more.");
    assert_contains(summarise("", LIMITS, ""), "0 cases.");
    const char *quick = SOURCE_DIR "/tests/end_to_end/released/stored/quick.json";
    struct outcome older = run_vkbench("show", quick, "--summary");
    assert_one_screen(older.out);
    assert_contains(older.out, "135 cases: 119 verified, 16 skipped.");
    assert_status(run_vkbench("show", quick, "--summary", "--format", "csv"), 2);
}

static void only_a_kernel_has_costs(void **state) {
    (void)state;
    const char *start = "{\"id\":\"a/b\",\"status\":\"verified\",\"metrics\":{\"submit\":{\"rounds\":[[5]]},";
    const char *kernel = scratch_format("%s\"execute\":{\"rounds\":[[9]]}}}", start);
    const char *host = scratch_format("%s\"total\":{\"rounds\":[[9]]}},\"primary\":\"total\"}", start);
    assert_contains(summarise("", LIMITS, kernel), "Dispatch");
    assert_lacks(summarise("", LIMITS, host), "Dispatch");
}

static void sweeps_are_rising_default_cases(void **state) {
    (void)state;
    const char *defaults = run_vkbench("--list").out;
    size_t sweeps = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        for (const struct vb_sweep *sweep = vb_benches[b]->summary_sweeps; sweep && sweep->sizes; sweep++) {
            struct vb_cases cases = {0};
            struct vb_error error;
            assert_ok(vb_sweep_expand(&cases, vb_benches[b], sweep, &error), error);
            assert_true(cases.count > 1);
            for (size_t i = 0; i < cases.count; i++) {
                assert_contains(defaults, scratch_format("%s\n", vb_case_id(&cases.list[i]).text));
                assert_true(!i || vb_case_work(&cases.list[i]) > vb_case_work(&cases.list[i - 1]));
            }
            vb_cases_free(&cases);
            sweeps++;
        }
    }
    assert_int_equal(sweeps, 13);
}

static void a_summary_saves_only_when_asked(void **state) {
    (void)state;
    struct outcome run =
        run_vkbench("summary", "--rounds", "1", "--max-time", "0.001", "--format", "markdown");
    assert_status(run, 0);
    assert_contains(run.out, "| memory read | ");
    assert_contains(run.out, "- This is a software device");
    assert_int_equal(vb_path_kind("results"), vb_path_kind("no such path"));
    run = run_vkbench("summary", "--rounds", "1", "--max-time", "0.001", "--out", "-");
    assert_one_screen(strstr(run.err, "vkbench  "));
    assert_true(json_is_true(json_object_get(json_at(outcome_json(run), "selection"), "summary")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_a_kernel_has_costs),
        scratch_test(a_low_share_is_told_from_a_normal_one),
        scratch_test(the_link_and_throttling_are_warned_of),
        scratch_test(cold_caches_serve_nothing),
        scratch_test(any_run_fits_one_screen),
        scratch_test(sweeps_are_rising_default_cases),
        scratch_test(a_summary_saves_only_when_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
