// A whole run on one device, from a configuration and its cases to a result. The command line and the public
// API both open a session, show what they wish of it, measure, and take `run.result`. `inspect` and `explain`
// only open one.
#pragma once

#include "runner/paired/variants.h"
#include "runner/schedule/run.h"
#include "runner/selection/select.h"
#include "runner/selection/shader_cases.h"

struct vb_session {
    struct vb_run run; // the caller may set its callbacks once it is open, and passes on its notes
    struct vb_case_set *set;
    struct vb_shader_job_cases own;     // a copy of the cases, because each device has a tuning of its own
    struct vb_variant_options variants; // for a user's shaders
    bool no_ceilings;                   // as in the configuration
    bool has_result;                    // `run.result` is worth keeping, even after a failure
    struct vb_case_set summary_set;     // the cases that a summary chose for this device
    // Only a resumed run has these.
    struct vb_case_set earlier_set;
    struct vb_record **kept; // for `run`; they point into the earlier result
};

// Opens the device, applies its saved tuning, and fills the result's header. To finish an interrupted run,
// pass its result as `earlier`, and NULL as `set`. The session moves the header and the records out of
// `earlier`, which the caller frees afterwards. `set` is borrowed. Free the session even if this fails.
bool vb_session_open(struct vb_session *session, const struct vb_run_config *config, struct vb_case_set *set,
                     struct vb_result *earlier, struct vb_error *error);

// Opens a session as vb_session_open does, with the cases of `vkbench summary` at sizes that suit the device.
bool vb_session_open_summary(struct vb_session *session, const struct vb_run_config *config,
                             struct vb_error *error);

// Measures the cases, and closes the device. A case that is wrong or fails does not make this fail.
bool vb_session_measure(struct vb_session *session, struct vb_error *error);

void vb_session_free(struct vb_session *session);

// These two are the steps of vb_session_open that resume a run. The first selects the cases of `earlier`
// again, and gives `config` its settings and its device.
bool vb_resume_begin(struct vb_session *session, struct vb_result *earlier, struct vb_run_config *config,
                     struct vb_error *error);

// Gives a run that is open and tuned the earlier header. Fails unless it has the same device, driver and
// tuning. Whatever else differs is recorded in the header and in the run's notes.
bool vb_resume_join(struct vb_run *run, struct vb_result *earlier, struct vb_error *error);
