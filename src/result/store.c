#include "result/store.h"

#include "base/system.h"
#include "result/json.h"

#include <string.h>

void vb_path_add_slug(struct vb_text *path, const char *name) {
    size_t start = path->length;
    char separator = 0;
    for (; *name && path->length - start < 64; name++) {
        char c = *name >= 'A' && *name <= 'Z' ? (char)(*name - 'A' + 'a') : *name;
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
            vb_text_append(path, &separator, separator && path->length > start);
            vb_text_append(path, &c, 1);
            separator = 0;
        } else {
            separator = c == '.' && !separator ? '.' : '-';
        }
    }
    if (path->length == start)
        vb_text_add(path, "unknown");
}

static void add_default_name(struct vb_text *path, const struct vb_result *result) {
    vb_path_add_slug(path, result->header.device.vendor);
    vb_text_add(path, "/");
    vb_path_add_slug(path, result->header.device.name);
    vb_text_add(path, "/");
    for (const char *c = result->header.started; *c; c++)
        vb_text_append(path, c, strchr("0123456789TZ", *c) != NULL);
    vb_text_add(path, "-");
    vb_path_add_slug(path, result->header.device.driver);
    // Like machines that start in one second must not get one name, or merging their folders loses a run.
    vb_text_add(path, "-%06x.json", (unsigned)(vb_entropy() & 0xffffff));
}

bool vb_result_choose_path(const struct vb_result *result, const char *out, char path[VB_PATH_SIZE],
                           struct vb_error *error) {
    size_t length = strlen(out);
    if (!length || length > VB_PATH_SIZE - 256)
        return vb_fail(error, VB_ERR_FILE, "the output path is %s", length ? "too long" : "empty");
    enum vb_path_kind kind = vb_path_kind(out);
    if (kind == VB_PATH_FILE)
        return vb_fail(
            error, VB_ERR_FILE,
            "%s already exists, and a result is never written over a file; give a new name or a folder", out);
    bool slash = !*vb_path_name(out), folder = slash || kind == VB_PATH_FOLDER;
    struct vb_text name = {0};
    vb_text_add(&name, "%s%s", out, folder && !slash ? "/" : "");
    if (folder)
        add_default_name(&name, result);
    vb_format(path, VB_PATH_SIZE, "%s", vb_text_string(&name));
    bool ok = !name.failed || vb_fail_memory(error);
    vb_text_free(&name);
    return ok && (!folder || vb_file_make_parents(path, error)) && vb_file_check_writable(path, error);
}

bool vb_result_replace(const struct vb_result *result, const char *path, struct vb_error *error) {
    struct vb_text text = {0};
    bool ok = vb_result_write(result, &text, error) && vb_file_replace(path, text.data, text.length, error);
    vb_text_free(&text);
    return ok;
}

bool vb_result_save_as(const struct vb_result *result, const char *out, char path[VB_PATH_SIZE],
                       struct vb_error *error) {
    // A name that is taken is no reason to lose a result, because saving finds a free name beside it.
    bool taken = strlen(out) < VB_PATH_SIZE && vb_path_kind(out) == VB_PATH_FILE;
    vb_format(path, VB_PATH_SIZE, "%s", out);
    if (!taken && !vb_result_choose_path(result, out, path, error))
        return false;
    // An empty file is a placeholder, such as mktemp makes.
    enum vb_path_kind kind = vb_path_kind(path);
    if (kind == VB_PATH_EMPTY_FILE || kind == VB_PATH_STREAM)
        return vb_result_replace(result, path, error);
    struct vb_text text = {0};
    bool ok = vb_result_write(result, &text, error) && vb_file_create(path, text.data, text.length, error);
    vb_text_free(&text);
    return ok;
}
