#include "api/resume.h"

#include "compare/differences.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) vb_fail(error, VB_ERR_USAGE, "the run cannot be resumed: " __VA_ARGS__)

bool vb_resume_record(struct vb_header *header, const struct vkbench_cases *cases,
                      const struct vkbench_options *options, struct vb_error *error) {
    if (!cases->selected.count)
        return true;
    header->has_selection = true;
    header->selection = (struct vb_header_selection){
        .has_filters = true,
        .has_sets = true,
        .smallest = cases->selection.smallest,
        .cases = cases->selection.cases,
        .no_tuning = options->flags & VKBENCH_NO_TUNING,
        // The word that chose the device is left out: it may be a UUID, which identifies the machine.
        .device_chosen = options->device && options->device[0],
        .queue_family = options->queue_family ? *options->queue_family : 0,
        .has_queue_family = options->queue_family != NULL,
    };
    bool ok =
        vb_string_list_add_all(&header->selection.filters, vb_string_list_view(&cases->selection.filters));
    ok &= vb_string_list_add_all(&header->selection.sets, vb_string_list_view(&cases->selection.sets));
    return ok || vb_fail_memory(error);
}

// False for a run that was interrupted before its device opened.
static bool has_device(const struct vb_result *result) {
    return result->header.device.name[0];
}

static bool select_again(struct vb_resume *resume, const struct vb_result *earlier, struct vb_error *error) {
    if (!earlier->header.has_selection)
        return refuse(error, "it records no selection of built-in cases. If it timed your own shaders, run "
                             "those again");
    const struct vb_header_selection *stored = &earlier->header.selection;
    if (!stored->has_filters || !stored->has_sets)
        return refuse(
            error,
            "its selection is not valid in this build: \"filters\" and \"sets\" must be lists of text");
    struct vb_strings filters = vb_string_list_view(&stored->filters),
                      sets = vb_string_list_view(&stored->sets);
    struct vkbench_selection selection = {
        sizeof selection, {filters.list, filters.count}, {sets.list, sets.count}, stored->smallest};
    struct vkbench_error cause;
    vkbench_cases_select(&selection, &resume->cases, &cause);
    return resume->cases || refuse(error, "its selection is not valid in this build: %s", cause.message);
}

static bool check_cases(const struct vkbench_cases *cases, const struct vb_result *earlier,
                        struct vb_error *error) {
    const char *version = earlier->header.tool.version, *commit = earlier->header.tool.commit;
    uint64_t count = earlier->header.selection.cases;
    if (count != cases->count)
        return refuse(error,
                      "it selected %" PRIu64
                      " cases, and this build selects %zu. Use vkbench %s (%s), which began it",
                      count, cases->count, version, commit);
    for (const struct vb_record *record = earlier->records; record < earlier->records + earlier->record_count;
         record++) {
        size_t i = 0;
        while (i < cases->count && strcmp(cases->ids[i].text, record->id))
            i++;
        if (i == cases->count)
            return refuse(error,
                          "it has %s, which this build does not select. Use vkbench %s (%s), which began it",
                          record->id, version, commit);
        unsigned revision = cases->selected.list[i].bench->revision;
        if (revision != record->revision)
            return refuse(error,
                          "it has revision %u of %s, and this build has revision %u. Use vkbench %s (%s), "
                          "which began it",
                          record->revision, record->id, revision, version, commit);
    }
    return true;
}

static bool is_sampled_by(const struct vb_result *earlier, enum vkbench_sampling kind) {
    struct vb_sampling plan = vb_api_sampling(kind);
    return earlier->header.sampling.rounds == plan.rounds &&
           earlier->header.sampling.warm_ups == plan.warm_ups &&
           earlier->header.sampling.samples == plan.samples &&
           earlier->header.sampling.sample_ns == plan.sample_ns;
}

static bool restore_settings(struct vb_resume *resume, const struct vb_result *earlier,
                             struct vkbench_options *options, struct vb_error *error) {
    while (!is_sampled_by(earlier, options->sampling))
        if (options->sampling++ == VKBENCH_SAMPLING_ONCE)
            return refuse(error, "its \"sampling\" is none that this build has");
    if (!earlier->header.has_seed || earlier->header.seed > UINT32_MAX)
        return refuse(error, "its \"seed\" is missing, or is not a whole number of 32 bits");
    resume->seed = (uint32_t)earlier->header.seed;
    options->seed = &resume->seed;
    resume->queue_family = (uint32_t)VB_MIN(earlier->header.selection.queue_family, UINT32_MAX);
    if (earlier->header.selection.has_queue_family)
        options->queue_family = &resume->queue_family;
    options->max_time = earlier->header.sampling.max_time_ns / VB_SECOND;
    resume->warm_up = earlier->header.sampling.warm_up_ns / VB_SECOND;
    if (has_device(earlier) || earlier->header.sampling.has_warm_up)
        options->warm_up = &resume->warm_up;
    if (VB_MIN(options->max_time, resume->warm_up) < 0 ||
        VB_MAX(options->max_time, resume->warm_up) > VB_LONGEST_TIMEOUT)
        return refuse(error, "its \"max_time_ns\" or \"warm_up_ns\" is out of range");
    // A tuning that has been saved since would make the later cases unlike the first.
    bool untuned =
        earlier->header.selection.no_tuning || (has_device(earlier) && !earlier->header.tuning.file[0]);
    options->flags =
        (earlier->header.sampling.cold_cache ? VKBENCH_COLD_CACHE : 0U) | (untuned ? VKBENCH_NO_TUNING : 0U);
    // A result holds no path, so it can only insist on these.
    bool cached = earlier->header.sampling.pipeline_cache, local = earlier->header.sampling.in_process;
    if (cached != (options->pipeline_cache && options->pipeline_cache[0]))
        return refuse(error, "it began %s --pipeline-cache, and must go on so", cached ? "with" : "without");
    return local == !options->executable || refuse(error, "it began %s, and must go on so",
                                                   local ? "with --in-process" : "in a worker process");
}

// Where there is no such device the default one is opened, and is then refused by its name.
static void find_device(struct vb_resume *resume, const struct vb_result *earlier,
                        struct vkbench_options *options) {
    struct vkbench_devices *devices;
    struct vkbench_device device = {sizeof device};
    if (vkbench_devices_list(options, &devices, NULL))
        return;
    for (size_t i = 0; !vkbench_devices_get(devices, i, &device, NULL); i++)
        if (!strcmp(device.name, earlier->header.device.name) &&
            !strcmp(device.driver, earlier->header.device.driver) &&
            (!options->device || device.is_default)) {
            VB_COPY(resume->device.text, device.selector);
            options->device = resume->device.text;
        }
    vkbench_devices_free(devices);
}

bool vb_resume_begin(struct vb_resume *resume, struct vkbench_options *options, struct vb_error *error) {
    const struct vb_result *earlier = &options->resume->result;
    if (options->queue_family || options->seed || options->sampling || options->flags ||
        options->max_time > 0 || options->warm_up)
        return vb_fail(error, VB_ERR_USAGE,
                       "options.resume supplies queue_family, seed, sampling, flags, max_time and warm_up, "
                       "so they must not be set");
    if (earlier->complete)
        return refuse(error, "it is complete");
    if (!select_again(resume, earlier, error) || !check_cases(resume->cases, earlier, error) ||
        !restore_settings(resume, earlier, options, error))
        return false;
    if (!has_device(earlier) && earlier->record_count)
        return refuse(error, "it does not name its device");
    if (!has_device(earlier))
        return options->device || !earlier->header.selection.device_chosen ||
               refuse(error, "it ended before the device that it asked for had opened. Give --device again");
    if (!options->device)
        find_device(resume, earlier, options);
    return true;
}

static bool same_tuning(const struct vb_header_tuning *a, const struct vb_header_tuning *b) {
    bool same = !strcmp(a->file, b->file) && a->cases.count == b->cases.count;
    for (size_t i = 0; same && i < a->cases.count; i++)
        same = !strcmp(a->cases.list[i], b->cases.list[i]);
    return same;
}

// Adds an entry for this run to `header`, which is a copy of the earlier run's.
static bool add_resumption(struct vb_header *header, struct vb_run *run, const struct vb_result *earlier) {
    struct vb_resumption *grown = vb_grow(header->resumed.list, header->resumed.count, sizeof *grown);
    if (!grown)
        return false;
    header->resumed.list = grown;
    struct vb_resumption *resumption = &grown[header->resumed.count++];
    VB_COPY(resumption->started, run->result.header.started);
    resumption->kept = earlier->record_count;
    struct vb_text lines = {0};
    vb_describe_headers(&lines, &(struct vb_result){true, earlier->header},
                        &(struct vb_result){true, run->result.header});
    bool ok = !lines.failed;
    for (char *line = lines.data, *end; ok && line && (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        ok = vb_string_list_add(&resumption->differences, line);
        vb_text_add(&run->notes, "changed since the run began: %s\n", line);
    }
    vb_text_free(&lines);
    return ok;
}

bool vb_resume_join(struct vb_run *run, const struct vb_result *earlier, struct vb_error *error) {
    const struct vb_result *now = &run->result;
    if (!has_device(earlier))
        return true;
    if (strcmp(earlier->header.device.name, now->header.device.name) ||
        strcmp(earlier->header.device.driver, now->header.device.driver))
        return refuse(error, "it began on %s with the driver %s, and this is %s with the driver %s",
                      earlier->header.device.name, earlier->header.device.driver, now->header.device.name,
                      now->header.device.driver);
    if (!same_tuning(&earlier->header.tuning, &now->header.tuning))
        return refuse(error,
                      "it began with the tuning %s, which is not here or now tunes other cases. Give its "
                      "folder with --tuning",
                      earlier->header.tuning.file);
    struct vb_header header;
    bool ok = vb_header_copy(&header, &earlier->header) && add_resumption(&header, run, earlier);
    vb_header_free(&run->result.header);
    run->result.header = header;
    run->earlier = earlier;
    return ok || vb_fail_memory(error);
}
