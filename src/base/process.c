#include "base/process.h"

#include "base/os.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

// In a worker, this is the first message from its parent. In any other process it is 0.
static uint64_t own_token;

static void name_folder(uint64_t token, char path[VB_PATH_SIZE]) {
    char parent[VB_PATH_SIZE];
    vb_os_temporary_folder(parent);
    vb_format(path, VB_PATH_SIZE, "%svkbench-%016" PRIx64, parent, token);
}

void vb_process_folder(char path[VB_PATH_SIZE]) {
    name_folder(own_token ? own_token : vb_entropy(), path);
}

bool vb_process_spawn(struct vb_process *process, const char *executable, const char *argument,
                      char *const *environment, struct vb_error *error) {
    const char *const arguments[] = {executable, argument, NULL};
    if (!vb_os_spawn(process, (struct vb_spawn_info){arguments, environment, .is_worker = true}))
        return vb_fail(error, VB_ERR_LOST, "cannot start a worker process: %s", strerror(errno));
    process->token = vb_entropy();
    // If the child has gone already, the first request finds that out.
    vb_channel_write(process->channel, &process->token, sizeof process->token);
    return true;
}

bool vb_process_attach(struct vb_channel *channel) {
    if (!vb_os_attach(channel))
        return false;
    return vb_channel_read(*channel, &own_token, sizeof own_token, (struct vb_deadline){0}) == VB_READ_DONE;
}

bool vb_process_end(struct vb_process *process, double grace, char *ending, size_t size) {
    bool ok = vb_os_end(process, grace, ending, size);
    if (process->token) {
        char folder[VB_PATH_SIZE];
        name_folder(process->token, folder);
        vb_folder_remove(folder);
    }
    *process = (struct vb_process){0};
    return ok;
}

enum vb_read vb_channel_read(struct vb_channel channel, void *bytes, size_t size,
                             struct vb_deadline deadline) {
    for (size_t done = 0; done < size;) {
        size_t got = size - done;
        enum vb_read outcome = vb_channel_read_some(channel, (char *)bytes + done, &got, &deadline);
        if (outcome != VB_READ_DONE)
            return outcome;
        done += got;
    }
    return VB_READ_DONE;
}
