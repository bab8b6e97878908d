// A child process, and a channel to it that is separate from its standard input and output.
#pragma once

#include "base/file.h"

struct vb_channel {
    int handle;
};

// A zeroed struct means that there is no process.
struct vb_process {
    long id;   // the process id, or on Windows the process handle
    int pidfd; // on Linux, refers to this child even if its id is reused; -1 if the kernel has no pidfds
    struct vb_channel channel;
    uint64_t token; // names the child's temporary folder
};

// A callback that says whether to give up. A zeroed struct never cancels.
struct vb_cancel {
    bool (*asked)(void *context);
    void *context;
};

static inline bool vb_cancelled(struct vb_cancel cancel) {
    return cancel.asked && cancel.asked(cancel.context);
}

// How long a read may wait. With a zeroed struct it waits for ever.
struct vb_deadline {
    double time;             // on vb_now's clock
    struct vb_cancel cancel; // polled while waiting
};

enum vb_read { VB_READ_DONE, VB_READ_CLOSED, VB_READ_LATE, VB_READ_CANCELLED };

// Returns a path that starts this same program, even after its file has been replaced.
const char *vb_process_self(void);

// Starts `executable` as a worker, with one argument. What it prints goes to our standard error.
// `environment` holds all of its "NAME=value" entries, and ends in NULL. End it with vb_process_end.
bool vb_process_spawn(struct vb_process *process, const char *executable, const char *argument,
                      char *const *environment, struct vb_error *error);

// Closes the channel, gives the child `grace` nanoseconds to exit, and then kills it. `ending` receives how
// it ended, such as "was killed by signal 11 (Segmentation fault)".
//
// Returns false if the child was killed, or exited with a status other than 0. The status is lost in a
// program that ignores SIGCHLD or reaps every child itself. Then `ending` says so and the result is true, so
// the caller must also check that the child delivered what it was asked for.
bool vb_process_end(struct vb_process *process, double grace, char *ending, size_t size);

// Called in a worker, to get the channel to its parent. From then on the worker leaves Ctrl-C to its parent,
// and dies with it. Returns false if this process was not started as a worker.
bool vb_process_attach(struct vb_channel *channel);

// Gives the path at which this process may make a temporary folder. In a worker, the parent's vb_process_end
// removes that folder, so that a crash or an interrupt leaves nothing behind.
void vb_process_folder(char path[VB_PATH_SIZE]);

// These write or read exactly `size` bytes. A write fails if the other end has gone.
bool vb_channel_write(struct vb_channel channel, const void *bytes, size_t size);
enum vb_read vb_channel_read(struct vb_channel channel, void *bytes, size_t size,
                             struct vb_deadline deadline);

// Returns as soon as any bytes arrive. `size` gives the room in `bytes`, and receives the number read. The
// deadline is extended by any time for which this process was suspended.
enum vb_read vb_channel_read_some(struct vb_channel channel, void *bytes, size_t *size,
                                  struct vb_deadline *deadline);
