#include "runner/tuning/tune.h"

#include "base/system.h"
#include "cli/cli.h"
#include "report/export_tuning.h"
#include "report/tuning.h"
#include "runner/tuning/shader.h"

#include <math.h>
#include <stdlib.h>

// A case that has less of the budget than this gets through too few candidates, so later cases go without
// instead.
#define LEAST_SHARE (3 * VB_SECOND)

struct tune_command {
    struct vb_cli *cli;
    struct vb_document *text; // for a person: the command's output, or `aside` if that is CSV or JSON
    struct vb_document aside;
    FILE *aside_stream;
    VB_LIST_OF(struct vb_tuning_log) logs;
};

// Shows the text so far, unless it is meant for a file, which is written once at the end.
static bool show(struct tune_command *command) {
    struct vb_cli *cli = command->cli;
    if (command->text == &cli->out)
        return vb_cli_is_file(cli->options->out) || vb_cli_flush(cli);
    int status = vb_cli_print(&command->aside.text, command->aside_stream);
    cli->status = VB_MAX(cli->status, status);
    return !status;
}

static bool show_header(struct tune_command *command, struct vb_run *run) {
    // The printed header would describe a run's rounds, which a search does not have.
    run->result.header.sampling = (struct vb_sampling){0};
    vb_view_run_header(command->text, &run->result);
    command->text->label_column = 2;
    command->text->text_column = 13;
    return show(command);
}

// Returns when the search of the next case must end, if `left` cases share the time until `end`.
static double next_deadline(double end, size_t left) {
    return fmin(vb_now() + fmax((end - vb_now()) / (double)left, LEAST_SHARE), end);
}

// Takes over the log of a case, and reports the error that ended it unless it was `tuned`. Returns false if
// the command must end.
static bool finish_case(struct tune_command *command, struct vb_tuning_log *log, bool tuned) {
    struct vb_cli *cli = command->cli;
    struct vb_tuning_log *kept = VB_LIST_ADD(command->logs);
    if (!kept)
        return vb_fail_memory(&cli->error);
    *kept = *log;
    *log = (struct vb_tuning_log){0};
    if (tuned)
        return true;
    VB_COPY(kept->reason, cli->error.message);
    if (vb_ends_run(&cli->error) || cli->error.code == VB_ERR_FILE || cli->error.code == VB_ERR_USAGE)
        return false;
    bool skipped = vb_status_of(&cli->error) == VB_SKIPPED;
    vb_document_field(command->text, skipped ? VB_YELLOW : VB_RED, skipped ? "skipped" : "failed", "%s",
                      cli->error.message);
    if (!skipped)
        cli->status = VKBENCH_EXIT_FAULT;
    return true;
}

static bool drop_untunable(struct vb_cases *cases, struct vb_error *error) {
    const struct vb_bench *noted = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        const struct vb_bench *bench = cases->list[i].bench;
        const char *refusal = vb_search_refusal(bench);
        if (!refusal)
            cases->list[kept++] = cases->list[i];
        else if (bench != noted)
            vb_cli_note("%s is not tuned: %s", bench->name, refusal);
        noted = bench;
    }
    cases->count = kept;
    return kept || vb_fail(error, VB_ERR_USAGE, "none of the selected cases can be tuned");
}

static void add_outcome(struct vb_document *document, const struct vb_tuned *tuned) {
    const struct vb_search *search = &tuned->search;
    const char *baseline = tuned->has_earlier ? "the earlier tuning" : "the default";
    vb_view_tuning_counts(document, &search->log);
    if (tuned->saved)
        vb_document_field(document, VB_BOLD, "saved", "%s: %.2f times as fast as the default",
                          vb_config_show(&search->best).text, tuned->speedup);
    else if (tuned->removed)
        vb_document_field(document, VB_BOLD, "removed", "the earlier tuning, %s, %s",
                          vb_config_show(&tuned->earlier).text,
                          search->hint_faulty ? "was rejected" : "no longer beats the default");
    else if (tuned->speedup > 0)
        vb_document_field(document, VB_PLAIN, "unchanged",
                          "%s was not clearly faster than %s when measured again",
                          vb_config_show(&search->best).text, baseline);
    else
        vb_document_field(document, VB_PLAIN, "unchanged", "%s stays", baseline);
}

static bool tune_cases(struct tune_command *command, struct vb_tuning *tuning) {
    struct vb_cli *cli = command->cli;
    const struct vb_cases *cases = &cli->cases.selected;
    struct vb_document *out = command->text;
    size_t done = 0, saved = 0, removed = 0;
    bool ok = true;
    bool printed = show_header(command, tuning->run);
    for (double end = vb_now() + cli->options->config.budget * VB_SECOND;
         ok && printed && done < cases->count && vb_now() < end; done++) {
        struct vb_tuned tuned;
        vb_cli_notes(&tuning->run->notes);
        vb_document_paragraph(out, VB_PLAIN, "%s", vb_case_id(&cases->list[done]).text);
        printed = show(command);
        if (!printed)
            break;
        double deadline = next_deadline(end, cases->count - done);
        ok = vb_tune_case(tuning, &cases->list[done], deadline, cases->count, &tuned, &cli->error);
        if (ok)
            add_outcome(out, &tuned);
        ok = finish_case(command, &tuned.search.log, ok);
        saved += tuned.saved;
        removed += tuned.removed;
        vb_cli_notes(&tuned.search.faults);
        vb_search_free(&tuned.search);
        printed = show(command);
    }
    vb_run_close(tuning->run);
    vb_cli_notes(&tuning->run->notes);
    if (!printed)
        return ok;
    if (ok && done < cases->count)
        vb_document_paragraph(
            out, VB_YELLOW, "The budget ran out before %zu of %zu cases: raise --budget, or narrow --filter.",
            cases->count - done, cases->count);
    if (removed)
        vb_document_line(out, "Removed %zu of %zu cases from %s", removed, cases->count, tuning->path);
    if (saved)
        vb_document_line(out, "Saved %zu of %zu cases to %s", saved, cases->count, tuning->path);
    else
        vb_document_line(out, "Nothing was saved.");
    return ok;
}

// Ends the output. What was tried is listed even if the command was interrupted.
static void finish(struct tune_command *command, const struct vb_run *run) {
    struct vb_cli *cli = command->cli;
    if (command->text == &cli->out)
        return;
    show(command);
    if (command->logs.count && cli->format == VB_TUNE_CSV)
        vb_export_tuning_csv(&cli->out.text, command->logs.list, command->logs.count);
    else if (command->logs.count)
        vb_export_tuning_json(&cli->out.text, &run->result.header, command->logs.list, command->logs.count);
}

static bool tune_built_in(struct tune_command *command) {
    struct vb_cli *cli = command->cli;
    struct vb_run run = vb_run_create(&cli->options->config);
    struct vb_tuning tuning = {0};
    bool ok = drop_untunable(&cli->cases.selected, &cli->error);
    ok = ok && vb_run_open(&run, &cli->error);
    ok = ok && vb_tuning_locate(&tuning, cli->options->config.tuning, &run, &cli->error);
    ok = ok && vb_cli_protect_tuning(cli, &run);
    ok = ok && vb_tuning_open(&tuning, &cli->error);
    ok = ok && tune_cases(command, &tuning);
    finish(command, &run);
    vb_tuning_free(&tuning);
    vb_run_free(&run);
    return ok;
}

static bool tune_points(struct tune_command *command, struct vb_shader_tuner *tuner) {
    struct vb_cli *cli = command->cli;
    uint32_t done = 0, count = tuner->space.point_count;
    bool ok = true;
    bool printed = show_header(command, &tuner->run);
    double end = vb_now() + cli->options->config.budget * VB_SECOND;
    for (; ok && printed && done < count && vb_now() < end; done++) {
        struct vb_tuning_log log = {0};
        vb_cli_notes(&tuner->run.notes);
        ok = vb_tune_shader(tuner, done, next_deadline(end, count - done), &log, &cli->error);
        vb_progress_clear();
        vb_cli_notes(&tuner->run.notes);
        if (ok || cli->error.code != VB_ERR_USAGE)
            vb_view_shader_tuning(command->text, &log);
        ok = finish_case(command, &log, ok);
        vb_tuning_log_free(&log);
        printed = show(command);
    }
    vb_run_close(&tuner->run);
    if (ok && printed && done < count)
        vb_document_paragraph(command->text, VB_YELLOW,
                              "The budget ran out before %u of %u points of the parameters: raise --budget.",
                              count - done, count);
    return ok;
}

// Refuses an --out that is an input before the search, and not after it. A new file cannot be one.
static bool protect_inputs(struct vb_cli *cli, const struct vb_custom_words *words) {
    const char *out = cli->options->out;
    if (!vb_cli_is_file(out) || vb_path_kind(out) == VB_PATH_MISSING)
        return true;
    struct vb_string_list inputs = {0};
    bool ok = vb_space_list_inputs(words, cli->options->config.cancel, &inputs, &cli->error);
    ok = ok && vb_cli_protect(cli, vb_string_list_view(&inputs));
    vb_string_list_free(&inputs);
    return ok;
}

static bool tune_shaders(struct tune_command *command) {
    struct vb_cli *cli = command->cli;
    struct vb_custom_words words = vb_options_shader(cli->options);
    struct vb_shader_tuner tuner = {.config = &cli->options->config, .progress = vb_progress_show};
    bool ok = protect_inputs(cli, &words);
    ok = ok && vb_shader_tuner_open(&tuner, &words, &cli->error);
    ok = ok && tune_points(command, &tuner);
    vb_string_list_add_all(&cli->inputs, tuner.space.memory.inputs); // a failure stays in the list
    vb_cli_notes(&tuner.run.notes);
    // `main` prints these after the error.
    if (!ok)
        vb_text_add(&cli->cases.custom.notes, "%s", vb_text_string(&tuner.details));
    if (ok || cli->error.code != VB_ERR_USAGE)
        finish(command, &tuner.run);
    vb_shader_tuner_free(&tuner);
    return ok;
}

bool vb_cli_tune(struct vb_cli *cli) {
    struct tune_command command = {cli, &cli->out};
    command.aside_stream = vb_cli_is_file(cli->options->out) ? stdout : stderr;
    command.aside = vb_cli_document(command.aside_stream);
    if (cli->format != VB_TUNE_TABLE)
        command.text = &command.aside;
    bool ok = cli->options->operands.count ? tune_shaders(&command) : tune_built_in(&command);
    for (size_t i = 0; i < command.logs.count; i++)
        vb_tuning_log_free(&command.logs.list[i]);
    free(command.logs.list);
    vb_document_free(&command.aside);
    return ok;
}
