// The search for a built-in case's fastest configuration, which makes a grid of its tunable axes for
// runner/tuning/grid.h. It has no clock and no device, so the caller does the timing.
#pragma once

#include "compare/tuning_log.h"
#include "runner/selection/assign.h"

// Set the fields down to `context`, and zero the rest.
struct vb_search {
    const struct vb_caps *caps;
    // Verifies a configuration, and times one iteration.
    bool (*time)(void *context, const struct vb_case *config, double *ns, struct vb_error *error);
    // Whether the time for searching is over.
    bool (*spent)(void *context);
    void *context;

    struct vb_case best; // with every tunable axis as its plan chose
    double best_ns;
    bool hint_tried, hint_faulty;
    struct vb_text faults; // a line for each candidate that was wrong or failed
    struct vb_tuning_log log;
    struct vb_cases seen; // the configuration of each trial in the log
};

// Returns why the benchmark is never tuned, or NULL if it can be.
const char *vb_search_refusal(const struct vb_bench *bench);

// Climbs from the plan's default, or from `hint` if that is faster; it may be NULL. Tunable axes that
// `bench_case` sets stay as they are. Fails if the default does, or on trouble that is not a candidate's.
bool vb_search_run(struct vb_search *search, const struct vb_case *bench_case, const struct vb_case *hint,
                   struct vb_error *error);
void vb_search_free(struct vb_search *search);

// Returns the number of the trial that had this configuration, counting from 1, or 0 if none had.
size_t vb_search_trial_number(const struct vb_search *search, const struct vb_case *config);

bool vb_config_equal(const struct vb_case *a, const struct vb_case *b);

// Returns the case with no tunable axis set.
struct vb_case vb_config_cleared(const struct vb_case *bench_case);

// Returns the tunable axes that are set, in the syntax of --set.
struct vb_id vb_config_show(const struct vb_case *config);
