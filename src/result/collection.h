// Many result files, which are read one at a time, so that memory does not grow with their number.
#pragma once

#include "base/text.h"
#include "result/result.h"

struct vb_entry {
    char *path;
    char device[512]; // equal for the runs of one device, whatever their drivers' versions
    char started[32]; // UTC, so that it sorts; empty if the file does not say
};

// Zero is empty.
struct vb_collection {
    struct vb_entry *entries; // by device, then oldest first. A file that was named twice is here once
    size_t count;
    struct vb_text problems; // a line for each file in a folder that could not be used, with the cause
};

// Each path is a result file, or a folder that is searched at any depth for *.json. It fails with VB_ERR_FILE
// if a path is missing, a file that was named cannot be used, or there is no result at all.
bool vb_collection_scan(struct vb_collection *collection, const struct vb_strings *paths,
                        struct vb_error *error);
void vb_collection_free(struct vb_collection *collection);
