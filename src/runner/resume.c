// Finishing a run from its result, if the rest would belong with it.
#include "compare/runs.h"
#include "runner/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) vb_fail(error, VB_ERR_USAGE, "the run cannot be resumed: " __VA_ARGS__)
#define USE_ITS_BUILD ". Use vkbench %s (%s), which began it"

// A run that was interrupted before its device opened has none.
static bool has_device(const struct vb_header *header) {
    return header->device.name[0];
}

static bool same_device(const struct vb_device_info *a, const struct vb_device_info *b) {
    return !strcmp(a->name, b->name) && !strcmp(a->driver, b->driver);
}

// An older file names no card, so any card of its model may finish it.
static bool may_be_same_card(const struct vb_device_info *a, const struct vb_device_info *b) {
    return !a->card[0] || !b->card[0] || !strcmp(a->card, b->card);
}

static bool select_again(struct vb_case_set *set, const struct vb_header *header, struct vb_error *error) {
    if (!header->has_selection)
        return refuse(error, "it records no selection of built-in cases. If it timed your own shaders, run "
                             "those again");
    const struct vb_header_selection *stored = &header->selection;
    if (stored->summary)
        return refuse(error,
                      "it is a summary, whose cases were chosen as it ran. Run `vkbench summary` again");
    if (!stored->has_filters || !stored->has_sets)
        return refuse(error, "its selection is not valid in this build: it records no selection as lists of "
                             "text under \"filters\" and \"sets\"");
    struct vb_selection selection = {vb_string_list_view(&stored->filters),
                                     vb_string_list_view(&stored->sets), stored->smallest,
                                     vb_string_list_view(&stored->excludes)};
    if (!vb_case_set_select(set, &selection, error))
        return refuse(error, "its selection is not valid in this build: %s", error->message);
    if (stored->cases != set->selected.count)
        return refuse(error, "it selected %" PRIu64 " cases, and this build selects %zu" USE_ITS_BUILD,
                      stored->cases, set->selected.count, header->tool.version, header->tool.commit);
    return true;
}

static bool keep_records(struct vb_session *session, struct vb_result *earlier, struct vb_error *error) {
    const struct vb_cases *cases = &session->earlier_set.selected;
    const struct vb_header_tool *tool = &earlier->header.tool;
    json_t *places = json_object(); // maps the id of each selected case to its index
    session->kept = calloc(cases->count, sizeof(struct vb_record *));
    bool ok = places && session->kept;
    for (size_t i = 0; ok && i < cases->count; i++)
        ok = !json_object_set_new(places, vb_case_id(&cases->list[i]).text, json_integer((json_int_t)i));
    if (!ok)
        vb_error_memory(error);
    for (size_t i = 0; ok && i < earlier->record_count; i++) {
        struct vb_record *record = &earlier->records[i];
        const json_t *place = json_object_get(places, record->id);
        size_t index = (size_t)json_integer_value(place);
        unsigned revision = cases->list[index].bench->revision;
        if (!place)
            ok = refuse(error, "it has %s, which this build does not select" USE_ITS_BUILD, record->id,
                        tool->version, tool->commit);
        else if (revision != record->revision)
            ok = refuse(error, "it has revision %u of %s, and this build has revision %u" USE_ITS_BUILD,
                        record->revision, record->id, revision, tool->version, tool->commit);
        else
            session->kept[index] = record;
    }
    json_decref(places);
    return ok;
}

// The counts are the user's to choose, but a sample must be taken as this build takes one.
static bool has_known_samples(const struct vb_sampling *stored) {
    const struct vb_sampling known[] = {VB_SAMPLING_FULL, VB_SAMPLING_QUICK, VB_SAMPLING_ONCE};
    for (size_t i = 0; i < VB_COUNT(known); i++)
        if (stored->warm_ups == known[i].warm_ups && stored->sample_ns == known[i].sample_ns)
            return true;
    return false;
}

static bool restore_config(struct vb_run_config *config, const struct vb_header *header,
                           struct vb_error *error) {
    const struct vb_sampling *stored = &header->sampling;
    struct vb_settings *settings = &config->settings;
    if (!has_known_samples(stored))
        return refuse(error, "its \"sampling\" is none that this build has");
    if (!vb_sampling_check_counts(stored, error))
        return refuse(error, "%s", error->message);
    if (stored->pause_ns < 0 || stored->pause_ns > VB_MAX_SECONDS * VB_SECOND)
        return refuse(error, "its \"pause_ns\" is out of range");
    if (stored->memory_type > VB_MAX_MEMORY_TYPE)
        return refuse(error, "there is no memory type %" PRIu64, stored->memory_type);
    if (!header->has_seed || header->seed > UINT32_MAX)
        return refuse(error, "its \"seed\" is missing, or is not a whole number of 32 bits");
    if (header->selection.queue_family > VB_MAX_QUEUE_FAMILY)
        return refuse(error, "there is no queue family %" PRIu64, header->selection.queue_family);
    if (VB_MIN(stored->max_time_ns, stored->warm_up_ns) < 0 ||
        VB_MAX(stored->max_time_ns, stored->warm_up_ns) > VB_MAX_SECONDS * VB_SECOND)
        return refuse(error, "its \"max_time_ns\" or \"warm_up_ns\" is out of range");
    // A result holds no path, so it can only insist on these two.
    if (stored->pipeline_cache != (settings->pipeline_cache[0] != 0))
        return refuse(error, "it began %s --pipeline-cache, and must go on so",
                      stored->pipeline_cache ? "with" : "without");
    if (stored->in_process != !config->executable)
        return refuse(error, "it began %s, and must go on so",
                      stored->in_process ? "with --in-process" : "in a worker process");
    settings->seed = (uint32_t)header->seed;
    settings->sampling = *stored;
    if (!has_device(header) && !stored->has_warm_up)
        settings->sampling.warm_up_ns = VB_DEFAULT_WARM_UP;
    if (header->selection.has_queue_family)
        settings->queue_family = (int)header->selection.queue_family;
    // A tuning that has been saved since would make the later cases unlike the first.
    config->no_tuning = header->selection.no_tuning || (has_device(header) && !header->tuning.file[0]);
    return true;
}

// If there is no such device, the default one will be opened, and vb_resume_join will refuse it.
static void find_device(struct vb_run_config *config, const struct vb_device_info *wanted) {
    struct vb_device_list devices = {0};
    struct vb_error ignored;
    vb_run_list_devices(config, &devices, &ignored);
    for (size_t i = 0; i < devices.count; i++)
        if (same_device(&devices.list[i], wanted) && may_be_same_card(&devices.list[i], wanted) &&
            (!config->settings.device[0] || devices.list[i].is_default))
            VB_COPY(config->settings.device, devices.list[i].selector);
    vb_device_list_free(&devices);
}

bool vb_resume_begin(struct vb_session *session, struct vb_result *earlier, struct vb_run_config *config,
                     struct vb_error *error) {
    const struct vb_header *header = &earlier->header;
    if (earlier->complete)
        return refuse(error, "it is complete");
    if (!select_again(&session->earlier_set, header, error) || !keep_records(session, earlier, error))
        return false;
    if (!restore_config(config, header, error))
        return false;
    if (!has_device(header) && earlier->record_count)
        return refuse(error, "it does not name its device");
    if (config->settings.device[0])
        return true;
    if (has_device(header))
        find_device(config, &header->device);
    else if (header->selection.device_chosen)
        return refuse(error, "it ended before the device that it asked for had opened. Give --device again");
    return true;
}

static bool same_tuning(const struct vb_header_tuning *a, const struct vb_header_tuning *b) {
    bool same = !strcmp(a->file, b->file) && a->cases.count == b->cases.count;
    for (size_t i = 0; same && i < a->cases.count; i++)
        same = !strcmp(a->cases.list[i], b->cases.list[i]);
    return same;
}

// Adds an entry for this run to the earlier run's header.
static bool add_resumption(struct vb_result *earlier, struct vb_run *run) {
    struct vb_resumption *resumption = VB_LIST_ADD(earlier->header.resumed);
    if (!resumption)
        return false;
    VB_COPY(resumption->started, run->result.header.started);
    resumption->kept = earlier->record_count;
    struct vb_result before = {true, earlier->header}, now = {true, run->result.header};
    now.header.labels = before.header.labels; // the run keeps them, so they have not changed
    vb_describe_differences(&resumption->differences, &before, &now);
    for (size_t i = 0; i < resumption->differences.count; i++)
        vb_text_add(&run->notes, "changed since the run began: %s\n", resumption->differences.list[i]);
    return !resumption->differences.failed;
}

bool vb_resume_join(struct vb_run *run, struct vb_result *earlier, struct vb_error *error) {
    const struct vb_header *before = &earlier->header, *now = &run->result.header;
    if (!has_device(before)) {
        // The new header stays, and of what the user gave it lacks only the labels.
        struct vb_values none = now->labels;
        run->result.header.labels = before->labels;
        earlier->header.labels = none;
        return true;
    }
    if (!same_device(&before->device, &now->device))
        return refuse(error, "it began on %s with the driver %s, and this is %s with the driver %s",
                      before->device.name, before->device.driver, now->device.name, now->device.driver);
    if (!may_be_same_card(&before->device, &now->device))
        return refuse(error,
                      "it began on card %s, and this is card %s. A result holds the figures of one card",
                      before->device.card, now->device.card);
    if (before->host.emulated != now->host.emulated)
        return refuse(error, "it began %s an emulator, and this run is %s one",
                      before->host.emulated ? "under" : "without", now->host.emulated ? "under" : "without");
    if (!same_tuning(&before->tuning, &now->tuning))
        return refuse(error,
                      "it began with the tuning %s, which is not here or now tunes other cases. Give its "
                      "folder with --tuning",
                      before->tuning.file);
    if (!add_resumption(earlier, run))
        return vb_fail_memory(error);
    vb_header_free(&run->result.header);
    run->result.header = earlier->header;
    earlier->header = (struct vb_header){0};
    return true;
}
