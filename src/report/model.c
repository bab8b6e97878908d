#include "report/model.h"

#include "base/random.h"
#include "compare/runs.h"
#include "findings/findings.h"
#include "report/conditions.h"
#include "report/figures.h"
#include "report/headline.h"

#include <jansson.h>
#include <stdlib.h>

enum { FULL_ROUNDS = 12 };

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

// Returns a number that is equal for cases that do the same work.
static uint64_t work_hash(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_sampling *sampling = &result->header.sampling;
    char key[VB_ID_SIZE + 48];
    VB_FORMAT(key, "%d %d %u %u %s", sampling->cold_cache, sampling->has_memory_type,
              (unsigned)sampling->memory_type, record->revision, record->id);
    return vb_hash(0, key, strlen(key));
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
        *point = (struct history_point){run, work_hash(result, record), rate,
                                        vb_record_figure(record, NULL).spread};
    }
    return true;
}

static void fill_history(struct device_pass *pass) {
    struct vb_report_model_device *device = pass->device;
    struct vb_headlines headlines = vb_headlines_of(&device->shown);
    for (size_t h = 0; h < headlines.count; h++) {
        const struct vb_record *record = vb_headline_case(headlines.list[h], &device->shown);
        uint64_t work = record ? work_hash(&device->shown, record) : 0;
        for (size_t i = 0; i < pass->points.count; i++) {
            const struct history_point *point = &pass->points.list[i];
            if (point->work == work) {
                device->history[point->run].rates[h] = point->rate;
                device->history[point->run].spreads[h] = point->spread;
            }
        }
    }
}

static bool count_regressions(struct vb_report_model_run *run, const struct vb_result *old,
                              const struct vb_result *new, struct vb_error *error) {
    struct vb_comparison comparison = {0};
    bool ok = vb_compare_runs(&comparison, old, new, &(struct vb_strings){0}, VB_DEFAULT_THRESHOLD, error);
    run->regressions = ok ? vb_comparison_tally(&comparison).regressions : 0;
    if (run->regressions)
        VB_COPY(run->worst, comparison.list[0].id);
    vb_comparison_free(&comparison);
    return ok;
}

// Adds the run to the history, with what got worse in it.
static bool add_history(struct device_pass *pass, const struct vb_result *result, const char *started,
                        struct vb_error *error) {
    struct vb_report_model_device *device = pass->device;
    size_t index = device->history_count;
    struct vb_report_model_run *run = VB_APPEND(device->history, device->history_count, error);
    if (!run)
        return false;
    VB_COPY(run->started, started);
    VB_COPY(run->driver, result->header.device.driver);
    if (!keep_points(pass, result, index))
        return vb_fail_memory(error);
    if (index == 0)
        return true;
    run->driver_changed = strcmp(run->driver, run[-1].driver) != 0;
    // A short run between two full ones must not hide what changed between them.
    bool against_shown = device->kind >= VB_RUN_MAYBE_FULL || device->shown_index + 1 == index;
    return count_regressions(run, against_shown ? &device->shown : &pass->previous, result, error);
}

// Takes the latest run of the history, and keeps it as the shown run or else as the previous one.
static void keep_run(struct device_pass *pass, struct vb_result result) {
    struct vb_report_model_device *device = pass->device;
    enum vb_run_kind kind = run_kind(&result, pass->most_cases);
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

// Adds the device whose runs are the entries from `first` up to `end`, unless they are all damaged.
static bool add_device(struct vb_report_model *model, struct vb_collection *collection, size_t first,
                       size_t end, struct vb_error *error) {
    struct vb_report_model_device *device = VB_APPEND(model->devices, model->count, error);
    if (!device)
        return false;
    struct device_pass pass = {.device = device};
    size_t with_energy = SIZE_MAX;
    bool ok = true, loaded;
    for (size_t i = first; ok && i < end; i++) {
        struct vb_result result;
        ok = vb_collection_load(collection, i, &result, &loaded, error);
        if (loaded) {
            if (vb_conditions_tally(result.records, result.record_count).with_energy)
                with_energy = i;
            ok = add_history(&pass, &result, collection->entries[i].started, error);
            keep_run(&pass, result);
        }
    }
    if (ok && with_energy != SIZE_MAX)
        ok = vb_collection_load(collection, with_energy, &device->energy, &loaded, error);
    if (ok && !device->history_count) {
        model->count--;
    } else if (ok) {
        fill_history(&pass);
        const char *name = device->shown.header.device.name;
        vb_format(device->label, sizeof device->label / 2, "%s", *name ? name : "unnamed device");
        device->software = vb_device_is_software(&device->shown.header.device);
        ok = vb_findings_refresh(&device->shown) || vb_fail_memory(error);
    }
    vb_result_free(&pass.previous);
    free(pass.points.list);
    return ok;
}

static int device_order(const void *left, const void *right) {
    const struct vb_report_model_device *a = left, *b = right;
    int order = a->software - b->software;
    if (!order)
        order = strcmp(a->label, b->label);
    if (!order)
        order = strcmp(a->history->driver, b->history->driver);
    if (!order)
        order = strcmp(a->history->started, b->history->started);
    return order;
}

enum { DISTINCTIONS = 3 };

// Returns one of the texts that may tell two devices of one name apart. Key 0 is the one to prefer.
static const char *distinction(const struct vb_report_model_device *device, size_t key) {
    const struct vb_header *header = &device->shown.header;
    const char *const texts[DISTINCTIONS] = {header->device.driver, header->host.cpu, header->host.os};
    return texts[key];
}

static bool all_differ(const struct vb_report_model_device *devices, size_t count, size_t key) {
    json_t *texts = json_object();
    for (size_t i = 0; i < count; i++)
        if (*distinction(&devices[i], key))
            json_object_set_new_nocheck(texts, distinction(&devices[i], key), json_true());
    bool differ = json_object_size(texts) == count;
    json_decref(texts);
    return differ;
}

// Extends the labels of devices that have one name, so that they differ.
static void tell_apart(struct vb_report_model_device *devices, size_t count) {
    size_t key = 0;
    while (key < DISTINCTIONS && !all_differ(devices, count, key))
        key++;
    for (size_t i = 0; i < count; i++)
        if (key < DISTINCTIONS)
            VB_EXTEND(devices[i].label, ", %s", distinction(&devices[i], key));
        else
            VB_EXTEND(devices[i].label, " no. %zu", i + 1);
}

bool vb_report_model_build(struct vb_report_model *model, struct vb_collection *collection,
                           struct vb_error *error) {
    for (size_t first = 0, end; first < collection->count; first = end) {
        end = vb_collection_next_device(collection, first);
        if (!add_device(model, collection, first, end, error))
            return false;
    }
    if (model->count)
        qsort(model->devices, model->count, sizeof *model->devices, device_order);
    for (size_t first = 0, end = 0; first < model->count; first = end) {
        while (end < model->count && !strcmp(model->devices[first].label, model->devices[end].label))
            end++;
        if (end - first > 1)
            tell_apart(&model->devices[first], end - first);
    }
    return true;
}

void vb_report_model_free(struct vb_report_model *model) {
    for (size_t i = 0; i < model->count; i++) {
        vb_result_free(&model->devices[i].shown);
        vb_result_free(&model->devices[i].energy);
        free(model->devices[i].history);
    }
    free(model->devices);
    *model = (struct vb_report_model){0};
}
