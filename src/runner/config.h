// The configuration of a run. The command line (cli/table.c) and the public API (api/run.c) each fill one,
// and every command that opens a device reads it. An option that changes a run's figures is a field of
// `settings.sampling`, any other that the worker needs is a field of `settings`, and the rest are fields
// here.
#pragma once

#include "base/process.h"
#include "plan/settings.h"
#include "result/header.h"

enum { VB_MAX_SECONDS = 1000000, VB_MAX_QUEUE_FAMILY = 255, VB_MAX_MEMORY_TYPE = 31 };

// It borrows its strings. Times are in nanoseconds.
struct vb_run_config {
    struct vb_settings settings;
    const char *executable;   // of the worker; NULL opens the device in this process
    struct vb_cancel cancel;  // is asked often whether to stop
    double timeout;           // for one compile or one submit; 0 for the defaults
    const char *tuning;       // the folder of saved tunings; NULL for the user's
    bool no_tuning;           // ignore any saved tuning
    bool no_ceilings;         // do not measure the peaks that a user's shader is a share of
    bool check_bounds;        // first run a user's shader once, to find accesses outside its buffers
    double threshold;         // the smallest change that counts, as a fraction
    uint32_t budget;          // for how many seconds `tune` may search, or `ab` may take extra rounds
    struct vb_strings labels; // each is "KEY=VALUE", and has passed vb_labels_check
};

// Returns the configuration in which no option is given.
struct vb_run_config vb_default_config(void);

// Sets the rounds and their samples to those of `preset`, such as VB_SAMPLING_QUICK, and keeps the other
// fields.
void vb_sampling_set_rounds(struct vb_sampling *sampling, struct vb_sampling preset);

// Fails unless the numbers of rounds and samples are within the limits of plan/settings.h.
bool vb_sampling_check_counts(const struct vb_sampling *sampling, struct vb_error *error);
