#include "base/system.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "report/report.h"
#include "result/json.h"
#include "result/store.h"

#include <string.h>

// A run on one device, as it is shown.
struct view {
    const char *out;         // NULL for JSON on standard output
    FILE *stream;            // of the tables, which then go to standard error
    char path[VB_PATH_SIZE]; // what `out` came to
    struct vb_error refusal; // of that place
    struct vb_text notes;
    struct vb_progress_view progress;
};

static void keep_note(void *context, const char *line) {
    vb_text_add(&((struct view *)context)->notes, "%s\n", line);
}

static int show_start(void *context, const struct vkbench_result *result) {
    struct view *view = context;
    if (view->out && !vb_result_choose_path(&result->result, view->out, view->path, &view->refusal))
        return 1;
    struct vb_page page = vb_cli_page(view->stream);
    vb_report_banner(&page, &result->result);
    vb_cli_print(&page, view->stream);
    vb_cli_notes(&view->notes);
    return 0;
}

static void show_progress(void *context, const struct vkbench_progress *at) {
    vb_progress_show(
        &((struct view *)context)->progress,
        &(struct vb_progress){at->id, at->stage, at->done, at->total, at->fraction, at->left_ns});
}

static int print_json(const struct vb_result *result) {
    struct vb_page page = {0};
    struct vb_error error;
    vb_result_write(result, &page.text, &error); // a failure stays in the text, which reports it
    return vb_cli_print(&page, stdout);
}

static int deliver(struct view *view, const struct vkbench_result *handle) {
    const struct vb_result *result = &handle->result;
    struct vkbench_error unsaved = {0};
    char path[VB_PATH_SIZE] = "";
    // Saved before anything is printed, in case printing is what ends this process. A disk can fill up during
    // a run, and the working folder may be on another.
    if (view->out && vkbench_result_save(handle, view->path, path, sizeof path, &unsaved))
        vkbench_result_save(handle, "vkbench-rescued.json", path, sizeof path, NULL);
    vb_progress_clear(&view->progress);
    int status = view->out ? VKBENCH_EXIT_OK : print_json(result);
    vb_cli_notes(&view->notes);

    struct vb_page page = vb_cli_page(view->stream);
    vb_report_tables(&page, result);
    vb_report_summary(&page, result);
    if (path[0])
        vb_text_add(&page.text, "Saved to %s\n", path);
    if (vb_cli_print(&page, view->stream))
        status = VKBENCH_EXIT_USAGE;
    if (unsaved.status)
        status = vb_cli_report_error(&unsaved);
    bool fault = vb_result_count(result, VB_WRONG) || vb_result_count(result, VB_FAILED);
    return status ? status : fault ? VKBENCH_EXIT_FAULT : VKBENCH_EXIT_OK;
}

static int run_on(struct vkbench_cases *cases, struct vkbench_options options, const char *out) {
    bool to_file = strcmp(out, "-") && strcmp(out, "/dev/stdout") && strcmp(out, "/dev/fd/1");
    struct view view = {.out = to_file ? out : NULL, .stream = to_file ? stdout : stderr};
    options.context = &view;
    options.started = show_start;
    options.progress = show_progress;
    options.note = keep_note;
    struct vkbench_result *result;
    struct vkbench_error stopped;
    vkbench_run(cases, &options, &result, &stopped);
    int status = result ? deliver(&view, result) : VKBENCH_EXIT_OK;
    if (stopped.status)
        status = !result && view.refusal.code ? vb_cli_fail(&view.refusal) : vb_cli_report_error(&stopped);
    vkbench_result_free(result);
    vb_text_free(&view.notes);
    return status;
}

static bool check_each(const char *out, const struct vkbench_cases *cases, size_t devices,
                       struct vb_error *error) {
    if (devices > 1 && cases->custom.dump_count)
        return vb_fail(error, VB_ERR_USAGE,
                       "--device all has %zu devices here, and each would replace the dump of the last",
                       devices);
    return devices < 2 || out[strlen(out) - 1] == '/' || vb_path_kind(out) == VB_PATH_FOLDER ||
           vb_fail(error, VB_ERR_USAGE,
                   "--device all gives %zu results here, and --out %.200s holds one; give a folder, such as "
                   "--out results/",
                   devices, out);
}

static int run_on_each(struct vkbench_cases *cases, const struct vkbench_options *options, const char *out) {
    struct vkbench_devices *devices;
    struct vkbench_error unlisted;
    if (vkbench_devices_list(options, &devices, &unlisted))
        return vb_cli_report_error(&unlisted);
    struct vb_error error;
    size_t count = json_array_size(devices->list);
    bool ready = check_each(out, cases, count, &error);
    int worst = ready ? VKBENCH_EXIT_OK : vb_cli_fail(&error);
    struct vkbench_device device = {sizeof device};
    for (size_t i = 0;
         ready && worst <= VKBENCH_EXIT_NO_DEVICE && !vkbench_devices_get(devices, i, &device, NULL); i++) {
        struct vb_text note = {0};
        vb_text_add(&note, "device %zu: %s\n", i, device.name);
        vb_cli_notes(&note);
        struct vkbench_options own = *options;
        char cache[VB_PATH_SIZE];
        own.device = device.selector;
        // In one file, each device would throw away the pipelines of the last.
        if (options->pipeline_cache && count > 1) {
            VB_FORMAT(cache, "%s.%zu", options->pipeline_cache, i);
            own.pipeline_cache = cache;
        }
        int status = run_on(cases, own, out);
        worst = VB_MAX(worst, status);
    }
    vkbench_devices_free(devices);
    return worst;
}

int vb_cli_run(const struct vb_options *options) {
    struct vb_settings checked;
    struct vb_error error;
    double threshold;
    vb_catch_interrupts();
    if (!vb_options_settings(options, &checked, &error) || !vb_options_threshold(options, &threshold, &error))
        return vb_cli_fail(&error);
    uint32_t family = (uint32_t)checked.queue_family;
    struct vkbench_options given = vb_cli_options(options);
    given.seed = &checked.seed;
    given.queue_family = options->queue_family ? &family : NULL;
    given.threshold = &threshold;

    struct vkbench_cases *cases;
    const char *out = options->out ? options->out : "results/";
    int status = vb_cli_cases(options, &cases);
    if (!status)
        status = strcmp(checked.device, "all") ? run_on(cases, given, out) : run_on_each(cases, &given, out);
    vkbench_cases_free(cases);
    return status;
}
