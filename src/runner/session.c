#include "runner/session.h"

#include "runner/paired/variants.h"
#include "runner/schedule/header.h"
#include "runner/tuning/file.h"

// A run that is cancelled before its device has opened still has a result, which can be resumed.
static void keep_unopened(struct vb_session *session, const struct vb_run_config *config) {
    struct vb_run *run = &session->run;
    struct vb_error ignored;
    session->has_result = vb_header_describe_run(&run->result.header, &run->settings, &run->client);
    vb_resume_record(&run->result.header, session->set, config, &ignored);
}

bool vb_session_open(struct vb_session *session, const struct vb_run_config *config, struct vb_case_set *set,
                     const struct vb_result *earlier, struct vb_error *error) {
    struct vb_run_config used = *config;
    struct vb_run *run = &session->run;
    *session = (struct vb_session){.set = earlier ? &session->resume.set : set,
                                   .ranking.threshold = config->threshold};
    if (earlier && !vb_resume_begin(&session->resume, earlier, &used, error))
        return false;
    *run = vb_run_create(&used);
    if (!vb_case_set_copy(session->set, &session->own, &run->settings, error))
        return false;
    if (!vb_run_open(run, error)) {
        if (error->code == VB_ERR_CANCELLED && !earlier)
            keep_unopened(session, &used);
        return false;
    }
    if (session->set->selected.count && !used.no_tuning)
        vb_tuning_apply(used.tuning, run, &session->own.cases);
    if (!vb_resume_record(&run->result.header, session->set, &used, error))
        return false;
    return !earlier || vb_resume_join(&session->resume, run, error);
}

bool vb_session_measure(struct vb_session *session, struct vb_error *error) {
    struct vb_run *run = &session->run;
    struct vb_custom *custom = &session->set->custom;
    bool finished;
    session->has_result = true;
    if (custom->count) {
        run->checkpoint = NULL; // a run of a user's shaders cannot be resumed
        finished = vb_run_custom(run, custom, &session->own.cases, &session->ranking, error);
    } else {
        finished = vb_run_cases(run, &session->own.cases, error);
    }
    vb_run_close(run);
    return finished;
}

void vb_session_free(struct vb_session *session) {
    vb_run_free(&session->run);
    vb_shader_job_cases_free(&session->own);
    vb_resume_free(&session->resume);
    vb_comparison_free(&session->ranking);
}
