#include "base/system.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "report/report.h"
#include "result/json.h"
#include "result/store.h"

#include <stdlib.h>
#include <string.h>

static int print_json(const struct vb_result *result) {
    struct vb_page page = {0};
    struct vb_error error;
    vb_result_write(result, &page.text, &error); // a failure stays in the text, which reports it
    return vb_cli_print(&page, stdout);
}

// A disk can fill up during a run. The working folder may be on another.
static bool rescue(const struct vb_result *result, char path[VB_PATH_SIZE]) {
    struct vb_error ignored;
    vb_format(path, VB_PATH_SIZE, "vkbench-rescued.json");
    return vb_result_save(result, path, &ignored);
}

// `path` is NULL for JSON on standard output; the tables then go to standard error.
static int measure(struct vb_run *run, const struct vb_cases *cases, char *path) {
    FILE *stream = path ? stdout : stderr;
    struct vb_page page = vb_cli_page(stream);
    vb_report_banner(&page, &run->result);
    vb_cli_print(&page, stream);
    vb_cli_notes(&run->notes);

    struct vb_progress_view view = {0};
    struct vb_error stopped, unsaved;
    run->progress = vb_progress_show;
    run->context = &view;
    bool finished = vb_run_cases(run, cases, &stopped);
    vb_run_close(run);
    // Saved before anything is printed, in case printing is what ends this process.
    bool saved = path && vb_result_save(&run->result, path, &unsaved);
    bool rescued = path && !saved && rescue(&run->result, path);
    vb_progress_clear(&view);
    int status = path ? VKBENCH_EXIT_OK : print_json(&run->result);
    vb_cli_notes(&run->notes);

    vb_report_tables(&page, &run->result);
    vb_report_summary(&page, &run->result);
    if (saved || rescued)
        vb_text_add(&page.text, "Saved to %s\n", path);
    if (vb_cli_print(&page, stream))
        status = VKBENCH_EXIT_USAGE;
    if (path && !saved)
        status = vb_cli_fail(&unsaved);
    if (!finished)
        return vb_cli_fail(&stopped);
    bool fault = vb_result_count(&run->result, VB_WRONG) || vb_result_count(&run->result, VB_FAILED);
    return status ? status : fault ? VKBENCH_EXIT_FAULT : VKBENCH_EXIT_OK;
}

static const char *destination(const struct vb_options *options) {
    return options->out ? options->out : "results/";
}

static int run_on(const struct vb_options *options, const struct vb_settings *settings,
                  const struct vb_cases *cases) {
    const char *out = destination(options);
    bool to_file = strcmp(out, "-") && strcmp(out, "/dev/stdout") && strcmp(out, "/dev/fd/1");
    char path[VB_PATH_SIZE];
    struct vb_run run = {.settings = *settings, .link = vb_cli_link(options)};
    struct vb_error error;
    bool ready =
        vb_run_open(&run, &error) && (!to_file || vb_result_choose_path(&run.result, out, path, &error));
    // A copy, because each device has a tuning of its own.
    struct vb_cases own = {malloc(cases->count * sizeof *own.list), cases->count};
    ready = ready && (own.list || vb_fail_memory(&error));
    if (ready) {
        memcpy(own.list, cases->list, cases->count * sizeof *own.list);
        vb_cli_apply_tuning(options, &run, &own);
    }
    int status = ready ? measure(&run, &own, to_file ? path : NULL) : vb_cli_fail(&error);
    vb_cases_free(&own);
    vb_run_free(&run);
    return status;
}

// By its UUID where that is its own, because indices shift when an earlier device is lost.
static void name_device(const json_t *devices, size_t index, struct vb_settings *settings) {
    const json_t *uuid = json_object_get(json_array_get(devices, index), "uuid");
    size_t owners = 0;
    for (size_t i = 0; i < json_array_size(devices); i++)
        owners += (size_t)json_equal(uuid, json_object_get(json_array_get(devices, i), "uuid"));
    if (owners == 1 && json_string_length(uuid))
        VB_COPY(settings->device, json_string_value(uuid));
    else
        VB_FORMAT(settings->device, "%zu", index);
}

static bool check_folder(const char *out, size_t devices, struct vb_error *error) {
    return devices < 2 || out[strlen(out) - 1] == '/' || vb_path_kind(out) == VB_PATH_FOLDER ||
           vb_fail(error, VB_ERR_USAGE,
                   "--device all gives %zu results here, and --out %.200s holds one; give a folder, such as "
                   "--out results/",
                   devices, out);
}

static int run_on_each(const struct vb_options *options, struct vb_settings *settings,
                       const struct vb_cases *cases) {
    struct vb_link link = vb_cli_link(options);
    struct vb_error error;
    json_t *devices = vb_link_list_devices(&link, &error);
    size_t count = json_array_size(devices);
    bool ready = devices && check_folder(destination(options), count, &error);
    int worst = ready ? VKBENCH_EXIT_OK : vb_cli_fail(&error);
    for (size_t i = 0; ready && i < count && worst <= VKBENCH_EXIT_NO_DEVICE; i++) {
        struct vb_text note = {0};
        const char *name = json_string_value(json_object_get(json_array_get(devices, i), "name"));
        vb_text_add(&note, "device %zu: %s\n", i, name ? name : "");
        vb_cli_notes(&note);
        name_device(devices, i, settings);
        // In one file, each device would throw away the pipelines of the last.
        if (options->pipeline_cache && count > 1)
            VB_FORMAT(settings->pipeline_cache, "%s.%zu", options->pipeline_cache, i);
        int status = run_on(options, settings, cases);
        worst = VB_MAX(worst, status);
    }
    json_decref(devices);
    return worst;
}

int vb_cli_run(const struct vb_options *options) {
    struct vb_settings settings;
    struct vb_cases cases = {0};
    struct vb_error error;
    vb_catch_interrupts();
    bool ready = vb_options_settings(options, &settings, &error) && vb_options_cases(options, &cases, &error);
    int status = !ready                           ? vb_cli_fail(&error)
                 : strcmp(settings.device, "all") ? run_on(options, &settings, &cases)
                                                  : run_on_each(options, &settings, &cases);
    vb_cases_free(&cases);
    return status;
}
