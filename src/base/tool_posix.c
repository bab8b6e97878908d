#include "base/os.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

bool vb_os_find_program(char path[VB_PATH_SIZE]) {
    return vb_path_kind(path) == VB_PATH_FILE && !access(path, X_OK);
}

bool vb_os_start_tool(struct vb_process *process, const char *const *arguments, struct vb_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return vb_fail(error, VB_ERR_FILE, "cannot run %.800s: %s", arguments[0], strerror(errno));
    // posix_spawn changes no argument, but its type does not say so.
    union {
        const char *const *constant;
        char *const *plain;
    } list = {arguments};
    pid_t id = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int cause = posix_spawn(&id, arguments[0], &actions, NULL, list.plain, vb_environment());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return vb_fail(error, VB_ERR_FILE, "cannot run %.800s: %s", arguments[0], strerror(cause));
    }
    *process = (struct vb_process){.id = id, .channel = {ends[0]}, .token = vb_entropy()};
    return true;
}
