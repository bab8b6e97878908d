#include "report/run/run.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "result/json.h"
#include "result/store.h"

#include <string.h>

// A run on one device, as it is shown.
struct view {
    const char *out;          // NULL for JSON on standard output
    FILE *stream;             // of the tables, which then go to standard error
    char path[VB_PATH_SIZE];  // what `out` came to
    bool owned;               // the file there is this run's: a checkpoint, or the result that it resumes
    bool warned;              // of a checkpoint that could not be written
    char saved[VB_PATH_SIZE]; // where the result went in the end, if to a file
    struct vb_error refusal;  // of that place
    struct vb_text notes;
    struct vb_progress_view progress;
};

static void keep_note(void *context, const char *line) {
    vb_text_add(&((struct view *)context)->notes, "%s\n", line);
}

static int show_start(void *context, const struct vkbench_result *result) {
    struct view *view = context;
    if (view->out && !view->owned &&
        !vb_result_choose_path(&result->result, view->out, view->path, &view->refusal))
        return 1;
    struct vb_page page = vb_cli_page(view->stream);
    vb_view_run_header(&(struct vb_document){&vb_terminal_backend, &page}, &result->result);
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

static bool save(struct view *view, const struct vkbench_result *result, struct vkbench_error *error) {
    char used[VB_PATH_SIZE];
    if (view->owned)
        return !vkbench_result_replace(result, view->path, error);
    if (vkbench_result_save(result, view->path[0] ? view->path : view->out, used, sizeof used, error))
        return false;
    VB_COPY(view->path, used);
    view->owned = true;
    return true;
}

// A stream cannot take back what it was given.
static void save_checkpoint(void *context, const struct vkbench_result *result) {
    struct view *view = context;
    struct vkbench_error error;
    if (vb_path_kind(view->path) == VB_PATH_STREAM || save(view, result, &error) || view->warned)
        return;
    view->warned = true;
    vb_progress_clear(&view->progress);
    vb_text_add(&view->notes, "the run goes on without a checkpoint: %s\n", error.message);
    vb_cli_notes(&view->notes);
}

static int deliver(struct view *view, const struct vkbench_result *handle) {
    const struct vb_result *result = &handle->result;
    struct vkbench_error unsaved = {0};
    vb_progress_clear(&view->progress);
    // Saved before anything is printed, which may block.
    if (view->out && save(view, handle, &unsaved))
        VB_COPY(view->saved, view->path);
    int status = view->out ? VKBENCH_EXIT_OK : print_json(result);
    // A disk can fill up during a run, or a pipe close, and the working folder may still have room.
    if (unsaved.status || status)
        vkbench_result_save(handle, "vkbench-rescued.json", view->saved, sizeof view->saved, NULL);
    if (unsaved.status && view->owned && !view->saved[0])
        vb_text_add(&view->notes, "%s still holds the last checkpoint\n", view->path);
    vb_cli_notes(&view->notes);

    struct vb_page page = vb_cli_page(view->stream);
    vb_view_run_results(&(struct vb_document){&vb_terminal_backend, &page}, result);
    if (view->saved[0])
        vb_text_add(&page.text, "Saved to %s\n", view->saved);
    int printed = vb_cli_print(&page, view->stream);
    status = printed ? printed : status;
    if (unsaved.status)
        status = vb_cli_report_error(&unsaved);
    bool fault = vb_result_count(result, VB_WRONG) || vb_result_count(result, VB_FAILED);
    return status ? status : fault ? VKBENCH_EXIT_FAULT : VKBENCH_EXIT_OK;
}

// `resumed` is the file to replace, where there is no `out`.
static int run_on(struct vkbench_cases *cases, struct vkbench_options options, const char *out,
                  const char *resumed) {
    bool to_file = !out || (strcmp(out, "-") && strcmp(out, "/dev/stdout") && strcmp(out, "/dev/fd/1"));
    struct view view = {.out = !out      ? resumed
                               : to_file ? out
                                         : NULL,
                        .stream = to_file ? stdout : stderr,
                        .owned = !out};
    VB_COPY(view.path, out ? "" : resumed);
    options.checkpoint = to_file ? save_checkpoint : NULL;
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
    if (result && !result->result.complete && result->result.header.has_selection &&
        vb_path_kind(view.saved) == VB_PATH_FILE) {
        vb_text_add(&view.notes, "to finish the run, give --resume %s\n", view.saved);
        vb_cli_notes(&view.notes);
    }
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
    return devices < 2 || (*out && !*vb_path_name(out)) || vb_path_kind(out) == VB_PATH_FOLDER ||
           vb_fail(error, VB_ERR_USAGE,
                   "--device all gives %zu results here, and --out %.200s holds one; give a folder, such as "
                   "--out results/",
                   devices, out);
}

static int run_on_each(struct vkbench_cases *cases, const struct vkbench_options *options, const char *out) {
    struct vkbench_devices *devices;
    struct vkbench_error unlisted;
    if (vkbench_devices_list(options, &devices, &unlisted))
        return unlisted.status == VKBENCH_CANCELLED ? run_on(cases, *options, out, NULL)
                                                    : vb_cli_report_error(&unlisted);
    struct vb_error error;
    size_t count = devices->devices.count;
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
        int status = run_on(cases, own, out, NULL);
        worst = VB_MAX(worst, status);
    }
    vkbench_devices_free(devices);
    return worst;
}

static bool check_resume(const struct vb_options *options, struct vb_error *error) {
    static const char *const allowed[] = {
        "--resume", "--out", "--device", "--timeout", "--tuning", "--pipeline-cache", "--in-process"};
    for (const struct vb_option *option = vb_option_table; option < vb_option_table + vb_option_count;
         option++) {
        bool refused = vb_option_is_given(options, option);
        for (size_t i = 0; i < VB_COUNT(allowed); i++)
            refused &= strcmp(option->name, allowed[i]) != 0;
        if (refused)
            return vb_fail(error, VB_ERR_USAGE,
                           "%s does not apply to --resume, which takes the cases and settings from the file",
                           option->name);
    }
    if (options->device && !strcmp(options->device, "all"))
        return vb_fail(error, VB_ERR_USAGE,
                       "--resume finishes the run of one device, so --device cannot be all");
    return options->out ||
           (strcmp(options->resume, "-") && vb_path_kind(options->resume) != VB_PATH_STREAM) ||
           vb_fail(error, VB_ERR_USAGE, "--resume cannot replace a stream; give --out");
}

static int resume(const struct vb_options *options) {
    struct vb_error error;
    struct vkbench_error unread;
    struct vkbench_result *earlier;
    if (!check_resume(options, &error))
        return vb_cli_fail(&error);
    if (vb_cli_load(options->resume, &earlier, &unread))
        return vb_cli_report_error(&unread);
    struct vkbench_options given = vb_cli_options(options);
    given.resume = earlier;
    const char *out = options->out && !vb_same_file(options->out, options->resume) ? options->out : NULL;
    int status = VKBENCH_EXIT_OK;
    if (earlier->result.complete && !out) {
        struct vb_text note = {0};
        vb_text_add(&note, "%s is complete, so there is nothing to resume\n", options->resume);
        vb_cli_notes(&note);
    } else if (!out && !vb_file_check_writable(options->resume, &error)) {
        status = vb_cli_fail(&error);
    } else {
        status = run_on(NULL, given, out, options->resume);
    }
    vkbench_result_free(earlier);
    return status;
}

int vb_cli_run(const struct vb_options *options) {
    struct vb_settings checked;
    struct vb_error error;
    double threshold;
    if (!vb_cli_supervise(options, &error) || !vb_options_settings(options, &checked, &error) ||
        !vb_options_threshold(options, &threshold, &error))
        return vb_cli_fail(&error);
    if (options->resume)
        return resume(options);
    uint32_t family = (uint32_t)checked.queue_family;
    struct vkbench_options given = vb_cli_options(options);
    given.seed = &checked.seed;
    given.queue_family = options->queue_family ? &family : NULL;
    given.threshold = &threshold;
    double warm_up = checked.warm_up / VB_SECOND;
    given.warm_up = options->warm_up ? &warm_up : NULL;
    given.max_time = checked.max_time / VB_SECOND;

    struct vkbench_cases *cases;
    const char *out = options->out ? options->out : "results/";
    int status = vb_cli_cases(options, &cases);
    if (!status)
        status =
            strcmp(checked.device, "all") ? run_on(cases, given, out, NULL) : run_on_each(cases, &given, out);
    vkbench_cases_free(cases);
    return status;
}
