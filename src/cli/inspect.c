#include "runner/schedule/inspect.h"

#include "cli/cli.h"
#include "runner/session.h"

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

static void add_program(struct vb_page *page, const struct vb_inspection *inspection, uint32_t index) {
    const struct vb_program *program = &inspection->plan.programs[index];
    const json_t *executables = inspection->executables[index];
    bool first = !strcmp(inspection->first[index], vb_case_id(&inspection->plan.config).text);
    vb_page_paragraph(page, VB_PLAIN, "  shader", INDENT, "%s, in workgroups of %u", program->shader->name,
                      program->constants[0]);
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
        vb_page_paragraph(page, VB_DIM, "  same as", INDENT, "%s", inspection->first[index]);
}

// Compiles a case, and adds what came of it. Unless it ends the run, `error` is then VB_OK, a skip or a
// failure.
static void add_case(struct vb_page *page, struct vb_inspector *inspector, const struct vb_case *bench_case,
                     struct vb_error *error) {
    struct vb_inspection inspection;
    *error = (struct vb_error){0};
    bool compiled = vb_inspect(inspector, bench_case, &inspection, error);
    if (vb_ends_run(error))
        return;
    vb_page_newline(page);
    vb_page_paragraph(page, VB_BOLD, "", 0, "%s",
                      vb_id_marked(vb_case_id(bench_case).text, bench_case->bench->vendor_specific).text);
    if (!compiled) {
        vb_cli_add_fault(page, INDENT, error);
        return;
    }
    vb_cli_add_config(page, "  config", INDENT, &inspection.plan.config);
    for (uint32_t i = 0; i < inspection.plan.program_count; i++)
        add_program(page, &inspection, i);
}

static int inspect_cases(const struct vb_options *options, struct vb_run *run, const struct vb_cases *cases) {
    const struct vb_header *header = &run->result.header;
    struct vb_page page = vb_cli_output(options);
    vb_page_paragraph(&page, VB_BOLD, "Device", INDENT, "%s", header->device.name);
    vb_page_paragraph(&page, VB_PLAIN, "Driver", INDENT, "%s", header->device.driver);
    if (header->tuning.file[0])
        vb_page_paragraph(&page, VB_PLAIN, "Tuning", INDENT, "%s", header->tuning.file);
    if (!run->caps.has[VB_EXECUTABLE_INFO])
        vb_page_paragraph(
            &page, VB_YELLOW, "Note", INDENT,
            "This driver gives no statistics and no code: it lacks "
            "VK_KHR_pipeline_executable_properties. This shows only whether each case compiles.");
    vb_cli_notes(&run->notes);
    struct vb_inspector inspector = {run, .code = options->assembly};
    struct vb_error error = {0};
    size_t counts[VB_STATUS_COUNT] = {0};
    int status = VKBENCH_EXIT_OK;
    for (size_t i = 0; !status && i < cases->count; i++) {
        add_case(&page, &inspector, &cases->list[i], &error);
        if (vb_ends_run(&error))
            break;
        counts[error.code ? vb_status_of(&error) : VB_UNCHECKED]++;
        if (!options->out)
            status = vb_cli_print(&page, stdout);
    }
    json_decref(inspector.known);
    if (status)
        return status;
    vb_run_close(run);
    vb_cli_notes(&run->notes);
    vb_page_newline(&page);
    vb_page_paragraph(&page, VB_PLAIN, "", 0, "%zu compiled, %zu skipped, %zu failed. Nothing was run.",
                      counts[VB_UNCHECKED], counts[VB_SKIPPED], counts[VB_FAILED]);
    status = vb_cli_deliver(options, &page);
    if (vb_ends_run(&error))
        return vb_cli_fail(&error);
    return !status && counts[VB_FAILED] ? VKBENCH_EXIT_FAULT : status;
}

int vb_cli_inspect(const struct vb_options *options, struct vb_case_set *set) {
    struct vb_run_config config = options->config;
    struct vb_session session = {0};
    struct vb_error error;
    config.settings.sampling.rounds = 0;
    bool ready = vb_cli_check_output(options, &error);
    ready = ready && vb_session_open(&session, &config, set, NULL, &error);
    int status = ready ? inspect_cases(options, &session.run, &session.own.cases) : vb_cli_fail(&error);
    vb_session_free(&session);
    return status;
}
