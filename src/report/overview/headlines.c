// The headline figures side by side: as rates, and as shares of each device's own ceiling and of its
// hardware's limit.
#include "findings/finding.h"
#include "report/conditions.h"
#include "report/headline.h"
#include "report/overview/parts.h"
#include "result/ceiling.h"

#include <math.h>
#include <stdlib.h>

// The two best hardware devices in one case of a headline. The medians are rates or shares.
struct leaders {
    const struct vb_headline *headline;
    struct vb_headline_entry ranked_on;
    size_t ranked, hardware; // the devices that are ranked on that case, and those that have any figure
    bool any_case;           // a device is ranked on that case even if another gives its own figure
    struct vb_figure first, second;
};

enum headline_measure { AS_RATE, OF_CEILING, OF_LIMIT };

struct headline_table {
    enum headline_measure measure;
    struct leaders leaders[VB_MAX_TRAITS];
    struct vb_phrase note, tag; // of the last cell
};

// Returns the case's rate, or a share, as a figure. That has no rounds if there is none.
static struct vb_figure score(const struct vb_headline *headline, const struct vb_result *result,
                              const struct vb_record *record, enum headline_measure measure) {
    if (!record)
        return (struct vb_figure){0};
    struct vb_figure figure = vb_record_figure(record, NULL);
    figure.median = vb_record_rate(record);
    if (measure == OF_LIMIT) {
        double limit = vb_headline_limit(headline, &result->header.device);
        figure.median = limit > 0 ? figure.median / limit : 0;
    } else if (measure == OF_CEILING) {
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

// Returns the device's record of the case that is ranked, or NULL if the device takes no part.
static const struct vb_record *ranked_case(const struct leaders *leaders,
                                           const struct vb_report_model_device *device) {
    if (device->software || !leaders->ranked_on.record)
        return NULL;
    struct vb_headline_entry own = vb_headline_entry(leaders->headline, &device->shown);
    if (own.work == leaders->ranked_on.work)
        return own.record;
    return leaders->any_case ? vb_same_work(&device->shown, leaders->ranked_on.work) : NULL;
}

static void rank_devices(struct leaders *leaders, const struct vb_report_model *model,
                         enum headline_measure measure) {
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        struct vb_figure figure =
            score(leaders->headline, &device->shown, ranked_case(leaders, device), measure);
        leaders->ranked += figure.rounds > 0;
        if (figure.median > leaders->first.median) {
            leaders->second = leaders->first;
            leaders->first = figure;
        } else if (figure.median > leaders->second.median) {
            leaders->second = figure;
        }
    }
}

// Devices are ranked on one case. Where the figure is a device's fastest case, that is the case of the
// highest figure, if another device measured it too. Otherwise it is the case that gives the most devices
// their figure. `entries` has room for every device.
static struct leaders find_leaders(const struct vb_report_model *model, const struct vb_headline *headline,
                                   enum headline_measure measure, struct vb_headline_entry *entries) {
    struct leaders leaders = {headline, .any_case = true};
    double highest = 0;
    for (size_t i = 0; i < model->count; i++) {
        struct vb_headline_entry entry = vb_headline_entry(headline, &model->devices[i].shown);
        double figure = score(headline, &model->devices[i].shown, entry.record, measure).median;
        if (model->devices[i].software || figure <= 0)
            continue;
        entries[leaders.hardware++] = entry;
        if (figure > highest) {
            highest = figure;
            leaders.ranked_on = entry;
        }
    }
    if (!headline->bandwidth)
        rank_devices(&leaders, model, measure);
    if (leaders.ranked < 2) {
        leaders = (struct leaders){headline, vb_headline_commonest(entries, leaders.hardware),
                                   .hardware = leaders.hardware};
        rank_devices(&leaders, model, measure);
    }
    return leaders;
}

// Gives the cell its bar and its tag, and adds to the table's note if the figure is not the one that is
// ranked.
static void add_rank(struct vb_cell *cell, struct headline_table *table, const struct leaders *leaders,
                     const struct vb_report_model_device *device, const struct vb_record *own) {
    if (device->software || leaders->hardware < 2)
        return;
    const struct vb_record *record = ranked_case(leaders, device);
    struct vb_figure figure = score(leaders->headline, &device->shown, record, table->measure);
    if (!figure.rounds || leaders->ranked < 2) {
        vb_phrase_join(&table->note, "; ", "not ranked, since it is not the others' case");
        return;
    }
    if (table->measure == AS_RATE)
        cell->bar = figure.median / leaders->first.median;
    if (record != own) {
        struct vb_cell shown =
            table->measure == AS_RATE ? vb_cell_rate(record) : vb_cell_share(figure.median);
        VB_EXTEND(table->note.text, "; ranked by its %s in %s", shown.text, vb_show_case(record).text);
    } else if (figure.median == leaders->first.median && vb_figures_differ(figure, leaders->second)) {
        VB_COPY(table->tag.text, "best");
        if (leaders->ranked < leaders->hardware)
            VB_EXTEND(table->tag.text, " of %zu", leaders->ranked);
    }
}

static struct vb_cell no_limit_cell(const struct vb_headline *headline, const struct vb_device_info *device) {
    const char *reason = "";
    if (!strcmp(headline->limit, "f32"))
        reason = device->hardware.f32_unknown;
    else if (!strcmp(headline->limit, "bandwidth"))
        reason = device->hardware.bandwidth_unknown;
    return vb_cell_gap("no limit", *reason ? reason : "the file does not give this limit");
}

// Says what a share of the hardware's limit is a share of, and why it may mislead.
static struct vb_phrase describe_limit(const struct vb_headline *headline, const struct vb_result *result,
                                       const struct vb_record *record) {
    double limit = vb_headline_limit(headline, &result->header.device);
    struct vb_phrase words =
        vb_phrase("of %s", vb_show_si(limit, vb_phrase("%s/s", record->work_unit).text).text);
    if (!vb_headline_fills_device(headline, record))
        VB_EXTEND(words.text, ", in a case too small to fill the device");
    else if (!strcmp(headline->limit, "bandwidth") && vb_headline_may_be_cached(headline, result, record))
        VB_EXTEND(words.text, ", in a case that caches may serve");
    return words;
}

static struct vb_cell figure_cell(void *context, size_t index, const struct vb_report_model_device *device) {
    struct headline_table *table = context;
    const struct leaders *leaders = &table->leaders[index];
    const struct vb_record *record = vb_headline_case(leaders->headline, &device->shown);
    if (!record || vb_record_rate(record) <= 0)
        return vb_cell_missing(record);
    struct vb_figure figure = score(leaders->headline, &device->shown, record, table->measure);
    bool shares = table->measure != AS_RATE;
    if (!figure.rounds && table->measure == OF_LIMIT)
        return no_limit_cell(leaders->headline, &device->shown.header.device);
    if (!figure.rounds)
        return vb_cell_gap("no ceiling",
                           "the run did not measure the ceiling at a size that bounds this case");
    struct vb_cell cell = shares ? vb_cell_share(figure.median) : vb_cell_rate(record);
    table->note = (struct vb_phrase){""};
    if (table->measure == OF_LIMIT)
        table->note = describe_limit(leaders->headline, &device->shown, record);
    vb_phrase_join(&table->note, "; ", vb_show_case(record).text);
    vb_phrase_join(&table->note, "; ", vb_show_case_conditions(&device->shown, record).text);
    cell.note = table->note.text;
    vb_cell_set_noise(&cell, figure);
    if (!shares && vb_headline_is_rising(leaders->headline, &device->shown, record))
        VB_EXTEND(cell.noise.text, ", still rising");
    if (shares)
        cell.bar = fmin(figure.median, 1);
    table->tag = (struct vb_phrase){""};
    add_rank(&cell, table, leaders, device, record);
    if (vb_ran_throttled(record))
        vb_phrase_join(&table->tag, ", ", "throttled");
    cell.tag = *table->tag.text ? table->tag.text : NULL;
    return cell;
}

static bool some_device_has_limit(const struct vb_report_model *model, const struct vb_headline *headline) {
    for (size_t i = 0; i < model->count; i++)
        if (vb_headline_limit(headline, &model->devices[i].shown.header.device) > 0)
            return true;
    return false;
}

// Returns the headlines of all the devices that can be measured in this way.
static struct vb_headlines collect_headlines(const struct vb_report_model *model,
                                             enum headline_measure measure) {
    struct vb_headlines all = {0}, kept = {0};
    for (size_t i = 0; i < model->count; i++)
        vb_headlines_add(&all, &model->devices[i].shown);
    for (size_t i = 0; i < all.count; i++) {
        if (measure == OF_CEILING && !all.list[i]->ceiling[0])
            continue;
        if (measure == OF_LIMIT && !some_device_has_limit(model, all.list[i]))
            continue;
        kept.list[kept.count++] = all.list[i];
    }
    return kept;
}

static void add_table(struct vb_document *document, const struct vb_report_model *model, const char *label,
                      enum headline_measure measure) {
    struct headline_table table = {.measure = measure};
    struct vb_column titles[VB_MAX_TRAITS];
    size_t count = 0;
    struct vb_headline_entry *entries = calloc(model->count + 1, sizeof *entries);
    if (!entries) {
        document->text.failed = true;
        return;
    }
    struct vb_headlines headlines = collect_headlines(model, measure);
    for (size_t i = 0; i < headlines.count; i++) {
        const struct vb_headline *headline = headlines.list[i];
        titles[count] =
            (struct vb_column){headline->label, .note = measure == OF_CEILING ? headline->ceiling : NULL};
        table.leaders[count++] = find_leaders(model, headline, measure, entries);
    }
    free(entries);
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
            "Only hardware is ranked, and only on the same case. \"best\" needs a lead beyond the noise.");
    add_table(document, model, "Headline figures", AS_RATE);

    vb_document_add(document,
                    (struct vb_block){VB_HEADING, "Share of each device's own ceiling", "ceilings"});
    vb_document_paragraph(
        document, VB_PLAIN,
        "How close a kernel comes to what the same device did at best in the same run. This "
        "compares fairly across vendors and sizes of device. Both are measured, so noise can "
        "put a share above 100%%.");
    add_table(document, model, "Shares of the ceilings", OF_CEILING);

    if (!collect_headlines(model, OF_LIMIT).count)
        return;
    vb_document_add(document, (struct vb_block){VB_HEADING, "Share of the hardware's limit", "limits"});
    vb_document_paragraph(
        document, VB_PLAIN,
        "A limit is not measured. It is worked out from the device's units, buses and top clocks, and a "
        "healthy device stays somewhat below it.");
    add_table(document, model, "Shares of the hardware's limits", OF_LIMIT);
}
