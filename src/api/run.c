// vkbench_run turns the caller's options into a run configuration, and passes on what its session reports.
#include "api/call.h"
#include "compare/ranking.h"
#include "result/json.h"
#include "runner/outputs.h"
#include "runner/session.h"

#include <stdlib.h>
#include <string.h>

static bool copy_text(char *out, size_t size, const char *text, const char *name, struct vb_error *error) {
    if (text && strlen(text) >= size)
        return vb_fail(error, VB_ERR_USAGE, "options.%s is too long", name);
    vb_format(out, size, "%s", text ? text : "");
    return true;
}

static bool configure(struct vb_run_config *config, const struct vkbench_options *options,
                      struct vb_error *error) {
    const struct vb_sampling samplings[] = {[VKBENCH_SAMPLING_FULL] = VB_SAMPLING_FULL,
                                            [VKBENCH_SAMPLING_QUICK] = VB_SAMPLING_QUICK,
                                            [VKBENCH_SAMPLING_ONCE] = VB_SAMPLING_ONCE};
    struct vb_settings *settings = &config->settings;
    if (options->queue_family && *options->queue_family > VB_MAX_QUEUE_FAMILY)
        return vb_fail(error, VB_ERR_USAGE, "there is no queue family %u", (unsigned)*options->queue_family);
    if (options->queue_family)
        settings->queue_family = (int)*options->queue_family;
    if (options->seed)
        settings->seed = *options->seed;
    if (options->warm_up)
        settings->sampling.warm_up_ns = *options->warm_up * VB_SECOND;
    vb_sampling_set_rounds(&settings->sampling, samplings[options->sampling]);
    settings->sampling.max_time_ns = options->max_time * VB_SECOND;
    settings->sampling.cold_cache = options->flags & VKBENCH_COLD_CACHE;
    config->no_tuning = options->flags & VKBENCH_NO_TUNING;
    config->tuning = options->tuning;
    if (!copy_text(settings->device, sizeof settings->device, options->device, "device", error))
        return false;
    if (!copy_text(settings->pipeline_cache, sizeof settings->pipeline_cache, options->pipeline_cache,
                   "pipeline_cache", error))
        return false;
    return vb_api_threshold(&config->threshold, options->threshold, error);
}

static bool check_cases(const struct vkbench_cases *cases, const struct vkbench_options *options,
                        struct vb_error *error) {
    if (!options->resume)
        return VB_REQUIRE(cases, error);
    if (cases)
        return vb_fail(error, VB_ERR_USAGE, "options.resume supplies the cases, so `cases` must be NULL");
    if (options->queue_family || options->seed || options->sampling || options->flags ||
        options->max_time > 0 || options->warm_up)
        return vb_fail(error, VB_ERR_USAGE,
                       "options.resume supplies queue_family, seed, sampling, flags, max_time and warm_up, "
                       "so they must not be set");
    return true;
}

static void pass_progress(void *context, const struct vb_progress *progress) {
    struct vb_api_call *call = context;
    struct vkbench_progress shown = {
        .size = sizeof shown,
        .id = progress->id,
        .stage = progress->stage,
        .done = progress->done,
        .total = progress->total,
        .fraction = progress->fraction,
        .left_ns = progress->left_ns,
    };
    VB_CALL_BACK(call, call->options.progress(call->options.context, &shown));
}

static void pass_checkpoint(void *context, const struct vb_result *so_far) {
    struct vb_api_call *call = context;
    struct vkbench_result shown = {*so_far, .facts = vb_header_to_json(&so_far->header)};
    VB_CALL_BACK(call, call->options.checkpoint(call->options.context, &shown));
    json_decref(shown.facts);
}

// A session takes apart the result that it resumes, but a caller's is only read. So the session is given what
// it would have loaded from that result's file.
static bool reload(struct vb_result *copy, const struct vb_result *result, struct vb_error *error) {
    struct vb_text text = {0};
    bool ok = vb_result_write(result, &text, error) && vb_result_parse(copy, text.data, text.length, error);
    vb_text_free(&text);
    return ok;
}

static bool run_session(struct vb_session *session, struct vb_api_call *call, struct vkbench_cases *cases,
                        struct vb_result *earlier) {
    struct vb_error *error = &call->error;
    const struct vkbench_options *options = &call->options;
    struct vb_run *run = &session->run;
    if (!check_cases(cases, options, error) || !configure(&call->config, options, error))
        return false;
    if (!vb_check_pipeline_cache(&call->config, cases ? &cases->set.custom : NULL, error))
        return false;
    // After a cancellation the session starts no worker, but it does leave a result that can be resumed.
    if (!vb_api_find_worker(call) && error->code != VB_ERR_CANCELLED)
        return false;
    if (earlier && !reload(earlier, &options->resume->result, error))
        return false;
    if (!vb_session_open(session, &call->config, cases ? &cases->set : NULL, earlier, error))
        return false;
    run->progress = options->progress ? pass_progress : NULL;
    run->checkpoint = options->checkpoint ? pass_checkpoint : NULL;
    run->context = call;
    vb_api_pass_notes(call, &run->notes);
    int refused = 0;
    if (options->started) {
        struct vkbench_result shown = {run->result, .facts = vb_header_to_json(&run->result.header)};
        VB_CALL_BACK(call, refused = options->started(options->context, &shown));
        json_decref(shown.facts);
    }
    if (refused)
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    bool finished = vb_session_measure(session, error);
    vb_api_pass_notes(call, &run->notes);
    if (finished && call->cancelled)
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    return finished;
}

enum vkbench_status vkbench_run(struct vkbench_cases *cases, const struct vkbench_options *options,
                                struct vkbench_result **result, struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    struct vb_api_call call;
    struct vb_session session = {0};
    struct vb_result earlier = {0};
    // The handle is allocated first, so that no measurement is lost for want of it.
    *result = vb_api_begin(&call, sizeof **result);
    bool ok = *result && vb_api_take_options(&call, options);
    ok = ok && run_session(&session, &call, cases, call.options.resume ? &earlier : NULL);
    if (*result && session.has_result) {
        **result = (struct vkbench_result){session.run.result,
                                           .facts = vb_header_to_json(&session.run.result.header)};
        session.run.result = (struct vb_result){0};
        if (!vb_ranking_load(&(*result)->result, &(*result)->ranking))
            ok = vb_fail_memory(&call.error);
    } else {
        free(*result);
        *result = NULL;
    }
    vb_session_free(&session);
    vb_result_free(&earlier);
    return vb_api_end(&call, ok, error);
}
