#include "findings/ceiling.h"
#include "report/banner.h"
#include "report/escape.h"
#include "report/export.h"
#include "report/headline.h"
#include "report/ranking.h"
#include "report/report.h"
#include "result/id.h"

#include <string.h>

static void add_row(struct vb_text *out, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        vb_text_add(out, "| ");
        vb_add_markdown(out, strcmp(cells[i], "-") ? cells[i] : "");
        vb_text_add(out, " ");
    }
    vb_text_add(out, "|\n");
}

static void add_item(void *out, enum vb_style style, const char *label, const char *text) {
    (void)style;
    vb_text_add(out, "- **");
    vb_add_markdown(out, label);
    vb_text_add(out, "**: ");
    vb_add_markdown(out, text);
    vb_text_add(out, "\n");
}

static void add_totals(struct vb_text *out, const struct vb_result *result) {
    vb_text_add(out, "- **Cases**: %zu", result->record_count);
    for (enum vb_status status = 0; status < VB_STATUS_COUNT; status++)
        if (vb_result_count(result, status))
            vb_text_add(out, ", %zu %s", vb_result_count(result, status), vb_status_names[status]);
    vb_text_add(out, "%s\n", result->complete ? "" : ". The run was not completed.");
}

// The status, with the reason or the note that goes with it.
static void describe(const struct vb_record *record, char *out, size_t size) {
    const char *remark =
        vb_record_measured(record) ? vb_record_find(record, record->primary)->note : record->reason;
    vb_format(out, size, "%s%s%s%s", vb_status_names[record->status],
              vb_record_figure(record, NULL).drifting ? ", drifting" : "", *remark ? ": " : "", remark);
}

static void add_headlines(struct vb_text *out, const struct vb_result *result) {
    const char *title = "\n## Headline figures\n\n| Figure | Rate | Spread | Case | Status |\n"
                        "|---|--:|--:|---|---|\n";
    for (const struct vb_headline *headline = vb_headlines; headline->label; headline++) {
        const struct vb_record *record = vb_headline_case(headline, result);
        if (!record)
            continue;
        vb_text_add(out, "%s", title);
        title = "";
        char status[512];
        describe(record, status, sizeof status);
        size_t used = strlen(status);
        if (vb_headline_is_rising(headline, result, record))
            vb_format(status + used, sizeof status - used, "; " VB_STILL_RISING);
        struct vb_word rate = vb_show_rate(record), spread = vb_show_spread(vb_record_figure(record, NULL));
        struct vb_marked_id id = vb_id_marked(record->id);
        const char *const cells[] = {headline->label, rate.text, spread.text, id.text, status};
        add_row(out, cells, VB_COUNT(cells));
    }
}

static void add_findings(struct vb_text *out, const struct vb_result *result) {
    if (result->header.findings.count)
        vb_text_add(out, "\n## Findings\n\n");
    for (size_t i = 0; i < result->header.findings.count; i++) {
        const struct vb_finding *finding = &result->header.findings.list[i];
        const char *id = finding->id, *text = finding->text;
        if (id[0] && text[0])
            add_item(out, VB_PLAIN, id, text);
    }
}

static void add_ranking(struct vb_text *out, const struct vb_result *result) {
    struct vb_standings standings;
    out->failed |= !vb_standings_load(&standings, result);
    if (standings.ranking.count) {
        struct vb_sentence warning = vb_standings_warning(&standings);
        vb_text_add(out, "\n## Ranking\n\n%s%s%s\n\n", vb_standings_legend(&standings).text,
                    warning.text[0] ? " " : "", warning.text);
        vb_text_add(out,
                    "| Variant | Verdict | Ratio | Interval | Time | Note |\n|---|---|--:|--:|--:|---|\n");
    }
    for (size_t i = 0; i < standings.ranking.count; i++) {
        const struct vb_judgement *judgement = &standings.ranking.list[i];
        struct vb_verdict_cells row = vb_standing_cells(&standings, i);
        const char *const cells[] = {judgement->id,     row.verdict.text, row.ratio.text,
                                     row.interval.text, row.new.text,     judgement->reason};
        add_row(out, cells, VB_COUNT(cells));
    }
    vb_comparison_free(&standings.ranking);
}

static void add_case(struct vb_text *out, const struct vb_result *result, const struct vb_record *record) {
    char status[512];
    describe(record, status, sizeof status);
    struct vb_word median = vb_show_metric(record, NULL), rate = vb_show_rate(record),
                   spread = vb_show_spread(vb_record_figure(record, NULL)),
                   share = vb_show_share(vb_ceiling_share(result, record));
    struct vb_marked_id id = vb_id_marked(record->id);
    const char *const cells[] = {id.text,     vb_record_measured(record) ? record->primary : "",
                                 median.text, spread.text,
                                 rate.text,   share.text,
                                 status};
    add_row(out, cells, VB_COUNT(cells));
}

void vb_export_markdown(struct vb_text *out, const struct vb_result *result) {
    vb_text_add(out, "# vkbench result\n\n");
    vb_banner_lines(result, add_item, out);
    add_totals(out, result);
    add_headlines(out, result);
    add_findings(out, result);
    add_ranking(out, result);
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!i || !vb_same_family(record[-1].id, record->id)) {
            char family[VB_ID_SIZE];
            VB_FORMAT(family, "%.*s", (int)vb_id_family_length(record->id), record->id);
            vb_text_add(out, "\n## ");
            vb_add_markdown(out, family);
            vb_text_add(out, "\n\n| Case | Metric | Median | Spread | Rate | Of ceiling | Status |\n"
                             "|---|---|--:|--:|--:|--:|---|\n");
        }
        add_case(out, result, record);
    }
}
