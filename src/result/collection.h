// Many result files, which are read one at a time, so that memory does not grow with their number.
#pragma once

#include "base/text.h"
#include "result/result.h"

struct vb_entry {
    char *path;
    char device[512];     // equal for the runs of one device, whatever their drivers' versions
    char started[32];     // UTC, so that it sorts; empty if the file does not say
    uint64_t fingerprint; // equal for copies of one run, however they are laid out
};

// Zero is empty.
struct vb_collection {
    struct vb_entry *entries; // by device, then oldest first. Copies of one run are here once
    size_t count;
    struct vb_text problems; // a line for each file in a folder that could not be used, with the cause
    bool skim;               // set it for a scan that reads only the headers
};

// Each path is a result file, or a folder that is searched at any depth for *.json. It fails with VB_ERR_FILE
// if a path is missing, a file that was named cannot be used, or there is no result at all. `problems` holds
// what was found even then, so free the collection either way.
bool vb_collection_scan(struct vb_collection *collection, const struct vb_strings *paths,
                        struct vb_error *error);
void vb_collection_free(struct vb_collection *collection);

// The fast way, which parses each file once where a scan and a load parse it twice. It skims, and calls
// `use`. If that then meets a damaged file (VB_ERR_FILE), it scans in full and calls `use` again, without the
// file. So a `use` that fails must leave nothing behind. `problems` gains the collection's, even on failure.
typedef bool vb_collection_user(void *context, const struct vb_collection *collection,
                                struct vb_error *error);
bool vb_collection_use(const struct vb_strings *paths, vb_collection_user *use, void *context,
                       struct vb_text *problems, struct vb_error *error);
