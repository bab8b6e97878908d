#include "result/collection.h"
#include "result/json.h"
#include "result/samples.h"
#include "result_json.h"

#include <sys/stat.h>
#include <unistd.h>

#define NOON "2026-01-31T12:00:00Z"

static const char *problems;

// Loads every entry, and lists the paths: a space between runs of one device, and a bar between devices.
static bool list_paths(void *context, const struct vb_collection *collection, struct vb_error *error) {
    const char *list = "";
    for (size_t i = 0; i < collection->count; i++) {
        const struct vb_entry *entry = &collection->entries[i];
        struct vb_result result;
        if (!vb_result_load(&result, entry->path, error))
            return false;
        vb_result_free(&result);
        const char *separator = !i ? "" : strcmp(entry[-1].device, entry->device) ? "|" : " ";
        list = scratch_format("%s%s%s", list, separator, entry->path);
    }
    *(const char **)context = list;
    return true;
}

// The list, or the message of a failure.
static const char *collect(const char *first, const char *second) {
    const char *paths[] = {first, second}, *list = NULL;
    struct vb_text lines = {0};
    struct vb_error error;
    if (!vb_collection_use(&(struct vb_strings){paths, second ? 2 : 1}, list_paths, &list, &lines, &error)) {
        assert_int_equal(error.code, VB_ERR_FILE);
        list = scratch_format("%s", error.message);
    }
    problems = scratch_format("%s", vb_text_string(&lines));
    vb_text_free(&lines);
    return list;
}

static void runs_are_in_the_order_that_they_started(void **state) {
    (void)state;
    sample_save("r/a.json", sample_run("2026-02-01T00:00:00Z"));
    sample_save("r/deep/er/b.JSON", sample_run(NOON));
    sample_save("r/c.json", sample_run("2026-01-31T13:30:00.25+02:00"));
    sample_save("r/d.json", sample_run("soon"));
    json_t *twin = sample_run("2026-02-01T00:00:00Z");
    sample_set(twin, "cases.3.reason", "another run in the same second");
    sample_save("r/a-2.json", twin);
    assert_string_equal(collect("r/", NULL), "r/d.json r/c.json r/deep/er/b.JSON r/a.json r/a-2.json");
    assert_string_equal(problems, "");
}

static void copies_count_once(void **state) {
    (void)state;
    sample_save("r/a.json", sample_run(NOON));
    sample_save("r/copy.json", sample_run(NOON));
    assert_int_equal(json_dump_file(sample_run(NOON), "r/pretty.json", JSON_INDENT(2) | JSON_SORT_KEYS), 0);
    assert_string_equal(collect("r", "r/a.json"), "r/a.json");
}

static void a_device_outlasts_the_versions_in_its_name(void **state) {
    (void)state;
    static const struct {
        const char *names[2], *keys[2];
        bool same;
    } rows[] = {
        {{"llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe (LLVM 21.1.0-rc1, 256 bits)"}, {"", ""}, true},
        {{"llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe (LLVM 15.0.6, 128 bits)"}, {"", ""}, false},
        {{"RX 7900 (RADV GFX1100)", "RX 7900 (RADV NAVI31)"}, {"\"device_id\":1", "\"device_id\":1"}, true},
        {{"Radeon (RADV RENOIR)", "Radeon (RADV PHOENIX)"}, {"\"device_id\":1", "\"device_id\":2"}, false},
        {{"Radeon (RADV RENOIR)", "Radeon (RADV PHOENIX)"}, {"", ""}, false},
        {{"RX 7900 XT", "RX 7900 XTX"}, {"\"device_id\":1", "\"device_id\":1"}, false},
        {{"RTX 4090", "RTX 4090"}, {"\"driver_id\":4", "\"driver_id\":24"}, false},
        {{"RTX 4090", "RTX 4090"}, {"\"driver\":\"NVIDIA 570.1\"", "\"driver\":\"NVIDIA 580.95\""}, true},
        {{"V3D 4.2", "V3D 7.1"}, {"", ""}, false},
        {{"soft", "soft"}, {"\"type\":\"software\"", "\"type\":\"software\""}, false},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        for (int side = 0; side < 2; side++) {
            json_t *run = sample_run(side ? "2026-02-01T00:00:00Z" : NOON);
            sample_set(run, "device.name", rows[i].names[side]);
            sample_set(run, "host.cpu", side ? "Xeon" : "EPYC");
            json_object_update(json_at(run, "device"),
                               scratch_json(scratch_format("{%s}", rows[i].keys[side])));
            sample_save(side ? "b.json" : "a.json", run);
        }
        const char *list = collect("a.json", "b.json");
        if (!strchr(list, rows[i].same ? ' ' : '|') || strlen(list) != strlen("a.json b.json"))
            fail_msg("row %zu: %s", i, list);
    }
}

static void nothing_in_a_folder_stops_the_search(void **state) {
    (void)state;
    sample_save("r/good.json", sample_run(NOON));
    sample_save("elsewhere/linked.json", sample_run("2026-02-01T00:00:00Z"));
    sample_save("r/.git/hidden.json", sample_run("2026-03-01T00:00:00Z"));
    sample_write("r/README.md", "not a result");
    sample_write("r/folder.json/two\nlines.json", "[]");
    assert_int_equal(mkfifo("r/pipe.json", 0600) | symlink(".", "r/loop") | symlink("self", "r/self") |
                         symlink("gone", "r/dangling.json") | symlink("../elsewhere", "r/link"),
                     0);
    assert_string_equal(collect("r", NULL), "r/good.json r/link/linked.json");
    assert_string_equal(problems,
                        "cannot read r/dangling.json: No such file or directory\n"
                        "cannot read r/pipe.json: it is a pipe or a device, not a file\n"
                        "r/folder.json/two?lines.json: not a vkbench result: it has no \"format\" number\n");
    assert_contains(collect("r/pipe.json", NULL), "r/pipe.json is a pipe");
}

static void damage_that_a_skim_misses_is_reported_too(void **state) {
    (void)state;
    json_t *damaged = sample_run("2026-02-01T00:00:00Z");
    sample_set(damaged, "cases.1.status", "fine");
    sample_save("r/damaged.json", damaged);
    sample_save("r/good.json", sample_run(NOON));
    assert_string_equal(collect("r", NULL), "r/good.json");
    assert_string_equal(problems,
                        "r/damaged.json: case 2, memory/read/bytes=1000: \"status\" has the unknown "
                        "value \"fine\"\n");
    assert_contains(collect("r/good.json", "r/damaged.json"), "r/damaged.json: case 2");
}

static void a_skim_gives_the_header_wherever_the_cases_are(void **state) {
    (void)state;
    sample_write("a.json",
                 "{\"x\":[\"cases\",[1]],\"y\":{\"cases\":[2]},\"cases\" : [{\"id\":\"]\\\\\","
                 "\"status\":\"failed\",\"reason\":\"\\\"}]\"}],\"started\":\"then\",\"format\":1}");
    struct vb_result result;
    struct vb_error error;
    uint64_t fingerprint;
    assert_ok(vb_result_skim(&result, &fingerprint, "a.json", &error), error);
    assert_int_equal(result.record_count, 0);
    assert_true(
        json_equal(header_json(&result),
                   scratch_json("{\"x\":[\"cases\",[1]],\"y\":{\"cases\":[2]},\"started\":\"then\"}")));
    vb_result_free(&result);
}

static void no_result_is_an_error(void **state) {
    (void)state;
    sample_write("r/empty.json", "");
    assert_string_equal(collect("r", NULL), "there is no usable result (*.json) in r");
    assert_string_equal(problems, "r/empty.json: the file is empty\n");
    assert_contains(collect("absent", NULL), "cannot read absent: No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(runs_are_in_the_order_that_they_started),
        scratch_test(copies_count_once),
        scratch_test(a_device_outlasts_the_versions_in_its_name),
        scratch_test(nothing_in_a_folder_stops_the_search),
        scratch_test(damage_that_a_skim_misses_is_reported_too),
        scratch_test(a_skim_gives_the_header_wherever_the_cases_are),
        scratch_test(no_result_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
