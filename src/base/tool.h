// Running another program to its end, with no shell.
#pragma once

#include "base/process.h"

// Whether `name`, a path or else a name on PATH, is a program that we may run. `path` receives where it is.
bool vb_tool_find(const char *name, char path[VB_PATH_SIZE]);

struct vb_tool_result {
    bool succeeded;        // it exited with status 0
    char ending[96];       // "exited with status 2"
    struct vb_text output; // the first MiB of both of its streams
};

// `arguments` starts with the program's path, and ends in NULL. Fails if the program cannot start, or if it
// was killed because `limit` nanoseconds passed or on request. Free the output even then.
bool vb_tool_run(const char *const *arguments, double limit, struct vb_cancel cancel,
                 struct vb_tool_result *result, struct vb_error *error);
