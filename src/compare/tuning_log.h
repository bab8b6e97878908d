// What `tune` tried for one case or one point of a shader's parameters, and what came of it.
#pragma once

#include "compare/comparison.h"

struct vb_trial {
    struct vb_values values; // the text of its value on each axis
    enum vb_status status;
    struct vb_text reason; // why it has no time, or a doubt about its output
    double ns;             // of one iteration in the search; 0 if it has no time
    double work;           // of one iteration; 0 if it has no rate
    char unit[16];
};

// A zeroed struct is empty. A trial's number counts from 1, and 0 means that there is no such trial.
struct vb_tuning_log {
    char id[VB_ID_SIZE];
    struct vb_values params;
    VB_LIST_OF(struct vb_trial) trials; // in the order in which they were tried
    uint64_t combinations, admitted;    // of a shader's values: all, and those that --where keeps
    bool cut_short;                     // the time ran out
    size_t baseline, finalist;          // the numbers of the trials that were last compared in pairs
    struct vb_judgement pairs;          // of that finalist against that baseline
    size_t winner;                      // the number of the trial to use
    struct vb_text flags;               // select a shader's winner
    char reason[1024];                  // why the tuning ended without a winner
};

struct vb_trial_counts {
    size_t timed, pruned, faulty;
};

// Appends a trial, which stays in place until the next is added. Returns NULL if memory ran out.
struct vb_trial *vb_trial_add(struct vb_tuning_log *log, enum vb_status status, const char *reason);

void vb_trial_drop_last(struct vb_tuning_log *log);

// Takes away a trial's time, for a fault that showed later.
void vb_trial_reject(struct vb_trial *trial, enum vb_status status, const char *reason);

// Returns its values, such as "BM=64 TM=4".
struct vb_phrase vb_trial_show(const struct vb_trial *trial);

struct vb_trial_counts vb_count_trials(const struct vb_tuning_log *log);

// Writes the numbers of up to `most` trials that have a time, fastest first, and returns their count.
size_t vb_fastest_trials(const struct vb_tuning_log *log, size_t *numbers, size_t most);

void vb_tuning_log_free(struct vb_tuning_log *log);
