#include "base/match.h"
#include "report/charts/charts.h"
#include "report/conditions.h"
#include "report/overview/outline.h"
#include "report/overview/parts.h"
#include "report/roofs.h"

// Ends the summary with the vendors whose hardware has no run.
static void add_missing_vendors(struct vb_phrase *summary, const struct vb_report_model *model) {
    static const char *const vendors[] = {"Intel", "AMD", "NVIDIA"};
    const char *missing[VB_COUNT(vendors)];
    size_t count = 0;
    for (size_t v = 0; v < VB_COUNT(vendors); v++) {
        bool found = false;
        for (size_t i = 0; i < model->count; i++)
            if (!model->devices[i].software)
                found |= vb_contains_nocase(model->devices[i].shown.header.device.vendor, vendors[v]);
        if (!found)
            missing[count++] = vendors[v];
    }
    if (!count)
        return;
    VB_EXTEND(summary->text, " No real run yet on hardware from %s", missing[0]);
    for (size_t i = 1; i < count; i++)
        VB_EXTEND(summary->text, "%s%s", i + 1 < count ? ", " : " or ", missing[i]);
    VB_EXTEND(summary->text, ".");
}

static bool has_only_user_shaders(const struct vb_report_model *model) {
    bool any = false;
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *shown = &model->devices[i].shown;
        if (shown->record_count && !vb_is_user_shader_run(shown))
            return false;
        any |= shown->record_count > 0;
    }
    return any;
}

static struct vb_phrase summarise(const struct vb_report_model *model) {
    size_t devices = 0, runs = 0, software = 0;
    bool side_by_side = false;
    for (size_t i = 0; i < model->count; i++) {
        side_by_side |= model->devices[i].side_by_side;
        if (model->devices[i].earlier_driver)
            continue;
        devices++;
        runs += model->devices[i].history_count;
        software += model->devices[i].software;
    }
    return vb_phrase(
        "Vulkan compute on %zu device%s, from %zu run%s.%s%s", devices, devices == 1 ? "" : "s", runs,
        runs == 1 ? "" : "s", side_by_side ? " Drivers are side by side, the oldest first." : "",
        software ? " The figures of a software device describe a CPU, not a GPU, and are never ranked." : "");
}

// `index` is that of the device, if the chart has a drawing for each.
static void add_drawing(struct vb_document *document, const struct vb_report_model *model,
                        const struct vb_chart *chart, size_t index) {
    struct vb_text svg = {0}, gap = {0};
    char file_name[sizeof document->attachments.list->name];
    struct vb_phrase title = vb_chart_title(chart);
    struct vb_drawing drawing = {title.text, file_name};
    bool drawn = vb_chart_draw(chart, model, index, &svg, &gap);
    if (chart->of_all_devices) {
        VB_FORMAT(file_name, "%s.svg", chart->name);
    } else {
        VB_FORMAT(file_name, "%s-%zu.svg", chart->name, index + 1);
        drawing.device = chart->of_all_runs ? model->devices[index].name : model->devices[index].label;
        drawing.software = model->devices[index].software;
        drawing.one_of_several = model->count > 1;
    }
    drawing.svg = drawn ? vb_text_string(&svg) : NULL;
    drawing.gap = vb_text_string(&gap);
    document->backend->drawing(document, &drawing);
    vb_document_discard(document, &svg);
    vb_document_discard(document, &gap);
}

static bool has_drawing(const struct vb_report_model *model, const struct vb_chart *chart, size_t index) {
    if (chart->of_all_devices)
        return index == 0;
    return !chart->of_all_runs || !model->devices[index].earlier_driver;
}

static void add_chart(struct vb_document *document, const struct vb_report_model *model,
                      const struct vb_chart *chart) {
    size_t drawings = 0;
    for (size_t i = 0; i < model->count; i++)
        drawings += has_drawing(model, chart, i);
    struct vb_phrase anchor = vb_phrase("chart-%s", chart->name);
    vb_document_add(document,
                    (struct vb_block){drawings > 1 ? VB_WIDE_CHART : VB_CHART, .anchor = anchor.text});
    vb_document_add(document, (struct vb_block){VB_SUBHEADING, vb_chart_title(chart).text});
    vb_document_add(document, (struct vb_block){VB_PARAGRAPH, chart->caption});
    if (drawings > VB_FEW_DEVICES)
        vb_document_add(document, (struct vb_block){VB_FOLD, "A chart for each device", .count = drawings});
    for (size_t i = 0; i < model->count; i++)
        if (has_drawing(model, chart, i))
            add_drawing(document, model, chart, i);
    if (drawings > VB_FEW_DEVICES)
        vb_document_add(document, (struct vb_block){VB_FOLD_END});
    vb_document_add(document, (struct vb_block){VB_GROUP_END});
}

// A chart has no room for a run's conditions, so they come before all the charts.
static void add_chart_caveats(struct vb_document *document, const struct vb_report_model *model) {
    for (size_t i = 0; i < model->count; i++) {
        struct vb_phrase caveats = vb_show_run_caveats(&model->devices[i].shown);
        if (*caveats.text)
            vb_document_paragraph(document, VB_YELLOW, "The run shown for %s had %s.",
                                  model->devices[i].label, caveats.text);
    }
}

static void add_charts(struct vb_document *document, const struct vb_report_model *model, bool built_in) {
    struct vb_charts charts = built_in ? vb_charts_of(model) : (struct vb_charts){0};
    vb_charts_add_params(&charts, model);
    if (!charts.count)
        return;
    vb_document_add(document, (struct vb_block){VB_HEADING, "Charts", "charts"});
    add_chart_caveats(document, model);
    vb_document_add(document, (struct vb_block){VB_CHARTS});
    for (size_t i = 0; i < charts.count; i++)
        add_chart(document, model, &charts.list[i]);
    vb_document_add(document, (struct vb_block){VB_GROUP_END});
}

void vb_view_overview(struct vb_document *document, const struct vb_report_model *model) {
    static const struct vb_link short_names[] = {
        {"cards", "Cards"},
        {"headlines", "Headlines"},
        {"ceilings", "Ceilings"},
        {"limits", "Hardware limits"},
        {0},
    };
    // A report on a user's own shaders leaves out the sections that characterise a device.
    bool built_in = !has_only_user_shaders(model);
    struct vb_phrase summary = summarise(model);
    if (built_in)
        add_missing_vendors(&summary, model);
    const struct vb_cover cover = {
        .title = "vkbench results", .summary = summary.text, .generated = true, .invites_runs = built_in};

    struct vb_outline outline;
    vb_outline_begin(&outline, document);
    vb_overview_devices(document, model);
    vb_overview_cards(document, model);
    if (built_in) {
        vb_overview_headlines(document, model);
        vb_overview_findings(document, model);
    }
    vb_overview_runs(document, model);
    if (document->backend->drawing)
        add_charts(document, model, built_in);
    for (size_t i = 0; i < model->count; i++) {
        vb_view_ranking(document, &model->devices[i].shown, model->devices[i].label);
        vb_view_ceilings(document, &model->devices[i].shown, model->devices[i].label);
    }
    vb_overview_energy(document, model);
    vb_overview_cases(document, model);
    vb_outline_end(&outline, document, cover, short_names);
    if (built_in)
        vb_document_add(document, (struct vb_block){VB_INVITATION});
    vb_document_add(document, (struct vb_block){VB_DOCUMENT_END});
}
