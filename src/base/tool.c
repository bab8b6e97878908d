#include "base/tool.h"

#include "base/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool vb_tool_find(const char *name, char path[VB_PATH_SIZE]) {
    if (vb_path_name(name) != name) {
        vb_format(path, VB_PATH_SIZE, "%s", name);
        return vb_os_find_program(path);
    }
    // An empty entry would mean the working folder, which may be someone else's repository.
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, VB_PATH_LIST_SEPARATOR)) {
        size_t length = strcspn(at, VB_PATH_LIST_SEPARATOR);
        vb_format(path, VB_PATH_SIZE, "%.*s/%s", (int)length, at, name);
        if (length && vb_os_find_program(path))
            return true;
        at += length;
    }
    return false;
}

bool vb_tool_run(const char *const *arguments, double limit, struct vb_cancel cancel,
                 struct vb_tool_result *result, struct vb_error *error) {
    *result = (struct vb_tool_result){0};
    struct vb_process process;
    if (!vb_os_spawn(&process, (struct vb_spawn_info){arguments, vb_environment()}))
        return vb_fail(error, VB_ERR_FILE, "cannot run %.800s: %s", arguments[0], strerror(errno));
    struct vb_deadline deadline = {vb_now() + limit, cancel};
    enum vb_read outcome = VB_READ_DONE;
    while (outcome == VB_READ_DONE) {
        char block[4096];
        size_t size = sizeof block;
        outcome = vb_channel_read_some(process.channel, block, &size, &deadline);
        if (outcome == VB_READ_DONE && result->output.length < VB_MIB)
            vb_text_append(&result->output, block, size);
        // If a program never stops printing, no read waits, and so no read checks the deadline.
        else if (outcome == VB_READ_DONE && vb_now() > deadline.time)
            outcome = VB_READ_LATE;
    }
    double grace = outcome == VB_READ_CLOSED ? VB_MAX(deadline.time - vb_now(), VB_SECOND) : 0;
    result->succeeded = vb_process_end(&process, grace, result->ending, sizeof result->ending);
    // Ctrl-C reaches the program too, and may have ended it first.
    if (outcome == VB_READ_CANCELLED || vb_cancelled(cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "cancelled");
    if (outcome == VB_READ_LATE)
        return vb_fail(error, VB_ERR_FILE, "%.800s did not finish in %s, and was killed", arguments[0],
                       vb_show_time(limit).text);
    return !result->output.failed || vb_fail_memory(error);
}
