// Runs another program, such as glslang, to its end. No shell is involved.
#pragma once

#include "base/process.h"

// Whether `name`, a path or else a name on PATH, is a program that we may run. `path` receives where it is.
bool vb_tool_find(const char *name, char path[VB_PATH_SIZE]);

struct vb_tool_result {
    bool succeeded;        // as vb_process_end returns it, so check the program's output too
    char ending[96];       // "exited with status 2"
    struct vb_text output; // the first MiB of its standard output and standard error
};

// `arguments` starts with the program's path, and ends in NULL. Fails if the program cannot start, or if it
// was killed because `limit` nanoseconds passed or `cancel` asked for it. The caller frees the output even
// then.
bool vb_tool_run(const char *const *arguments, double limit, struct vb_cancel cancel,
                 struct vb_tool_result *result, struct vb_error *error);
