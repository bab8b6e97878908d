// Each allocation that reading makes is failed in turn. The outcome must be VB_ERR_MEMORY, or else the same
// as with memory to spare.
#include "result/collection.h"
#include "result/json.h"
#include "result/samples.h"

#include <errno.h>

static struct {
    size_t countdown; // the allocation that takes this to 0 fails
    bool lasting;     // so do all those after it
    bool happened;
} fault;

// A sanitizer has an allocator of its own, and other C libraries give theirs no second name.
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
#define CAN_FAIL_ALL true
#else
#define CAN_FAIL_ALL false
#endif

static bool fails_now(void) {
    bool fails = (fault.countdown && --fault.countdown == 0) || (fault.happened && fault.lasting);
    fault.happened |= fails;
    if (fails)
        errno = ENOMEM;
    return fails;
}

#if CAN_FAIL_ALL
// These replace the allocator for the whole process, so that fopen, opendir, strdup and Jansson fail too.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

__attribute__((visibility("default"))) void *malloc(size_t size) {
    return fails_now() ? NULL : __libc_malloc(size);
}

__attribute__((visibility("default"))) void *calloc(size_t count, size_t size) {
    return fails_now() ? NULL : __libc_calloc(count, size);
}

__attribute__((visibility("default"))) void *realloc(void *block, size_t size) {
    return fails_now() ? NULL : __libc_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
#endif

static void *allocate_for_jansson(size_t size) {
    return !CAN_FAIL_ALL && fails_now() ? NULL : malloc(size);
}

enum { MOST_RUNS = 4 };

// Reads the runs at `path` with the fault in force. Then it writes them into `text` without it.
static bool read_runs(const char *path, struct vb_text *text, bool *was_faulted, struct vb_error *error) {
    struct vb_collection collection;
    struct vb_result runs[MOST_RUNS] = {0};
    bool ok = vb_collection_scan(&collection, &(struct vb_strings){&path, 1}, error), loaded;
    for (size_t i = 0; ok && i < VB_MIN(collection.count, MOST_RUNS); i++)
        ok = vb_collection_load(&collection, i, &runs[i], &loaded, error);
    *was_faulted = fault.happened;
    memset(&fault, 0, sizeof fault);
    vb_text_add(text, "%zu runs, %zu problems\n", collection.count, collection.problems.count);
    for (size_t i = 0; i < MOST_RUNS; i++) {
        if (ok)
            assert_ok(vb_result_write(&runs[i], text, error), *error);
        vb_result_free(&runs[i]);
    }
    vb_collection_free(&collection);
    return ok;
}

static void fail_each_allocation(const char *path, bool lasting) {
    struct vb_text expected = {0};
    struct vb_error error;
    bool was_faulted;
    assert_ok(read_runs(path, &expected, &was_faulted, &error), error);
    size_t number = 0, refusals = 0;
    do {
        struct vb_text found = {0};
        fault.lasting = lasting;
        fault.countdown = ++number;
        bool ok = read_runs(path, &found, &was_faulted, &error);
        if (ok && strcmp(found.data, expected.data))
            fail_msg("allocation %zu failed unnoticed:\n%s", number, found.data);
        if (!ok && (error.code != VB_ERR_MEMORY || !strstr(error.message, "out of memory")))
            fail_msg("allocation %zu failed, and was called: %s", number, error.message);
        refusals += !ok;
        vb_text_free(&found);
    } while (was_faulted);
    assert_true(refusals > 100);
    vb_text_free(&expected);
}

static void a_file_is_read_whole_or_not_at_all(void **state) {
    (void)state;
    json_t *run = sample_run("2026-01-31T12:00:00Z");
    sample_set(run, "cases.3.reason", scratch_format("%0300d", 7));
    sample_save("run.json", run);
    fail_each_allocation("run.json", false);
    fail_each_allocation("run.json", true);
}

static void a_folder_loses_no_run_and_gains_no_copy(void **state) {
    (void)state;
    static const char layout[] =
        "{\"format\": 1,\n \"started\": \"2026-02-0%dT00:00:00Z\",\n \"cases\": [\n"
        "  {\"id\":\"a/b\",\"status\":\"verified\",\"metrics\":{\"execute\":{\"rounds\":[[1,2],[3]]}}}\n "
        "]}\n";
    sample_write("r/old.json", scratch_format(layout, 1));
    sample_write("r/copy.json", scratch_format(layout, 1));
    sample_write("r/deeper/new.json", scratch_format(layout, 2));
    fail_each_allocation("r", false);
    fail_each_allocation("r", true);
}

static void the_callers_allocator_is_put_back(void **state) {
    (void)state;
    struct vb_error error;
    json_decref(vb_json_parse("[1]", 3, &error));
    json_malloc_t allocate;
    json_get_alloc_funcs(&allocate, NULL);
    assert_true(allocate == allocate_for_jansson);
}

int main(void) {
    json_set_alloc_funcs(allocate_for_jansson, free);
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_is_read_whole_or_not_at_all),
        scratch_test(a_folder_loses_no_run_and_gains_no_copy),
        scratch_test(the_callers_allocator_is_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
