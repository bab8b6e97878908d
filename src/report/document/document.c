#include "base/match.h"
#include "report/document/parts.h"

#include <stdlib.h>

static bool has_hardware(const struct vb_report_model *model, const char *vendor) {
    for (size_t i = 0; i < model->count; i++)
        if (!model->devices[i].software &&
            vb_contains_nocase(model->devices[i].shown.header.device.vendor, vendor))
            return true;
    return false;
}

static void add_missing_vendors(struct vb_text *text, const struct vb_report_model *model) {
    static const char *const vendors[] = {"Intel", "AMD", "NVIDIA"};
    const char *missing[VB_COUNT(vendors)];
    size_t count = 0;
    for (size_t i = 0; i < VB_COUNT(vendors); i++)
        if (!has_hardware(model, vendors[i]))
            missing[count++] = vendors[i];
    for (size_t i = 0; i < count; i++)
        vb_text_add(text, "%s%s%s",
                    !i              ? " No real run yet on hardware from "
                    : i + 1 < count ? ", "
                                    : " or ",
                    missing[i], i + 1 < count ? "" : ".");
}

static bool only_shaders(const struct vb_report_model *model) {
    size_t cases = 0;
    for (size_t d = 0; d < model->count; d++)
        for (size_t i = 0; i < model->devices[d].shown.record_count; i++, cases++)
            if (!vb_id_matches(model->devices[d].shown.records[i].id, "shader"))
                return false;
    return cases > 0;
}

static void begin(struct vb_document *document) {
    const struct vb_report_model *model = document->model;
    size_t runs = 0, software = 0;
    for (size_t i = 0; i < model->count; i++) {
        runs += model->devices[i].history_count;
        software += model->devices[i].software;
    }
    struct vb_text summary = {0};
    vb_text_add(&summary, "Vulkan compute on %zu device%s, from %zu run%s.", model->count,
                model->count == 1 ? "" : "s", runs, runs == 1 ? "" : "s");
    if (software)
        vb_text_add(&summary,
                    " The figures of a software device describe a CPU, not a GPU, and are never ranked.");
    if (!document->only_shaders)
        add_missing_vendors(&summary, model);
    document->form->begin(document, "vkbench results", vb_text_string(&summary));
    document->text.failed |= summary.failed;
    vb_text_free(&summary);
}

static void add_figure(struct vb_document *document, const struct vb_chart *chart,
                       const struct vb_report_model_device *device) {
    struct vb_text svg = {0}, gap = {0};
    bool drawn = chart->draw_all ? chart->draw_all(&svg, document->model, &gap)
                                 : chart->draw_device(&svg, device, &gap);
    document->form->figure(
        document,
        &(struct vb_figure_block){chart, device, drawn ? vb_text_string(&svg) : NULL, vb_text_string(&gap)});
    document->text.failed |= svg.failed || gap.failed;
    vb_text_free(&svg);
    vb_text_free(&gap);
}

static void add_chart(struct vb_document *document, const struct vb_chart *chart) {
    const struct vb_report_model *model = document->model;
    document->form->chart_begin(document, chart);
    size_t figures = chart->draw_all ? 1 : model->count;
    bool many = figures > VB_FEW_DEVICES;
    if (many)
        document->form->fold_begin(document,
                                   vb_cell_text("A chart for each of %zu devices", model->count).text);
    for (size_t i = 0; i < figures; i++)
        add_figure(document, chart, chart->draw_all ? NULL : &model->devices[i]);
    if (many)
        document->form->fold_end(document);
    if (document->form->chart_end)
        document->form->chart_end(document, chart);
}

bool vb_document_write(struct vb_document *document, struct vb_error *error) {
    const struct vb_form *form = document->form;
    document->only_shaders = only_shaders(document->model);
    begin(document);
    vb_document_devices(document);
    if (!document->only_shaders) {
        vb_document_headlines(document);
        vb_document_shares(document);
        vb_document_findings(document);
        form->heading(document, "charts", "Charts");
        for (const struct vb_chart *chart = vb_charts; chart->name; chart++)
            add_chart(document, chart);
    }
    vb_document_rankings(document);
    form->heading(document, "cases", "All cases");
    form->paragraph(
        document,
        "Time is the case's main figure: for a kernel, its execution. Pipeline is one cold "
        "compile, and round trip is a submit to completion. A dash is a figure that the case does not have.");
    form->cases(document);
    form->end(document);
    return !document->text.failed || vb_fail_memory(error);
}

void vb_document_free(struct vb_document *document) {
    for (size_t i = 0; i < document->attachment_count; i++)
        vb_text_free(&document->attachments[i].text);
    free(document->attachments);
    vb_text_free(&document->text);
    *document = (struct vb_document){0};
}
