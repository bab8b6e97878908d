#include "report/charts/draw.h"
#include "report/costs.h"
#include "report/variant_labels.h"
#include "result/legacy.h"
#include "result/store.h"

#include <string.h>

// The sweeps that the kernels declare come after the first of these.
static const struct vb_chart fixed_charts[] = {
    {"first-call", "Where a first call's time goes",
     "A new process, with every cache cold, from opening the loader until a small product is back on the "
     "host. Some drivers put off compiling until the first submit.",
     .draw = vb_draw_first_call, .of_all_devices = true},
    {"first-call-steps", "A first call, step by step",
     "Each bar starts where the one before ends. The steps are medians, so their sum is near the total.",
     .draw = vb_draw_first_call_steps},
    {"kernels", "Pipeline, dispatch and execution", "For the smallest case of each kernel. " VB_COSTS_LEGEND,
     .draw = vb_draw_kernels},
    {"offload", "Offload break-even",
     "Above 1x the device beats a plain C loop on one thread, or the BLAS that a panel names. The whole "
     "job allocates, uploads, dispatches and downloads.",
     .draw = vb_draw_offload},
    {"roofline", "Roofline",
     "The roof is the measured memory read and multiply-add rates. Bytes are the least that a kernel must "
     "move, and one whose data fit in a cache can be above the slope.",
     .draw = vb_draw_roofline},
    {"history", "History",
     "Each line is one case throughout, and higher is faster. A mark may be for any case of its run. "
     "Where runs share a column, the line is their median and the shading their range.",
     .draw = vb_draw_history, .of_all_runs = true},
};

// A name from a file becomes the name of a file, so it is reduced to harmless characters.
static void add_sweep(struct vb_charts *charts, const struct vb_sweep_chart *sweep) {
    struct vb_chart chart = {.title = sweep->title,
                             .caption = sweep->caption,
                             .draw = vb_draw_sweep,
                             .sweep = sweep,
                             .of_all_devices = !sweep->by[0]};
    if (sweep->by[0])
        chart.draw = sweep->along[0] ? vb_draw_variant_lines : vb_draw_variant_bars;
    struct vb_text name = {0};
    vb_path_add_slug(&name, sweep->name);
    VB_COPY(chart.name, vb_text_string(&name));
    vb_text_free(&name);
    for (size_t i = 0; i < charts->count; i++)
        if (!strcmp(charts->list[i].name, chart.name))
            return;
    size_t at = 1;
    while (charts->list[at].sweep && charts->list[at].sweep->position <= sweep->position)
        at++;
    memmove(&charts->list[at + 1], &charts->list[at], (charts->count - at) * sizeof chart);
    charts->list[at] = chart;
    charts->count++;
}

struct vb_charts vb_charts_of(const struct vb_report_model *model) {
    struct vb_charts charts = {.count = VB_COUNT(fixed_charts)};
    memcpy(charts.list, fixed_charts, sizeof fixed_charts);
    for (size_t d = 0; d < model->count; d++) {
        struct vb_traits traits = vb_result_traits(&model->devices[d].shown);
        for (size_t i = 0;
             i < traits.charts.count && charts.count < VB_COUNT(charts.list) - VB_MAX_PARAM_CHARTS; i++)
            add_sweep(&charts, &traits.charts.list[i]);
    }
    return charts;
}

static bool has_param(const struct vb_charts *charts, const char *param) {
    for (size_t i = 0; i < charts->count; i++)
        if (charts->list[i].param && !strcmp(charts->list[i].param, param))
            return true;
    return false;
}

void vb_charts_add_params(struct vb_charts *charts, const struct vb_report_model *model) {
    size_t added = 0;
    for (size_t d = 0; d < model->count; d++) {
        const char *params[VB_MAX_PARAM_CHARTS];
        size_t count = vb_swept_params(&model->devices[d].shown, params, VB_COUNT(params));
        for (size_t i = 0; i < count && added < VB_MAX_PARAM_CHARTS; i++) {
            if (has_param(charts, params[i]))
                continue;
            struct vb_chart *chart = &charts->list[charts->count++];
            *chart = (struct vb_chart){
                .title = "Sweep of",
                .caption =
                    "Each line is one variant, at one value of any other parameter. It shows the rate if "
                    "--flops or --bytes gives one, and otherwise the time.",
                .draw = vb_draw_param,
                .param = params[i],
            };
            // Two parameters may differ only in case, which file names cannot be relied on to do.
            VB_FORMAT(chart->name, "parameter-%zu", ++added);
        }
    }
}

struct vb_phrase vb_chart_title(const struct vb_chart *chart) {
    return chart->param ? vb_phrase("%s %s", chart->title, chart->param) : vb_phrase("%s", chart->title);
}

bool vb_chart_draw(const struct vb_chart *chart, const struct vb_report_model *model, size_t device,
                   struct vb_text *out, struct vb_text *gap) {
    struct vb_chart_job job = {chart->sweep, model, .title = chart->title, .notes = gap,
                               .param = chart->param};
    job.device = chart->of_all_devices ? NULL : &model->devices[device];
    // A chart of all the runs is not of one driver, so it must not have that in its label.
    struct vb_report_model_device whole;
    if (job.device && job.device->side_by_side && chart->of_all_runs) {
        whole = *job.device;
        VB_COPY(whole.label, whole.name);
        job.device = &whole;
    }
    struct vb_svg svg = {0};
    bool drawn = chart->draw(&svg, &job);
    vb_gap_describe(&job.gap, NULL, gap);
    if (drawn)
        vb_svg_write(&svg, out,
                     job.device ? vb_phrase("%s: %s", job.title, job.device->label).text : job.title);
    vb_text_free(&svg.body);
    return drawn;
}
