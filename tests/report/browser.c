// The page in headless Chromium. browser.js makes the checks, on pages that are loaded unchanged in frames.
#include "runs.h"

#include <stdlib.h>

#define HOSTILE "</script></svg><img class=evil src=x onerror=top.hacked=1>\"'&amp;<!--"

static void write_pages(void) {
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
    const char *frames =
        scratch_format("<!DOCTYPE html><meta "
                       "charset=utf-8><style>iframe{width:390px;height:800px;border:0}</style><pre></pre>"
                       "<iframe id=three src=three.html></iframe><iframe id=thirty src=thirty.html></iframe>"
                       "<iframe id=real src=real.html></iframe><iframe id=plain src=three.html "
                       "sandbox=allow-same-origin></iframe>"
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
