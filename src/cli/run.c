// A run of built-in cases or of a user's shaders, on one device or on each, `summary`, and --resume.
#include "base/system.h"
#include "cli/verdicts.h"
#include "result/json.h"
#include "result/store.h"
#include "runner/outputs.h"
#include "runner/session.h"

#include <string.h>

enum summary_format { SUMMARY_TABLE, SUMMARY_MARKDOWN };

const char *const vb_summary_formats[] = {"table", "markdown", NULL};

// Where a run on one device is shown and saved.
struct run_output {
    const struct vb_cli *cli;
    const char *out;         // a file or a folder; NULL if the result is not saved
    bool prints_json;        // the result goes to standard output
    FILE *stream;            // of the tables; standard error if the JSON takes standard output
    char path[VB_PATH_SIZE]; // the file that was chosen for `out`
    bool owned;              // that file is this run's: a checkpoint, or the result that it resumes
    bool warned;             // of a checkpoint that could not be written
};

static struct run_output output_to(const struct vb_cli *cli, const char *out) {
    if (out && !vb_cli_is_file(out))
        return (struct run_output){cli, .prints_json = true, .stream = stderr};
    return (struct run_output){cli, .out = out, .stream = stdout};
}

static bool is_summary(const struct vb_cli *cli) {
    return cli->options->command == VB_CMD_SUMMARY;
}

static struct vb_document document_for(const struct run_output *output) {
    if (is_summary(output->cli) && output->cli->format == SUMMARY_MARKDOWN)
        return (struct vb_document){&vb_markdown_backend};
    return vb_cli_document(output->stream);
}

// A pipe or a file gets the full tables, and a terminal gets one screen. `summary` is one screen anywhere.
static int print_results(const struct run_output *output, const struct vb_result *result, const char *saved) {
    struct vb_document document = document_for(output);
    bool summary = is_summary(output->cli);
    bool in_full = output->cli->options->verbose || (!summary && !document.width);
    if (in_full)
        vb_view_run_results(&document, result);
    if (in_full && summary)
        vb_document_add(&document, (struct vb_block){VB_SPACE});
    if (summary) {
        vb_view_summary(&document, result);
    } else if (!in_full) {
        vb_view_run_ending(&document, result);
        vb_document_paragraph(&document, VB_DIM,
                              "For the full tables, give --verbose, or use `vkbench show FILE`.");
    }
    // The path stays byte for byte, since a script may read it. It has no place in text that is to be pasted.
    if (saved[0] && document.backend->is_terminal)
        vb_text_add(&document.text, "Saved to %s\n", saved);
    else if (saved[0])
        vb_cli_note("saved to %s", saved);
    return vb_cli_print(&document.text, output->stream);
}

static int print_json(const struct vb_result *result) {
    struct vb_text text = {0};
    struct vb_error error;
    if (!vb_result_write(result, &text, &error)) {
        vb_text_free(&text);
        return vb_cli_fail(&error);
    }
    return vb_cli_print(&text, stdout);
}

static bool save(struct run_output *output, const struct vb_result *result, struct vb_error *error) {
    char used[VB_PATH_SIZE];
    if (output->owned)
        return vb_result_replace(result, output->path, error);
    if (!vb_result_save_as(result, output->path[0] ? output->path : output->out, used, error))
        return false;
    VB_COPY(output->path, used);
    output->owned = true;
    return true;
}

static void save_checkpoint(void *context, const struct vb_result *result) {
    struct run_output *output = context;
    struct vb_error error;
    // A stream cannot take back what it was given.
    if (!output->out || vb_path_kind(output->path) == VB_PATH_STREAM)
        return;
    if (save(output, result, &error) || output->warned)
        return;
    output->warned = true;
    vb_progress_clear();
    vb_cli_note("the run goes on without a checkpoint: %s", error.message);
}

// Chooses the file, so that a bad --out is refused before anything runs. Then it prints the header and
// measures.
static bool measure(struct run_output *output, struct vb_session *session, struct vb_error *error) {
    struct vb_run *run = &session->run;
    if (output->out && !output->owned &&
        !vb_result_choose_path(&run->result, output->out, output->path, error))
        return false;
    struct vb_document document = document_for(output);
    if (!is_summary(output->cli) || output->cli->options->verbose)
        vb_view_run_header(&document, &run->result);
    vb_cli_print(&document.text, output->stream);
    vb_cli_notes(&run->notes);
    run->progress = vb_progress_show;
    run->checkpoint = save_checkpoint;
    run->context = output;
    bool finished = vb_session_measure(session, error);
    vb_progress_clear();
    if (finished && vb_interrupted())
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    return finished;
}

// Saves the result before it prints anything, because printing may block. `saved` receives the file, if any.
static int deliver(struct run_output *output, struct vb_run *run, char saved[VB_PATH_SIZE]) {
    const struct vb_result *result = &run->result;
    struct vb_error unsaved = {0}, ignored;
    int status = VKBENCH_EXIT_OK;
    if (output->prints_json)
        status = print_json(result);
    else if (output->out && save(output, result, &unsaved))
        vb_format(saved, VB_PATH_SIZE, "%s", output->path);
    bool save_failed = output->out && !saved[0];
    // A disk can fill up during a run, or a pipe close, and the working folder may still have room.
    if ((save_failed || status) && !vb_result_save_as(result, "vkbench-rescued.json", saved, &ignored))
        saved[0] = 0;
    vb_cli_notes(&run->notes);
    if (output->owned && !saved[0])
        vb_cli_note("%s still holds the last checkpoint", output->path);

    int printed = print_results(output, result, saved);
    if (save_failed)
        return vb_cli_fail(&unsaved);
    if (printed || status)
        return printed ? printed : status;
    bool fault = vb_result_count(result, VB_WRONG) || vb_result_count(result, VB_FAILED);
    return fault ? VKBENCH_EXIT_FAULT : VKBENCH_EXIT_OK;
}

// Ends with what was not judged, and returns the status that the run then has. A summary has counted its
// skips already, and has no line to spare.
static int close_gate(const struct vb_cli *cli, const struct vb_result *result, int status) {
    struct vb_gate gate = vb_gate_of_run(result);
    int strict_status = vb_cli_close_gate(cli->options, &gate, is_summary(cli));
    return VB_MAX(status, strict_status);
}

static int run_on(const struct vb_run_config *config, struct vb_case_set *set, struct vb_result *earlier,
                  struct run_output output) {
    struct vb_session session;
    struct vb_error error;
    char saved[VB_PATH_SIZE] = "";
    bool finished;
    if (is_summary(output.cli))
        finished = vb_session_open_summary(&session, config, &error);
    else
        finished = vb_session_open(&session, config, set, earlier, &error);
    finished = finished && measure(&output, &session, &error);
    int status = session.has_result ? deliver(&output, &session.run, saved) : VKBENCH_EXIT_OK;
    if (!finished)
        status = vb_cli_fail(&error);
    const struct vb_result *result = &session.run.result;
    bool resumable = result->header.has_selection && !result->header.selection.summary;
    if (!result->complete && resumable && vb_path_kind(saved) == VB_PATH_FILE)
        vb_cli_note("to finish the run, give --resume %s", saved);
    if (finished)
        status = close_gate(output.cli, result, status);
    vb_session_free(&session);
    return status;
}

static bool check_each(const char *out, const struct vb_case_set *set, size_t devices,
                       struct vb_error *error) {
    bool is_folder = (*out && !*vb_path_name(out)) || vb_path_kind(out) == VB_PATH_FOLDER;
    if (devices > 1 && set->custom.dump_count)
        return vb_fail(error, VB_ERR_USAGE,
                       "--device all has %zu devices here, and each would replace the dump of the last",
                       devices);
    if (devices > 1 && !is_folder)
        return vb_fail(
            error, VB_ERR_USAGE,
            "--device all gives %zu results here, and --out %.200s holds one; give a folder, such as "
            "--out results/",
            devices, out);
    return true;
}

static int run_on_each(struct vb_cli *cli, const char *out) {
    const struct vb_run_config *config = &cli->options->config;
    struct vb_case_set *set = &cli->cases;
    struct vb_device_list devices = {0};
    struct vb_error error;
    bool ready = vb_run_list_devices(config, &devices, &error);
    ready = ready && (!out || check_each(out, set, devices.count, &error));
    int worst = VKBENCH_EXIT_OK;
    if (!ready && error.code == VB_ERR_CANCELLED)
        worst =
            run_on(config, set, NULL, output_to(cli, out)); // this only saves a result that can be resumed
    else if (!ready)
        worst = vb_cli_fail(&error);
    // A status above VKBENCH_EXIT_NO_DEVICE is that of a signal.
    for (size_t i = 0; ready && i < devices.count && worst <= VKBENCH_EXIT_NO_DEVICE; i++) {
        struct vb_run_config own = *config;
        vb_cli_note("device %zu: %s", i, devices.list[i].name);
        VB_COPY(own.settings.device, devices.list[i].selector);
        // In one file, each device would throw away the pipelines of the last.
        if (config->settings.pipeline_cache[0] && devices.count > 1)
            VB_FORMAT(own.settings.pipeline_cache, "%s.%zu", config->settings.pipeline_cache, i);
        int status;
        if (vb_check_pipeline_cache(&own, &set->custom, &error))
            status = run_on(&own, set, NULL, output_to(cli, out));
        else
            status = vb_cli_fail(&error);
        worst = VB_MAX(worst, status);
    }
    vb_device_list_free(&devices);
    return worst;
}

// A gate that is run again must give the same answer, though nothing is left to measure.
static int leave_complete(const struct vb_cli *cli, const struct vb_result *result) {
    vb_cli_note("%s is complete, so there is nothing to resume", cli->options->resume);
    if (!cli->options->strict)
        return VKBENCH_EXIT_OK;
    size_t faults = vb_gate_of_run(result).regressions;
    if (faults)
        vb_cli_note("%zu of its %zu cases were wrong or failed", faults, result->record_count);
    return close_gate(cli, result, VKBENCH_EXIT_OK);
}

static bool resume(struct vb_cli *cli) {
    const struct vb_options *options = cli->options;
    struct vb_result earlier;
    if (!options->out && (!strcmp(options->resume, "-") || vb_path_kind(options->resume) == VB_PATH_STREAM))
        return vb_fail(&cli->error, VB_ERR_USAGE, "--resume cannot replace a stream; give --out");
    if (!vb_cli_read_result(options->resume, &earlier, &cli->error))
        return false;
    struct run_output in_place = {cli, .out = options->resume, .stream = stdout, .owned = true};
    VB_COPY(in_place.path, options->resume);
    bool ok = true;
    if (options->out && !vb_same_file(options->out, options->resume))
        cli->status = run_on(&options->config, NULL, &earlier, output_to(cli, options->out));
    else if (earlier.complete)
        cli->status = leave_complete(cli, &earlier);
    else if (vb_file_check_writable(options->resume, &cli->error))
        cli->status = run_on(&options->config, NULL, &earlier, in_place);
    else
        ok = false;
    vb_result_free(&earlier);
    return ok;
}

// A run prints its own errors, because other devices, or advice on resuming, may follow them.
bool vb_cli_run(struct vb_cli *cli) {
    const struct vb_options *options = cli->options;
    const char *out = options->out || is_summary(cli) ? options->out : "results/";
    if (options->resume)
        return resume(cli);
    if (options->each_device)
        cli->status = run_on_each(cli, out);
    else
        cli->status = run_on(&options->config, &cli->cases, NULL, output_to(cli, out));
    return true;
}
