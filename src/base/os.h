// What each system supplies to the portable code of this folder. A failure leaves its cause in errno.
#pragma once

#include "base/process.h"
#include "base/system.h"

struct vb_node {
    enum vb_path_kind kind;
    uint64_t size;
    uint64_t device, number; // together they identify it
};

// Follows links.
bool vb_os_stat(const char *path, struct vb_node *node);

// Of the part that says where a path starts, such as "/" or "C:\". A relative path has none.
size_t vb_os_root_length(const char *path);

// Where `path` leads, through any links. False if that is nowhere.
bool vb_os_resolve(const char *path, char target[VB_PATH_SIZE]);

// `mode` is "rb", "wb" or "wbx".
FILE *vb_os_open(const char *path, const char *mode);

// Makes a new file that gets its name only once it is whole. False if that cannot be done here.
bool vb_os_write_unseen(const char *path, const void *bytes, size_t size);

// Waits until what was flushed is on the disk.
bool vb_os_sync(FILE *file);

bool vb_os_can_write(const char *stream);

// Unless it may `replace`, it fails with EEXIST if `to` is taken. `from` may remain.
bool vb_os_move(const char *from, const char *to, bool replace);

bool vb_os_make_folder(const char *path, bool is_private);

// Calls `add` with each name in the folder, but for hidden ones.
bool vb_os_list(const char *folder, void (*add)(void *context, const char *name), void *context);

bool vb_os_lock_open(struct vb_lock *lock, const char *path);

// Takes the lock, unless it is held. A file system without locks says that it is not: there it is better to
// go on than to save nothing.
bool vb_os_lock_is_held(struct vb_lock lock);

void vb_os_sleep(unsigned milliseconds);

// May add to `path` the extension that programs have.
bool vb_os_find_program(char path[VB_PATH_SIZE]);

// Starts a program with no input. Both of its streams go to the channel.
bool vb_os_start_tool(struct vb_process *process, const char *const *arguments, struct vb_error *error);

// For after a short wait, which began at `before`, has come to nothing. A long absence means that we were
// suspended, and the child with us.
static inline bool vb_deadline_has_passed(struct vb_deadline *deadline, double before) {
    double away = vb_now() - before;
    if (deadline->time > 0 && away > VB_SECOND)
        deadline->time += away;
    return deadline->time > 0 && vb_now() > deadline->time;
}

struct vb_thread {
    void (*work)(void *item);
    void *item;
    uintptr_t id;
};

// `thread` must stay where it is until it is joined.
bool vb_os_thread_start(struct vb_thread *thread);
void vb_os_thread_join(const struct vb_thread *thread);
