// Markup, formulas and escapes in every text of a result, through every view.
#include "result/samples.h"

// Short ones too, since a unit is cut at 15 bytes.
static const char *const payloads[] = {
    "=1\"'<zz>\033[5m",
    "\xc2\x9b[zz](zz)\n# zz|zz",
    "@zz \xe2\x80\xae\xe2\x80\xac http://zz ]]></script></svg><zz>",
};

static const char *const places[] = {
    "tool.version",
    "tool.commit",
    "host.cpu",
    "host.os",
    "host.environment.VK_X",
    "device.name",
    "device.vendor",
    "device.type",
    "device.driver",
    "device.vulkan",
    "device.layers.0",
    "device.timestamps.distrusted",
    "findings.0.id",
    "findings.0.text",
    "findings.0.unit",
    "findings.0.cases.0",
    "cases.0.spirv",
    "cases.0.config.tile",
    "cases.0.work.unit",
    "cases.0.metrics.execute.note",
    "cases.3.reason",
    "cases.4.reason",
    "cases.5.metrics.lost.unit",
};

static json_t *hostile_run(const char *started, const char *payload) {
    json_t *run = sample_run("");
    sample_set(run, "started", started);
    for (size_t i = 0; i < VB_COUNT(places); i++)
        sample_set(run, places[i], payload);
    sample_set(run, "cases.1.id", scratch_format("memory/read/bytes=1000,%s=%s", payload, payload));
    sample_set(run, "cases.4.id", payload);
    sample_set(run, "cases.5.primary", payload);
    json_object_set(json_at(run, "cases.5.metrics"), payload, json_at(run, "cases.5.metrics.lost"));
    json_object_set_new(json_at(run, "host.environment"), payload, json_string(started));
    return run;
}

static void assert_inert(struct outcome outcome, const char *const *forbidden) {
    assert_in_range(outcome.status, 0, 1);
    assert_contains(outcome.out, "zz");
    for (; *forbidden; forbidden++)
        assert_lacks(outcome.out, *forbidden);
    for (const char *const *control = WORDS("\033", "\xe2\x80\xac", "\xc2\x9b", "\n# zz"); *control;
         control++) {
        assert_lacks(outcome.out, *control);
        assert_lacks(outcome.err, *control);
    }
}

static struct outcome report(const char *name) {
    struct outcome outcome = run_vkbench("report", "r", "--out", name);
    assert_status(outcome, 0);
    outcome.out = scratch_read(name, NULL);
    return outcome;
}

static void text_stays_text(void **state) {
    (void)state;
    const char *const *plain = WORDS("\r"), *const *markup = WORDS("<zz", "1\"'<", "1\"'&", "]]></script"),
                      *const *markdown = WORDS("<zz", "[zz]", "zz|zz", "@zz", "://zz");
    for (size_t i = 0; i < VB_COUNT(payloads); i++) {
        // The first differs in every text, so that a comparison quotes them all.
        sample_save("clean.json", sample_run("2026-01-31T12:00:00Z"));
        sample_save("r/a.json", hostile_run(payloads[i], payloads[i]));
        sample_save("r/b.json", hostile_run("2026-02-01T12:00:00Z", payloads[i]));
        sample_write(scratch_format("r/%.20s.json", payloads[i]), payloads[i]);
        assert_inert(run_vkbench("show", "r/a.json"), plain);
        assert_inert(run_vkbench("show", "r/a.json", "--format", "gbench"), plain);
        assert_inert(run_vkbench("show", "r/a.json", "--format", "csv"), WORDS("\"=", "\"@", "1\"'"));
        assert_inert(run_vkbench("show", "r/a.json", "--format", "markdown"), markdown);
        assert_inert(run_vkbench("compare", "clean.json", "r/a.json"), plain);
        assert_inert(run_vkbench("compare", "clean.json", "r/a.json", "--format", "json"), plain);
        assert_inert(run_vkbench("compare", "clean.json", "r/a.json", "--format", "markdown"), markdown);
        assert_inert(run_vkbench("compare", "r", "--format", "markdown"), markdown);
        assert_inert(report("page.html"), markup);
        // The text of a summary is in a block of HTML, where Markdown's signs mean nothing.
        struct outcome page = report("page.md");
        assert_inert(page, WORDS("<zz"));
        char *rest = scratch_format("%s", page.out);
        for (char *summary = rest; (summary = strstr(summary, "<details><summary>"));)
            memset(summary, ' ', strcspn(summary, "\n"));
        page.out = rest;
        assert_inert(page, markdown);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(text_stays_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
