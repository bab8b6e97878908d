#include "scratch.h"

#include "base/file.h"

#include <ftw.h>
#include <glob.h>
#include <unistd.h>

static char folder[VB_PATH_SIZE];

// What the test has been handed.
static struct kept {
    void *memory;
    json_t *json;
} * kept;
static size_t kept_count;

static void keep(struct kept item) {
    struct kept *added = VB_APPEND(kept, kept_count, NULL);
    if (!added)
        abort();
    *added = item;
}

int scratch_enter(void **state) {
    (void)state;
    const char *base = getenv("TMPDIR");
    VB_FORMAT(folder, "%s/vkbench-test-XXXXXX", base && base[0] == '/' ? base : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    for (size_t i = 0; i < kept_count; i++) {
        free(kept[i].memory);
        json_decref(kept[i].json);
    }
    free(kept);
    kept = NULL;
    kept_count = 0;
    return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    return folder;
}

char *scratch_format(const char *format, ...) {
    char *text;
    va_list args;
    va_start(args, format);
    if (vasprintf(&text, format, args) < 0)
        abort();
    va_end(args);
    keep((struct kept){.memory = text});
    return text;
}

char *scratch_read(const char *path, size_t *size) {
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_file_read(path, VB_GIB, &text, &error), error);
    keep((struct kept){.memory = text.data});
    if (size)
        *size = text.length;
    return text.length ? text.data : scratch_format("%s", "");
}

void scratch_write(const char *path, const void *bytes, size_t size) {
    struct vb_error error;
    assert_ok(vb_file_make_parents(path, &error) && vb_file_replace(path, bytes, size, &error), error);
}

size_t scratch_glob(const char *pattern, const char **first) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) ? 0 : found.gl_pathc;
    if (first)
        *first = scratch_format("%s", count ? found.gl_pathv[0] : "");
    globfree(&found);
    return count;
}

json_t *scratch_json(const char *text) {
    json_error_t error;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!json)
        fail_msg("not JSON (line %d: %s): \"%.500s\"", error.line, error.text, text);
    keep((struct kept){.json = json});
    return json;
}

json_t *scratch_load(const char *path) {
    return scratch_json(scratch_read(path, NULL));
}

json_t *json_at(json_t *root, const char *path) {
    for (; root && *path; path += *path == '.') {
        size_t length = strcspn(path, ".");
        root = json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10))
                                   : json_object_get(root, scratch_format("%.*s", (int)length, path));
        path += length;
    }
    return root;
}

const char *text_at(json_t *root, const char *path) {
    const char *text = json_string_value(json_at(root, path));
    if (!text)
        fail_msg("there is no string at %s", path);
    return text ? text : "";
}

double number_at(json_t *root, const char *path) {
    json_t *value = json_at(root, path);
    if (!json_is_number(value))
        fail_msg("there is no number at %s", path);
    return json_number_value(value);
}
