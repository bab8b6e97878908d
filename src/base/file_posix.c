#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

bool vb_os_stat(const char *path, struct vb_node *node) {
    struct stat status;
    if (stat(path, &status))
        return false;
    *node = (struct vb_node){VB_PATH_STREAM, (uint64_t)status.st_size, status.st_dev, status.st_ino};
    node->is_foreign = status.st_uid != geteuid();
    if (S_ISREG(status.st_mode))
        node->kind = status.st_size ? VB_PATH_FILE : VB_PATH_EMPTY_FILE;
    if (S_ISDIR(status.st_mode))
        node->kind = VB_PATH_FOLDER;
    return true;
}

bool vb_os_is_link(const char *path) {
    struct stat status;
    return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

bool vb_os_resolve(const char *path, char target[VB_PATH_SIZE]) {
    _Static_assert(VB_PATH_SIZE >= PATH_MAX, "realpath may write PATH_MAX bytes");
    return realpath(path, target) != NULL;
}

FILE *vb_os_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

void vb_os_copy_permissions(const char *from, const char *to) {
    static const char acl_name[] = "system.posix_acl_access";
    struct stat status;
    if (stat(from, &status))
        return;
    mode_t mode = status.st_mode & 0777;
    // Only root can keep another owner. If the group changes too, it gets no more rights than anyone has.
    bool keeps_group = !chown(to, status.st_uid, status.st_gid) || !chown(to, (uid_t)-1, status.st_gid);
    if (!keeps_group)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    char acl[4096];
    ssize_t size = getxattr(from, acl_name, acl, sizeof acl);
    if (size > 0)
        setxattr(to, acl_name, acl, (size_t)size, 0);
    else
        removexattr(to, acl_name); // the folder may have given the new file one
    chmod(to, mode);
}

bool vb_os_write_unnamed(const char *path, const char *replaced, const void *bytes, size_t size) {
    char folder[VB_PATH_SIZE], self[40];
    VB_FORMAT(folder, "%.*s.", (int)(vb_path_name(path) - path), path);
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    VB_FORMAT(self, "/proc/self/fd/%d", file);
    if (replaced)
        vb_os_copy_permissions(replaced, self);
    // A file takes a short write only when it cannot grow, and the caller's other way then reports why.
    bool ok = write(file, bytes, size) == (ssize_t)size && !fsync(file);
    ok = ok && !linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
    close(file);
    return ok;
}

bool vb_os_sync(FILE *file) {
    // Streams cannot be synced, and say so with EINVAL.
    return !fsync(fileno(file)) || errno == EINVAL;
}

bool vb_os_can_write(const char *stream) {
    return !access(stream, W_OK);
}

bool vb_os_move(const char *from, const char *to, bool replace) {
    if (replace)
        return !rename(from, to);
    if (!renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE))
        return true;
    // NFS lacks RENAME_NOREPLACE. A hard link cannot be the only way, because FAT lacks those.
    return errno != EEXIST && !link(from, to);
}

bool vb_os_remove(const char *path) {
    return !remove(path);
}

bool vb_os_make_folder(const char *path, bool is_private) {
    return !mkdir(path, is_private ? 0700 : 0777);
}

bool vb_os_list(const char *folder, bool with_hidden, struct vb_text *names) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (name[0] != '.' || (with_hidden && strcmp(name, ".") && strcmp(name, "..")))
            vb_text_append(names, name, strlen(name) + 1);
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool vb_os_lock_open(struct vb_lock *lock, const char *path) {
    // NFS locks only a file that is open for writing.
    lock->handle = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    return lock->handle >= 0;
}

bool vb_os_try_lock(struct vb_lock lock) {
    return !flock((int)lock.handle, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
}

void vb_file_unlock(struct vb_lock lock) {
    close((int)lock.handle);
}

void vb_os_temporary_folder(char path[VB_PATH_SIZE]) {
    const char *chosen = getenv("TMPDIR");
    vb_format(path, VB_PATH_SIZE, "%.3900s/", chosen && chosen[0] ? chosen : "/tmp");
}

bool vb_os_find_program(char path[VB_PATH_SIZE]) {
    struct vb_node node;
    return vb_os_stat(path, &node) && node.kind == VB_PATH_FILE && !access(path, X_OK);
}

bool vb_folder_settings(struct vb_text *path) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (config && config[0] == '/')
        vb_text_add(path, "%s/vkbench", config);
    else if (home && home[0])
        vb_text_add(path, "%s/.config/vkbench", home);
    else
        return false;
    return true;
}
