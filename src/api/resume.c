#include "api/resume.h"

#include "compare/differences.h"
#include "result/json.h"

#include <stdlib.h>
#include <string.h>

#define refuse(error, ...) vb_fail(error, VB_ERR_USAGE, "the run cannot be resumed: " __VA_ARGS__)

bool vb_resume_record(json_t *header, const struct vkbench_cases *cases,
                      const struct vkbench_options *options, struct vb_error *error) {
    if (!cases->selection)
        return true;
    // The word that chose the device is left out: it may be a UUID, which identifies the machine.
    json_t *selection = json_deep_copy(cases->selection);
    int failed =
        json_object_set_new(selection, "no_tuning", json_boolean(options->flags & VKBENCH_NO_TUNING));
    failed |=
        json_object_set_new(selection, "device_chosen", json_boolean(options->device && options->device[0]));
    if (options->queue_family)
        failed |= json_object_set_new(selection, "queue_family", json_integer(*options->queue_family));
    failed |= json_object_set_new(header, "selection", selection);
    return !failed || vb_fail_memory(error);
}

static bool is_set(const struct vb_result *result, const char *section, const char *key) {
    return json_is_true(vb_result_value(result, section, key));
}

// False for a run that was interrupted before its device opened.
static bool has_device(const struct vb_result *result) {
    return vb_result_string(result, "device", "name")[0];
}

static bool select_again(struct vb_resume *resume, const struct vb_result *earlier, struct vb_error *error) {
    const json_t *filters = vb_result_value(earlier, "selection", "filters"),
                 *sets = vb_result_value(earlier, "selection", "sets");
    if (!json_is_array(filters) || !json_is_array(sets))
        return refuse(error, "it records no selection of built-in cases. If it timed your own shaders, run "
                             "those again");
    size_t first = json_array_size(filters), count = first + json_array_size(sets);
    const char **words = calloc(count + 1, sizeof *words);
    if (!words)
        return vb_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        words[i] =
            json_string_value(i < first ? json_array_get(filters, i) : json_array_get(sets, i - first));
    struct vkbench_selection selection = {sizeof selection,
                                          {words, first},
                                          {words + first, count - first},
                                          is_set(earlier, "selection", "smallest")};
    struct vkbench_error cause;
    vkbench_cases_select(&selection, &resume->cases, &cause);
    free(words);
    return resume->cases || refuse(error, "its selection is not valid in this build: %s", cause.message);
}

static bool check_cases(const struct vkbench_cases *cases, const struct vb_result *earlier,
                        struct vb_error *error) {
    const char *version = vb_result_string(earlier, "tool", "version"),
               *commit = vb_result_string(earlier, "tool", "commit");
    double count = vb_result_number(earlier, "selection", "cases");
    if (count != (double)cases->count)
        return refuse(error,
                      "it selected %g cases, and this build selects %zu. Use vkbench %s (%s), which began it",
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

static bool read_whole(const json_t *value, uint32_t *out) {
    double number = json_number_value(value);
    *out = number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
    return json_is_number(value) && *out == number;
}

static bool is_sampled_by(const struct vb_result *earlier, enum vkbench_sampling kind) {
    struct vb_sampling plan = vb_api_sampling(kind);
    return vb_result_number(earlier, "sampling", "rounds") == plan.rounds &&
           vb_result_number(earlier, "sampling", "warm_ups") == plan.warm_ups &&
           vb_result_number(earlier, "sampling", "samples") == plan.samples &&
           vb_result_number(earlier, "sampling", "sample_ns") == plan.sample_ns;
}

static bool restore_settings(struct vb_resume *resume, const struct vb_result *earlier,
                             struct vkbench_options *options, struct vb_error *error) {
    while (!is_sampled_by(earlier, options->sampling))
        if (options->sampling++ == VKBENCH_SAMPLING_ONCE)
            return refuse(error, "its \"sampling\" is none that this build has");
    if (!read_whole(vb_result_value(earlier, NULL, "seed"), &resume->seed))
        return refuse(error, "its \"seed\" is missing, or is not a whole number of 32 bits");
    options->seed = &resume->seed;
    if (read_whole(vb_result_value(earlier, "selection", "queue_family"), &resume->queue_family))
        options->queue_family = &resume->queue_family;
    options->max_time = vb_result_number(earlier, "sampling", "max_time_ns") / VB_SECOND;
    resume->warm_up = vb_result_number(earlier, "sampling", "warm_up_ns") / VB_SECOND;
    if (has_device(earlier) || vb_result_value(earlier, "sampling", "warm_up_ns"))
        options->warm_up = &resume->warm_up;
    if (VB_MIN(options->max_time, resume->warm_up) < 0 ||
        VB_MAX(options->max_time, resume->warm_up) > VB_LONGEST_TIMEOUT)
        return refuse(error, "its \"max_time_ns\" or \"warm_up_ns\" is out of range");
    // A tuning that has been saved since would make the later cases unlike the first.
    bool untuned = is_set(earlier, "selection", "no_tuning") ||
                   (has_device(earlier) && !vb_result_value(earlier, NULL, "tuning"));
    options->flags = (is_set(earlier, "sampling", "cold_cache") ? VKBENCH_COLD_CACHE : 0U) |
                     (untuned ? VKBENCH_NO_TUNING : 0U);
    // A result holds no path, so it can only insist on these.
    bool cached = is_set(earlier, "sampling", "pipeline_cache"),
         local = is_set(earlier, "sampling", "in_process");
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
        if (!strcmp(device.name, vb_result_string(earlier, "device", "name")) &&
            !strcmp(device.driver, vb_result_string(earlier, "device", "driver")) &&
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
        return options->device || !is_set(earlier, "selection", "device_chosen") ||
               refuse(error, "it ended before the device that it asked for had opened. Give --device again");
    if (!options->device)
        find_device(resume, earlier, options);
    return true;
}

static bool agree(const struct vb_result *a, const struct vb_result *b, const char *section,
                  const char *key) {
    const json_t *first = vb_result_value(a, section, key), *second = vb_result_value(b, section, key);
    return first == second || json_equal(first, second);
}

static json_t *describe_sitting(struct vb_run *run, const struct vb_result *earlier) {
    struct vb_text lines = {0};
    json_t *differences = json_array();
    vb_describe_headers(&lines, &(struct vb_result){true, earlier->header},
                        &(struct vb_result){true, run->result.header});
    for (const char *line = vb_text_string(&lines); *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        json_array_append_new(differences, json_stringn(line, length));
        vb_text_add(&run->notes, "changed since the run began: %.*s\n", (int)length, line);
        line += length;
    }
    vb_text_free(&lines);
    return json_pack("{ss sI so}", "started", vb_result_string(&run->result, NULL, "started"), "kept",
                     (json_int_t)earlier->record_count, "differences", differences);
}

bool vb_resume_join(struct vb_run *run, const struct vb_result *earlier, struct vb_error *error) {
    const struct vb_result *now = &run->result;
    if (!has_device(earlier))
        return true;
    if (!agree(earlier, now, "device", "name") || !agree(earlier, now, "device", "driver"))
        return refuse(error, "it began on %s with the driver %s, and this is %s with the driver %s",
                      vb_result_string(earlier, "device", "name"),
                      vb_result_string(earlier, "device", "driver"), vb_result_string(now, "device", "name"),
                      vb_result_string(now, "device", "driver"));
    if (!agree(earlier, now, NULL, "tuning"))
        return refuse(error,
                      "it began with the tuning %s, which is not here or now tunes other cases. Give its "
                      "folder with --tuning",
                      vb_result_string(earlier, "tuning", "file"));
    json_t *header = json_deep_copy(earlier->header);
    if (!json_is_array(json_object_get(header, "resumed")))
        json_object_set_new(header, "resumed", json_array());
    int failed = json_array_append_new(json_object_get(header, "resumed"), describe_sitting(run, earlier));
    json_decref(run->result.header);
    run->result.header = header;
    run->earlier = earlier;
    return !failed || vb_fail_memory(error);
}
