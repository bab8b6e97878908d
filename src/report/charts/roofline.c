// Draws the f32 kernels under the device's own ceilings.
#include "findings/charted.h"
#include "report/charts/draw.h"
#include "report/headline.h"
#include "result/ceiling.h"
#include "result/id.h"

#include <math.h>

// Returns the FLOP/B of a matmul that moves each of its three matrices once.
static double matmul_intensity(const char *id) {
    double m = (double)vb_id_number(id, "m"), n = (double)vb_id_number(id, "n"),
           k = (double)vb_id_number(id, "k");
    return m * n * k > 0 ? 2 * m * n * k / (4 * (m * k + k * n + m * n)) : 0;
}

static void collect(const struct vb_result *result, const struct vb_roofline_series *kernel,
                    struct vb_series *series, struct vb_chart_gap *gap) {
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        double rate = vb_id_selects(record->id, kernel->cases) ? vb_gap_rate(gap, record) : 0;
        if (rate <= 0)
            continue;
        bool in_bytes = kernel->intensity > 0;
        double x = in_bytes ? kernel->intensity : matmul_intensity(record->id);
        struct vb_point point = {x, in_bytes ? rate * x : rate, vb_record_figure(record, NULL).spread,
                                 record};
        vb_series_add(series, point, gap);
    }
}

// Returns the figure that the headline of memory read shows, or 0.
static double find_bandwidth(const struct vb_result *result, struct vb_chart_gap *gap) {
    static const struct vb_headline read = {.cases = VB_ROOF_BANDWIDTH, .bandwidth = true};
    const struct vb_record *record = vb_headline_case(&read, result);
    if (!record)
        vb_gap_add(gap, "%s (not in the run)", read.cases);
    return record ? vb_gap_rate(gap, record) : 0;
}

// Returns the ceiling that the report measures the matmuls against, or 0.
static double find_peak(const struct vb_result *result, struct vb_chart_gap *gap) {
    const struct vb_record *matmul = vb_gap_case(gap, result, VB_ROOF_MATMULS);
    if (!matmul || !vb_gap_case(gap, result, VB_ROOF_PEAK))
        return 0;
    const struct vb_record *record = vb_ceiling_case(result, matmul);
    if (!record)
        vb_gap_add(gap, "the multiply-add ceiling (no case of %.*s was large enough to fill the device)",
                   (int)vb_id_kernel_length(VB_ROOF_PEAK), VB_ROOF_PEAK);
    return record ? vb_gap_rate(gap, record) : 0;
}

static void draw_roof(struct vb_svg *svg, const struct vb_scale *x, const struct vb_scale *y,
                      double bandwidth, double peak) {
    double start = fmax(x->low, y->low / bandwidth), top = vb_scale_place(y, peak);
    struct vb_text path = {0};
    vb_svg_point(&path, false, vb_scale_place(x, start), vb_scale_place(y, start * bandwidth));
    vb_svg_point(&path, true, vb_scale_place(x, peak / bandwidth), top);
    vb_svg_point(&path, true, VB_SVG_RIGHT, top);
    vb_svg_group(svg, (struct vb_marker){VB_COLOURS - 1});
    vb_svg_path(svg, VB_SOLID_LINE, &path);
    vb_svg_group_end(svg);
}

bool vb_draw_roofline(struct vb_svg *svg, struct vb_chart_job *job) {
    double bandwidth = find_bandwidth(&job->device->shown, &job->gap);
    double peak = find_peak(&job->device->shown, &job->gap);
    if (bandwidth <= 0 || peak <= 0)
        return false;
    struct vb_scale x = {"Arithmetic intensity (FLOP/B)", VB_DECADES, VB_AMOUNT};
    struct vb_scale y = {"Rate (FLOP/s)", VB_DECADES, VB_AMOUNT};
    struct vb_series series[VB_COUNT(vb_roofline_series)];
    for (size_t i = 0; i < VB_COUNT(vb_roofline_series); i++) {
        series[i] = (struct vb_series){vb_roofline_series[i].name, &x, &y, "FLOP/s", {i, .hollow = i == 1},
                                       .scattered = true};
        collect(&job->device->shown, &vb_roofline_series[i], &series[i], &job->gap);
    }
    vb_scale_include(&x, peak / bandwidth / 2);
    vb_scale_include(&x, peak / bandwidth * 2);
    vb_scale_include(&y, peak / 2);
    vb_scale_include(&y, peak * 1.2);
    vb_svg_heading(svg, vb_phrase("The f32 roof: %s and %s", vb_show_si(bandwidth, "B/s").text,
                                  vb_show_si(peak, "FLOP/s").text)
                            .text);
    vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
    svg->y += 4;
    vb_scales_draw(svg, &x, &y, 220);
    draw_roof(svg, &x, &y, bandwidth, peak);
    for (size_t i = 0; i < VB_COUNT(vb_roofline_series); i++) {
        vb_series_draw(svg, &series[VB_COUNT(vb_roofline_series) - 1 - i]); // the first ends up on top
        if (series[i].drawn)
            vb_svg_legend(svg, series[i].marker, series[i].name);
    }
    return true;
}
