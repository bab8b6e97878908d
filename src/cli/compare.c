#include "base/file.h"
#include "base/match.h"
#include "cli/cli.h"
#include "report/verdicts.h"
#include "result/collection.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

struct job {
    const struct vb_strings *filters;
    double threshold;
    struct vb_comparison *list;
    size_t count;
    json_t *ids; // as keys: those of all the runs, which the filters are checked against
    struct vb_text notes;
};

static void job_clear(struct job *job) {
    for (size_t i = 0; i < job->count; i++)
        vb_comparison_free(&job->list[i]);
    free(job->list);
    json_decref(job->ids);
    vb_text_free(&job->notes);
    *job = (struct job){.filters = job->filters, .threshold = job->threshold};
}

// For a folder's search, which speaks in the errors of the layers below the library.
static void restate(const struct vkbench_error *cause, struct vb_error *error) {
    vb_error_set(error, cause->status == VKBENCH_NO_MEMORY ? VB_ERR_MEMORY : VB_ERR_FILE, "%s",
                 cause->message);
}

static bool describe(struct job *job, const struct vb_result *result, const char *path, char *name,
                     size_t size, struct vb_error *error) {
    const char *device = result->header.device.name;
    const char *started = result->header.started;
    vb_format(name, size, "%s%s%s%s%s", path, device[0] ? ", " : "", device, started[0] ? ", " : "", started);
    job->ids = job->ids ? job->ids : json_object();
    for (size_t i = 0; job->filters->count && i < result->record_count; i++)
        if (json_object_set_new(job->ids, result->records[i].id, json_true()))
            return vb_fail_memory(error);
    return true;
}

static bool compare_files(struct job *job, const char *old_path, const char *new_path,
                          struct vb_error *error) {
    struct vb_comparison *grown = vb_grow(job->list, job->count, sizeof *grown);
    if (!grown)
        return vb_fail_memory(error);
    job->list = grown;
    struct vb_comparison *kept = &grown[job->count++];
    struct vkbench_criteria criteria = {sizeof criteria, vb_cli_words(*job->filters), &job->threshold};
    struct vkbench_result *old = NULL, *new = NULL;
    struct vkbench_comparison *made = NULL;
    struct vkbench_error cause;
    bool ok = !vb_cli_load(old_path, &old, &cause) && !vb_cli_load(new_path, &new, &cause) &&
              !vkbench_compare(old, new, &criteria, &made, &cause);
    if (ok) {
        // The views take the comparisons as one array.
        *kept = made->comparison;
        made->comparison = (struct vb_comparison){0};
        ok = describe(job, &old->result, old_path, kept->old_name, sizeof kept->old_name, error) &&
             describe(job, &new->result, new_path, kept->new_name, sizeof kept->new_name, error);
    } else {
        restate(&cause, error);
    }
    vkbench_comparison_free(made);
    vkbench_result_free(old);
    vkbench_result_free(new);
    return ok;
}

static bool compare_newest(void *context, const struct vb_collection *collection, struct vb_error *error) {
    struct job *job = context;
    const struct vb_entry *entries = collection->entries;
    for (size_t first = 0, end = 0; first < collection->count; first = end) {
        while (end < collection->count && !strcmp(entries[end].device, entries[first].device))
            end++;
        if (end - first == 1) {
            vb_lines_add(&job->notes, "%s is the only run of its device, so it is not compared",
                         entries[first].path);
        } else if (!compare_files(job, entries[end - 2].path, entries[end - 1].path, error)) {
            job_clear(job);
            return false;
        }
    }
    return true;
}

static bool compare_operands(struct job *job, const struct vb_strings *operands, struct vb_error *error) {
    const char *const *paths = operands->list;
    size_t folders = 0;
    for (size_t i = 0; i < operands->count; i++)
        folders += vb_path_kind(paths[i]) == VB_PATH_FOLDER;
    if (operands->count == 2 && !folders)
        return compare_files(job, paths[0], paths[1], error);
    if (operands->count == 2 || (!folders && vb_path_kind(paths[0]) != VB_PATH_MISSING))
        return vb_fail(error, VB_ERR_USAGE, "compare takes two files, OLD and NEW, or one folder");
    struct vb_text problems = {0};
    bool ok = vb_collection_use(operands, compare_newest, job, &problems, error);
    vb_cli_notes(&problems);
    vb_cli_notes(&job->notes);
    return ok && (job->count || vb_fail(error, VB_ERR_USAGE, "no device has two runs in %.800s", paths[0]));
}

static bool check_filter(json_t *ids, const char *filter, struct vb_error *error) {
    struct vb_nearest nearest = {.typed = filter};
    const char *id;
    json_t *value;
    json_object_foreach (ids, id, value) {
        if (vb_id_matches(id, filter))
            return true;
        vb_id_offer(&nearest, id);
    }
    if (!nearest.best[0])
        return vb_fail(error, VB_ERR_USAGE, "the runs have no cases to filter");
    return vb_fail(error, VB_ERR_USAGE, "no case in the runs matches \"%.200s\"; did you mean \"%s\"?",
                   filter, nearest.best);
}

// A gate that compared nothing must not pass.
static int status_of(const struct job *job) {
    size_t regressions = 0, ratios = 0, shared = 0;
    for (size_t i = 0; i < job->count; i++) {
        regressions += vb_comparison_regressions(&job->list[i]);
        ratios += vb_comparison_tally(&job->list[i]).ratios;
        shared += job->list[i].count;
    }
    if (regressions || ratios)
        return regressions ? VKBENCH_EXIT_FAULT : VKBENCH_EXIT_OK;
    struct vb_error error;
    vb_error_set(&error, VB_ERR_USAGE, "nothing was compared: %s",
                 shared ? "no case has a figure of the same id and revision in both runs"
                        : "no case matches one in the other run");
    return vb_cli_fail(&error);
}

int vb_cli_compare(const struct vb_options *options) {
    struct job job = {.filters = &options->selection.filters};
    struct vb_error error;
    size_t format;
    bool ok = vb_options_format(options, vb_verdict_formats, &format, &error) &&
              vb_options_threshold(options, &job.threshold, &error) && vb_cli_check_output(options, &error) &&
              compare_operands(&job, &options->operands, &error);
    for (size_t i = 0; ok && i < job.filters->count; i++)
        ok = check_filter(job.ids, job.filters->list[i], &error);
    struct vb_page page = vb_cli_output(options);
    if (ok)
        vb_report_verdicts(&page, (enum vb_verdict_format)format, job.list, job.count);
    int status = ok ? vb_cli_deliver(options, &page) : vb_cli_fail(&error);
    status = status ? status : status_of(&job);
    job_clear(&job);
    return status;
}
