#include "runner/session.h"

#include "result/labels.h"
#include "runner/schedule/ceilings.h"
#include "runner/selection/summary.h"
#include "runner/tuning/file.h"

#include <stdlib.h>

// Makes the cases for this run to use and to tune. The settings receive what a user's shaders need, and the
// header how built-in cases were selected, for --resume.
static bool make_cases(struct vb_session *session, bool no_tuning, struct vb_error *error) {
    const struct vb_case_set *set = session->set;
    struct vb_settings *settings = &session->run.settings;
    struct vb_header *header = &session->run.result.header;
    if (set->custom.count)
        return vb_shader_job_cases_create(&session->own, set->custom.variants, set->custom.count, settings,
                                          error);
    header->has_selection = true;
    header->selection = (struct vb_header_selection){
        .smallest = set->quick,
        .cases = set->selected.count,
        .no_tuning = no_tuning,
        // The word that chose the device is left out: it may be a UUID, which identifies the machine.
        .device_chosen = settings->device[0],
        .queue_family = (uint64_t)VB_MAX(settings->queue_family, 0),
        .has_queue_family = settings->queue_family != VB_ANY_QUEUE_FAMILY,
    };
    bool ok = vb_string_list_add_all(&header->selection.filters, vb_string_list_view(&set->filters));
    ok &= vb_string_list_add_all(&header->selection.sets, vb_string_list_view(&set->sets));
    ok &= vb_string_list_add_all(&header->selection.excludes, vb_string_list_view(&set->excludes));
    for (size_t i = 0; ok && i < set->selected.count; i++)
        ok = vb_cases_add(&session->own.cases, &set->selected.list[i], error);
    return ok || vb_fail_memory(error);
}

static bool create_run(struct vb_run *run, const struct vb_run_config *config, struct vb_error *error) {
    *run = vb_run_create(config);
    return vb_labels_store(&run->result.header.labels, config->labels) || vb_fail_memory(error);
}

static void apply_tuning(struct vb_session *session, const struct vb_run_config *config) {
    if (session->set->selected.count && !config->no_tuning)
        vb_tuning_apply(config->tuning, &session->run, &session->own.cases);
}

bool vb_session_open(struct vb_session *session, const struct vb_run_config *config, struct vb_case_set *set,
                     struct vb_result *earlier, struct vb_error *error) {
    struct vb_run_config used = *config;
    struct vb_run *run = &session->run;
    *session = (struct vb_session){.set = earlier ? &session->earlier_set : set};
    session->variants = (struct vb_variant_options){config->threshold, config->check_bounds};
    session->no_ceilings = config->no_ceilings;
    if (earlier && !vb_resume_begin(session, earlier, &used, error))
        return false;
    if (!create_run(run, &used, error))
        return false;
    run->kept = session->kept;
    if (!make_cases(session, used.no_tuning, error))
        return false;
    if (!vb_run_open(run, error)) {
        // A run that is cancelled before its device has opened still has a result, which can be resumed.
        session->has_result = error->code == VB_ERR_CANCELLED && !earlier;
        return false;
    }
    apply_tuning(session, &used);
    return !earlier || vb_resume_join(run, earlier, error);
}

bool vb_session_open_summary(struct vb_session *session, const struct vb_run_config *config,
                             struct vb_error *error) {
    struct vb_run *run = &session->run;
    *session = (struct vb_session){.set = &session->summary_set};
    if (!create_run(run, config, error))
        return false;
    if (!vb_run_open(run, error))
        return false;
    if (!vb_summary_select(session->set, run, error))
        return false;
    if (!make_cases(session, config->no_tuning, error))
        return false;
    run->result.header.selection.summary = true;
    apply_tuning(session, config);
    return true;
}

bool vb_session_measure(struct vb_session *session, struct vb_error *error) {
    struct vb_run *run = &session->run;
    struct vb_custom *custom = &session->set->custom;
    bool finished;
    session->has_result = true;
    if (custom->count) {
        run->checkpoint = NULL; // a run of a user's shaders cannot be resumed
        finished = vb_run_custom(run, custom, &session->own.cases, session->variants, error);
        if (finished && !session->no_ceilings)
            finished = vb_run_ceilings(run, &session->own.cases, error);
    } else {
        finished = vb_run_cases(run, &session->own.cases, error);
    }
    vb_run_close(run);
    return finished;
}

void vb_session_free(struct vb_session *session) {
    vb_run_free(&session->run);
    vb_shader_job_cases_free(&session->own);
    vb_case_set_free(&session->earlier_set);
    vb_case_set_free(&session->summary_set);
    free(session->kept);
}
