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

static bool tune_cases(struct vb_cli *cli, struct vb_tuning *tuning) {
    const struct vb_cases *cases = &cli->cases.selected;
    struct vb_document *out = &cli->out;
    size_t done = 0, saved = 0, removed = 0;
    bool ok = true;
    vb_view_run_header(out, &tuning->run->result);
    out->label_column = 2;
    out->text_column = 13;
    bool printed = vb_cli_flush(cli);
    for (double end = vb_now() + cli->options->config.budget * VB_SECOND;
         ok && printed && done < cases->count && vb_now() < end; done++) {
        struct vb_tuned tuned;
        double share = fmax((end - vb_now()) / (double)(cases->count - done), LEAST_SHARE);
        vb_cli_notes(&tuning->run->notes);
        vb_document_paragraph(out, VB_PLAIN, "%s", vb_case_id(&cases->list[done]).text);
        printed = vb_cli_flush(cli);
        if (!printed)
            break;
        if (vb_tune_case(tuning, &cases->list[done], fmin(vb_now() + share, end), cases->count, &tuned,
                         &cli->error))
            add_outcome(out, &tuned);
        else if (vb_ends_run(&cli->error) || cli->error.code == VB_ERR_FILE)
            ok = false;
        else
            vb_cli_add_fault(cli);
        saved += tuned.saved;
        removed += tuned.removed;
        vb_cli_notes(&tuned.search.faults);
        vb_search_free(&tuned.search);
        printed = vb_cli_flush(cli);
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

bool vb_cli_tune(struct vb_cli *cli) {
    struct vb_run run = vb_run_create(&cli->options->config);
    struct vb_tuning tuning = {0};
    bool ok = drop_untunable(&cli->cases.selected, &cli->error);
    ok = ok && vb_run_open(&run, &cli->error);
    ok = ok && vb_tuning_locate(&tuning, cli->options->config.tuning, &run, &cli->error);
    ok = ok && vb_tuning_open(&tuning, &cli->error);
    // The printed header would describe a run's rounds, which a search does not have.
    run.result.header.sampling = (struct vb_sampling){0};
    ok = ok && tune_cases(cli, &tuning);
    vb_tuning_free(&tuning);
    vb_run_free(&run);
    return ok;
}
