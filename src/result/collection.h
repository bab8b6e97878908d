// Many result files, sorted by device and time. They are loaded one at a time, so that memory does not grow
// with their number.
#pragma once

#include "result/result.h"

struct vb_collection_entry {
    char *path;
    char model[496];    // is equal for the runs of all cards of one model, whatever their drivers' versions
    char card[16];      // whose history the run is in, which an older file does not say itself; may be empty
    char device[512];   // is the two together, and so is equal for the runs of one history
    uint64_t processor; // is a hash of the name of the host's processor
    char started[32];   // is in UTC, so that it sorts, and is empty if the file does not say
    bool named;         // the user named this file, and not just its folder
};

// Zero is empty.
struct vb_collection {
    struct vb_collection_entry *entries; // sorted by model, card and time; copies of a run appear once
    size_t count;
    size_t damaged;                 // how many entries could not be loaded
    size_t unreadable;              // how many files were passed over as unusable, including those
    struct vb_string_list problems; // one for each file in a folder that was passed over, with the cause
    struct vb_strings paths;        // belongs to the caller
};

// Each path is a result file, or a folder that is searched at any depth for *.json. It fails with VB_ERR_FILE
// if a path is missing, a file that was named cannot be used, or there is no result at all. `problems` holds
// what was found even then, so free the collection either way. A run that was stopped before any case ended
// gets no entry, but only a line in `problems`.
bool vb_collection_scan(struct vb_collection *collection, const struct vb_strings *paths,
                        struct vb_error *error);

// Returns the index that follows the last run of entry `first`'s device.
size_t vb_collection_next_device(const struct vb_collection *collection, size_t first);

// Loads an entry for the caller to free. Do so at most once for each. A scan may read only a file's header,
// so damage can still show here. The file is then treated as a scan would treat it: either the call fails, or
// it adds to `problems` and sets `loaded` to false.
bool vb_collection_load(struct vb_collection *collection, size_t index, struct vb_result *result,
                        bool *loaded, struct vb_error *error);

void vb_collection_free(struct vb_collection *collection);
