// show's formats, and the options that it shares with compare and report.
#include "result/samples.h"

#include <sys/stat.h>

#define NOON "2026-01-31T12:00:00Z"
#define RUN ",\"Card \u00e9\U0001f600\",\"discrete\",\"Driver 1.0\",\"" NOON "\",false,"

// The columns from cold_cache to card, in a run with no sensors, labels or card.
#define MEASURED ",false,false,0,,,,,,,,,,,,"
#define UNMEASURED ",,,,,,,,,,,,,,,"

static const char *show(const char *format) {
    sample_save("a.json", sample_run(NOON));
    struct outcome outcome = run_vkbench("show", "a.json", "--format", format);
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void csv_has_raw_numbers_and_empty_gaps(void **state) {
    (void)state;
    assert_string_equal(
        show("csv"),
        "id,family,revision,status,reason,primary,median,unit,spread,rounds,rate,rate_unit,ceiling_share,"
        "pipeline_ns,pipeline_cached_ns,first_dispatch_ns,record_ns,submit_ns,round_trip_ns,execute_ns,"
        "device,device_type,driver,started,vendor_specific,clock,drifting,"
        "cold_cache,host_timed,discarded_timestamps,memory_type,core_mhz,memory_mhz,celsius,throttled,"
        "watts,watts_spread,idle_watts,work_per_joule,work_per_joule_unit,labels,card,"
        "\"axis.type\",\"axis.m\",\"axis.n\",\"axis.k\",\"axis.bytes\"\n"
        "\"" SAMPLE_MATMUL
        "\",\"matmul\",2,verified,,\"execute\",2000000,\"ns\",0.5,3,2000000000,\"FLOP/s\",0.25,"
        "5000000,,,,,,2000000" RUN "host," MEASURED ",\"f32\",64,64,64,\n"
        "\"memory/read/bytes=1000\",\"memory\",0,verified,,\"execute\",500,\"ns\",,1,2000000000,"
        "\"B/s\",,,,,,,,500" RUN "host," MEASURED ",,,,,1000\n"
        "\"alu/fma/type=f32,n=1048576\",\"alu\",0,verified,,\"execute\",1000000,\"ns\",,1,8000000000,"
        "\"FLOP/s\",,,,,,,,1000000" RUN "host," MEASURED ",\"f32\",,1048576,,\n"
        "\"matmul/tiled/type=f64,m=64\",\"matmul\",0,skipped,\"no doubles\",\"execute\",,,,,,,,,,,,,," RUN
        "," UNMEASURED ",\"f64\",64,,,\n"
        "\"reduce/shared/n=8\",\"reduce\",0,wrong,\"off by 1\",\"execute\",,,,,,,,,,,,,," RUN "," UNMEASURED
        ",,,8,,\n"
        "\"atomic/race/n=8\",\"atomic\",0,unchecked,,\"lost\",0,\"updates\",,1,,,,,,,,,," RUN "host," MEASURED
        ",,,8,,\n");
}

// The older run has two built-in cases. The newer one has a shader, and an axis that its id leaves out.
static void write_two_runs(void) {
    assert_int_equal(mkdir("runs", 0700), 0);
    sample_write("runs/b.json", "{\"format\":1,\"started\":\"2026-01-01T00:00:00Z\",\"cases\":["
                                "{\"id\":\"a/b/n=1\",\"status\":\"skipped\"},"
                                "{\"id\":\"a/c/op==1+1\",\"status\":\"skipped\"}]}");
    sample_write(
        "runs/a.json",
        "{\"format\":1,\"started\":\"2026-01-02T00:00:00Z\",\"device\":{\"card\":\"abc123\"},\"cases\":["
        "{\"id\":\"a/b/n=2\",\"status\":\"skipped\",\"axes\":{\"later\":\"no\",\"n\":2}},"
        "{\"id\":\"shader/s/M=3\",\"status\":\"skipped\",\"params\":{\"M\":3}}]}");
}

// Returns the lines of a CSV, each with only its first cell and the last `count`.
static const char *ends_of_rows(const char *csv, size_t count) {
    const char *ends = "";
    size_t commas = 0;
    for (char *rest = scratch_format("%s", csv); *rest;) {
        char *row = strsep(&rest, "\n"), *end = row;
        size_t found = 0;
        for (char *at = row + strlen(row); at > row; at--)
            if (*at == ',' && ++found <= count)
                end = at;
        commas = commas ? commas : found;
        assert_int_equal(found, commas);
        ends = scratch_format("%s%.*s%s\n", ends, (int)strcspn(row, ","), row, end);
    }
    return ends;
}

static void csv_stacks_many_runs_under_one_line_of_titles(void **state) {
    (void)state;
    write_two_runs();
    struct outcome folder = run_vkbench("show", "runs", "--format", "csv");
    assert_status(folder, 0);
    assert_string_equal(ends_of_rows(folder.out, 6),
                        "id,\"param.M\",card,\"axis.n\",\"axis.op\",\"axis.later\",\"axis.M\"\n"
                        "\"a/b/n=1\",,,1,,,\n"
                        "\"a/c/op==1+1\",,,,\"'=1+1\",,\n"
                        "\"a/b/n=2\",,\"abc123\",2,,\"no\",\n"
                        "\"shader/s/M=3\",3,\"abc123\",,,,3\n");
    assert_string_equal(run_vkbench("show", "runs/a.json", "runs/b.json", "runs/", "--format", "csv").out,
                        folder.out);
    assert_string_equal(
        ends_of_rows(run_vkbench("show", "runs", "--format", "csv", "--filter", "a/c").out, 1),
        "id,\"axis.op\"\n\"a/c/op==1+1\",\"'=1+1\"\n");
}

static void assert_refused(struct outcome outcome, const char *cause) {
    assert_status(outcome, 2);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, cause);
}

static void many_runs_name_what_cannot_be_used(void **state) {
    (void)state;
    write_two_runs();
    assert_refused(run_vkbench("show", "runs"), "only with --format csv");
    assert_refused(run_vkbench("show", "runs/a.json", "runs/b.json", "--format", "gbench"), "--format csv");
    assert_refused(run_vkbench("show", "runs", "-", "--format", "csv"), "standard input");
    assert_refused(run_vkbench("show", "runs", "--format", "csv", "--filter", "a/d"), "no case");
    assert_refused(run_vkbench("show", "runs/a.json", "--format", "json"), "JSON already");
    sample_write("runs/cut.json", "{\"format\": 1,\n \"compl");
    assert_refused(run_vkbench("show", "runs/a.json", "runs/cut.json", "--format", "csv"), "cut.json");
    struct outcome folder = run_vkbench("show", "runs", "--format", "csv");
    assert_status(folder, 0);
    assert_contains(folder.err, "cut.json");
    assert_contains(folder.out, "shader/s/M=3");
}

static void every_view_has_the_same_names_for_the_costs(void **state) {
    (void)state;
    sample_write(
        "a.json",
        "{\"format\":1,\"cases\":[{\"id\":\"a/b/n=1\",\"status\":\"verified\",\"metrics\":{"
        "\"pipeline\":{\"rounds\":[[2e6]]},\"first_dispatch\":{\"rounds\":[[3e7]]},"
        "\"record\":{\"rounds\":[[1e3]]},\"submit\":{\"rounds\":[[4e3]]},"
        "\"round_trip\":{\"rounds\":[[6e4]]},\"execute\":{\"clock\":\"device\",\"rounds\":[[7e4]]}}}]}");
    const char *table = run_vkbench("show", "a.json").out;
    assert_contains(table,
                    "\n                                                first            round\n"
                    "  n                                 pipeline dispatch dispatch    trip execution ");
    assert_contains(table, "  2.00 ms  30.0 ms  5.00 us 60.0 us   70.0 us ");
    const char *markdown = run_vkbench("show", "a.json", "--format", "markdown").out;
    assert_contains(markdown, "| pipeline | first dispatch | dispatch | round trip | execution |");
    assert_contains(markdown, "| 2.00 ms | 30.0 ms | 5.00 us | 60.0 us | 70.0 us |");
    assert_contains(markdown, "can exceed a round trip, because");
    const char *summary = run_vkbench("show", "a.json", "--summary", "--format", "markdown").out;
    assert_contains(summary, "| Pipeline | First dispatch | Dispatch | Execution |");
    assert_contains(summary, "| 2.00 ms | 30.0 ms | 5.00 us | 70.0 us |");
}

static void markdown_has_figures_findings_and_reasons(void **state) {
    (void)state;
    const char *page = show("markdown");
    assert_contains(page, "- **Device**: Card \u00e9\U0001f600, Maker, discrete\n");
    assert_contains(page, "- **Why is the first call slow? (first_call)**: It took a while.\n");
    assert_contains(page, "| f32 matmul | 2.00 GFLOP/s | 50% | " SAMPLE_MATMUL " |");
    assert_contains(page,
                    "\n| " SAMPLE_MATMUL " | 5.00 ms | - | - | - | 2.00 ms h | 50% | 2.00 GFLOP/s | 25% | "
                    "verified: a \"note\\] |\n");
    assert_contains(page, "\n- **no doubles (1)**:\n  - matmul/tiled/type=f64,m=64\n");
    assert_contains(page, "\n## Wrong\n\n- **reduce/shared/n=8**: off by 1\n");
}

static void a_vendors_own_kernel_is_marked_in_every_view(void **state) {
    (void)state;
    json_t *run = sample_run(NOON);
    sample_set(run, "cases.0.id", "matmul/coopmat2/m=64");
    sample_save("a.json", run);
    const char *marked = "matmul/coopmat2/m=64 (vendor-specific)";
    assert_contains(run_vkbench("show", "a.json").out, "matmul/coopmat2 (vendor-specific)");
    assert_contains(run_vkbench("show", "a.json", "--format", "markdown").out, marked);
    assert_contains(run_vkbench("show", "a.json", "--format", "csv").out,
                    ",true,host," MEASURED ",64,,,\n\"memory/read");
    assert_string_equal(
        text_at(outcome_json(run_vkbench("show", "a.json", "--format", "gbench")), "benchmarks.0.label"),
        "vendor-specific");
    assert_contains(run_vkbench("compare", "a.json", "a.json", "--filter", "matmul").out, marked);
    assert_contains(
        run_vkbench("compare", "a.json", "a.json", "--filter", "matmul", "--format", "markdown").out, marked);
    json_t *verdicts = outcome_json(
        run_vkbench("compare", "a.json", "a.json", "--filter", "matmul/coopmat2", "--format", "json"));
    assert_true(json_is_true(json_at(verdicts, "cases.0.vendor_specific")));
    assert_status(run_vkbench("report", "a.json", "--out", "page.html"), 0);
    assert_contains(scratch_read("page.html", NULL), marked);
}

static void gbench_lists_only_times_as_benchmarks(void **state) {
    (void)state;
    json_t *root = scratch_json(show("gbench"));
    assert_string_equal(text_at(root, "context.date"), NOON);
    assert_int_equal(json_array_size(json_at(root, "benchmarks")), 3);
    assert_true(json_equal(
        json_at(root, "benchmarks.0"),
        scratch_json(
            "{\"name\":\"" SAMPLE_MATMUL "\",\"run_name\":\"" SAMPLE_MATMUL "\",\"run_type\":\"iteration\","
            "\"repetitions\":1,\"repetition_index\":0,\"threads\":1,\"iterations\":12,\"real_time\":2e6,"
            "\"cpu_time\":2e6,\"time_unit\":\"ns\",\"items_per_second\":2e9,\"spread\":0.5}")));
    assert_near(number_at(root, "benchmarks.1.bytes_per_second"), 2e9, 0);
    assert_null(json_at(root, "benchmarks.1.spread"));
    assert_string_equal(text_at(root, "untimed.0.reason"), "no doubles");
    assert_true(json_equal(
        json_at(root, "untimed.1"),
        scratch_json("{\"name\":\"reduce/shared/n=8\",\"status\":\"wrong\",\"reason\":\"off by 1\"}")));
    assert_string_equal(text_at(root, "untimed.2.unit"), "updates");
}

static void every_format_takes_a_filter_and_a_file(void **state) {
    (void)state;
    sample_save("a.json", sample_run(NOON));
    // Each export replaces the one before.
    for (const char *const *format = WORDS("gbench", "table", "csv", "markdown"); *format; format++) {
        struct outcome outcome =
            run_vkbench("show", "a.json", "--format", *format, "--filter", "memory", "--out", "export");
        assert_status(outcome, 0);
        assert_string_equal(outcome.out, "");
        const char *saved = scratch_read("export", NULL);
        assert_contains(saved, "memory/read");
        assert_lacks(saved, "matmul");
        assert_string_equal(saved,
                            run_vkbench("show", "a.json", "--format", *format, "--filter", "memory").out);
    }
}

static void out_never_replaces_a_result(void **state) {
    (void)state;
    sample_save("a.json", sample_run(NOON));
    sample_save("b.json", sample_run(NOON));
    sample_write("newer.json", "\xef\xbb\xbf{\r\n \"cases\": [],\r\n \"format\" : 2}");
    sample_write("cut.json", "{\"format\": 1,\n \"compl");
    for (const char *const *name = WORDS("b.json", "newer.json", "cut.json"); *name; name++) {
        const char *before = scratch_read(*name, NULL);
        struct outcome outcome = run_vkbench("show", "a.json", "--format", "csv", "--out", *name);
        assert_status(outcome, 2);
        assert_contains(outcome.err, scratch_format("%s holds a result", *name));
        assert_string_equal(scratch_read(*name, NULL), before);
    }
    assert_contains(run_vkbench("show", "a.json", "--out", ".").err, "it is a folder");
    assert_contains(run_vkbench("show", "a.json", "--out", "absent/x").err, "cannot write absent/x");
}

static void a_threshold_is_a_plain_percentage(void **state) {
    (void)state;
    sample_save("a.json", sample_run(NOON));
    for (const char *const *text = WORDS("0", "5", "2.5%", "0.5 %"); *text; text++)
        assert_lacks(run_vkbench("compare", "a.json", "a.json", "--threshold", *text).err, "--threshold");
    for (const char *const *text = WORDS("-5", "nan", "0x10", "2,5", "%", "5%%", "0.05", "9999999"); *text;
         text++) {
        struct outcome outcome = run_vkbench("compare", "a.json", "a.json", "--threshold", *text);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "--threshold");
    }
}

static void a_missing_name_is_unknown(void **state) {
    (void)state;
    sample_write("a.json", "{\"format\":1,\"cases\":[]}");
    assert_contains(run_vkbench("show", "a.json").out, "Device   unknown,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(csv_has_raw_numbers_and_empty_gaps),
        scratch_test(csv_stacks_many_runs_under_one_line_of_titles),
        scratch_test(many_runs_name_what_cannot_be_used),
        scratch_test(every_view_has_the_same_names_for_the_costs),
        scratch_test(markdown_has_figures_findings_and_reasons),
        scratch_test(a_vendors_own_kernel_is_marked_in_every_view),
        scratch_test(gbench_lists_only_times_as_benchmarks),
        scratch_test(every_format_takes_a_filter_and_a_file),
        scratch_test(out_never_replaces_a_result),
        scratch_test(a_threshold_is_a_plain_percentage),
        scratch_test(a_missing_name_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
