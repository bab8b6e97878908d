// The file of a tuning, for a made-up device.
#include "base/system.h"
#include "program.h"
#include "result_json.h"
#include "runner/selection/select.h"
#include "runner/tuning/file.h"

#define OTHER_CASE "matmul/naive/type=f32,m=128,n=128,k=128"

static struct vb_run run;
static struct vb_tuning tuning;
static struct vb_error error;

static void plug_in(const char *driver) {
    vb_tuning_free(&tuning);
    vb_run_free(&run);
    run = (struct vb_run){.caps = {.max_invocations = 512,
                                   .max_groups = {65535, 65535, 65535},
                                   .max_storage_range = VB_GIB,
                                   .max_allocation = VB_GIB,
                                   .memory = VB_GIB}};
    read_header(&run.result,
                json_pack("{s{ss si si ss si si}}", "device", "name", "../Big GPU", "vendor_id", 1,
                          "device_id", 2, "driver", driver, "driver_id", 3, "driver_version", 4));
    assert_ok(vb_tuning_locate(&tuning, "saved/", &run, &error), error);
}

static struct vb_cases select_case(const char *id, const char *set) {
    struct vb_cases cases;
    assert_ok(vb_select(&(struct vb_selection){{&id, 1}, {&set, set != NULL}}, &cases, &error), error);
    return cases;
}

static bool save(const char *id, const char *set) {
    struct vb_cases cases = select_case(id, set);
    bool saved = vb_tuning_save(&tuning, cases.list, 1.5, &error);
    vb_cases_free(&cases);
    return saved;
}

// The workgroup size that a run would ask for; 0 leaves it to the plan.
static uint64_t applied(const char *id, const char *set) {
    struct vb_cases cases = select_case(id, set);
    vb_text_free(&run.notes);
    vb_string_list_free(&run.result.header.tuning.cases);
    run.result.header.tuning.file[0] = 0;
    vb_tuning_apply("saved", &run, &cases);
    uint64_t size = cases.list->value[vb_bench_axis(cases.list->bench, "workgroup")];
    vb_cases_free(&cases);
    return size;
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    return scratch_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

static void put(const char *text) {
    scratch_write(tuning.path, text, strlen(text));
}

static const char *start(void) {
    plug_in("Driver 1.0");
    assert_ok(save(SMALL_CASE, "workgroup=32"), error);
    return scratch_read(tuning.path, NULL);
}

static void entries_merge_and_a_set_wins(void **state) {
    (void)state;
    start();
    assert_int_equal(applied(OTHER_CASE, NULL), 0);
    assert_ok(save(OTHER_CASE, "workgroup=128") && save(SMALL_CASE, "workgroup=64"), error);
    assert_int_equal(json_array_size(json_at(scratch_load(tuning.path), "entries")), 2);
    assert_int_equal(scratch_glob("saved/big-gpu-*/*", NULL), 1);
    assert_int_equal(applied(OTHER_CASE, NULL), 128);
    assert_int_equal(applied(SMALL_CASE, NULL), 64);
    assert_string_equal(scratch_format("saved/%s", text_at(header_json(&run.result), "tuning.file")),
                        tuning.path);
    assert_int_equal(applied(SMALL_CASE, "workgroup=16"), 16);
    assert_null(json_at(header_json(&run.result), "tuning"));
}

static void layout_makes_no_difference(void **state) {
    (void)state;
    const char *text = start();
    char *compact = json_dumps(scratch_json(text), JSON_COMPACT | JSON_SORT_KEYS);
    const char *forms[] = {compact, scratch_format("\xef\xbb\xbf%s", text), replaced(text, "\n", "\r\n"),
                           replaced(text, "\"workgroup\": 32", "\"workgroup\": 32.0"),
                           replaced(text, "\"vendor_id\": 1", "\"vendor_id\": 1.0, \"more\": []")};
    for (size_t i = 0; i < VB_COUNT(forms); i++) {
        put(forms[i]);
        assert_int_equal(applied(SMALL_CASE, NULL), 32);
        assert_string_equal(vb_text_string(&run.notes), "");
    }
    free(compact);
}

static void what_is_unusable_is_reported_and_ignored(void **state) {
    (void)state;
    const char *text = start();
    const char *const edits[][3] = {
        {"{", "", "not valid JSON: line 2"},
        {"{", "\xff\xfe{", "UTF-16"},
        {"Big", "\xe9", "not UTF-8"},
        {"]\n}\n", "", "truncated"},
        {"\"entries\"", "\"other\"", "damaged"},
        {"\"id\"", "\"other\"", "damaged"},
        {"\"tuning_format\": 1", "\"tuning_format\": 2", "newer format 2"},
        {"\"tuning_format\": 1", "\"tuning_format\": \"1\"", "the number 1, but is \"1\""},
        {"Big GPU", "Big\xc2\xa0GPU", "Big\\u00A0GPU"},
        {"Driver 1.0", "Driver 0.9", "not that of this driver"},
        {"\"device_id\": 2", "\"device_id\": 7", "not that of this device"},
        {"\"revision\": ", "\"revision\": 9", "revision"},
        {"\"spirv\": \"", "\"spirv\": \"0", "shaders have changed"},
        {"\"config\"", "\"other\"", "no \"config\""},
        {"\"workgroup\"", "\"n\"", "not a tunable axis"},
        {"\"workgroup\": 32", "\"workgroup\": 2048", "out of range"},
        {"\"workgroup\": 32", "\"workgroup\": -32", "out of range"},
        {"\"workgroup\": 32", "\"workgroup\": 32.5", "out of range"},
        {"\"workgroup\": 32", "\"workgroup\": null", "out of range"},
        {"\"workgroup\": 32", "\"workgroup\": 48", "power of two"},
        {"\"workgroup\": 32", "\"workgroup\": 1024", "beyond the device's limits"},
    };
    for (size_t i = 0; i < VB_COUNT(edits); i++) {
        put(replaced(text, edits[i][0], edits[i][1]));
        assert_int_equal(applied(SMALL_CASE, NULL), 0);
        assert_contains(vb_text_string(&run.notes), edits[i][2]);
        assert_null(json_at(header_json(&run.result), "tuning"));
    }
    put(text);
    plug_in("Driver 2.0");
    assert_int_equal(applied(SMALL_CASE, NULL), 0);
    assert_contains(vb_text_string(&run.notes), "another driver");
}

static void saving_destroys_nothing(void **state) {
    (void)state;
    const char *text = start(), *newer = replaced(text, "\"tuning_format\": 1", "\"tuning_format\": 2");
    put(newer);
    assert_false(save(SMALL_CASE, "workgroup=64"));
    assert_string_equal(scratch_read(tuning.path, NULL), newer);

    put(replaced(text, "\"revision\": ", "\"revision\": 9"));
    assert_ok(save(SMALL_CASE, "workgroup=64"), error);
    assert_near(number_at(scratch_load(tuning.path), "entries.0.config.workgroup"), 32, 0);
    assert_int_equal(applied(SMALL_CASE, NULL), 64);

    put("{ half a file");
    assert_ok(save(SMALL_CASE, "workgroup=128"), error);
    assert_contains(vb_text_string(&run.notes), ".json.bak");
    assert_string_equal(scratch_read(scratch_format("%s.bak", tuning.path), NULL), "{ half a file");
    assert_int_equal(applied(SMALL_CASE, NULL), 128);
}

static void only_the_entry_that_was_judged_is_removed(void **state) {
    (void)state;
    start();
    assert_ok(save(OTHER_CASE, "workgroup=128"), error);
    for (int held = 0; held < 2; held++) {
        struct vb_cases cases = select_case(SMALL_CASE, held ? "workgroup=32" : "workgroup=64");
        bool removed;
        assert_ok(vb_tuning_remove(&tuning, cases.list, &removed, &error), error);
        vb_cases_free(&cases);
        assert_int_equal(removed, held);
        assert_int_equal(applied(SMALL_CASE, NULL), held ? 0 : 32);
        assert_int_equal(applied(OTHER_CASE, NULL), 128);
    }
}

static void a_lock_has_one_holder(void **state) {
    (void)state;
    struct vb_lock first, second;
    assert_ok(vb_file_lock(&first, "lock", 0, &error), error);
    assert_false(vb_file_lock(&second, "lock", VB_MS, &error));
    assert_contains(error.message, "holds the lock");
    vb_file_unlock(first);
    assert_ok(vb_file_lock(&second, "lock", 0, &error), error);
    vb_file_unlock(second);
}

struct saver {
    struct vb_tuning tuning;
    struct vb_cases cases;
    struct vb_error error;
    bool saved;
};

static void save_own(void *item) {
    struct saver *saver = item;
    saver->saved = vb_tuning_save(&saver->tuning, saver->cases.list, 1.5, &saver->error);
}

static void savers_at_once_lose_nothing(void **state) {
    (void)state;
    static struct saver savers[VB_MAX_THREADS];
    start();
    for (size_t i = 0; i < VB_COUNT(savers); i++) {
        savers[i].cases =
            select_case(scratch_format("matmul/naive/type=f32,m=8,n=8,k=%zu", i + 1), "workgroup=32");
        assert_ok(vb_tuning_locate(&savers[i].tuning, "saved", &run, &error), error);
    }
    assert_ok(vb_threads_run(save_own, savers, VB_COUNT(savers), sizeof *savers, &error), error);
    for (size_t i = 0; i < VB_COUNT(savers); i++) {
        assert_ok(savers[i].saved, savers[i].error);
        assert_int_equal(applied(vb_case_id(savers[i].cases.list).text, NULL), 32);
        vb_tuning_free(&savers[i].tuning);
        vb_cases_free(&savers[i].cases);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(entries_merge_and_a_set_wins),
        scratch_test(layout_makes_no_difference),
        scratch_test(what_is_unusable_is_reported_and_ignored),
        scratch_test(saving_destroys_nothing),
        scratch_test(only_the_entry_that_was_judged_is_removed),
        scratch_test(a_lock_has_one_holder),
        scratch_test(savers_at_once_lose_nothing),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    vb_tuning_free(&tuning);
    vb_run_free(&run);
    return failed;
}
