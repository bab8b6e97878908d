#include "base/file.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool fail_errno(struct vb_error *error, const char *verb, const char *path) {
    return vb_fail(error, VB_ERR_FILE, "cannot %s %.800s: %s", verb, path, strerror(errno));
}

enum vb_path_kind vb_path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status))
        return VB_PATH_MISSING;
    if (S_ISREG(status.st_mode))
        return status.st_size ? VB_PATH_FILE : VB_PATH_EMPTY_FILE;
    return S_ISDIR(status.st_mode) ? VB_PATH_FOLDER : VB_PATH_STREAM;
}

const char *vb_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool vb_path_is_absolute(const char *path) {
    return *path == '/';
}

bool vb_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

static bool same_node(const char *a, const char *b) {
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool vb_same_file(const char *a, const char *b) {
    char folders[2][VB_PATH_SIZE];
    VB_FORMAT(folders[0], "%.*s.", (int)(vb_path_name(a) - a), a);
    VB_FORMAT(folders[1], "%.*s.", (int)(vb_path_name(b) - b), b);
    return same_node(a, b) ||
           (!strcmp(vb_path_name(a), vb_path_name(b)) && same_node(folders[0], folders[1]));
}

bool vb_file_read(const char *path, uint64_t limit, struct vb_text *contents, struct vb_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_errno(error, "read", path);
    struct stat status;
    bool too_large = !fstat(fileno(file), &status) && (uint64_t)status.st_size > limit;
    char block[16384];
    while (!too_large && !feof(file) && !ferror(file)) {
        vb_text_append(contents, block, fread(block, 1, sizeof block, file));
        too_large = contents->length > limit;
    }
    bool ok = !ferror(file) || fail_errno(error, "read", path);
    fclose(file);
    if (too_large)
        return vb_fail(error, VB_ERR_FILE, "%s is larger than the limit of %s", path,
                       vb_show_bytes(limit).text);
    return ok && (!contents->failed || vb_fail_memory(error));
}

static bool write_file(const char *path, const char *mode, const void *bytes, size_t size) {
    FILE *file = fopen(path, mode);
    if (!file)
        return false;
    // Streams cannot be synced, and say so with EINVAL.
    bool ok =
        fwrite(bytes, 1, size, file) == size && !fflush(file) && (!fsync(fileno(file)) || errno == EINVAL);
    int cause = errno;
    fclose(file);
    errno = cause;
    return ok;
}

// Writes a new file beside `path`, so that a rename can put it in place.
static bool write_temporary(const char *path, char *temporary, const void *bytes, size_t size,
                            struct vb_error *error) {
    vb_format(temporary, VB_PATH_SIZE, "%s.%08" PRIx32 ".tmp", path, (uint32_t)vb_entropy());
    if (write_file(temporary, "wbx", bytes, size))
        return true;
    fail_errno(error, "write", path);
    unlink(temporary);
    return false;
}

// A rename would replace a link itself, even one such as /dev/stdout, and not the file that it leads to.
static const char *follow_links(const char *path, char target[VB_PATH_SIZE]) {
    char *real = realpath(path, NULL);
    vb_format(target, VB_PATH_SIZE, "%s", real ? real : path);
    free(real);
    return target;
}

bool vb_file_replace(const char *path, const void *bytes, size_t size, struct vb_error *error) {
    if (vb_path_kind(path) == VB_PATH_STREAM)
        return write_file(path, "wb", bytes, size) || fail_errno(error, "write", path);
    char target[VB_PATH_SIZE], temporary[VB_PATH_SIZE];
    if (!write_temporary(follow_links(path, target), temporary, bytes, size, error))
        return false;
    bool ok = !rename(temporary, target) || fail_errno(error, "write", path);
    unlink(temporary);
    return ok;
}

// Fails with EEXIST if `to` is taken. NFS has only the second way, and FAT only the first.
static bool publish(const char *from, const char *to) {
    return !renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) || (errno != EEXIST && !link(from, to));
}

bool vb_file_create(char *path, const void *bytes, size_t size, struct vb_error *error) {
    char temporary[VB_PATH_SIZE], wanted[VB_PATH_SIZE];
    if (!write_temporary(path, temporary, bytes, size, error))
        return false;
    VB_COPY(wanted, path);
    const char *extension = strrchr(wanted, '.');
    if (!extension || strchr(extension, '/'))
        extension = wanted + strlen(wanted);
    bool ok = publish(temporary, path);
    for (unsigned number = 2; !ok && errno == EEXIST && number < 10000; number++) {
        vb_format(path, VB_PATH_SIZE, "%.*s-%u%s", (int)(extension - wanted), wanted, number, extension);
        ok = publish(temporary, path);
    }
    if (!ok)
        fail_errno(error, "write", path);
    unlink(temporary);
    return ok;
}

bool vb_file_check_writable(const char *path, struct vb_error *error) {
    enum vb_path_kind kind = vb_path_kind(path);
    if (kind == VB_PATH_FOLDER)
        return vb_fail(error, VB_ERR_FILE, "cannot write %s: it is a folder", path);
    if (kind == VB_PATH_STREAM)
        return !access(path, W_OK) || fail_errno(error, "write", path);
    char target[VB_PATH_SIZE], temporary[VB_PATH_SIZE];
    if (!write_temporary(follow_links(path, target), temporary, "\n", 1, error))
        return false;
    unlink(temporary);
    return true;
}

bool vb_file_make_parents(const char *path, struct vb_error *error) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[VB_PATH_SIZE];
        VB_FORMAT(folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) && errno != EEXIST)
            return fail_errno(error, "make the folder", folder);
    }
    return true;
}

bool vb_file_lock(struct vb_lock *lock, const char *path, double patience, struct vb_error *error) {
    // NFS locks only a file that is open for writing.
    int handle = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (handle < 0)
        return fail_errno(error, "write", path);
    // Any other failure means a file system without locks, where it is better to go on than to save nothing.
    for (double end = vb_now() + patience; flock(handle, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;) {
        if (vb_interrupted() || vb_now() >= end) {
            close(handle);
            return vb_interrupted()
                       ? vb_fail(error, VB_ERR_CANCELLED, "interrupted")
                       : vb_fail(error, VB_ERR_FILE, "another process holds the lock %.800s", path);
        }
        nanosleep(&(struct timespec){.tv_nsec = (long)(5 * VB_MS)}, NULL);
    }
    lock->handle = handle;
    return true;
}

void vb_file_unlock(struct vb_lock lock) {
    close((int)lock.handle);
}

bool vb_folder_create(const char *path, struct vb_error *error) {
    return !mkdir(path, 0700) || fail_errno(error, "make the folder", path);
}

enum { OPEN_FOLDERS = 16 };

// nftw passes no context.
static _Thread_local uint64_t counted_bytes;

static int count_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)path, (void)place;
    if (kind == FTW_F)
        counted_bytes += (uint64_t)status->st_size;
    return 0;
}

uint64_t vb_folder_bytes(const char *path) {
    counted_bytes = 0;
    nftw(path, count_entry, OPEN_FOLDERS, FTW_PHYS);
    return counted_bytes;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void vb_folder_remove(const char *path) {
    // More than once, because a process that has just been killed may still be adding a file.
    struct stat status;
    for (int i = 0; i < 3 && !lstat(path, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
         i++)
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
