// Every view and export shows what the file knows about a figure's conditions, and writes each unit one way.
#include "result/samples.h"

#define REAL_RUNS (SOURCE_DIR "/results/mesa/llvmpipe-llvm-15.0.6-256-bits")
#define MATMUL_CONDITIONS                                                                                    \
    "cold caches, throttled (power limit), 3 timestamps discarded, core 1410 MHz, memory 2619 MHz, 83 C, "   \
    "memory type 1"

static void add_keys(json_t *run, const char *path, const char *keys) {
    char *text = scratch_format("%s", keys);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    assert_int_equal(json_object_update(path ? json_at(run, path) : run, scratch_json(text)), 0);
}

// The matmul was throttled and has its energy. The read ran at full clocks, and its energy is missing.
static json_t *eventful_run(void) {
    json_t *run = sample_run("2026-01-31T12:00:00Z");
    sample_set(run, "device.name", "Card");
    add_keys(run, NULL, "{'labels':{'=fan':'off; <b>','rig':'a=b'}}");
    add_keys(run, "sampling", "{'cold_cache':true,'energy':true}");
    add_keys(run, "device", "{'memory_types':[{'flags':'host-visible'},{'flags':'device-local'}]}");
    add_keys(run, "cases.0",
             "{'memory_type':1,"
             "'conditions':{'core_mhz':1410,'memory_mhz':2619,'celsius':83,'throttled':'power limit'},"
             "'energy':{'watts':250,'idle_watts':62.5,'work_per_joule':8e6,'spread':0.02}}");
    add_keys(run, "cases.0.metrics.execute", "{'invalid_samples':3}");
    add_keys(run, "cases.1", "{'memory_type':0,'conditions':{'core_mhz':1980,'celsius':-5}}");
    add_keys(run, "cases.1", "{'unmeasured':{'energy':'the counter stood still'}}");
    // A wrong case has no figure, so it has no conditions or energy either.
    add_keys(run, "cases.4", "{'conditions':{'core_mhz':77,'throttled':'heat'},'energy':{'watts':777}}");
    return run;
}

static const char *show(const char *format) {
    sample_save("a.json", eventful_run());
    struct outcome outcome = run_vkbench("show", "a.json", "--format", format);
    assert_status(outcome, 0);
    return outcome.out;
}

static const char *report(const char *path, const char *name) {
    assert_status(run_vkbench("report", path, "--out", name), 0);
    return scratch_read(name, NULL);
}

static void the_tables_give_conditions_and_energy(void **state) {
    (void)state;
    const char *text = show("table");
    assert_contains(text, " memory/read\n  cold caches, core 1980 MHz, -5 C, memory type 0\n");
    assert_contains(text,
                    "\n      cold caches, throttled (power limit), 3 timestamps discarded, core 1410 MHz");
    assert_contains(text, "250 W   2.0%   62.5 W 8.00 MFLOP/J\n");
    assert_lacks(text, "heat");
    assert_lacks(text, "777 W");
    text = show("markdown");
    assert_contains(text, "<br><sub>" MATMUL_CONDITIONS "</sub>");
    assert_contains(text, "| " SAMPLE_MATMUL " | 250 W | 2.0% | 62.5 W | 8.00 MFLOP/J |\n");
}

static void a_run_ends_with_its_conditions(void **state) {
    (void)state;
    const char *text = show("markdown");
    assert_contains(text, "The cases ran at: core 1410 to 1980 MHz, memory 2619 MHz, -5 to 83 C.");
    assert_contains(text, "The buffers were in memory type 0 (host-visible) and type 1 (device-local).");
    assert_contains(text, "while the device was throttled: 1 of 4.");
    assert_contains(text, "timestamps were impossible: 3, in 1 case.");
    assert_contains(
        text, "energy could not be measured: 3 of 4. For memory/read/bytes=1000: the counter stood still.");
}

static void csv_gives_conditions_energy_and_labels(void **state) {
    (void)state;
    const char *text = show("csv");
    assert_contains(text, ",true,false,3,1,1410,2619,83,\"power limit\",250,0.02,62.5,8000000,\"FLOP/J\",");
    assert_contains(text, ",true,false,0,0,1980,,-5,,,,,,,\"\\=fan=off\\; <b>;rig=a=b\",,,,,,1000\n");
    assert_lacks(text, "heat");
    assert_lacks(text, "777");
}

static void gbench_gives_conditions_energy_and_labels(void **state) {
    (void)state;
    json_t *root = scratch_json(show("gbench"));
    assert_true(json_is_true(json_at(root, "context.cold_cache")));
    assert_string_equal(text_at(root, "context.labels.rig"), "a=b");
    assert_string_equal(text_at(root, "benchmarks.0.label"),
                        "cold caches, throttled (power limit), 3 timestamps discarded");
    assert_near(number_at(root, "benchmarks.0.core_mhz"), 1410, 0);
    assert_near(number_at(root, "benchmarks.0.discarded_timestamps"), 3, 0);
    assert_near(number_at(root, "benchmarks.0.watts"), 250, 0);
    assert_near(number_at(root, "benchmarks.0.work_per_joule"), 8e6, 0);
    assert_near(number_at(root, "benchmarks.1.memory_type"), 0, 0);
    assert_null(json_at(root, "benchmarks.1.watts"));
    // The host times this case, and evicts no cache for it.
    assert_null(json_at(root, "untimed.2.label"));
}

static void the_report_gives_conditions_energy_and_labels(void **state) {
    (void)state;
    sample_save("a.json", eventful_run());
    const char *page = report("a.json", "r.md");
    assert_contains(page, "labels: =fan=off; &lt;b&gt;, rig=a=b");
    assert_contains(page,
                    "| cold caches, 1 case throttled, 3 timestamps discarded<br><sub>core 1410 to 1980 MHz");
    assert_contains(page, "**(throttled)**<br><sub>matmul/tiled type=f32 m=64 n=64 k=64; " MATMUL_CONDITIONS);
    assert_contains(page, "| verified<br><sub>" MATMUL_CONDITIONS "</sub> |\n");
    assert_contains(
        page, "<sub>2026-01-31T12:00:00Z</sub> | 2.00 GFLOP/s | 250 W +-1.0% | 62.5 W | 8.00 MFLOP/J |\n");
    assert_contains(page, "The run shown for Card had cold caches, 1 case throttled");
    assert_lacks(page, "777 W");
    assert_contains(report("a.json", "r.html"), "labels: =fan=off; &#60;b&#62;");

    sample_save("plain.json", sample_run("2026-01-31T12:00:00Z"));
    page = report("plain.json", "plain.md");
    assert_contains(page, "| warm caches<br><sub>no clocks recorded</sub> |");
    assert_lacks(page, "## Energy");
}

static void energy_is_reported_although_another_run_is_shown(void **state) {
    (void)state;
    sample_save("r/a.json", eventful_run());
    json_t *later = sample_run("2026-02-01T12:00:00Z");
    sample_set(later, "device.name", "Card");
    sample_save("r/b.json", later);
    const char *page = report("r", "r.md");
    assert_contains(page, "| 2026-02-01 12:00:00 UTC");
    assert_contains(page, "<sub>2026-01-31T12:00:00Z</sub> | 2.00 GFLOP/s | 250 W");
}

static void an_emulated_run_says_so(void **state) {
    (void)state;
    for (int emulated = 0; emulated < 2; emulated++) {
        json_t *run = sample_run("2026-01-31T12:00:00Z");
        add_keys(run, NULL, emulated ? "{'host':{'emulated':true}}" : "{}");
        sample_save("a.json", run);
        assert_int_equal(!!strstr(run_vkbench("show", "a.json").out, "under an emulator"), emulated);
        assert_int_equal(!!strstr(run_vkbench("show", "a.json", "--summary").out, "under an emulator"),
                         emulated);
        assert_int_equal(!!strstr(report("a.json", "r.md"), "had an emulated host"), emulated);
        json_t *exported = scratch_json(run_vkbench("show", "a.json", "--format", "gbench").out);
        assert_int_equal(json_is_true(json_at(exported, "context.emulated")), emulated);
    }
}

static void a_run_with_special_settings_is_not_a_full_one(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"selection", "{}", "its newest full run"},
        {"selection", "{'excludes':['memory']}", "**(filtered)**"},
        {"selection", "{'summary':true}", "**(summary)**"},
        {"sampling", "{'memory_type':0}", "**(memory-type)**"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        json_t *run = sample_run("2026-01-31T12:00:00Z");
        add_keys(run, NULL, "{'selection':{'filters':[],'sets':[]},'sampling':{'rounds':12}}");
        add_keys(run, rows[i][0], rows[i][1]);
        sample_save("a.json", run);
        assert_contains(report("a.json", "r.md"), rows[i][2]);
    }
}

static void assert_ascii(const char *text) {
    assert_true(strlen(text) > 100);
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at >= 0x80)
            fail_msg("not ASCII: %.60s", at - VB_MIN(at - text, 30));
    for (const char *const *other = WORDS("&micro", "&plusmn", "&times", "&deg", "+/-", "usec"); *other;
         other++)
        assert_lacks(text, *other);
}

static void every_view_writes_its_units_in_ascii(void **state) {
    (void)state;
    json_t *run = eventful_run();
    // An earlier version stored this heading with a multiplication sign.
    add_keys(run, NULL,
             "{'traits':{'charts':[{'cases':'memory/read/bytes=*','name':'m','title':'T','along':'bytes',"
             "'heading':'Reads, n \u00d7 n'}]}}");
    sample_save("a.json", run);
    assert_contains(report("a.json", "a.html"), "Reads, n x n");
    const char *real = NULL;
    assert_true(scratch_glob(scratch_format("%s/*.json", REAL_RUNS), &real) > 0);
    for (const char *const *path = WORDS("a.json", real); *path; path++) {
        for (const char *const *format = WORDS("table", "markdown", "csv", "gbench"); *format; format++)
            assert_ascii(run_vkbench("show", *path, "--format", *format).out);
        assert_ascii(run_vkbench("show", *path, "--summary").out);
        for (const char *const *format = WORDS("table", "markdown", "json"); *format; format++)
            assert_ascii(run_vkbench("compare", *path, *path, "--format", *format).out);
    }
    for (const char *const *path = WORDS("a.json", REAL_RUNS); *path; path++) {
        assert_ascii(report(*path, "r.md"));
        assert_ascii(report(*path, "r.html"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_tables_give_conditions_and_energy),
        scratch_test(a_run_ends_with_its_conditions),
        scratch_test(csv_gives_conditions_energy_and_labels),
        scratch_test(gbench_gives_conditions_energy_and_labels),
        scratch_test(the_report_gives_conditions_energy_and_labels),
        scratch_test(energy_is_reported_although_another_run_is_shown),
        scratch_test(an_emulated_run_says_so),
        scratch_test(a_run_with_special_settings_is_not_a_full_one),
        scratch_test(every_view_writes_its_units_in_ascii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
