// Where a result goes on disk.
#pragma once

#include "base/file.h"
#include "result/result.h"

// Turns `out` into the path of a new file, and proves that it can be written. A folder (one that exists, or
// a name ending in "/") gives <out>/<vendor>/<device>/<UTC time>-<driver>-<tag>.json. A file that holds
// anything is refused. Only the result's header is read, so this can be called before the run.
bool vb_result_choose_path(const struct vb_result *result, const char *out, char path[VB_PATH_SIZE],
                           struct vb_error *error);

// Saves under `out`, a file or a folder, without replacing anything: a name that is taken gives way to a free
// one beside it. `path` receives the name that was used.
bool vb_result_save_as(const struct vb_result *result, const char *out, char path[VB_PATH_SIZE],
                       struct vb_error *error);

// Replaces the file at `path` atomically.
bool vb_result_replace(const struct vb_result *result, const char *path, struct vb_error *error);

// Appends the name in a form that is safe on every file system: lower-case letters, digits, and single dots
// or dashes.
void vb_path_add_slug(struct vb_text *path, const char *name);
