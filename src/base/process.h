// A child process, with a channel to it that is neither its standard input nor its output.
#pragma once

#include "base/file.h"

struct vb_channel {
    int handle;
};

// Zero is no process.
struct vb_process {
    long id;
    struct vb_channel channel;
    uint64_t token; // names its temporary folder
};

// Asks whether to give up. Zero never does.
struct vb_cancel {
    bool (*asked)(void *context);
    void *context;
};

static inline bool vb_cancelled(struct vb_cancel cancel) {
    return cancel.asked && cancel.asked(cancel.context);
}

// How long a read may wait. Zero waits for ever.
struct vb_deadline {
    double time;             // on vb_now's clock
    struct vb_cancel cancel; // polled while waiting
};

enum vb_read { VB_READ_DONE, VB_READ_CLOSED, VB_READ_LATE, VB_READ_CANCELLED };

// A path that starts this same program, even after its file has been replaced.
const char *vb_process_self(void);

// Starts `executable` with one argument. What it prints goes to our standard error. `environment` is all
// of its "NAME=value" entries, ending in NULL.
bool vb_process_spawn(struct vb_process *process, const char *executable, const char *argument,
                      char *const *environment, struct vb_error *error);

// Closes the channel, gives the child `grace` nanoseconds to exit, then kills it. Returns whether it exited
// with status 0; `ending` receives how it ended, such as "was killed by signal 11 (Segmentation fault)".
bool vb_process_end(struct vb_process *process, double grace, char *ending, size_t size);

// In the child: the channel to the parent. From here on the child leaves Ctrl-C to its parent, and dies
// with it. False if there is no such channel.
bool vb_process_attach(struct vb_channel *channel);

// Where this process may make a temporary folder. If it is a child, vb_process_end removes that folder, so
// that a crash or an interrupt leaves nothing behind.
void vb_process_folder(char path[VB_PATH_SIZE]);

bool vb_channel_write(struct vb_channel channel, const void *bytes, size_t size);
enum vb_read vb_channel_read(struct vb_channel channel, void *bytes, size_t size,
                             struct vb_deadline deadline);

// Returns as soon as there is anything. `size` is the room, and then the number of bytes read. The deadline
// moves on by any time for which this process was suspended.
enum vb_read vb_channel_read_some(struct vb_channel channel, void *bytes, size_t *size,
                                  struct vb_deadline *deadline);
