#include "runner/session.h"

#include "runner/paired/variants.h"
#include "runner/tuning/file.h"

// Makes the cases for this run to use and to tune, and adds what they need to its settings.
static bool make_cases(struct vb_session *session, struct vb_error *error) {
    const struct vb_case_set *set = session->set;
    if (set->custom.count)
        return vb_shader_job_cases_create(&session->own, set->custom.variants, set->custom.count,
                                          &session->run.settings, error);
    bool ok = true;
    for (size_t i = 0; ok && i < set->selected.count; i++)
        ok = vb_cases_add(&session->own.cases, &set->selected.list[i], error);
    return ok;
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
    if (!make_cases(session, error) || !vb_resume_record(&run->result.header, session->set, &used, error))
        return false;
    if (!vb_run_open(run, error)) {
        // A run that is cancelled before its device has opened still has a result, which can be resumed.
        session->has_result = error->code == VB_ERR_CANCELLED && !earlier;
        return false;
    }
    if (session->set->selected.count && !used.no_tuning)
        vb_tuning_apply(used.tuning, run, &session->own.cases);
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
