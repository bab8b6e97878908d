// Searching, measuring and removing folder trees.
#include "scratch.h"

#include "base/file.h"

#include <sys/stat.h>
#include <unistd.h>

static void put(const char *path, const char *text) {
    struct vb_error error;
    assert_ok(vb_file_make_parents(path, &error), error);
    scratch_write(path, text, strlen(text));
}

static bool note_path(void *found, const char *path, const struct vb_error *problem) {
    vb_text_add(found, "%s\n", problem ? problem->message : path);
    return true;
}

static void a_search_enters_each_folder_once(void **state) {
    (void)state;
    put("top/b/deep.json", "1");
    put("top/z.JSON", "1");
    put("top/other.txt", "1");
    put("top/.hidden/x.json", "1");
    assert_int_equal(symlink("b", "top/c"), 0);
    assert_int_equal(symlink("..", "top/b/up"), 0);
    assert_int_equal(symlink("self", "top/self"), 0);
    assert_int_equal(mkfifo("top/pipe.json", 0600), 0);
    struct vb_text found = {0};
    assert_true(vb_folder_search("top", ".json", note_path, &found));
    assert_string_equal(vb_text_string(&found),
                        "cannot read top/pipe.json: it is a pipe or a device, not a file\n"
                        "top/z.JSON\n"
                        "top/b/deep.json\n");
    vb_text_free(&found);
}

static void measuring_and_removing_follow_no_link(void **state) {
    (void)state;
    put("kept/file", "12345678");
    put("top/.hidden/deep/file", "123");
    put("top/file", "12");
    assert_int_equal(symlink("../kept", "top/to_folder"), 0);
    assert_int_equal(symlink("../kept/file", "top/to_file"), 0);
    assert_int_equal(symlink("nothing", "top/broken"), 0);
    assert_int_equal(symlink("kept", "link"), 0);
    assert_int_equal(vb_folder_bytes("top"), 5);
    assert_int_equal(vb_folder_bytes("top/file"), 2);
    vb_folder_remove("link");
    vb_folder_remove("kept/file");
    vb_folder_remove("top");
    assert_int_equal(vb_path_kind("top"), VB_PATH_MISSING);
    assert_int_equal(vb_folder_bytes("kept"), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_search_enters_each_folder_once),
        scratch_test(measuring_and_removing_follow_no_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
