#include "base/os_windows.h"

#include "base/system.h"

#include <errno.h>
#include <string.h>

// Never a batch file, whose arguments would pass through a shell.
bool vb_os_find_program(char path[VB_PATH_SIZE]) {
    size_t length = strlen(path);
    if (!vb_path_has_extension(path, ".exe"))
        vb_format(path + length, VB_PATH_SIZE - length, ".exe");
    return vb_path_kind(path) == VB_PATH_FILE;
}

bool vb_os_start_tool(struct vb_process *process, const char *const *arguments, struct vb_error *error) {
    return vb_windows_launch(process, (struct vb_launch){arguments, vb_environment()}) ||
           vb_fail(error, VB_ERR_FILE, "cannot run %.800s: %s", arguments[0], strerror(errno));
}
