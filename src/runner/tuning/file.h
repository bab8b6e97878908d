// Saved tunings: one file for each device and driver.
#pragma once

#include "runner/schedule/run.h"

#include <jansson.h>

#define VB_TUNING_FORMAT 1

struct vb_tuning {
    struct vb_run *run;      // its device is the one that is meant, and its notes receive what is ignored
    char path[VB_PATH_SIZE]; // of the file, which need not exist
    size_t name_at;          // where the part below the folder starts
    struct vb_text bytes;    // of the file, as it was last read
    json_t *root;            // NULL if there is no usable file
    json_t *index;           // maps an id to the array of its entries' positions
    size_t nameless;         // how many entries have no id
};

// Finds the file for an open run, under `folder`, or under the user's if that is NULL. It reads nothing.
bool vb_tuning_locate(struct vb_tuning *tuning, const char *folder, struct vb_run *run,
                      struct vb_error *error);

// Reads the file, in order to add to it. Fails if it could not be saved, or not without loss. A damaged file
// is first copied aside.
bool vb_tuning_open(struct vb_tuning *tuning, struct vb_error *error);

// Whether there is a usable entry for the case's id. One that is stale or invalid is noted.
bool vb_tuning_find(const struct vb_tuning *tuning, const struct vb_case *bench_case, struct vb_case *config);

// Merges one entry into the file as it is now. `speedup` is over the default.
bool vb_tuning_save(struct vb_tuning *tuning, const struct vb_case *config, double speedup,
                    struct vb_error *error);

// Removes the case's entry, unless another process has since given it values other than those of `config`.
bool vb_tuning_remove(struct vb_tuning *tuning, const struct vb_case *config, bool *removed,
                      struct vb_error *error);
void vb_tuning_free(struct vb_tuning *tuning);

// Gives each case that sets no tunable axis its saved configuration, and names the file in the open run's
// header. Whatever cannot be used goes to the run's notes, and is ignored.
void vb_tuning_apply(const char *folder, struct vb_run *run, struct vb_cases *cases);
