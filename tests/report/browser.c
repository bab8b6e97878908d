// The page in headless Chromium. browser.js makes the checks, on pages that are loaded unchanged in frames.
#include "runs.h"

#include <stdlib.h>

#define HOSTILE "</script></svg><img class=evil src=x onerror=top.hacked=1>\"'&amp;<!--"

// Writes a page whose cases are easily mistaken for each other, and whose last kernel has every cost.
static void write_similar_cases(void) {
    static const char *const ids[] = {
        "memory/read/bytes=134217728",
        "memory/read/bytes=1342177280",
        "memory/read_back/bytes=134217728",
        "reduce/shared/type=f16,n=64",
        "reduce/shared/type=bf16,n=64",
        "reduce/shared/type=f16,n=640,tile_n=64",
        "subgroup/costly/n=1",
    };
    static const struct {
        const char *metric;
        double ns;
    } costs[] = {
        {"pipeline", 2e6}, {"first_dispatch", 3e7}, {"record", 1e3}, {"submit", 4e3}, {"round_trip", 6e4}};
    json_t *run = run_make((struct run){.filtered = true});
    for (size_t i = 0; i < VB_COUNT(ids); i++)
        run_add_case(run, (struct run){0}, ids[i], 7e4, "B");
    json_t *cases = json_at(run, "cases");
    json_t *metrics = json_at(json_array_get(cases, json_array_size(cases) - 1), "metrics");
    for (size_t i = 0; i < VB_COUNT(costs); i++)
        json_object_set_new(metrics, costs[i].metric, json_pack("{s[[f]]}", "rounds", costs[i].ns));
    assert_int_equal(json_dump_file(run, "similar.json", 0), 0);
    json_decref(run);
    assert_status(run_vkbench("report", "similar.json", "--out", "similar.html"), 0);
    assert_status(run_vkbench("show", "similar.json", "--format", "html", "--out", "shown.html"), 0);
}

static void write_pages(void) {
    write_similar_cases();
    json_t *hostile = run_make((struct run){HOSTILE, HOSTILE, HOSTILE, HOSTILE, HOSTILE, .speed = 3});
    run_add_case(hostile, (struct run){0}, "matmul/" HOSTILE "/type=f32,m=1,n=1,k=1", 1e6,
                 "\"><i class=evil");
    json_array_append_new(json_at(hostile, "findings"), json_pack("{ss si ss ss}", "id", HOSTILE, "value", 1,
                                                                  "unit", HOSTILE, "text", HOSTILE));
    run_save(hostile);
    run_write(.name = scratch_format("%0120d", 0), .words = scratch_format("%0300d", 0));
    run_write(.name = "CPU", .type = "software", .speed = 1000);
    run_report("three.html");
    for (int i = 0; i < 27; i++)
        run_write(.name = scratch_format("Card %d", i), .speed = 1 + i * 7 % 27);
    run_report("thirty.html");
    assert_status(run_vkbench("report", REAL_RUNS, "--out", "real.html"), 0);
}

static void the_page_works(void **state) {
    (void)state;
    write_pages();
    const char *frames = scratch_format(
        "<!DOCTYPE html><meta "
        "charset=utf-8><style>iframe{width:390px;height:800px;border:0}</style><pre></pre>"
        "<iframe id=three src=three.html></iframe><iframe id=thirty src=thirty.html></iframe>"
        "<iframe id=real src=real.html></iframe><iframe id=plain src=three.html "
        "sandbox=allow-same-origin></iframe>"
        "<iframe id=similar src=similar.html></iframe><iframe id=shown src=shown.html></iframe>"
        "<script>%s</script>",
        scratch_read(SOURCE_DIR "/tests/report/browser.js", NULL));
    scratch_write("frames.html", frames, strlen(frames));
    const char *folder = scratch_folder();
    struct outcome outcome = program_run((struct launch){
        .executable = getenv("CHROMIUM"),
        .env = WORDS(scratch_format("HOME=%s", folder)),
        .args = WORDS("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                      "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                      "--allow-file-access-from-files", "--enable-logging=stderr", "--dump-dom",
                      scratch_format("--user-data-dir=%s/profile", folder),
                      scratch_format("file://%s/frames.html", folder))});
    assert_status(outcome, 0);
    assert_contains(outcome.out, "<pre>passed</pre>");
    // A script's error, or a load that the page's policy refused, is a message of the console.
    for (const char *at = outcome.err; (at = strstr(at, "CONSOLE")); at++)
        assert_contains(scratch_format("%.*s", (int)strcspn(at, "\n"), at), "frame is sandboxed");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_page_works)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
