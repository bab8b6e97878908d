#include "runner/paired/ab.h"

#include "cli/bisect.h"
#include "cli/table.h"
#include "cli/verdicts.h"
#include "runner/paired/ab_shaders.h"
#include "runner/worker/environment.h"

#include <string.h>

static const char *side_words(const struct vb_options *options, size_t side) {
    return options->side[side] ? options->side[side] : "";
}

static bool set_up_side(const struct vb_options *options, size_t side, struct vb_run *run,
                        struct vb_variables *variables, struct vb_error *error) {
    *run = vb_run_create(&options->config);
    run->progress = vb_progress_show;
    if (options->side_device[side][0])
        VB_COPY(run->settings.device, options->side_device[side]);
    if (!strcmp(run->settings.device, "all"))
        return vb_fail(error, VB_ERR_USAGE, "a side has one device, not all: see --a-device and --b-device");
    if (!vb_variables_parse(variables, side_words(options, side), error))
        return vb_fail_in(error, side ? "--b" : "--a");
    run->client.environment = variables->list;
    return true;
}

// Every case would take hours on some devices. So with no selection, each kernel is tried at one size.
static bool select_cases(const struct vb_options *options, struct vb_cases *cases, struct vb_text *notes,
                         struct vb_error *error) {
    struct vb_selection selection = options->selection;
    if (options->all || vb_selection_chooses(&selection))
        return vb_select(&selection, cases, error);
    selection.quick = true;
    if (!vb_select(&selection, cases, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!cases->list[i].bench->host)
            cases->list[kept++] = cases->list[i];
    cases->count = kept;
    if (!kept)
        return vb_fail(error, VB_ERR_USAGE,
                       "--exclude leaves out every kernel; --filter selects other cases");
    vb_text_add(notes,
                "comparing the smallest case of each kernel and type; --filter or --all selects others\n");
    return true;
}

static void print_notes(struct vb_ab *ab) {
    vb_cli_notes(&ab->sides[0].notes);
    vb_cli_notes(&ab->sides[1].notes);
}

static void name_sides(const struct vb_options *options, struct vb_ab *ab, struct vb_comparison *comparison) {
    for (size_t side = 0; side < 2; side++) {
        const struct vb_result *result = &ab->sides[side].result;
        const char *words = side_words(options, side), *device = options->side_device[side];
        char *name = side ? comparison->new_name : comparison->old_name;
        const char *file = options->operands.count == 2 ? options->operands.list[side] : "";
        size_t size = sizeof comparison->old_name;
        vb_cli_extend_name(name, size / 2, "", file);
        vb_cli_extend_name(name, size, ", ", words[0] ? words : "this environment");
        vb_cli_extend_name(name, size, ", device ", device);
        vb_cli_note("side %c is %s, with %s", side ? 'B' : 'A', result->header.device.name,
                    result->header.device.driver);
    }
    // The names cannot tell, because they may be cut short or hide a secret.
    const struct vb_strings *files = &options->operands;
    bool same_file = files->count < 2 || !strcmp(files->list[0], files->list[1]);
    if (same_file && !strcmp(side_words(options, 0), side_words(options, 1)) &&
        !strcmp(options->side_device[0], options->side_device[1]))
        vb_cli_note("the sides are set up alike, so any difference between them is noise");
}

// Sets the exit status, and ends with what was not judged.
static void conclude(struct vb_cli *cli, const struct vb_ab *ab, const struct vb_comparison *comparison,
                     bool has_two_files) {
    struct vb_tally tally = vb_comparison_tally(comparison);
    if (ab->faults || tally.regressions)
        cli->status = VKBENCH_EXIT_FAULT;
    bool compared = tally.verdicts[VB_INCOMPARABLE] + tally.broken < comparison->count;
    if (!compared)
        vb_cli_note("no case could be compared");
    // A gate must not pass a new shader that was never timed.
    if (!compared && has_two_files && !cli->status)
        cli->status = VKBENCH_EXIT_USAGE;
    if (ab->faults)
        vb_cli_note("%zu of %zu cases were wrong or failed%s", ab->faults, comparison->count,
                    has_two_files ? ", or could not be checked" : "");
    struct vb_gate gate = vb_gate_of_comparisons(comparison, 1);
    if (vb_cli_close_gate(cli->options, &gate, vb_cli_prints_table(cli) && compared && !ab->faults))
        cli->status = VKBENCH_EXIT_FAULT;
}

static bool compare(struct vb_cli *cli, struct vb_ab *ab, struct vb_ab_shaders *shaders) {
    struct vb_comparison comparison = {.threshold = cli->options->config.threshold};
    print_notes(ab);
    name_sides(cli->options, ab, &comparison);
    bool finished;
    if (shaders->count)
        finished = vb_ab_shaders_compare(shaders, ab, &comparison, &cli->error);
    else
        finished = vb_ab_compare(ab, &cli->cases.selected, &comparison, &cli->error);
    vb_progress_clear();
    print_notes(ab);
    vb_gate_check_drivers(&comparison, &ab->sides[0].result, &ab->sides[1].result);
    if (finished && comparison.doubts.failed)
        finished = vb_fail_memory(&cli->error);
    bool printed = true;
    if (comparison.count) {
        vb_report_verdicts(&cli->out, (enum vb_verdict_format)cli->format, &comparison, 1);
        printed = vb_cli_flush(cli);
    }
    if (printed && comparison.count)
        conclude(cli, ab, &comparison, shaders->has_two_files);
    if (printed && finished && cli->options->bisect)
        cli->status = vb_cli_bisect_status(cli->options, &comparison);
    if (!printed && cli->options->bisect)
        cli->status = VB_MAX(cli->status, VB_BISECT_ABORT);
    vb_comparison_free(&comparison);
    return finished;
}

// The default of --budget is for `tune`, so this returns 0 unless the option was given.
static double given_budget(const struct vb_options *options) {
    for (size_t i = 0; i < vb_option_count; i++)
        if (options->given[i] && vb_option_table[i].offset == offsetof(struct vb_options, config.budget))
            return options->config.budget * VB_SECOND;
    return 0;
}

bool vb_cli_ab(struct vb_cli *cli) {
    const struct vb_options *options = cli->options;
    struct vb_ab ab = {.budget_ns = given_budget(options)};
    struct vb_ab_shaders shaders = {0};
    struct vb_variables variables[2] = {0};
    bool ok = set_up_side(options, 0, &ab.sides[0], &variables[0], &cli->error);
    ok = ok && set_up_side(options, 1, &ab.sides[1], &variables[1], &cli->error);
    if (!options->operands.count)
        ok = ok && select_cases(options, &cli->cases.selected, &ab.sides[0].notes, &cli->error);
    // An error up to here is in the command line. A later one may be the fault of the commit under test.
    bool is_well_formed = ok;
    if (options->operands.count)
        ok = ok && vb_ab_shaders_pair(&shaders, &ab, &cli->cases.custom, options->operands, &cli->error);
    ok = ok && vb_ab_open(&ab, &cli->error);
    ok = ok && compare(cli, &ab, &shaders);
    if (!ok && is_well_formed)
        ok = vb_cli_skip_commit(cli);
    vb_ab_free(&ab);
    vb_ab_shaders_free(&shaders);
    vb_variables_free(&variables[0]);
    vb_variables_free(&variables[1]);
    return ok;
}
