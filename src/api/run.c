#include "api/resume.h"
#include "gpu/cache.h"
#include "runner/paired/variants.h"
#include "runner/schedule/header.h"
#include "runner/tuning/file.h"

#include <stdlib.h>
#include <string.h>

struct job {
    struct vb_caller caller;
    struct vkbench_cases *cases;
    struct vb_resume resume;
    struct vb_run run;
    struct vb_shader_job_cases own; // a copy, because each device has a tuning of its own
    struct vkbench_result result;
};

static bool copy_text(char *out, size_t size, const char *text, const char *name, struct vb_error *error) {
    vb_format(out, size, "%s", text ? text : "");
    return !text || strlen(text) < size || vb_fail(error, VB_ERR_USAGE, "options.%s is too long", name);
}

static bool take_settings(struct vb_settings *settings, const struct vkbench_options *options,
                          struct vb_error *error) {
    if (options->queue_family && *options->queue_family > UINT8_MAX)
        return vb_fail(error, VB_ERR_USAGE, "there is no queue family %u", (unsigned)*options->queue_family);
    *settings = (struct vb_settings){
        .queue_family = options->queue_family ? (int)*options->queue_family : VB_ANY_QUEUE_FAMILY,
        .cold_cache = options->flags & VKBENCH_COLD_CACHE,
        .seed = options->seed ? *options->seed : 1,
        .sampling = vb_api_sampling(options->sampling),
        .max_time = options->max_time * VB_SECOND,
        .warm_up = options->warm_up ? *options->warm_up * VB_SECOND : VB_DEFAULT_WARM_UP,
    };
    return copy_text(settings->device, sizeof settings->device, options->device, "device", error) &&
           copy_text(settings->pipeline_cache, sizeof settings->pipeline_cache, options->pipeline_cache,
                     "pipeline_cache", error);
}

static void pass_progress(void *context, const struct vb_progress *progress) {
    struct vb_caller *caller = context;
    struct vkbench_progress shown = {
        .size = sizeof shown,
        .id = progress->id,
        .stage = progress->stage,
        .done = progress->done,
        .total = progress->total,
        .fraction = progress->fraction,
        .left_ns = progress->left_ns,
    };
    VB_CALL_BACK(caller, caller->options.progress(caller->options.context, &shown));
}

// A worker turns the driver's disk cache off. In this process that is for the program to do.
static void qualify_compiles(struct vb_result *result) {
    static const char doubt[] = "the driver's disk cache was left on, so it may not be cold";
    if (vb_cache_disk_is_off((uint32_t)result->header.device.driver_id))
        return;
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_metric *metric = vb_record_find(&result->records[i], "pipeline");
        if (!metric || strstr(metric->note, doubt))
            continue;
        size_t used = strlen(metric->note);
        vb_format(metric->note + used, sizeof metric->note - used, "%s%s", used ? "; " : "", doubt);
    }
}

static void pass_checkpoint(void *context, struct vb_result *so_far) {
    struct vb_caller *caller = context;
    const struct vkbench_options *options = &caller->options;
    if (!options->executable)
        qualify_compiles(so_far);
    VB_CALL_BACK(caller, options->checkpoint(options->context, &(struct vkbench_result){*so_far}));
}

static bool take_cases(struct job *job, struct vkbench_cases *cases, struct vb_error *error) {
    if (!job->caller.options.resume) {
        job->cases = cases;
        return VB_REQUIRE(cases, error);
    }
    if (cases)
        return vb_fail(error, VB_ERR_USAGE, "options.resume supplies the cases, so `cases` must be NULL");
    bool ok = vb_resume_begin(&job->resume, &job->caller.options, error);
    job->cases = job->resume.cases;
    return ok;
}

static bool configure(struct job *job, struct vkbench_cases *cases, const struct vkbench_options *theirs,
                      struct vb_error *error) {
    const struct vkbench_options *options = &job->caller.options;
    return vb_caller_take(&job->caller, theirs, error) && take_cases(job, cases, error) &&
           take_settings(&job->run.settings, options, error) &&
           vb_api_threshold(&job->result.ranking.threshold, options->threshold, error) &&
           vb_api_cases_copy(&job->own, job->cases, &job->run.settings, error);
}

// A run that is cancelled before its device has opened still has a result, which can be resumed.
static void keep_unopened(struct job *job) {
    struct vb_error ignored;
    vb_header_describe_run(&job->result.result.header, &job->run.settings, &job->run.client);
    vb_resume_record(&job->result.result.header, job->cases, &job->caller.options, &ignored);
}

static bool start(struct job *job, struct vb_error *error) {
    struct vkbench_options *options = &job->caller.options;
    struct vb_run *run = &job->run;
    if (!vb_caller_client(&job->caller, &run->client, error) || !vb_run_open(run, error)) {
        if (error->code == VB_ERR_CANCELLED && !options->resume)
            keep_unopened(job);
        return false;
    }
    bool built_in = job->cases->selected.count;
    if (built_in && !(options->flags & VKBENCH_NO_TUNING))
        vb_tuning_apply(options->tuning, run, &job->own.cases);
    if (!vb_resume_record(&run->result.header, job->cases, options, error) ||
        (options->resume && !vb_resume_join(run, &options->resume->result, error)))
        return false;
    run->progress = options->progress ? pass_progress : NULL;
    run->checkpoint = options->checkpoint && built_in ? pass_checkpoint : NULL;
    run->context = &job->caller;
    vb_caller_notes(&job->caller, &run->notes);
    int refused = 0;
    if (options->started)
        VB_CALL_BACK(&job->caller,
                     refused = options->started(options->context, &(struct vkbench_result){run->result}));
    return !refused || vb_fail(error, VB_ERR_CANCELLED, "interrupted");
}

static bool measure(struct job *job, struct vb_error *error) {
    struct vb_run *run = &job->run;
    struct vb_custom *custom = &job->cases->custom;
    bool finished = custom->count ? vb_run_custom(run, custom, &job->own.cases, &job->result.ranking, error)
                                  : vb_run_cases(run, &job->own.cases, error);
    vb_run_close(run);
    if (!run->client.executable)
        qualify_compiles(&run->result);
    vb_caller_notes(&job->caller, &run->notes);
    job->result.result = run->result;
    run->result = (struct vb_result){0};
    return finished && (!job->caller.cancelled || vb_fail(error, VB_ERR_CANCELLED, "interrupted"));
}

enum vkbench_status vkbench_run(struct vkbench_cases *cases, const struct vkbench_options *options,
                                struct vkbench_result **result, struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    struct vb_error cause;
    struct job job = {0};
    // Allocated first, so that no measurement is lost for want of it.
    *result = malloc(sizeof **result);
    bool ok = (*result || vb_fail_memory(&cause)) && configure(&job, cases, options, &cause) &&
              start(&job, &cause) && measure(&job, &cause);
    if (*result && job.result.result.header.has_seed) {
        **result = job.result;
    } else {
        free(*result);
        *result = NULL;
    }
    vb_run_free(&job.run);
    vb_shader_job_cases_free(&job.own);
    vkbench_cases_free(job.resume.cases);
    vb_locale_leave(&job.caller.locale);
    return vb_api_return(ok, &cause, error);
}
