#include "report/model.h"

#include "base/match.h"
#include "base/thread.h"
#include "compare/runs.h"
#include "report/headline.h"
#include "result/json.h"

#include <stdlib.h>
#include <string.h>

enum { FULL_ROUNDS = 12, READ_AHEAD = 4 };

// A file does not say how its cases were chosen. A run that lacks one of these families was filtered.
static const char *const families[] = {"startup",  "pipeline", "dispatch", "offload", "matmul", "reduce",
                                       "subgroup", "atomic",   "memory",   "alu",     "scaling"};

// So was one with less than this share of the cases of an earlier run. A new version may drop a few.
#define FULL_BREADTH 0.9

// A figure that the history may need, which is known only once the shown run is.
struct point {
    size_t run;
    json_int_t work;
    double rate, spread;
};

struct load {
    const char *path;
    struct vb_result result;
    struct vb_error error;
    bool ok;
};

// Gives a collection's results in order. Parsing is most of a report's time, so it parses a few at once.
struct reader {
    const struct vb_collection *collection;
    size_t next;
    struct load loads[READ_AHEAD];
};

// One pass over a device's runs, which keeps two of them at most.
struct walk {
    struct vb_report_model_device *device;
    struct vb_result previous; // empty where that is the shown run
    size_t most_cases;         // in a run of the shown kind
    json_t *works;             // a number for each id, revision and state of the caches
    struct point *points;
    size_t point_count;
};

static void load_one(void *item) {
    struct load *load = item;
    load->ok = vb_result_load(&load->result, load->path, &load->error);
}

static bool read_next(struct reader *reader, struct vb_result *result, struct vb_error *error) {
    size_t index = reader->next++, count = VB_MIN(reader->collection->count - index, READ_AHEAD);
    struct load *load = &reader->loads[index % READ_AHEAD];
    if (load == reader->loads) {
        for (size_t i = 0; i < count; i++)
            load[i].path = reader->collection->entries[index + i].path;
        if (!vb_threads_run(load_one, load, count, sizeof *load, error))
            return false;
    }
    *result = load->result;
    load->result = (struct vb_result){0};
    if (!load->ok)
        *error = load->error;
    return load->ok;
}

static bool is_cold(const struct vb_result *result) {
    return result->header.sampling.cold_cache;
}

static enum vb_run_kind run_kind(const struct vb_result *result) {
    if (!result->complete)
        return VB_RUN_INTERRUPTED;
    for (size_t f = 0; f < VB_COUNT(families); f++) {
        size_t i = 0;
        while (i < result->record_count && !vb_id_matches(result->records[i].id, families[f]))
            i++;
        if (i == result->record_count)
            return VB_RUN_FILTERED;
    }
    if (result->header.sampling.rounds && result->header.sampling.rounds < FULL_ROUNDS)
        return VB_RUN_QUICK;
    return is_cold(result) ? VB_RUN_COLD : VB_RUN_FULL;
}

// From 1 up; 0 if memory ran out.
static json_int_t work_number(struct walk *walk, const struct vb_result *result,
                              const struct vb_record *record) {
    char key[VB_ID_SIZE + 16];
    VB_FORMAT(key, "%d %u %s", is_cold(result), record->revision, record->id);
    if (!json_object_get(walk->works, key))
        json_object_set_new(walk->works, key, json_integer((json_int_t)json_object_size(walk->works) + 1));
    return json_integer_value(json_object_get(walk->works, key));
}

static bool keep_points(struct walk *walk, const struct vb_result *result, size_t run) {
    for (const struct vb_record *record = result->records;
         record && record < result->records + result->record_count; record++) {
        const struct vb_headline *headline = vb_headlines;
        while (headline->label && !vb_glob(headline->pattern, record->id))
            headline++;
        double rate = headline->label ? vb_record_rate(record) : 0;
        if (rate <= 0)
            continue;
        struct point point = {run, work_number(walk, result, record), rate,
                              vb_record_figure(record, NULL).spread};
        struct point *grown = point.work ? vb_grow(walk->points, walk->point_count, sizeof *grown) : NULL;
        if (!grown)
            return false;
        walk->points = grown;
        grown[walk->point_count++] = point;
    }
    return true;
}

static void draw_lines(struct walk *walk) {
    struct vb_report_model_device *device = walk->device;
    for (size_t h = 0; h < VB_MAX_HEADLINES && vb_headlines[h].label; h++) {
        const struct vb_record *record = vb_headline_case(&vb_headlines[h], &device->shown);
        json_int_t work = record ? work_number(walk, &device->shown, record) : 0;
        for (size_t i = 0; i < walk->point_count; i++) {
            const struct point *point = &walk->points[i];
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
    run->regressions = ok ? vb_comparison_regressions(&comparison) : 0;
    if (run->regressions)
        VB_COPY(run->worst, comparison.list[0].id);
    vb_comparison_free(&comparison);
    return ok;
}

static bool add_run(struct walk *walk, struct reader *reader, struct vb_error *error) {
    struct vb_report_model_device *device = walk->device;
    const struct vb_entry *entry = &reader->collection->entries[reader->next];
    struct vb_result result;
    if (!read_next(reader, &result, error))
        return false;
    size_t index = device->history_count++;
    struct vb_report_model_run *run = &device->history[index];
    VB_COPY(run->started, entry->started);
    VB_COPY(run->driver, result.header.device.driver);
    run->driver_changed = index && strcmp(run->driver, run[-1].driver);

    // A short run between two full ones must not hide what changed between them.
    bool against_shown = device->kind == VB_RUN_FULL || device->shown_index + 1 == index;
    bool ok =
        (keep_points(walk, &result, index) || vb_fail_memory(error)) &&
        (!index || count_regressions(run, against_shown ? &device->shown : &walk->previous, &result, error));
    vb_result_free(&walk->previous);

    enum vb_run_kind kind = run_kind(&result);
    if (kind > device->kind)
        walk->most_cases = 0;
    if (kind < device->kind || (double)result.record_count < FULL_BREADTH * (double)walk->most_cases) {
        walk->previous = result;
        return ok;
    }
    vb_result_free(&device->shown);
    device->shown = result;
    device->shown_index = index;
    device->kind = kind;
    walk->most_cases = VB_MAX(walk->most_cases, result.record_count);
    return ok;
}

static bool add_device(struct vb_report_model *model, struct reader *reader, size_t count,
                       struct vb_error *error) {
    struct vb_report_model_device *grown = vb_grow(model->devices, model->count, sizeof *grown);
    if (!grown)
        return vb_fail_memory(error);
    model->devices = grown;
    struct vb_report_model_device *device = &grown[model->count++];
    struct walk walk = {.device = device, .works = json_object()};
    device->history = calloc(count, sizeof *device->history);
    bool ok = (device->history && walk.works) || vb_fail_memory(error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_run(&walk, reader, error);
    if (ok) {
        draw_lines(&walk);

        const char *name = device->shown.header.device.name;
        vb_format(device->label, sizeof device->label / 2, "%s", *name ? name : "unnamed device");
        device->software = vb_device_is_software(&device->shown.header.device);
    }
    vb_result_free(&walk.previous);
    json_decref(walk.works);
    free(walk.points);
    return ok;
}

static int device_order(const void *left, const void *right) {
    const struct vb_report_model_device *a = left, *b = right;
    int order = a->software - b->software;
    order = order ? order : strcmp(a->label, b->label);
    order = order ? order : strcmp(a->history->driver, b->history->driver);
    return order ? order : strcmp(a->history->started, b->history->started);
}

enum { DISTINCTIONS = 3 };

// What may tell two devices of one name apart, in order of preference.
static const char *distinction(const struct vb_report_model_device *device, size_t key) {
    const struct vb_header *header = &device->shown.header;
    const char *const texts[DISTINCTIONS] = {header->device.driver, header->host.cpu, header->host.os};
    return texts[key];
}

static bool all_differ(const struct vb_report_model_device *devices, size_t count, size_t key) {
    for (size_t i = 0; i < count; i++) {
        const char *own = distinction(&devices[i], key);
        for (size_t j = 0; j < count; j++)
            if (!*own || (j < i && !strcmp(own, distinction(&devices[j], key))))
                return false;
    }
    return true;
}

// Of devices that have one name.
static void tell_apart(struct vb_report_model_device *devices, size_t count) {
    size_t key = 0;
    while (key < DISTINCTIONS && !all_differ(devices, count, key))
        key++;
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(devices[i].label), room = sizeof devices[i].label - used;
        if (key < DISTINCTIONS)
            vb_format(devices[i].label + used, room, ", %s", distinction(&devices[i], key));
        else
            vb_format(devices[i].label + used, room, " no. %zu", i + 1);
    }
}

bool vb_report_model_build(struct vb_report_model *model, const struct vb_collection *collection,
                           struct vb_error *error) {
    const struct vb_entry *entries = collection->entries;
    struct reader reader = {.collection = collection};
    for (size_t first = 0, end = 0; first < collection->count; first = end) {
        while (end < collection->count && !strcmp(entries[first].device, entries[end].device))
            end++;
        if (!add_device(model, &reader, end - first, error)) {
            for (size_t i = 0; i < READ_AHEAD; i++)
                vb_result_free(&reader.loads[i].result);
            vb_report_model_free(model);
            return false;
        }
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
        free(model->devices[i].history);
    }
    free(model->devices);
    *model = (struct vb_report_model){0};
}
