// What each operating system supplies to the portable code of base/. A failure leaves its cause in errno.
#pragma once

#include "base/process.h"
#include "base/system.h"

struct vb_node {
    enum vb_path_kind kind;
    uint64_t size;
    uint64_t device, number; // together they identify the file
    bool is_foreign;         // another user owns it; this is never set on Windows
};

// Describes the file or folder at `path`, following links.
bool vb_os_stat(const char *path, struct vb_node *node);

// Whether `path` itself is a symbolic link or, on Windows, a junction.
bool vb_os_is_link(const char *path);

// Follows the links in `path`. Returns false if there is no target, and `path` should be used as it is.
bool vb_os_resolve(const char *path, char target[VB_PATH_SIZE]);

// Like fopen. `mode` is "rb", "wb" or "wbx".
FILE *vb_os_open(const char *path, const char *mode);

// Gives the file `to` the permissions of `from`, if that exists, as far as the file system and this user can.
void vb_os_copy_permissions(const char *from, const char *to);

// Writes a new file that gets its name only once it is complete, so that a process which is killed meanwhile
// leaves nothing behind. Returns false if this system or file system cannot do that. It gets the permissions
// of `replaced`, unless that is NULL.
bool vb_os_write_unnamed(const char *path, const char *replaced, const void *bytes, size_t size);

// Waits until the flushed contents of `file` are on the disk.
bool vb_os_sync(FILE *file);

// Whether this process may write to the device or pipe at the path `stream`.
bool vb_os_can_write(const char *stream);

// Renames a file. Without `replace`, it fails with EEXIST if `to` exists. `from` may still exist afterwards.
bool vb_os_move(const char *from, const char *to, bool replace);

// Removes a file, a link or an empty folder.
bool vb_os_remove(const char *path);

bool vb_os_make_folder(const char *path, bool is_private);

// Gives the system's folder for temporary files, with a slash at its end.
void vb_os_temporary_folder(char path[VB_PATH_SIZE]);

// Appends each name in the folder, but for "." and "..", with a zero byte after it.
bool vb_os_list(const char *folder, bool with_hidden, struct vb_text *names);

// Opens or makes a lock file, without locking it.
bool vb_os_lock_open(struct vb_lock *lock, const char *path);

// Takes the lock, and returns false if someone else holds it. On a file system without locks it returns true,
// because going on is better than saving nothing.
bool vb_os_try_lock(struct vb_lock lock);

// Whether `path` is a program that we may run. On Windows it adds ".exe" to the path if that is missing.
bool vb_os_find_program(char path[VB_PATH_SIZE]);

struct vb_spawn_info {
    const char *const *arguments; // the program's path first, and NULL last
    char *const *environment;
    bool is_worker; // a worker opens the channel with vb_os_attach; any other program prints to it
};

// These are the system's parts of vb_process_spawn, vb_process_attach and vb_process_end.
bool vb_os_spawn(struct vb_process *process, struct vb_spawn_info info);
bool vb_os_attach(struct vb_channel *channel);
bool vb_os_end(const struct vb_process *process, double grace, char *ending, size_t size);

// How often a read that has a deadline checks whether it was cancelled.
enum { VB_POLL_MS = 50 };

// Call this when a wait of VB_POLL_MS, which began at `before`, has timed out. If the wait took far longer,
// we were suspended (by Ctrl-Z, for example) and so was the child, so the deadline is extended.
static inline bool vb_deadline_has_passed(struct vb_deadline *deadline, double before) {
    double waited = vb_now() - before;
    if (deadline->time > 0 && waited > VB_SECOND)
        deadline->time += waited;
    return deadline->time > 0 && vb_now() > deadline->time;
}

struct vb_thread {
    void (*work)(void *item);
    void *item;
    uintptr_t id;
};

// `thread` must stay at the same address until it is joined.
bool vb_os_thread_start(struct vb_thread *thread);
void vb_os_thread_join(const struct vb_thread *thread);
