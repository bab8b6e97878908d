// The headline figures side by side: as rates, and as shares of each device's own ceiling.
#include "findings/ceiling.h"
#include "findings/finding.h"
#include "report/document/parts.h"
#include "report/headline.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

// Of the hardware devices.
struct ranking {
    const struct vb_headline *headline;
    struct vb_figure first, second; // their medians are rates or shares
};

struct board {
    bool shares;
    struct ranking rankings[VB_MAX_HEADLINES];
};

// It has no rounds if there is no figure.
static struct vb_figure score(const struct vb_result *result, const struct vb_record *record, bool share) {
    if (!record)
        return (struct vb_figure){0};
    struct vb_figure figure = vb_record_figure(record, NULL);
    figure.median = vb_record_rate(record);
    if (share) {
        const struct vb_record *ceiling = vb_ceiling_case(result, record);
        struct vb_figure bound = ceiling ? vb_record_figure(ceiling, NULL) : (struct vb_figure){0};
        figure = (struct vb_figure){.median = vb_ceiling_share(result, record),
                                    .spread = hypot(figure.spread, bound.spread),
                                    .rounds = VB_MIN(figure.rounds, bound.rounds),
                                    .drifting = figure.drifting || bound.drifting,
                                    .by_host = figure.by_host || bound.by_host};
    }
    return figure.median > 0 && isfinite(figure.median) ? figure : (struct vb_figure){0};
}

static struct ranking rank(const struct vb_report_model *model, const struct vb_headline *headline,
                           bool share) {
    struct ranking ranking = {headline};
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        if (model->devices[i].software)
            continue;
        struct vb_figure figure = score(result, vb_headline_case(headline, result), share);
        if (figure.median > ranking.first.median) {
            ranking.second = ranking.first;
            ranking.first = figure;
        } else if (figure.median > ranking.second.median) {
            ranking.second = figure;
        }
    }
    return ranking;
}

static struct vb_cell title(const void *context, size_t figure) {
    const struct board *board = context;
    const struct vb_headline *headline = board->rankings[figure].headline;
    struct vb_cell cell = vb_cell_text("%s", headline->label);
    cell.note = board->shares ? headline->ceiling : NULL;
    return cell;
}

static struct vb_cell figure_cell(const void *context, size_t index,
                                  const struct vb_report_model_device *device) {
    const struct board *board = context;
    const struct ranking *ranking = &board->rankings[index];
    const struct vb_record *record = vb_headline_case(ranking->headline, &device->shown);
    if (!record || vb_record_rate(record) <= 0)
        return vb_cell_missing(record);
    struct vb_figure figure = score(&device->shown, record, board->shares);
    if (!figure.rounds)
        return vb_cell_gap("no ceiling",
                           "the run did not measure the ceiling at a size that bounds this case");
    struct vb_cell cell = {.number = true, .value = figure.median, .case_id = record->id};
    VB_COPY(cell.text, (board->shares ? vb_show_share(figure.median) : vb_show_rate(record)).text);
    vb_cell_noise(&cell, figure);
    if (!board->shares && vb_headline_is_rising(ranking->headline, &device->shown, record)) {
        size_t used = strlen(cell.noise.text);
        vb_format(cell.noise.text + used, sizeof cell.noise.text - used, ", still rising");
    }
    bool ranked = !device->software && ranking->second.rounds;
    if (board->shares)
        cell.bar = fmin(figure.median, 1);
    else if (ranked)
        cell.bar = figure.median / ranking->first.median;
    if (ranked && figure.median == ranking->first.median && vb_figures_differ(figure, ranking->second))
        cell.tag = "best";
    return cell;
}

static void add_board(struct vb_document *document, const char *label, bool shares) {
    struct board board = {.shares = shares};
    struct vb_matrix matrix = {.label = label, .context = &board, .title = title, .cell = figure_cell};
    for (size_t i = 0; i < VB_MAX_HEADLINES && vb_headlines[i].label; i++)
        if (!shares || vb_headlines[i].ceiling)
            board.rankings[matrix.figures++] = rank(document->model, &vb_headlines[i], shares);
    vb_document_matrix(document, &matrix);
}

void vb_document_headlines(struct vb_document *document) {
    document->form->heading(document, "headlines", "Headline figures");
    document->form->paragraph(
        document,
        "A bandwidth is from the largest working set that ran, and any other rate from the fastest case. "
        "± is half the interquartile range of the rounds; above ±2.5% a figure is noisy. "
        "A drifting one changed during the run.");
    if (document->model->count > 1)
        document->form->paragraph(document, "Only hardware is ranked, and \"best\" needs a lead beyond the "
                                            "noise. Devices may reach a figure in different cases.");
    add_board(document, "Headline figures", false);
}

void vb_document_shares(struct vb_document *document) {
    document->form->heading(document, "ceilings", "Share of each device's own ceiling");
    document->form->paragraph(
        document,
        "How close a kernel comes to what the same device did at best in the same run. This compares "
        "fairly across vendors and sizes of device. Both are measured, so noise can put a share above 100%.");
    add_board(document, "Shares of the ceilings", true);
}
