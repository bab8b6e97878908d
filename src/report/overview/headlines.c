// The headline figures side by side: as rates, and as shares of each device's own ceiling.
#include "findings/finding.h"
#include "report/conditions.h"
#include "report/headline.h"
#include "report/overview/parts.h"
#include "result/ceiling.h"

#include <math.h>

// The two best hardware devices at one headline. The medians are rates or shares.
struct leaders {
    const struct vb_headline *headline;
    struct vb_figure first, second;
};

struct headline_table {
    bool shares;
    struct leaders leaders[VB_MAX_TRAITS];
    struct vb_phrase note; // of the last cell
};

// Returns the case's rate, or its share of the ceiling, as a figure. That has no rounds if there is none.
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

static struct leaders find_leaders(const struct vb_report_model *model, const struct vb_headline *headline,
                                   bool share) {
    struct leaders leaders = {headline};
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        if (model->devices[i].software)
            continue;
        struct vb_figure figure = score(result, vb_headline_case(headline, result), share);
        if (figure.median > leaders.first.median) {
            leaders.second = leaders.first;
            leaders.first = figure;
        } else if (figure.median > leaders.second.median) {
            leaders.second = figure;
        }
    }
    return leaders;
}

static struct vb_cell figure_cell(void *context, size_t index, const struct vb_report_model_device *device) {
    struct headline_table *table = context;
    const struct leaders *leaders = &table->leaders[index];
    const struct vb_record *record = vb_headline_case(leaders->headline, &device->shown);
    if (!record || vb_record_rate(record) <= 0)
        return vb_cell_missing(record);
    struct vb_figure figure = score(&device->shown, record, table->shares);
    if (!figure.rounds)
        return vb_cell_gap("no ceiling",
                           "the run did not measure the ceiling at a size that bounds this case");
    struct vb_cell cell = table->shares ? vb_cell_share(figure.median) : vb_cell_rate(record);
    table->note = vb_show_case(record);
    vb_phrase_join(&table->note, "; ", vb_show_case_conditions(&device->shown, record).text);
    cell.note = table->note.text;
    vb_cell_set_noise(&cell, figure);
    if (!table->shares && vb_headline_is_rising(leaders->headline, &device->shown, record))
        VB_EXTEND(cell.noise.text, ", still rising");
    bool ranked = !device->software && leaders->second.rounds;
    if (table->shares)
        cell.bar = fmin(figure.median, 1);
    else if (ranked)
        cell.bar = figure.median / leaders->first.median;
    if (ranked && figure.median == leaders->first.median && vb_figures_differ(figure, leaders->second))
        cell.tag = "best";
    if (vb_ran_throttled(record))
        cell.tag = cell.tag ? "best, throttled" : "throttled";
    return cell;
}

static void add_table(struct vb_document *document, const struct vb_report_model *model, const char *label,
                      bool shares) {
    struct headline_table table = {.shares = shares};
    struct vb_column titles[VB_MAX_TRAITS];
    size_t count = 0;
    struct vb_headlines headlines = {0};
    for (size_t i = 0; i < model->count; i++)
        vb_headlines_add(&headlines, &model->devices[i].shown);
    for (size_t i = 0; i < headlines.count; i++) {
        const struct vb_headline *headline = headlines.list[i];
        if (shares && !headline->ceiling[0])
            continue;
        titles[count] = (struct vb_column){headline->label, .note = shares ? headline->ceiling : NULL};
        table.leaders[count++] = find_leaders(model, headline, shares);
    }
    if (!count)
        vb_document_paragraph(document, VB_PLAIN, "No case of these runs gives such a figure.");
    else
        vb_overview_matrix(document, model,
                           &(struct vb_matrix){label, titles, count, .context = &table, .cell = figure_cell});
}

void vb_overview_headlines(struct vb_document *document, const struct vb_report_model *model) {
    vb_document_add(document, (struct vb_block){VB_HEADING, "Headline figures", "headlines"});
    vb_document_paragraph(
        document, VB_PLAIN,
        "A bandwidth is from the largest working set that ran, and any other rate from the "
        "fastest case. +- is half the interquartile range of the rounds; above +-2.5%% a figure "
        "is noisy. A drifting one changed during the run.");
    if (model->count > 1)
        vb_document_paragraph(
            document, VB_PLAIN,
            "Only hardware is ranked, and \"best\" needs a lead beyond the noise. Devices may "
            "reach a figure in different cases.");
    add_table(document, model, "Headline figures", false);

    vb_document_add(document,
                    (struct vb_block){VB_HEADING, "Share of each device's own ceiling", "ceilings"});
    vb_document_paragraph(
        document, VB_PLAIN,
        "How close a kernel comes to what the same device did at best in the same run. This "
        "compares fairly across vendors and sizes of device. Both are measured, so noise can "
        "put a share above 100%%.");
    add_table(document, model, "Shares of the ceilings", true);
}
