#include "base/tool.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_program(const char *path) {
    return vb_path_kind(path) == VB_PATH_FILE && !access(path, X_OK);
}

bool vb_tool_find(const char *name, char path[VB_PATH_SIZE]) {
    if (strchr(name, '/')) {
        vb_format(path, VB_PATH_SIZE, "%s", name);
        return is_program(path);
    }
    // An empty entry would mean the working folder, which may be someone else's repository.
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, ":")) {
        size_t length = strcspn(at, ":");
        vb_format(path, VB_PATH_SIZE, "%.*s/%s", (int)length, at, name);
        if (length && is_program(path))
            return true;
        at += length;
    }
    return false;
}

static bool spawn(struct vb_process *process, const char *const *arguments, struct vb_error *error) {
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

bool vb_tool_run(const char *const *arguments, double limit, struct vb_cancel cancel,
                 struct vb_tool_result *result, struct vb_error *error) {
    *result = (struct vb_tool_result){0};
    struct vb_process process;
    if (!spawn(&process, arguments, error))
        return false;
    struct vb_patience patience = {vb_now() + limit, cancel};
    enum vb_read outcome = VB_READ_DONE;
    while (outcome == VB_READ_DONE) {
        char block[4096];
        size_t size = sizeof block;
        outcome = vb_channel_read_some(process.channel, block, &size, &patience);
        if (outcome == VB_READ_DONE && result->output.length < VB_MIB)
            vb_text_append(&result->output, block, size);
        // A program that never stops printing never makes us wait.
        else if (outcome == VB_READ_DONE && vb_now() > patience.deadline)
            outcome = VB_READ_LATE;
    }
    double grace = outcome == VB_READ_CLOSED ? VB_MAX(patience.deadline - vb_now(), VB_SECOND) : 0;
    result->succeeded = vb_process_end(&process, grace, result->ending, sizeof result->ending);
    // Ctrl-C reaches the program too, and may have ended it first.
    if (outcome == VB_READ_CANCELLED || vb_cancelled(cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "cancelled");
    if (outcome == VB_READ_LATE)
        return vb_fail(error, VB_ERR_FILE, "%.800s did not finish in %s, and was killed", arguments[0],
                       vb_show_time(limit).text);
    return !result->output.failed || vb_fail_memory(error);
}
