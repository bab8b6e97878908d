#include "report/model.h"

#include "compare/runs.h"
#include "findings/findings.h"
#include "report/conditions.h"
#include "report/device_names.h"
#include "report/figures.h"
#include "report/headline.h"

#include <stdlib.h>

enum { FULL_ROUNDS = 12 };

// No more drivers of one device than this are shown side by side.
enum { MOST_DRIVERS = 4 };

// An older file does not record its filters. Its run counts as filtered if it has less than this share of the
// cases of an earlier run that was not. The share is below 1 because a new version may drop a few cases.
#define FULL_BREADTH 0.9

// A figure that the history may need. Which ones it does need is known only when the shown run is.
struct history_point {
    size_t run;
    uint64_t work;
    double rate, spread;
};

// The state of one pass over a device's runs. It holds no more than the shown run and the previous one.
struct device_pass {
    struct vb_report_model_device *device;
    struct vb_result previous; // is empty if that is the shown run
    size_t most_cases;         // in any run so far that was complete and not filtered
    VB_LIST_OF(struct history_point) points;
};

bool vb_is_user_shader_run(const struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++)
        if (!vb_id_matches(result->records[i].id, "shader"))
            return false;
    return true;
}

static bool was_filtered(const struct vb_result *result, size_t most_cases) {
    const struct vb_header_selection *selection = &result->header.selection;
    if (result->header.has_selection)
        return selection->filters.count || selection->sets.count || selection->excludes.count ||
               selection->summary;
    return vb_is_user_shader_run(result) || (double)result->record_count < FULL_BREADTH * (double)most_cases;
}

static enum vb_run_kind run_kind(const struct vb_result *result, size_t most_cases) {
    const struct vb_header *header = &result->header;
    if (!result->complete)
        return VB_RUN_INTERRUPTED;
    if (was_filtered(result, most_cases))
        return VB_RUN_FILTERED;
    if (header->selection.smallest || (header->sampling.rounds && header->sampling.rounds < FULL_ROUNDS))
        return VB_RUN_QUICK;
    if (header->sampling.cold_cache)
        return VB_RUN_COLD;
    if (header->sampling.has_memory_type)
        return VB_RUN_PLACED;
    return header->has_selection ? VB_RUN_FULL : VB_RUN_MAYBE_FULL;
}

static const char *kind_name(enum vb_run_kind kind, const struct vb_header *header) {
    static const char *const names[] = {[VB_RUN_INTERRUPTED] = "interrupted",
                                        [VB_RUN_FILTERED] = "filtered",
                                        [VB_RUN_QUICK] = "quick",
                                        [VB_RUN_COLD] = "cold-cache",
                                        [VB_RUN_PLACED] = "memory-type",
                                        [VB_RUN_MAYBE_FULL] = "may be full",
                                        [VB_RUN_FULL] = "full"};
    if (kind == VB_RUN_FILTERED && header->selection.summary)
        return "summary";
    if (kind == VB_RUN_QUICK && header->has_selection && !header->selection.smallest)
        return "few rounds";
    return names[kind];
}

static bool keep_points(struct device_pass *pass, const struct vb_result *result, size_t run) {
    struct vb_headlines headlines = vb_headlines_of(result);
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        bool wanted = false;
        for (size_t h = 0; !wanted && h < headlines.count; h++)
            wanted = vb_id_selects(record->id, headlines.list[h]->cases);
        double rate = wanted ? vb_record_rate(record) : 0;
        if (rate <= 0)
            continue;
        struct history_point *point = VB_LIST_ADD(pass->points);
        if (!point)
            return false;
        *point = (struct history_point){run, vb_work_hash(result, record), rate,
                                        vb_record_figure(record, NULL).spread};
    }
    return true;
}

static void fill_history(struct device_pass *pass) {
    struct vb_report_model_device *device = pass->device;
    struct vb_headlines headlines = vb_headlines_of(&device->shown);
    for (size_t h = 0; h < headlines.count; h++) {
        const struct vb_record *record = vb_headline_case(headlines.list[h], &device->shown);
        uint64_t work = record ? vb_work_hash(&device->shown, record) : 0;
        for (size_t i = 0; i < pass->points.count; i++) {
            const struct history_point *point = &pass->points.list[i];
            if (point->work == work) {
                device->history[point->run].rates[h] = point->rate;
                device->history[point->run].spreads[h] = point->spread;
            }
        }
    }
}

// Judges the latest run of the history against the one at `baseline`, whose result is `old`.
static bool judge_run(struct vb_report_model_device *device, size_t baseline, const struct vb_result *old,
                      const struct vb_result *new, struct vb_error *error) {
    struct vb_report_model_run *run = &device->history[device->history_count - 1];
    const struct vb_sampling *before = &old->header.sampling, *after = &new->header.sampling;
    vb_comparison_free(&device->latest);
    if (!vb_compare_runs(&device->latest, old, new, &(struct vb_strings){0}, VB_DEFAULT_THRESHOLD, error))
        return false;
    vb_assess(&run->assessment, new, &device->latest);
    run->baseline = baseline;
    run->shared_cases = device->latest.count;
    run->other_conditions = before->cold_cache != after->cold_cache ||
                            before->has_memory_type != after->has_memory_type ||
                            before->memory_type != after->memory_type;
    return true;
}

// Adds the run to the history, with its verdict.
static bool add_history(struct device_pass *pass, const struct vb_result *result,
                        const struct vb_collection *collection, size_t entry, struct vb_error *error) {
    struct vb_report_model_device *device = pass->device;
    size_t index = device->history_count;
    struct vb_report_model_run *run = VB_APPEND(device->history, device->history_count, error);
    if (!run)
        return false;
    VB_COPY(run->started, collection->entries[entry].started);
    VB_COPY(run->driver, result->header.device.driver);
    run->entry = entry;
    run->labels = vb_show_labels(&result->header);
    run->kind = run_kind(result, pass->most_cases);
    run->kind_name = kind_name(run->kind, &result->header);
    run->has_energy = vb_conditions_tally(result->records, result->record_count).with_energy > 0;
    if (!keep_points(pass, result, index))
        return vb_fail_memory(error);
    if (index == 0) {
        vb_assess(&run->assessment, result, NULL);
        return true;
    }
    run->driver_changed = strcmp(run->driver, run[-1].driver) != 0;
    // A short run between two full ones must not hide what changed between them.
    bool follows_shown = device->shown_index + 1 == index;
    if (device->kind >= VB_RUN_MAYBE_FULL || follows_shown) {
        if (!judge_run(device, device->shown_index, &device->shown, result, error))
            return false;
        if (run->shared_cases || follows_shown)
            return true;
    }
    return judge_run(device, index - 1, &pass->previous, result, error);
}

// Takes the latest run of the history, and keeps it as the shown run or else as the previous one.
static void keep_run(struct device_pass *pass, struct vb_result result) {
    struct vb_report_model_device *device = pass->device;
    enum vb_run_kind kind = device->history[device->history_count - 1].kind;
    if (kind > VB_RUN_FILTERED)
        pass->most_cases = VB_MAX(pass->most_cases, result.record_count);
    vb_result_free(&pass->previous);
    if (kind < device->kind) {
        pass->previous = result;
        return;
    }
    vb_result_free(&device->shown);
    device->shown = result;
    device->shown_index = device->history_count - 1;
    device->kind = kind;
}

// Finds the newest run of each of the device's drivers, with the newest first. It stops at one more than
// MOST_DRIVERS, and returns how many it found.
static size_t find_drivers(const struct vb_report_model_device *device, size_t runs[MOST_DRIVERS + 1]) {
    size_t count = 0;
    for (size_t i = device->history_count; i > 0 && count <= MOST_DRIVERS; i--) {
        bool known = false;
        for (size_t j = 0; j < count; j++)
            known |= !strcmp(device->history[runs[j]].driver, device->history[i - 1].driver);
        if (!known)
            runs[count++] = i - 1;
    }
    return count;
}

// Replaces the shown run with the newest one of the fittest kind that has the driver of the newest run.
static bool show_newest_driver(struct vb_report_model_device *device, struct vb_collection *collection,
                               struct vb_error *error) {
    const struct vb_report_model_run *runs = device->history;
    size_t best = device->history_count - 1;
    for (size_t i = best; i > 0; i--)
        if (runs[i - 1].kind > runs[best].kind && !strcmp(runs[i - 1].driver, runs[best].driver))
            best = i - 1;
    device->shown_index = best;
    device->kind = runs[best].kind;
    vb_result_free(&device->shown);
    bool loaded;
    return vb_collection_load(collection, runs[best].entry, &device->shown, &loaded, error);
}

// Fills in what follows from the device's history and its shown run.
static bool finish_device(struct vb_report_model_device *device, struct vb_collection *collection,
                          struct vb_error *error) {
    if (device->side_by_side && !show_newest_driver(device, collection, error))
        return false;
    struct vb_report_model_run *shown = &device->history[device->shown_index];
    const char *name = device->shown.header.device.name;
    shown->shown = true;
    vb_format(device->name, sizeof device->name / 2, "%s", *name ? name : "unnamed device");
    VB_COPY(device->model, collection->entries[shown->entry].model);
    VB_COPY(device->card, collection->entries[shown->entry].card);
    device->software = vb_device_is_software(&device->shown.header.device);
    if (!vb_findings_refresh(&device->shown))
        return vb_fail_memory(error);
    for (size_t i = device->history_count; i > 0; i--) {
        const struct vb_report_model_run *run = &device->history[i - 1];
        bool loaded;
        if (run->has_energy && (!device->side_by_side || !strcmp(run->driver, shown->driver)))
            return vb_collection_load(collection, run->entry, &device->energy, &loaded, error);
    }
    return true;
}

// Adds the device whose runs are the entries from `first` up to `end`, unless they are all damaged.
static bool add_device(struct vb_report_model *model, struct vb_collection *collection, size_t first,
                       size_t end, struct vb_error *error) {
    struct vb_report_model_device *device = VB_APPEND(model->devices, model->count, error);
    if (!device)
        return false;
    struct device_pass pass = {.device = device};
    bool ok = true, all_named = true;
    for (size_t i = first; ok && i < end; i++) {
        struct vb_result result;
        bool loaded;
        ok = vb_collection_load(collection, i, &result, &loaded, error);
        if (!loaded)
            continue;
        all_named &= collection->entries[i].named;
        ok = add_history(&pass, &result, collection, i, error);
        if (ok)
            keep_run(&pass, result);
        else
            vb_result_free(&result);
    }
    if (ok && !device->history_count) {
        model->count--;
    } else if (ok) {
        size_t runs[MOST_DRIVERS + 1], drivers = find_drivers(device, runs);
        device->side_by_side = all_named && drivers > 1 && drivers <= MOST_DRIVERS;
        ok = finish_device(device, collection, error);
        if (ok)
            fill_history(&pass);
    }
    vb_result_free(&pass.previous);
    free(pass.points.list);
    return ok;
}

static void set_label(struct vb_report_model_device *device) {
    const char *driver = device->shown.header.device.driver;
    VB_COPY(device->label, device->name);
    if (device->side_by_side && !(*driver && strstr(device->name, driver)))
        VB_EXTEND(device->label, ", %s", *driver ? driver : "driver not stated");
}

// Adds a device that stands for one earlier driver of `device`.
static bool add_earlier_driver(struct vb_report_model *model, struct vb_report_model_device *device,
                               const char *driver, struct vb_collection *collection, struct vb_error *error) {
    struct vb_report_model_device *earlier = VB_APPEND(model->devices, model->count, error);
    if (!earlier)
        return false;
    earlier->earlier_driver = earlier->side_by_side = true;
    for (size_t i = 0; i < device->history_count; i++) {
        if (strcmp(device->history[i].driver, driver) != 0)
            continue;
        struct vb_report_model_run *run = VB_APPEND(earlier->history, earlier->history_count, error);
        if (!run)
            return false;
        *run = device->history[i];
    }
    if (!finish_device(earlier, collection, error))
        return false;
    for (size_t i = 0; i < device->history_count; i++)
        device->history[i].shown |= device->history[i].entry == earlier->history[earlier->shown_index].entry;
    // A driver may put its version in the device's name, so only what tells the device apart is taken over.
    size_t plain = strlen(device->shown.header.device.name);
    if (plain && !strncmp(device->name, device->shown.header.device.name, plain) &&
        !strstr(device->name + plain, device->shown.header.device.driver))
        VB_EXTEND(earlier->name, "%s", device->name + plain);
    set_label(earlier);
    return true;
}

// Moves the device to the end of the model, after any earlier drivers of it that are to be shown.
static bool place_device(struct vb_report_model *model, struct vb_report_model_device *device,
                         struct vb_collection *collection, struct vb_error *error) {
    size_t runs[MOST_DRIVERS + 1], drivers = device->side_by_side ? find_drivers(device, runs) : 1;
    for (size_t i = drivers; i > 1; i--)
        if (!add_earlier_driver(model, device, device->history[runs[i - 1]].driver, collection, error))
            return false;
    struct vb_report_model_device *placed = VB_APPEND(model->devices, model->count, error);
    if (!placed)
        return false;
    *placed = *device;
    *device = (struct vb_report_model_device){0};
    set_label(placed);
    return true;
}

bool vb_report_model_build(struct vb_report_model *model, struct vb_collection *collection,
                           struct vb_error *error) {
    struct vb_report_model found = {0};
    bool ok = true;
    for (size_t first = 0, end; ok && first < collection->count; first = end) {
        end = vb_collection_next_device(collection, first);
        ok = add_device(&found, collection, first, end, error);
    }
    if (ok)
        vb_devices_sort_and_name(&found);
    for (size_t i = 0; ok && i < found.count; i++)
        ok = place_device(model, &found.devices[i], collection, error);
    vb_report_model_free(&found);
    return ok;
}

void vb_report_model_free(struct vb_report_model *model) {
    for (size_t i = 0; i < model->count; i++) {
        vb_result_free(&model->devices[i].shown);
        vb_result_free(&model->devices[i].energy);
        vb_comparison_free(&model->devices[i].latest);
        free(model->devices[i].history);
    }
    free(model->devices);
    *model = (struct vb_report_model){0};
}
