#include "base/file.h"

#include "base/os.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool fail_errno(struct vb_error *error, const char *verb, const char *path) {
    if (errno == ENOMEM)
        return vb_fail(error, VB_ERR_MEMORY, "cannot %s %.800s: out of memory", verb, path);
    return vb_fail(error, VB_ERR_FILE, "cannot %s %.800s: %s", verb, path, strerror(errno));
}

enum vb_path_kind vb_path_kind(const char *path) {
    struct vb_node node;
    return vb_os_stat(path, &node) ? node.kind : VB_PATH_MISSING;
}

static bool same_node(const char *a, const char *b) {
    struct vb_node first, second;
    return vb_os_stat(a, &first) && vb_os_stat(b, &second) && first.device == second.device &&
           first.number == second.number;
}

bool vb_same_file(const char *a, const char *b) {
    char folders[2][VB_PATH_SIZE];
    VB_FORMAT(folders[0], "%.*s.", (int)(vb_path_name(a) - a), a);
    VB_FORMAT(folders[1], "%.*s.", (int)(vb_path_name(b) - b), b);
    return same_node(a, b) ||
           (!strcmp(vb_path_name(a), vb_path_name(b)) && same_node(folders[0], folders[1]));
}

// A pointer is a few lines of text that give the version of its format, and the real file's hash and size.
static bool is_lfs_pointer(const char *text, size_t length) {
    static const char start[] = "version https://git-lfs.github.com/spec/";
    return length < 1024 && !strncmp(text, start, strlen(start)) && strstr(text, "\noid ");
}

bool vb_file_read_start(const char *path, uint64_t size, struct vb_text *contents, struct vb_error *error) {
    FILE *file = vb_os_open(path, "rb");
    if (!file)
        return fail_errno(error, "read", path);
    size_t start = contents->length;
    char block[16384];
    while (contents->length - start < size && !contents->failed && !feof(file) && !ferror(file)) {
        size_t wanted = (size_t)VB_MIN(sizeof block, size - (contents->length - start));
        vb_text_append(contents, block, fread(block, 1, wanted, file));
    }
    bool ok = !ferror(file) || fail_errno(error, "read", path);
    fclose(file);
    if (contents->failed)
        return vb_fail_memory(error);
    if (ok && is_lfs_pointer(vb_text_string(contents) + start, contents->length - start))
        return vb_fail(error, VB_ERR_FILE,
                       "%.800s is a git-LFS pointer, not the file itself; fetch that with \"git lfs pull\"",
                       path);
    return ok;
}

bool vb_file_read(const char *path, uint64_t limit, struct vb_text *contents, struct vb_error *error) {
    struct vb_node node;
    bool too_large = vb_os_stat(path, &node) && node.kind == VB_PATH_FILE && node.size > limit;
    // The size of a stream is known only by reading past the limit.
    if (!too_large && !vb_file_read_start(path, VB_MAX(limit, limit + 1), contents, error))
        return false;
    if (too_large || contents->length > limit)
        return vb_fail(error, VB_ERR_FILE, "%s is larger than the limit of %s", path,
                       vb_show_bytes(limit).text);
    return true;
}

// If `replaced` is not NULL, the file gets its permissions before it gets any contents.
static bool write_file(const char *path, const char *mode, const char *replaced, const void *bytes,
                       size_t size) {
    FILE *file = vb_os_open(path, mode);
    if (!file)
        return false;
    if (replaced)
        vb_os_copy_permissions(replaced, path);
    bool ok = fwrite(bytes, 1, size, file) == size && !fflush(file) && vb_os_sync(file);
    int cause = errno;
    fclose(file);
    errno = cause;
    return ok;
}

// Writes a new file beside `path`, so that a rename can put it in place. `replaced` may be NULL.
static bool write_temporary(const char *path, const char *replaced, char *temporary, const void *bytes,
                            size_t size, struct vb_error *error) {
    vb_format(temporary, VB_PATH_SIZE, "%s.%08" PRIx32 ".tmp", path, (uint32_t)vb_entropy());
    if (vb_os_write_unnamed(temporary, replaced, bytes, size) ||
        write_file(temporary, "wbx", replaced, bytes, size))
        return true;
    fail_errno(error, "write", path);
    remove(temporary);
    return false;
}

// A rename would replace a link itself, even one such as /dev/stdout, and not the file that it leads to.
static const char *follow_links(const char *path, char target[VB_PATH_SIZE]) {
    if (!vb_os_resolve(path, target))
        vb_format(target, VB_PATH_SIZE, "%s", path);
    return target;
}

bool vb_file_replace(const char *path, const void *bytes, size_t size, struct vb_error *error) {
    if (vb_path_kind(path) == VB_PATH_STREAM)
        return write_file(path, "wb", NULL, bytes, size) || fail_errno(error, "write", path);
    char target[VB_PATH_SIZE], temporary[VB_PATH_SIZE];
    follow_links(path, target);
    if (!write_temporary(target, target, temporary, bytes, size, error))
        return false;
    bool ok = vb_os_move(temporary, target, true) || fail_errno(error, "write", path);
    remove(temporary);
    return ok;
}

bool vb_file_create(char *path, const void *bytes, size_t size, struct vb_error *error) {
    char temporary[VB_PATH_SIZE], wanted[VB_PATH_SIZE];
    if (!write_temporary(path, NULL, temporary, bytes, size, error))
        return false;
    VB_COPY(wanted, path);
    const char *extension = strrchr(vb_path_name(wanted), '.');
    if (!extension)
        extension = wanted + strlen(wanted);
    bool ok = vb_os_move(temporary, path, false);
    for (unsigned number = 2; !ok && errno == EEXIST && number < 10000; number++) {
        vb_format(path, VB_PATH_SIZE, "%.*s-%u%s", (int)(extension - wanted), wanted, number, extension);
        ok = vb_os_move(temporary, path, false);
    }
    if (!ok)
        fail_errno(error, "write", path);
    remove(temporary);
    return ok;
}

bool vb_file_check_writable(const char *path, struct vb_error *error) {
    enum vb_path_kind kind = vb_path_kind(path);
    if (kind == VB_PATH_FOLDER)
        return vb_fail(error, VB_ERR_FILE, "cannot write %s: it is a folder", path);
    if (kind == VB_PATH_STREAM)
        return vb_os_can_write(path) || fail_errno(error, "write", path);
    char target[VB_PATH_SIZE], temporary[VB_PATH_SIZE];
    if (!write_temporary(follow_links(path, target), NULL, temporary, "\n", 1, error))
        return false;
    remove(temporary);
    return true;
}

bool vb_file_make_parents(const char *path, struct vb_error *error) {
    for (const char *slash = path + vb_path_root_length(path); (slash = strpbrk(slash, VB_PATH_SEPARATORS));
         slash++) {
        char folder[VB_PATH_SIZE];
        VB_FORMAT(folder, "%.*s", (int)(slash - path), path);
        if (!vb_os_make_folder(folder, false) && errno != EEXIST)
            return fail_errno(error, "make the folder", folder);
    }
    return true;
}

bool vb_file_lock(struct vb_lock *lock, const char *path, double timeout, struct vb_error *error) {
    if (!vb_os_lock_open(lock, path))
        return fail_errno(error, "write", path);
    double deadline = vb_now() + timeout;
    while (!vb_os_try_lock(*lock)) {
        if (vb_interrupted() || vb_now() >= deadline) {
            vb_file_unlock(*lock);
            if (vb_interrupted())
                return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
            return vb_fail(error, VB_ERR_FILE, "another process holds the lock %.800s", path);
        }
        vb_sleep(5 * VB_MS);
    }
    return true;
}

bool vb_folder_create(const char *path, struct vb_error *error) {
    return vb_os_make_folder(path, true) || fail_errno(error, "make the folder", path);
}
