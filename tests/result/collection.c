#include "result/collection.h"
#include "result/json.h"
#include "result/samples.h"
#include "result_json.h"

#include <sys/stat.h>
#include <unistd.h>

#define NOON "2026-01-31T12:00:00Z"

static const char *problems;

// Loads every entry, and lists the paths: a space between runs of one device, and a bar between devices.
static bool list_paths(const char **list, struct vb_collection *collection, struct vb_error *error) {
    const char *device = NULL;
    for (size_t i = 0; i < collection->count; i++) {
        const struct vb_collection_entry *entry = &collection->entries[i];
        struct vb_result result;
        bool loaded;
        if (!vb_collection_load(collection, i, &result, &loaded, error))
            return false;
        if (!loaded)
            continue;
        vb_result_free(&result);
        if (device)
            *list = scratch_format("%s%s", *list, strcmp(device, entry->device) ? "|" : " ");
        *list = scratch_format("%s%s", *list, entry->path);
        device = entry->device;
    }
    return true;
}

// Returns the list, or the message of a failure.
static const char *collect(const char *first, const char *second) {
    const char *paths[] = {first, second}, *list = "";
    struct vb_collection collection;
    struct vb_error error;
    bool ok = vb_collection_scan(&collection, &(struct vb_strings){paths, second ? 2 : 1}, &error);
    if (ok)
        ok = list_paths(&list, &collection, &error);
    if (!ok) {
        assert_int_equal(error.code, VB_ERR_FILE);
        list = scratch_format("%s", error.message);
    }
    problems = "";
    for (size_t i = 0; i < collection.problems.count; i++)
        problems = scratch_format("%s%s\n", problems, collection.problems.list[i]);
    vb_collection_free(&collection);
    return list;
}

// Saves a run in the layout that vkbench writes, of which a scan parses only the header.
static void save_in_own_layout(const char *path, const char *started, const char *cases) {
    sample_write(path, scratch_format("{\"format\": 1,\n \"started\": \"%s\",\n \"cases\": [%s\n ]}\n",
                                      started, cases));
}

static void runs_are_in_the_order_that_they_started(void **state) {
    (void)state;
    sample_save("r/a.json", sample_run("2026-02-01T00:00:00Z"));
    sample_save("r/deep/er/b.JSON", sample_run(NOON));
    sample_save("r/c.json", sample_run("2026-01-31T13:30:00.25+02:00"));
    sample_save("r/d.json", sample_run("soon"));
    json_t *second = sample_run("2026-02-01T00:00:00Z");
    sample_set(second, "cases.3.reason", "another run in the same second");
    sample_save("r/a-2.json", second);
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

// Saves a run of one day of February. An empty `card` makes it an older file.
static void save_card(const char *name, int day, const char *card, const char *cpu) {
    json_t *run = sample_run(scratch_format("2026-02-%02dT00:00:00Z", day));
    if (card[0])
        json_object_set_new(json_at(run, "device"), "card", json_string(card));
    sample_set(run, "host.cpu", cpu);
    sample_save(scratch_format("r/%s.json", name), run);
}

static void each_card_has_its_own_history(void **state) {
    (void)state;
    save_card("a1", 1, "aaaaaaaa", "EPYC");
    save_card("b1", 2, "bbbbbbbb", "EPYC");
    assert_contains(run_vkbench("compare", "r").err, "no device has two runs");
    save_card("a2", 3, "aaaaaaaa", "Xeon");
    assert_string_equal(collect("r", NULL), "r/a1.json r/a2.json|r/b1.json");
}

static void older_files_join_the_likeliest_card(void **state) {
    (void)state;
    save_card("old1", 1, "", "EPYC");
    save_card("old2", 2, "", "EPYC");
    assert_string_equal(collect("r", NULL), "r/old1.json r/old2.json");
    save_card("a", 3, "aaaaaaaa", "Xeon");
    assert_string_equal(collect("r", NULL), "r/old1.json r/old2.json r/a.json");
    save_card("b", 4, "bbbbbbbb", "Xeon");
    assert_string_equal(collect("r", NULL), "r/old1.json r/old2.json|r/a.json|r/b.json");
    save_card("d", 5, "dddddddd", "EPYC");
    save_card("c", 6, "cccccccc", "EPYC");
    assert_string_equal(collect("r", NULL), "r/a.json|r/b.json|r/c.json|r/old1.json r/old2.json r/d.json");
}

static void a_run_that_stopped_before_any_case_is_left_out(void **state) {
    (void)state;
    save_card("a", 1, "", "EPYC");
    save_card("b", 2, "", "EPYC");
    struct outcome compared = run_vkbench("compare", "r"),
                   reported = run_vkbench("report", "r", "--out", "-");
    json_t *stopped = sample_run("2026-02-03T00:00:00Z");
    json_object_set_new(stopped, "complete", json_false());
    json_array_clear(json_at(stopped, "cases"));
    sample_save("r/opened.json", stopped);
    sample_write("r/unopened.json", "{\"format\": 1,\n \"complete\": false,\n \"cases\": [\n ]}\n");
    struct outcome again = run_vkbench("compare", "r");
    assert_status(again, compared.status);
    assert_string_equal(again.out, compared.out);
    assert_contains(again.err, "r/opened.json was stopped before any case ended");
    assert_contains(again.err, "r/unopened.json was stopped before any case ended");
    assert_string_equal(run_vkbench("report", "r", "--out", "-").out, reported.out);
}

static void what_git_leaves_in_place_of_a_result_is_named(void **state) {
    (void)state;
    sample_write("r/lfs.json", "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n");
    sample_write("r/whole.json", "<<<<<<< HEAD\r\n{\"format\": 1}\r\n=======\r\n{}\r\n>>>>>>> theirs\r\n");
    save_in_own_layout("r/cases.json", NOON, "\n<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs");
    assert_contains(collect("r", NULL), "there is no usable result");
    assert_contains(problems, "r/lfs.json is a git-LFS pointer");
    assert_contains(problems, "r/whole.json: it has git's conflict markers, from line 1;");
    assert_contains(problems, "r/cases.json: it has git's conflict markers, from line 4;");
    size_t size;
    const char *whole = scratch_read("r/whole.json", &size);
    assert_true(vb_result_recognise(whole, size));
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
                        "r/folder.json/two\nlines.json: not a vkbench result: it has no \"format\" number\n");
    assert_contains(collect("r/pipe.json", NULL), "r/pipe.json is a pipe");
}

static void damage_among_the_cases_is_reported_too(void **state) {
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

static void damage_that_a_scan_misses_is_reported_by_the_load(void **state) {
    (void)state;
    save_in_own_layout("r/damaged.json", "2026-02-01T00:00:00Z", "{}");
    assert_string_equal(collect("r", NULL), "there is no usable result (*.json) in r");
    save_in_own_layout("r/good.json", NOON, "");
    assert_string_equal(collect("r", NULL), "r/good.json");
    assert_contains(problems, "r/damaged.json: case 1");
    assert_contains(collect("r", "r/damaged.json"), "r/damaged.json: case 1");
    assert_contains(run_vkbench("report", "r", "--out", "-").out, "on 1 device, from 1 run.");
    assert_contains(run_vkbench("compare", "r").err, "r/good.json is the only run");
}

// If this fails, the writer's layout has changed, and `compare` parses every file of a folder whole.
static void a_scan_does_not_parse_the_cases_of_a_file_that_vkbench_wrote(void **state) {
    (void)state;
    struct vb_result result;
    struct vb_text text = {0};
    struct vb_error error;
    sample_save("a.json", sample_run(NOON));
    assert_ok(vb_result_load(&result, "a.json", &error), error);
    assert_ok(vb_result_write(&result, &text, &error), error);
    *strstr(text.data, "\"status\"") = '?';
    sample_write("a.json", text.data);
    struct vb_collection collection;
    assert_ok(vb_collection_scan(&collection, &(struct vb_strings){(const char *[]){"a.json"}, 1}, &error),
              error);
    assert_string_equal(collection.entries[0].started, NOON);
    vb_collection_free(&collection);
    vb_text_free(&text);
    vb_result_free(&result);
}

static void the_header_is_found_wherever_the_cases_are(void **state) {
    (void)state;
    save_in_own_layout("r/a.json", NOON, "");
    sample_write("r/b.json",
                 "{\"format\": 1,\n \"cases\": [\n ],\n \"started\": \"2026-02-01T00:00:00Z\"}\n");
    sample_write("r/c.json",
                 "{\"format\": 1, \"x\": {\n \"cases\": [2]}, \"started\": \"2026-02-02T00:00:00Z\","
                 "\n \"cases\": [\n ]}\n");
    assert_string_equal(collect("r", NULL), "r/a.json r/b.json r/c.json");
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
        scratch_test(each_card_has_its_own_history),
        scratch_test(older_files_join_the_likeliest_card),
        scratch_test(a_run_that_stopped_before_any_case_is_left_out),
        scratch_test(what_git_leaves_in_place_of_a_result_is_named),
        scratch_test(nothing_in_a_folder_stops_the_search),
        scratch_test(damage_among_the_cases_is_reported_too),
        scratch_test(damage_that_a_scan_misses_is_reported_by_the_load),
        scratch_test(a_scan_does_not_parse_the_cases_of_a_file_that_vkbench_wrote),
        scratch_test(the_header_is_found_wherever_the_cases_are),
        scratch_test(no_result_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
