#include "runner/tuning/tune.h"

#include "base/system.h"
#include "cli/cli.h"

#include <math.h>

// A case that has less of the budget than this gets through too few candidates, so later cases go without
// instead.
#define LEAST_SHARE (3 * VB_SECOND)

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
    vb_document_field(document, VB_PLAIN, "searched", "%u timed, %u pruned, %u wrong or failed%s",
                      search->timed, search->pruned, search->faulty,
                      search->cut_short ? "; its share of the budget ran out" : "");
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

static int tune_cases(struct vb_tuning *tuning, const struct vb_cases *cases, double budget) {
    struct vb_document document = vb_cli_document(stdout);
    struct vb_error error = {0};
    size_t done = 0, saved = 0, removed = 0;
    bool fault = false, stopped = false;
    vb_view_run_header(&document, &tuning->run->result);
    document.label_column = 2;
    document.text_column = 13;
    int status = vb_cli_print(&document.text, stdout);
    for (double end = vb_now() + budget; !status && !stopped && done < cases->count && vb_now() < end;
         done++) {
        struct vb_tuned tuned;
        double share = fmax((end - vb_now()) / (double)(cases->count - done), LEAST_SHARE);
        vb_cli_notes(&tuning->run->notes);
        vb_document_paragraph(&document, VB_PLAIN, "%s", vb_case_id(&cases->list[done]).text);
        status = vb_cli_print(&document.text, stdout);
        if (vb_tune_case(tuning, &cases->list[done], fmin(vb_now() + share, end), cases->count, &tuned,
                         &error))
            add_outcome(&document, &tuned);
        else if (vb_ends_run(&error) || error.code == VB_ERR_FILE)
            stopped = true;
        else {
            vb_cli_add_fault(&document, &error);
            fault |= vb_status_of(&error) != VB_SKIPPED;
        }
        saved += tuned.saved;
        removed += tuned.removed;
        vb_cli_notes(&tuned.search.faults);
        vb_search_free(&tuned.search);
        status = status ? status : vb_cli_print(&document.text, stdout);
    }
    vb_run_close(tuning->run);
    vb_cli_notes(&tuning->run->notes);
    if (status)
        return status;
    if (!stopped && done < cases->count)
        vb_document_paragraph(
            &document, VB_YELLOW,
            "The budget ran out before %zu of %zu cases: raise --budget, or narrow --filter.",
            cases->count - done, cases->count);
    if (removed)
        vb_document_line(&document, "Removed %zu of %zu cases from %s", removed, cases->count, tuning->path);
    if (saved)
        vb_document_line(&document, "Saved %zu of %zu cases to %s", saved, cases->count, tuning->path);
    else
        vb_document_line(&document, "Nothing was saved.");
    status = vb_cli_print(&document.text, stdout);
    if (stopped)
        return vb_cli_fail(&error);
    return !status && fault ? VKBENCH_EXIT_FAULT : status;
}

int vb_cli_tune(const struct vb_options *options) {
    const struct vb_run_config *config = &options->config;
    struct vb_run run = vb_run_create(config);
    struct vb_tuning tuning = {0};
    struct vb_error error;
    bool ready = drop_untunable(&options->cases->selected, &error);
    ready = ready && vb_run_open(&run, &error);
    ready = ready && vb_tuning_locate(&tuning, config->tuning, &run, &error);
    ready = ready && vb_tuning_open(&tuning, &error);
    // The printed header would describe a run's rounds, which a search does not have.
    run.result.header.sampling = (struct vb_sampling){0};
    int status = ready ? tune_cases(&tuning, &options->cases->selected, config->budget) : vb_cli_fail(&error);
    vb_tuning_free(&tuning);
    vb_run_free(&run);
    return status;
}
