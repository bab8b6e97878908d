// Finishing a run from its result: what a result records for that, and whether the rest would belong with it.
#pragma once

#include "runner/schedule/run.h"
#include "runner/selection/select.h"

// Records how built-in cases were selected. It does nothing for a user's shaders.
bool vb_resume_record(struct vb_header *header, const struct vb_case_set *set,
                      const struct vb_run_config *config, struct vb_error *error);

struct vb_resume {
    const struct vb_result *earlier;
    struct vb_case_set set;
    struct vb_record *kept; // for vb_run; they borrow what they point to from `earlier`
};

// Selects the cases of `earlier` again, and gives `config` its settings and its device. Free `resume` even if
// this fails.
bool vb_resume_begin(struct vb_resume *resume, const struct vb_result *earlier, struct vb_run_config *config,
                     struct vb_error *error);

// Gives a run that is open and tuned the earlier header and records. Fails unless it has the same device,
// driver and tuning. Whatever else differs is recorded in the header and in the run's notes.
bool vb_resume_join(const struct vb_resume *resume, struct vb_run *run, struct vb_error *error);

void vb_resume_free(struct vb_resume *resume);
