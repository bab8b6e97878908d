#include "api/call.h"
#include "runner/tuning.h"
#include "runner/variants.h"

#include <stdlib.h>
#include <string.h>

struct job {
    struct vb_caller caller;
    struct vb_run run;
    struct vb_recipe_cases own; // a copy, because each device has a tuning of its own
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
        .sampling = options->sampling == VKBENCH_SAMPLING_ONCE    ? VB_SAMPLING_ONCE
                    : options->sampling == VKBENCH_SAMPLING_QUICK ? VB_SAMPLING_QUICK
                                                                  : VB_SAMPLING_FULL,
    };
    return copy_text(settings->device, sizeof settings->device, options->device, "device", error) &&
           copy_text(settings->pipeline_cache, sizeof settings->pipeline_cache, options->pipeline_cache,
                     "pipeline_cache", error);
}

static void pass_progress(void *context, const struct vb_progress *progress) {
    const struct vkbench_options *options = context;
    options->progress(options->context, &(struct vkbench_progress){.size = sizeof(struct vkbench_progress),
                                                                   .id = progress->id,
                                                                   .stage = progress->stage,
                                                                   .done = progress->done,
                                                                   .total = progress->total,
                                                                   .fraction = progress->fraction,
                                                                   .left_ns = progress->left_ns});
}

static bool start(struct job *job, const struct vkbench_cases *cases, const struct vkbench_options *theirs,
                  struct vb_error *error) {
    struct vkbench_options *options = &job->caller.options;
    struct vb_run *run = &job->run;
    if (!VB_REQUIRE(cases, error) || !vb_caller_take(&job->caller, theirs, error) ||
        !take_settings(&run->settings, options, error) ||
        !vb_api_threshold(&job->result.ranking.threshold, options->threshold, error) ||
        !vb_api_cases_copy(&job->own, cases, &run->settings, error) ||
        !vb_caller_link(&job->caller, &run->link, error) || !vb_run_open(run, error))
        return false;
    if (cases->selected.count && !(options->flags & VKBENCH_NO_TUNING))
        vb_tuning_apply(options->tuning, run, &job->own.cases);
    run->progress = options->progress ? pass_progress : NULL;
    run->context = options;
    vb_caller_notes(&job->caller, &run->notes);
    return !options->started || !options->started(options->context, &(struct vkbench_result){run->result}) ||
           vb_fail(error, VB_ERR_CANCELLED, "interrupted");
}

// A worker turns the driver's disk cache off. In this process that is for the program to do.
static void qualify_compiles(struct vb_result *result) {
    if (getenv("MESA_SHADER_CACHE_DISABLE") || getenv("__GL_SHADER_DISK_CACHE") ||
        getenv("AMD_VK_USE_PIPELINE_CACHE"))
        return;
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_metric *metric = vb_record_find(&result->records[i], "pipeline");
        if (!metric)
            continue;
        size_t used = strlen(metric->note);
        vb_format(metric->note + used, sizeof metric->note - used,
                  "%sthe driver's disk cache was left on, so it may not be cold", used ? "; " : "");
    }
}

static bool measure(struct job *job, struct vkbench_cases *cases, struct vb_error *error) {
    struct vb_run *run = &job->run;
    bool finished = cases->custom.count
                        ? vb_run_custom(run, &cases->custom, &job->own.cases, &job->result.ranking, error)
                        : vb_run_cases(run, &job->own.cases, error);
    vb_run_close(run);
    if (!run->link.executable)
        qualify_compiles(&run->result);
    vb_caller_notes(&job->caller, &run->notes);
    job->result.result = run->result;
    run->result = (struct vb_result){0};
    return finished;
}

enum vkbench_status vkbench_run(struct vkbench_cases *cases, const struct vkbench_options *options,
                                struct vkbench_result **result, struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    struct vb_error cause;
    struct job job = {0};
    // Allocated first, so that no measurement is lost for want of it.
    *result = malloc(sizeof **result);
    bool ok = *result ? start(&job, cases, options, &cause) : vb_fail_memory(&cause);
    if (ok) {
        ok = measure(&job, cases, &cause);
        **result = job.result;
    } else {
        free(*result);
        *result = NULL;
    }
    vb_run_free(&job.run);
    vb_recipe_cases_free(&job.own);
    return vb_api_return(ok, &cause, error);
}
