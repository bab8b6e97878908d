#include "runner/schedule/inspect.h"

#include "cli/cli.h"
#include "report/figures.h"
#include "runner/session.h"

enum { TEXT_COLUMN = 13 };

// Lines break between the figures, because their names have spaces.
static void add_figures(struct vb_document *document, enum vb_style style, const char *label,
                        json_t *figures) {
    char line[1024] = "";
    const char *name;
    json_t *value;
    json_object_foreach (figures, name, value) {
        struct vb_phrase figure = vb_phrase("%s %s", name, json_is_true(value) ? "yes" : "no");
        if (json_is_number(value))
            figure = vb_phrase("%s %.12g", name, json_number_value(value));
        if (*line && TEXT_COLUMN + vb_text_width(line) + vb_text_width(figure.text) + 3 > VB_COLUMNS) {
            vb_document_field(document, style, label, "%s,", line);
            label = NULL;
            *line = 0;
        }
        VB_EXTEND(line, "%s%s", *line ? ", " : "", figure.text);
    }
    if (*line)
        vb_document_field(document, style, label, "%s", line);
}

static void add_code(struct vb_document *document, json_t *code) {
    const char *name;
    json_t *text;
    if (!json_object_size(code))
        vb_document_field(document, VB_YELLOW, "code", "this driver does not show its code");
    json_object_foreach (code, name, text) {
        vb_document_field(document, VB_BOLD, "code", "%s", name);
        for (const char *line = json_string_value(text), *end; line; line = *end ? end + 1 : NULL) {
            end = line + strcspn(line, "\n");
            vb_document_line(document, "%.*s", (int)(end - line), line);
        }
    }
}

static void add_program(struct vb_document *document, const struct vb_inspection *inspection,
                        uint32_t index) {
    const struct vb_program *program = &inspection->plan.programs[index];
    const json_t *executables = inspection->executables[index];
    bool first = !strcmp(inspection->first[index], vb_case_id(&inspection->plan.config).text);
    vb_document_field(document, VB_PLAIN, "shader", "%s, in workgroups of %u", program->shader->name,
                      program->constants[0]);
    for (size_t i = 0; i < json_array_size(executables); i++) {
        json_t *executable = json_array_get(executables, i),
               *summary = json_object_get(executable, "summary");
        bool spills = json_integer_value(json_object_get(summary, "spills")) ||
                      json_integer_value(json_object_get(summary, "scratch_bytes"));
        add_figures(document, spills ? VB_YELLOW : VB_PLAIN, "uses", summary);
        if (first)
            add_figures(document, VB_DIM, "driver", json_object_get(executable, "statistics"));
        if (first && json_object_get(executable, "code"))
            add_code(document, json_object_get(executable, "code"));
    }
    if (!first && json_array_size(executables))
        vb_document_field(document, VB_DIM, "same as", "%s", inspection->first[index]);
}

// An id that is too long ends in a hash, and so does not say which variant of a user's shader this is.
static void add_named_values(struct vb_document *document, const struct vb_shader_job *variant) {
    if (!variant || !vb_id_axis(variant->id, "hash").text[0])
        return;
    struct vb_text text = {0};
    const struct vb_named_values both[] = {variant->params, variant->values};
    for (const struct vb_named_values *values = both; values < both + VB_COUNT(both); values++)
        for (size_t i = 0; i < values->count; i++)
            vb_text_add(&text, "%s%s=%s", text.length ? " " : "", values->list[i].name, values->list[i].text);
    document->text.failed |= text.failed;
    vb_document_field(document, VB_PLAIN, "values", "%s", vb_text_string(&text));
    vb_text_free(&text);
}

// Compiles a case, adds what came of it, and counts it. `variant` is NULL for a built-in case. Returns false
// if no other case can follow.
static bool add_case(struct vb_cli *cli, struct vb_inspector *inspector, const struct vb_case *bench_case,
                     const struct vb_shader_job *variant, size_t counts[VB_STATUS_COUNT]) {
    struct vb_inspection inspection;
    bool compiled = vb_inspect(inspector, bench_case, &inspection, &cli->error);
    if (!compiled && vb_ends_run(&cli->error))
        return false;
    counts[compiled ? VB_UNCHECKED : vb_status_of(&cli->error)]++;
    struct vb_phrase id = vb_id_marked(vb_case_id(bench_case).text, bench_case->bench->vendor_specific);
    vb_document_add(&cli->out, (struct vb_block){VB_HEADING, id.text});
    add_named_values(&cli->out, variant);
    if (compiled)
        vb_cli_add_config(&cli->out, &inspection.plan.config);
    else
        vb_cli_add_fault(cli);
    for (uint32_t i = 0; compiled && i < inspection.plan.program_count; i++)
        add_program(&cli->out, &inspection, i);
    return true;
}

static bool inspect_cases(struct vb_cli *cli, struct vb_run *run, const struct vb_cases *cases) {
    const struct vb_header *header = &run->result.header;
    struct vb_document *out = &cli->out;
    out->text_column = TEXT_COLUMN;
    vb_document_field(out, VB_BOLD, "Device", "%s", header->device.name);
    vb_document_field(out, VB_PLAIN, "Driver", "%s", header->device.driver);
    if (header->tuning.file[0])
        vb_document_field(out, VB_PLAIN, "Tuning", "%s", header->tuning.file);
    if (!run->caps.has[VB_EXECUTABLE_INFO])
        vb_document_field(
            out, VB_YELLOW, "Note",
            "This driver gives no statistics and no code: it lacks "
            "VK_KHR_pipeline_executable_properties. This shows only whether each case compiles.");
    vb_cli_notes(&run->notes);
    out->label_column = 2;
    struct vb_inspector inspector = {run, .code = cli->options->assembly};
    size_t counts[VB_STATUS_COUNT] = {0};
    bool ok = true, printed = true;
    for (size_t i = 0; ok && printed && i < cases->count; i++) {
        const struct vb_shader_job *variant = cli->cases.custom.count ? &cli->cases.custom.variants[i] : NULL;
        ok = add_case(cli, &inspector, &cases->list[i], variant, counts);
        if (!cli->options->out)
            printed = vb_cli_flush(cli);
    }
    json_decref(inspector.known);
    if (!printed)
        return ok;
    vb_run_close(run);
    vb_cli_notes(&run->notes);
    vb_document_add(out, (struct vb_block){VB_SPACE});
    vb_document_paragraph(out, VB_PLAIN, "%zu compiled, %zu skipped, %zu failed. Nothing was run.",
                          counts[VB_UNCHECKED], counts[VB_SKIPPED], counts[VB_FAILED]);
    return ok;
}

bool vb_cli_inspect(struct vb_cli *cli) {
    struct vb_run_config config = cli->options->config;
    struct vb_session session;
    config.settings.sampling.rounds = 0;
    bool ok = vb_session_open(&session, &config, &cli->cases, NULL, &cli->error);
    ok = ok && vb_cli_protect_tuning(cli, &session.run);
    ok = ok && inspect_cases(cli, &session.run, &session.own.cases);
    vb_session_free(&session);
    return ok;
}
