#include "cli/cli.h"
#include "cli/hardware.h"
#include "plan/plan.h"
#include "report/figures.h"
#include "runner/session.h"

// Adds the title of a part of a kernel's explanation. The fields that follow are indented under it.
static void add_title(struct vb_document *document, const char *title) {
    vb_document_item(document, (struct vb_item){.text = title, .style = VB_DIM});
    document->label_column = 4;
}

static void add_axes(struct vb_document *document, const struct vb_bench *bench, bool tunable) {
    const char *title = tunable ? "Tunable axes, which say only how the work is done" : "Problem axes";
    for (size_t i = 0; i < vb_bench_axis_count(bench); i++) {
        const struct vb_axis *axis = &bench->axes[i];
        if (axis->tunable != tunable)
            continue;
        if (title)
            add_title(document, title);
        title = NULL;
        struct vb_text values = {0};
        vb_axis_describe(axis, &values);
        vb_document_field(document, VB_PLAIN, axis->name, "%s: %s", vb_text_string(&values), axis->help);
        vb_document_discard(document, &values);
    }
}

static void add_kernel(struct vb_document *document, const struct vb_bench *bench) {
    vb_document_paragraph(document, VB_BOLD, "%s, revision %u", bench->name, bench->revision);
    document->label_column = 2;
    document->text_column = 15;
    vb_document_field(document, VB_PLAIN, "Measures", "%s", bench->summary);
    vb_document_field(document, VB_PLAIN, "Check", "%s", bench->check);
    if (bench->work)
        vb_document_field(document, VB_PLAIN, "Work", "%s, in %s", bench->work_formula, bench->work_unit);
    add_axes(document, bench, false);
    add_axes(document, bench, true);
}

static void add_steps(struct vb_document *document, const struct vb_plan *plan, const char *label,
                      const struct vb_steps *steps) {
    for (const struct vb_step *step = steps->list; step < steps->list + steps->count; step++) {
        const struct vb_program *program = &plan->programs[step->program];
        if (step->kind == VB_STEP_DISPATCH)
            vb_document_field(document, VB_PLAIN, label, "%u x %u workgroups of %u: %s", step->groups[0],
                              step->groups[1], program->constants[0], program->shader->name);
        else
            vb_document_field(document, VB_PLAIN, label, "%s %s",
                              step->kind == VB_STEP_FILL ? "fill" : "copy",
                              vb_show_bytes(plan->buffers[step->buffers[0]].size).text);
    }
}

static void add_plan(struct vb_document *document, const struct vb_run *run,
                     const struct vb_case *bench_case) {
    struct vb_plan plan;
    struct vb_error skip;
    add_title(document, vb_phrase("On %s", run->result.header.device.name).text);
    if (!vb_plan_build(&plan, bench_case, &run->caps, &skip)) {
        vb_document_field(document, VB_YELLOW, "skipped", "%s", skip.message);
        return;
    }
    vb_cli_add_config(document, &plan.config);
    if (run->result.header.tuning.file[0])
        vb_document_field(document, VB_PLAIN, "tuning", "%s", run->result.header.tuning.file);
    vb_document_field(document, VB_PLAIN, "buffers", "%s", vb_show_bytes(vb_plan_bytes(&plan)).text);
    add_steps(document, &plan, "untimed", &plan.reset);
    add_steps(document, &plan, "timed", &plan.iteration);
    const struct vb_device_info *device = &run->result.header.device;
    if (bench_case->bench->work && !vb_device_is_software(device))
        vb_cli_add_hardware_limits(document, &device->hardware);
}

// Adds the plan of the only case on the device. The rest of an explanation works without a device.
static bool add_device_part(struct vb_cli *cli) {
    struct vb_session session;
    bool opened = vb_session_open(&session, &cli->options->config, &cli->cases, NULL, &cli->error);
    vb_cli_notes(&session.run.notes);
    if (opened)
        add_plan(&cli->out, &session.run, session.own.cases.list);
    else if (cli->error.code == VB_ERR_NO_DEVICE)
        add_title(&cli->out, "There is no device to show its plan on.");
    else
        vb_text_free(&cli->out.text);
    vb_session_free(&session);
    return opened || cli->error.code == VB_ERR_NO_DEVICE;
}

bool vb_cli_explain(struct vb_cli *cli) {
    struct vb_selection selection = {cli->options->operands, cli->options->selection.sets};
    struct vb_cases *cases = &cli->cases.selected;
    if (!vb_select(&selection, cases, &cli->error))
        return false;
    for (size_t i = 0; i < cases->count; i++) {
        const struct vb_case *bench_case = &cases->list[i];
        if (!i || bench_case->bench != bench_case[-1].bench) {
            if (i)
                vb_document_add(&cli->out, (struct vb_block){VB_SPACE});
            add_kernel(&cli->out, bench_case->bench);
            add_title(&cli->out, cases->count > 1 ? "Cases" : "Case");
        }
        struct vb_phrase line = vb_phrase("%s", vb_case_id(bench_case).text);
        if (bench_case->bench->work)
            VB_EXTEND(line.text, ": %.0f %s", vb_case_work(bench_case), vb_case_unit(bench_case));
        vb_document_item(&cli->out, (struct vb_item){.text = line.text, .nested = true});
    }
    return cases->count > 1 || add_device_part(cli);
}
