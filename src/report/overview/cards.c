// How far the cards of one model differ, and which of them are slower than their peers.
#include "base/stats.h"
#include "report/conditions.h"
#include "report/headline.h"
#include "report/overview/parts.h"
#include "report/peers.h"

#include <stdlib.h>

// The cards of one model. The arrays have room for all the devices of the report.
struct card_group {
    const struct vb_report_model_device **devices;
    struct vb_peer *peers;
    struct vb_headline_entry *entries;
    double *rates;
    size_t count;
};

static struct vb_phrase card_name(const struct vb_report_model_device *device) {
    return vb_phrase("card %s", device->card);
}

static void add_rate(struct vb_document *document, double rate, const struct vb_record *record,
                     const struct vb_report_model_device *device) {
    struct vb_cell cell =
        vb_cell_figure(true, vb_show_si(rate, vb_phrase("%s/s", record->work_unit).text).text, rate);
    struct vb_phrase name = device ? card_name(device) : vb_phrase("%s", "");
    cell.note = device ? name.text : NULL;
    vb_table_add(document, cell);
}

// Returns the headline's case that gives the figure on the most cards, or an entry with no record.
static struct vb_headline_entry common_case(const struct card_group *group,
                                            const struct vb_headline *headline) {
    for (size_t i = 0; i < group->count; i++)
        group->entries[i] = vb_headline_entry(headline, group->peers[i].result);
    return vb_headline_commonest(group->entries, group->count);
}

// Fills the group's rates with those of the cards that measured this work, and returns their number.
static size_t collect_rates(const struct card_group *group, uint64_t work, size_t *slowest, size_t *fastest) {
    size_t count = 0;
    double low = 0, high = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct vb_record *record = vb_same_work(group->peers[i].result, work);
        if (!record)
            continue;
        double rate = vb_record_rate(record);
        if (!count || rate < low) {
            low = rate;
            *slowest = i;
        }
        if (!count || rate > high) {
            high = rate;
            *fastest = i;
        }
        group->rates[count++] = rate;
    }
    return count;
}

static void add_spreads(struct vb_document *document, const struct card_group *group) {
    static const struct vb_column columns[] = {
        {"Figure"},
        {"Cards", .number = true},
        {"Slowest", .number = true},
        {"Median", .number = true},
        {"Fastest", .number = true},
        {"Range", .number = true},
    };
    struct vb_headlines headlines = {0};
    for (size_t i = 0; i < group->count; i++)
        vb_headlines_add(&headlines, group->peers[i].result);
    bool begun = false;
    for (size_t h = 0; h < headlines.count; h++) {
        struct vb_headline_entry common = common_case(group, headlines.list[h]);
        size_t slowest = 0, fastest = 0;
        size_t count = common.record ? collect_rates(group, common.work, &slowest, &fastest) : 0;
        if (count < VB_LEAST_PEERS)
            continue;
        if (!begun)
            vb_table_begin(document, (struct vb_table){VB_TABLE_COLUMNS, "Spread of the cards", columns,
                                                       VB_COUNT(columns)});
        begun = true;
        double median = vb_median(group->rates, count); // This also sorts them.
        double range = (group->rates[count - 1] - group->rates[0]) / median;
        struct vb_phrase id = vb_show_case(common.record);
        vb_table_add(document, vb_cell_title(&(struct vb_column){headlines.list[h]->label, .note = id.text}));
        vb_table_add(document, vb_cell_figure(true, vb_phrase("%zu", count).text, (double)count));
        add_rate(document, group->rates[0], common.record, group->devices[slowest]);
        add_rate(document, median, common.record, NULL);
        add_rate(document, group->rates[count - 1], common.record, group->devices[fastest]);
        vb_table_add(document, vb_cell_figure(true, vb_show_spread(range).text, range));
    }
    if (begun)
        document->backend->table_end(document);
}

static const struct vb_outcome_words standing_words = {"another output", "slower than its peers",
                                                       "not slower"};

static void add_card(struct vb_document *document, const struct vb_report_model_device *device,
                     const struct vb_peer *peer) {
    struct vb_text note = {0};
    if (peer->mean_ratio <= 0)
        vb_text_add(&note, "It has no case that %d cards measured alike.", VB_LEAST_PEERS);
    vb_describe_assessment(&note, &peer->assessment);
    struct vb_cell standing = vb_cell_outcome(&peer->assessment, standing_words);
    struct vb_cell name = vb_cell_text(card_name(device).text);
    struct vb_cell driver = vb_cell_text(device->shown.header.device.driver);
    struct vb_phrase labels = vb_show_labels(&device->shown.header);
    struct vb_phrase host = vb_phrase("host: %s", device->shown.header.host.cpu);
    standing.note = note.length ? vb_text_string(&note) : NULL;
    name.note = *labels.text ? labels.text : NULL;
    driver.note = *device->shown.header.host.cpu ? host.text : NULL;
    vb_table_add(document, name);
    vb_table_add(document, driver);
    struct vb_cell ratio = vb_cell_ratio(peer->mean_ratio);
    if (!ratio.gap)
        VB_EXTEND(ratio.text, "x the time");
    vb_table_add(document, ratio);
    vb_table_add(document, vb_cell_counts(&peer->assessment));
    vb_table_add(document, standing);
    vb_document_discard(document, &note);
}

// Names the cards that are slower, and says how many are in doubt.
static void add_conclusion(struct vb_document *document, const struct card_group *group) {
    struct vb_text text = {0};
    size_t slower = 0, undecided = 0, broken = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct vb_assessment *assessment = &group->peers[i].assessment;
        broken += assessment->broken > 0;
        undecided += !assessment->slower && vb_assessment_is_undecided(assessment);
        if (!assessment->slower)
            continue;
        size_t cases = assessment->judged + assessment->undecided;
        vb_text_add(&text, "%sCard %s is slower than its peers in %zu of %zu case%s, at worst %s.",
                    slower++ ? " " : "", group->devices[i]->card, assessment->slower, cases,
                    cases == 1 ? "" : "s", vb_show_example(&assessment->slowest).text);
    }
    if (!slower && undecided < group->count)
        vb_text_add(&text, "No card%s is slower than its peers.", undecided ? " that could be judged" : "");
    if (undecided)
        vb_text_add(&text, "%s%zu of the cards could not be judged.", text.length ? " " : "", undecided);
    if (broken)
        vb_text_add(&text, " %zu of the cards had wrong or failed cases.", broken);
    vb_document_add(document, (struct vb_block){VB_PARAGRAPH, vb_text_string(&text),
                                                .style = slower ? VB_RED : VB_PLAIN});
    vb_document_discard(document, &text);
}

static void add_group(struct vb_document *document, struct card_group *group) {
    static const struct vb_column columns[] = {{"Card"},
                                               {"Driver"},
                                               {"Mean ratio", .number = true},
                                               {"Cases"},
                                               {"Against its peers", .role = VB_COLUMN_TRAILING}};
    struct vb_error error;
    for (size_t i = 0; i < group->count; i++)
        group->peers[i] = (struct vb_peer){&group->devices[i]->shown};
    if (!vb_peers_judge(group->peers, group->count, &error)) {
        document->text.failed = true;
        return;
    }
    struct vb_phrase title =
        vb_phrase("%s: %zu cards", group->peers->result->header.device.name, group->count);
    vb_document_add(document, (struct vb_block){VB_SUBHEADING, title.text});
    add_conclusion(document, group);
    add_spreads(document, group);
    vb_document_paragraph(document, VB_PLAIN,
                          "A card's mean ratio is the geometric mean of its times over the median card's.");
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, title.text, columns, VB_COUNT(columns)});
    for (size_t i = 0; i < group->count; i++)
        add_card(document, group->devices[i], &group->peers[i]);
    document->backend->table_end(document);
}

static int model_order(const void *left, const void *right) {
    const struct vb_report_model_device *const *a = left, *const *b = right;
    int order = strcmp((*a)->model, (*b)->model);
    return order ? order : strcmp((*a)->card, (*b)->card);
}

// `all` holds the cards of every model.
static void add_groups(struct vb_document *document, const struct card_group *all) {
    bool begun = false;
    qsort(all->devices, all->count, sizeof(const struct vb_report_model_device *), model_order);
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        while (end < all->count && !strcmp(all->devices[first]->model, all->devices[end]->model))
            end++;
        if (end - first < VB_LEAST_PEERS)
            continue;
        if (!begun) {
            vb_document_add(document, (struct vb_block){VB_HEADING, "Cards of one model", "cards"});
            vb_document_paragraph(
                document, VB_PLAIN,
                "In each case, a card is judged against the median card. It is slower if it is behind by "
                "over %g%%, and beyond both its noise and the cards' scatter. Another driver or host may be "
                "the "
                "cause. A range is the fastest rate less the slowest, over the median.",
                100 * VB_PEER_THRESHOLD);
        }
        begun = true;
        struct card_group group = *all;
        group.devices += first;
        group.count = end - first;
        add_group(document, &group);
    }
}

void vb_overview_cards(struct vb_document *document, const struct vb_report_model *model) {
    size_t room = model->count + 1;
    struct card_group all = {.devices = calloc(room, sizeof(const struct vb_report_model_device *)),
                             .peers = calloc(room, sizeof *all.peers),
                             .entries = calloc(room, sizeof *all.entries),
                             .rates = calloc(room, sizeof *all.rates)};
    if (all.devices && all.peers && all.entries && all.rates) {
        // Runs that name no card may be of any of the others, so they are no peer of theirs.
        for (size_t i = 0; i < model->count; i++)
            if (*model->devices[i].card && !model->devices[i].earlier_driver)
                all.devices[all.count++] = &model->devices[i];
        add_groups(document, &all);
    } else {
        document->text.failed = true;
    }
    free(all.devices);
    free(all.peers);
    free(all.entries);
    free(all.rates);
}
