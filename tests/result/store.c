// Each test runs in a new, empty folder.
#include "testing.h"

#include "base/match.h"
#include "result/json.h"
#include "result/store.h"
#include "result_json.h"

#include <ftw.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIMESTAMP "20260131T120000Z"
#define TAG "-??????"
#define DEFAULT_NAME "nvidia/nvidia-h100-80gb-hbm3/" TIMESTAMP "-nvidia-580.95.05"

static char folder[VB_PATH_SIZE], path[VB_PATH_SIZE];
static struct vb_result result;
static struct vb_error error;
static size_t files_seen;

static void name_device(const char *vendor, const char *name, const char *driver) {
    vb_result_free(&result);
    read_header(&result, json_pack("{ss s{ss ss ss}}", "started", "2026-01-31T12:00:00Z", "device", "vendor",
                                   vendor, "name", name, "driver", driver));
}

static int enter_folder(void **state) {
    (void)state;
    name_device("NVIDIA", "NVIDIA H100 80GB HBM3", "NVIDIA 580.95.05");
    VB_FORMAT(folder, "%s/vkbench-store-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(name);
}

static int remove_folder(void **state) {
    (void)state;
    vb_result_free(&result);
    return chdir("..") || nftw(strrchr(folder, '/') + 1, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int count_entry(const char *name, const struct stat *status, int kind) {
    (void)name, (void)status;
    files_seen += kind != FTW_D;
    return 0;
}

static size_t file_count(const char *under) {
    files_seen = 0;
    assert_int_equal(ftw(under, count_entry, 16), 0);
    return files_seen;
}

static void put(const char *name, const char *text) {
    assert_ok(vb_file_replace(name, text, strlen(text), &error), error);
}

static void assert_holds(const char *name, const char *part) {
    struct vb_text text = {0};
    assert_ok(vb_file_read(name, VB_MIB, &text, &error), error);
    assert_contains(vb_text_string(&text), part);
    vb_text_free(&text);
}

// Saves under a name that was chosen earlier, and leaves there the name that was used.
static bool save(char name[VB_PATH_SIZE]) {
    char chosen[VB_PATH_SIZE];
    VB_COPY(chosen, name);
    return vb_result_save_as(&result, chosen, name, &error);
}

static void assert_saved_as(const char *out, const char *expected) {
    assert_ok(vb_result_choose_path(&result, out, path, &error), error);
    assert_ok(save(path), error);
    if (!vb_glob(expected, path))
        fail_msg("%s is not %s", path, expected);
    struct vb_result loaded;
    assert_ok(vb_result_load(&loaded, path, &error), error);
    assert_true(json_equal(header_json(&loaded), header_json(&result)));
    vb_result_free(&loaded);
}

static void assert_refused(const char *out, const char *cause) {
    assert_false(vb_result_choose_path(&result, out, path, &error));
    assert_int_equal(error.code, VB_ERR_FILE);
    assert_contains(error.message, cause);
}

static void a_folder_gets_the_vendor_device_and_time(void **state) {
    (void)state;
    assert_saved_as("new/results/", "new/results/" DEFAULT_NAME TAG ".json");
    assert_saved_as("new", "new/" DEFAULT_NAME TAG ".json");
    assert_saved_as("100%s é.json", "100%s é.json");
    assert_int_equal(file_count("."), 3);
}

static void device_names_cannot_leave_the_folder(void **state) {
    (void)state;
    name_device("..", "../../Etc/pass wd", "/a\\b:c*?\n$(d)..e.");
    assert_saved_as("r/", "r/unknown/etc-pass-wd/" TIMESTAMP "-a-b-c-d-e" TAG ".json");
    name_device("", "显卡", "-rf .hidden");
    assert_saved_as("r/", "r/unknown/unknown/" TIMESTAMP "-rf-hidden" TAG ".json");
    char name[1000] = {0}, expected[200];
    memset(name, 'x', sizeof name - 1);
    name_device("Intel(R)", name, "v");
    VB_FORMAT(expected, "r/intel-r/%.64s/" TIMESTAMP "-v" TAG ".json", name);
    assert_saved_as("r/", expected);
    assert_int_equal(file_count("."), 3);
}

static void runs_of_one_second_get_their_own_files(void **state) {
    (void)state;
    assert_saved_as("r/", "r/" DEFAULT_NAME TAG ".json");
    // Also on two machines, whose folders are merged later.
    char first[VB_PATH_SIZE];
    VB_COPY(first, path);
    assert_saved_as("s/", "s/" DEFAULT_NAME TAG ".json");
    assert_string_not_equal(first + 1, path + 1);
    assert_ok(save(first), error);
    assert_true(vb_glob("r/" DEFAULT_NAME TAG "-2.json", first));
    assert_int_equal(file_count("."), 3);
}

static void a_file_is_never_written_over(void **state) {
    (void)state;
    put("old.json", "precious");
    assert_refused("old.json", "old.json already exists");
    assert_holds("old.json", "precious");

    assert_int_equal(mkdir("v1.0", 0777), 0);
    assert_ok(vb_result_choose_path(&result, "v1.0/late", path, &error), error);
    assert_int_equal(file_count("v1.0"), 0);
    put("v1.0/late", "came during the run");
    assert_ok(save(path), error);
    assert_string_equal(path, "v1.0/late-2");
    assert_holds("v1.0/late", "came during the run");
    assert_int_equal(file_count("."), 3);
}

static void an_empty_file_is_a_placeholder(void **state) {
    (void)state;
    put("made-by-mktemp", "");
    assert_saved_as("made-by-mktemp", "made-by-mktemp");
    assert_int_equal(file_count("."), 1);
}

// /dev/stdout is such a link, when the output is redirected to a file.
static void a_link_to_an_empty_file_is_followed(void **state) {
    (void)state;
    struct stat status;
    put("target", "");
    assert_int_equal(symlink("target", "link"), 0);
    assert_saved_as("link", "link");
    assert_holds("target", "\"format\": 1");
    assert_true(!lstat("link", &status) && S_ISLNK(status.st_mode));
}

static void impossible_places_are_refused_before_the_run(void **state) {
    (void)state;
    char long_name[VB_PATH_SIZE + 1] = {0};
    memset(long_name, 'x', VB_PATH_SIZE);
    put("file", "x");
    assert_refused("", "empty");
    assert_refused(long_name, "too long");
    assert_refused("absent/a.json", "absent/a.json: No such file");
    assert_refused("file/a.json", "Not a directory");
    assert_refused("file/", "Not a directory");
    assert_int_equal(file_count("."), 1);
}

static bool is_denied(const char *out) {
    return !vb_result_choose_path(&result, out, path, &error) && strstr(error.message, "Permission denied");
}

static void a_read_only_folder_is_refused_before_the_run(void **state) {
    (void)state;
    assert_int_equal(mkdir("locked", 0555), 0);
    pid_t child = fork();
    // Root may write anywhere, so the child becomes nobody.
    if (!child)
        _exit(!geteuid() && setuid(65534) ? 77 : !(is_denied("locked/") && is_denied("locked/a.json")));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WEXITSTATUS(status) == 77)
        skip();
    assert_int_equal(status, 0);
}

static void a_failed_write_leaves_nothing_behind(void **state) {
    (void)state;
    struct rlimit before;
    assert_ok(vb_result_choose_path(&result, "a.json", path, &error), error);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, before.rlim_max}), 0);
    bool saved = save(path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_false(saved);
    assert_contains(error.message, "cannot write a.json: File too large");
    assert_int_equal(file_count("."), 0);
}

static void loading_names_the_file_and_the_cause(void **state) {
    (void)state;
    put("empty", "");
    put("huge", "{");
    assert_int_equal(truncate("huge", 64 * 1024 * 1024 + 1), 0);
    static const char *const rows[][2] = {{"absent", "cannot read absent: No such file"},
                                          {".", "Is a directory"},
                                          {"empty", "empty: the file is empty"},
                                          {"huge", "huge is larger than the limit of 64 MiB"}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_result loaded;
        assert_false(vb_result_load(&loaded, rows[i][0], &error));
        assert_int_equal(error.code, VB_ERR_FILE);
        assert_contains(error.message, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_folder_gets_the_vendor_device_and_time, enter_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(device_names_cannot_leave_the_folder, enter_folder, remove_folder),
        cmocka_unit_test_setup_teardown(runs_of_one_second_get_their_own_files, enter_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_file_is_never_written_over, enter_folder, remove_folder),
        cmocka_unit_test_setup_teardown(an_empty_file_is_a_placeholder, enter_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_link_to_an_empty_file_is_followed, enter_folder, remove_folder),
        cmocka_unit_test_setup_teardown(impossible_places_are_refused_before_the_run, enter_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(a_read_only_folder_is_refused_before_the_run, enter_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(a_failed_write_leaves_nothing_behind, enter_folder, remove_folder),
        cmocka_unit_test_setup_teardown(loading_names_the_file_and_the_cause, enter_folder, remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
