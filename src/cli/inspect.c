#include "runner/schedule/inspect.h"

#include "base/system.h"
#include "cli/cli.h"
#include "runner/tuning/file.h"

#include <string.h>

enum { INDENT = 13 };

// Lines break between the figures, because their names have spaces.
static void add_figures(struct vb_page *page, enum vb_style style, const char *label, json_t *figures) {
    size_t used = 0;
    const char *name;
    json_t *value;
    json_object_foreach (figures, name, value) {
        char item[320];
        if (json_is_number(value))
            VB_FORMAT(item, "%s %.12g", name, json_number_value(value));
        else
            VB_FORMAT(item, "%s %s", name, json_is_true(value) ? "yes" : "no");
        if (used)
            vb_page_add(page, style, ",");
        if (used && used + vb_text_width(item) + 3 > VB_COLUMNS) {
            vb_page_newline(page);
            used = 0;
        }
        if (!used)
            vb_page_add(page, VB_PLAIN, "%-*s", INDENT - 1, label);
        vb_page_add(page, style, " %s", item);
        used += (used ? 2 : INDENT) + vb_text_width(item);
        label = "";
    }
    if (used)
        vb_page_newline(page);
}

static void add_code(struct vb_page *page, json_t *code) {
    const char *name;
    json_t *text;
    if (!json_object_size(code))
        vb_page_paragraph(page, VB_YELLOW, "  code", INDENT, "this driver does not show its code");
    json_object_foreach (code, name, text) {
        vb_page_paragraph(page, VB_BOLD, "  code", INDENT, "%s", name);
        for (const char *at = json_string_value(text); at && *at;)
            if (*at == '\n' || *at == '\t')
                vb_text_append(&page->text, at++, 1);
            else
                at = vb_text_add_printable(&page->text, at);
        vb_page_newline(page);
    }
}

static void add_program(struct vb_page *page, const json_t *program, const char *id) {
    vb_page_paragraph(page, VB_PLAIN, "  shader", INDENT, "%s, in workgroups of %.0f",
                      json_string_value(json_object_get(program, "shader")),
                      json_number_value(json_object_get(program, "workgroup")));
    const json_t *executables = json_object_get(program, "executables");
    bool first = !strcmp(json_string_value(json_object_get(program, "first")), id);
    for (size_t i = 0; i < json_array_size(executables); i++) {
        json_t *executable = json_array_get(executables, i),
               *summary = json_object_get(executable, "summary");
        bool spills = json_integer_value(json_object_get(summary, "spills")) ||
                      json_integer_value(json_object_get(summary, "scratch_bytes"));
        add_figures(page, spills ? VB_YELLOW : VB_PLAIN, "  uses", summary);
        if (first)
            add_figures(page, VB_DIM, "  driver", json_object_get(executable, "statistics"));
        if (first && json_object_get(executable, "code"))
            add_code(page, json_object_get(executable, "code"));
    }
    if (!first && json_array_size(executables))
        vb_page_paragraph(page, VB_DIM, "  same as", INDENT, "%s",
                          json_string_value(json_object_get(program, "first")));
}

static void add_case(struct vb_page *page, const struct vb_inspection *inspection) {
    const struct vb_case *bench_case = &inspection->config;
    struct vb_id id = vb_case_id(bench_case);
    vb_page_newline(page);
    vb_page_paragraph(page, VB_BOLD, "", 0, "%s",
                      vb_id_marked(id.text, inspection->config.bench->vendor_specific).text);
    if (inspection->reason.code) {
        bool skipped = vb_status_of(&inspection->reason) == VB_SKIPPED;
        vb_page_paragraph(page, skipped ? VB_YELLOW : VB_RED, skipped ? "  skipped" : "  failed", INDENT,
                          "%s", inspection->reason.message);
        return;
    }
    vb_cli_add_config(page, "  config", INDENT, bench_case);
    for (size_t i = 0; i < json_array_size(inspection->programs); i++)
        add_program(page, json_array_get(inspection->programs, i), id.text);
}

static int inspect_cases(const struct vb_options *options, struct vb_inspector *inspector,
                         const struct vb_cases *cases) {
    struct vb_run *run = &inspector->run;
    struct vb_page page = vb_cli_output(options);
    vb_page_paragraph(&page, VB_BOLD, "Device", INDENT, "%s", run->result.header.device.name);
    vb_page_paragraph(&page, VB_PLAIN, "Driver", INDENT, "%s", run->result.header.device.driver);
    if (run->result.header.tuning.file[0])
        vb_page_paragraph(&page, VB_PLAIN, "Tuning", INDENT, "%s", run->result.header.tuning.file);
    if (!run->caps.has[VB_EXECUTABLE_INFO])
        vb_page_paragraph(
            &page, VB_YELLOW, "Note", INDENT,
            "This driver gives no statistics and no code: it lacks "
            "VK_KHR_pipeline_executable_properties. This shows only whether each case compiles.");
    vb_cli_notes(&run->notes);
    size_t counts[VB_STATUS_COUNT] = {0}, compiled = 0, done = 0;
    struct vb_inspection inspection;
    struct vb_error error;
    int status = VKBENCH_EXIT_OK;
    for (; !status && done < cases->count && vb_inspect(inspector, &cases->list[done], &inspection, &error);
         done++) {
        add_case(&page, &inspection);
        json_decref(inspection.programs);
        if (inspection.reason.code)
            counts[vb_status_of(&inspection.reason)]++;
        else
            compiled++;
        if (!options->out)
            status = vb_cli_print(&page, stdout);
    }
    if (status)
        return status;
    vb_run_close(run);
    vb_cli_notes(&run->notes);
    vb_page_newline(&page);
    vb_page_paragraph(&page, VB_PLAIN, "", 0, "%zu compiled, %zu skipped, %zu failed. Nothing was run.",
                      compiled, counts[VB_SKIPPED], counts[VB_FAILED]);
    status = vb_cli_deliver(options, &page);
    if (done < cases->count)
        return vb_cli_fail(&error);
    return !status && counts[VB_FAILED] ? VKBENCH_EXIT_FAULT : status;
}

static int inspect_set(const struct vb_options *options, const struct vb_case_set *set) {
    const struct vb_run_config *config = &options->config;
    struct vb_inspector inspector = {.run = vb_run_create(config), .code = options->assembly};
    struct vb_shader_job_cases own;
    struct vb_error error;
    bool ready = vb_case_set_copy(set, &own, &inspector.run.settings, &error);
    ready = ready && vb_cli_check_output(options, &error);
    ready = ready && vb_inspector_open(&inspector, &error);
    if (ready && set->selected.count && !config->no_tuning)
        vb_tuning_apply(config->tuning, &inspector.run, &own.cases);
    int status = ready ? inspect_cases(options, &inspector, &own.cases) : vb_cli_fail(&error);
    vb_inspector_free(&inspector);
    vb_shader_job_cases_free(&own);
    return status;
}

int vb_cli_inspect(const struct vb_options *options) {
    struct vb_case_set set;
    vb_catch_interrupts();
    int status = vb_cli_cases(options, &set);
    if (!status)
        status = inspect_set(options, &set);
    vb_case_set_free(&set);
    return status;
}
