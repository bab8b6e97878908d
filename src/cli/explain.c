#include "cli/cli.h"
#include "plan/plan.h"
#include "runner/session.h"

enum { INDENT = 15 };

static void add_axes(struct vb_page *page, const struct vb_bench *bench, bool tunable) {
    const char *title = tunable ? "Tunable axes, which say only how the work is done" : "Problem axes";
    for (size_t i = 0; i < vb_bench_axis_count(bench); i++) {
        const struct vb_axis *axis = &bench->axes[i];
        if (axis->tunable != tunable)
            continue;
        if (title)
            vb_page_paragraph(page, VB_DIM, "", 2, "%s", title);
        title = NULL;
        char label[64];
        struct vb_text values = {0};
        VB_FORMAT(label, "    %s", axis->name);
        vb_axis_describe(axis, &values);
        vb_page_paragraph(page, VB_PLAIN, label, INDENT, "%s: %s", vb_text_string(&values), axis->help);
        vb_text_free(&values);
    }
}

static void add_kernel(struct vb_page *page, const struct vb_bench *bench) {
    vb_page_paragraph(page, VB_BOLD, "", 0, "%s, revision %u", bench->name, bench->revision);
    vb_page_paragraph(page, VB_PLAIN, "  Measures", INDENT, "%s", bench->summary);
    vb_page_paragraph(page, VB_PLAIN, "  Check", INDENT, "%s", bench->check);
    if (bench->work)
        vb_page_paragraph(page, VB_PLAIN, "  Work", INDENT, "%s, in %s", bench->work_formula,
                          bench->work_unit);
    add_axes(page, bench, false);
    add_axes(page, bench, true);
}

static void add_steps(struct vb_page *page, const struct vb_plan *plan, const char *label,
                      const struct vb_steps *steps) {
    for (const struct vb_step *step = steps->list; step < steps->list + steps->count; step++) {
        const struct vb_program *program = &plan->programs[step->program];
        if (step->kind == VB_STEP_DISPATCH)
            vb_page_paragraph(page, VB_PLAIN, label, INDENT, "%u x %u workgroups of %u: %s", step->groups[0],
                              step->groups[1], program->constants[0], program->shader->name);
        else
            vb_page_paragraph(page, VB_PLAIN, label, INDENT, "%s %s",
                              step->kind == VB_STEP_FILL ? "fill" : "copy",
                              vb_show_bytes(plan->buffers[step->buffers[0]].size).text);
    }
}

static void add_plan(struct vb_page *page, const struct vb_run *run, const struct vb_case *bench_case) {
    struct vb_plan plan;
    struct vb_error skip;
    vb_page_paragraph(page, VB_DIM, "", 2, "On %s", run->result.header.device.name);
    if (!vb_plan_build(&plan, bench_case, &run->caps, &skip)) {
        vb_page_paragraph(page, VB_YELLOW, "    skipped", INDENT, "%s", skip.message);
        return;
    }
    vb_cli_add_config(page, "    config", INDENT, &plan.config);
    if (run->result.header.tuning.file[0])
        vb_page_paragraph(page, VB_PLAIN, "    tuning", INDENT, "%s", run->result.header.tuning.file);
    vb_page_paragraph(page, VB_PLAIN, "    buffers", INDENT, "%s", vb_show_bytes(vb_plan_bytes(&plan)).text);
    add_steps(page, &plan, "    untimed", &plan.reset);
    add_steps(page, &plan, "    timed", &plan.iteration);
}

// Adds the plan of the set's one case on the device. The rest of an explanation works without a device.
static bool add_device_part(struct vb_page *page, const struct vb_options *options, struct vb_case_set *set,
                            struct vb_error *error) {
    struct vb_session session;
    bool opened = vb_session_open(&session, &options->config, set, NULL, error);
    vb_cli_notes(&session.run.notes);
    if (opened)
        add_plan(page, &session.run, session.own.cases.list);
    else
        vb_page_paragraph(page, VB_DIM, "", 2, "There is no device to show its plan on.");
    vb_session_free(&session);
    return opened || error->code == VB_ERR_NO_DEVICE;
}

int vb_cli_explain(const struct vb_options *options) {
    const char *filter = options->operands.list[0];
    struct vb_selection selection = {.filters = {&filter, 1}, .sets = options->selection.sets};
    struct vb_cases cases;
    struct vb_error error;
    if (!vb_select(&selection, &cases, &error))
        return vb_cli_fail(&error);
    struct vb_page page = vb_cli_page(stdout);
    for (size_t i = 0; i < cases.count; i++) {
        const struct vb_case *bench_case = &cases.list[i];
        if (!i || bench_case->bench != bench_case[-1].bench) {
            if (i)
                vb_page_newline(&page);
            add_kernel(&page, bench_case->bench);
            vb_page_paragraph(&page, VB_DIM, "", 2, cases.count > 1 ? "Cases" : "Case");
        }
        if (bench_case->bench->work)
            vb_page_paragraph(&page, VB_PLAIN, "", 4, "%s: %.0f %s", vb_case_id(bench_case).text,
                              vb_case_work(bench_case), vb_case_unit(bench_case));
        else
            vb_page_paragraph(&page, VB_PLAIN, "", 4, "%s", vb_case_id(bench_case).text);
    }
    bool ok =
        cases.count > 1 || add_device_part(&page, options, &(struct vb_case_set){.selected = cases}, &error);
    vb_cases_free(&cases);
    if (ok)
        return vb_cli_print(&page, stdout);
    vb_text_free(&page.text);
    return vb_cli_fail(&error);
}
