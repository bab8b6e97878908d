#include "report/costs.h"

const struct vb_cost_kind vb_costs[VB_COST_COUNT] = {
    [VB_COST_PIPELINE] = {"pipeline", "Pipeline", "pipeline"},
    [VB_COST_FIRST_DISPATCH] = {"first dispatch", "First dispatch", "first_dispatch"},
    [VB_COST_DISPATCH] = {"dispatch", "Dispatch", "submit", .added = "record"},
    [VB_COST_ROUND_TRIP] = {"round trip", "Round trip", "round_trip"},
    [VB_COST_EXECUTION] = {"execution", "Execution", "execute"},
};

bool vb_record_has_costs(const struct vb_record *record) {
    return !strcmp(record->primary, vb_costs[VB_COST_EXECUTION].metric);
}

struct vb_figure vb_cost_figure(const struct vb_record *record, enum vb_cost cost) {
    if (!vb_record_has_costs(record))
        return (struct vb_figure){0};
    struct vb_figure figure = vb_record_figure(record, vb_costs[cost].metric);
    if (!figure.rounds || !vb_costs[cost].added)
        return figure;
    double sum = figure.median + vb_record_figure(record, vb_costs[cost].added).median;
    return (struct vb_figure){.median = sum, .rounds = 1};
}

struct vb_cell vb_cell_cost(const struct vb_record *record, enum vb_cost cost) {
    struct vb_figure figure = vb_cost_figure(record, cost);
    if (figure.rounds && !vb_costs[cost].added)
        return vb_cell_metric(record, vb_costs[cost].metric);
    return vb_cell_figure(figure.rounds, vb_show_time(figure.median).text, figure.median);
}
