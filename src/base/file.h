// Paths, whole files and folders. A file that is written appears complete or not at all.
#pragma once

#include "base/error.h"
#include "base/text.h"

#define VB_PATH_SIZE 4096

enum vb_path_kind {
    VB_PATH_MISSING,
    VB_PATH_EMPTY_FILE,
    VB_PATH_FILE,
    VB_PATH_FOLDER,
    VB_PATH_STREAM, // a device or a pipe
};

enum vb_path_kind vb_path_kind(const char *path);

// Returns the part of `path` after its last folder or drive. That is "" if the path ends in one.
const char *vb_path_name(const char *path);

// Returns the length of a path's root, such as "/" or "C:\". It is 0 for a relative path.
size_t vb_path_root_length(const char *path);

static inline bool vb_path_is_absolute(const char *path) {
    return vb_path_root_length(path) > 0;
}

// `extension` includes its dot. Case is ignored.
bool vb_path_has_extension(const char *path, const char *extension);

// Whether two paths lead to the same file, through any links. The file need not exist yet.
bool vb_same_file(const char *a, const char *b);

// Appends the file to `contents`. One that is larger than `limit` is refused, and so is a git-LFS pointer,
// which a clone has in place of a large file that was not fetched.
bool vb_file_read(const char *path, uint64_t limit, struct vb_text *contents, struct vb_error *error);

// Does the same with at most the first `size` bytes of a file of any size.
bool vb_file_read_start(const char *path, uint64_t size, struct vb_text *contents, struct vb_error *error);

// Writes a file, replacing any that is at `path` and keeping its permissions. If `path` is a link, its target
// is replaced.
bool vb_file_replace(const char *path, const void *bytes, size_t size, struct vb_error *error);

// Writes a new file. If `path` is taken, the name gains "-2", "-3", ... before its extension.
// `path` holds VB_PATH_SIZE bytes, and receives the name that was used.
bool vb_file_create(char *path, const void *bytes, size_t size, struct vb_error *error);

// Finds out, by trying, whether a file could be made at `path`.
bool vb_file_check_writable(const char *path, struct vb_error *error);

// Makes the folders that lead to the file `path`.
bool vb_file_make_parents(const char *path, struct vb_error *error);

struct vb_lock {
    intptr_t handle;
};

// Takes an advisory lock, waiting up to `timeout` nanoseconds for its holder. `path` is a file that serves
// only for this: it is made if need be, and never removed. The lock ends with the process at the latest.
bool vb_file_lock(struct vb_lock *lock, const char *path, double timeout, struct vb_error *error);
void vb_file_unlock(struct vb_lock lock);

// Makes a folder that only this user can enter. Fails if `path` is taken.
bool vb_folder_create(const char *path, struct vb_error *error);

// Appends where this user's vkbench settings belong. If the environment does not say, it returns false, and
// VB_NO_SETTINGS_FOLDER gives the reason for a message.
bool vb_folder_settings(struct vb_text *path);

// Returns the total size of the files in a folder, at any depth.
uint64_t vb_folder_bytes(const char *path);

// Removes a folder and its contents. It follows no link, and does nothing unless this user owns the folder.
void vb_folder_remove(const char *path);

// Calls `visit` for each regular file at any depth whose name ends in `suffix`, in any case. For such a name
// that is no regular file, and for a folder that cannot be read, it passes the `problem` too. Hidden names
// are skipped. Links are followed, and no folder is entered twice. Returns false if `visit` does, or if
// memory runs out.
typedef bool vb_visit(void *context, const char *path, const struct vb_error *problem);
bool vb_folder_search(const char *folder, const char *suffix, vb_visit *visit, void *context);
