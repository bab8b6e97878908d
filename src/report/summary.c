#include "base/stats.h"
#include "report/headline.h"
#include "report/ranking.h"
#include "report/report.h"
#include "result/id.h"

#include <stdlib.h>
#include <string.h>

// A working set below this may be served largely from a cache.
#define BEYOND_CACHES (256.0 * VB_MIB)

static void add_title(struct vb_page *page, enum vb_style style, const char *title) {
    vb_page_newline(page);
    vb_page_paragraph(page, style, "", 0, "%s", title);
}

// A reason is "kind: detail".
static size_t kind_length(const char *reason) {
    const char *colon = strstr(reason, ": ");
    return colon ? (size_t)(colon - reason) : strlen(reason);
}

static bool same_skip(const struct vb_record *a, const struct vb_record *b) {
    size_t length = kind_length(a->reason);
    return b->status == VB_SKIPPED && length == kind_length(b->reason) &&
           !strncmp(a->reason, b->reason, length);
}

// Lists the skips of one kind, starting with record `first`, and marks them as `listed`.
static void add_skip_group(struct vb_page *page, const struct vb_result *result, size_t first, bool *listed) {
    enum { DETAILED = 6 };
    const struct vb_record *example = &result->records[first];
    size_t count = 0, length = kind_length(example->reason);
    for (size_t i = first; i < result->record_count; i++)
        count += same_skip(example, &result->records[i]);
    vb_page_paragraph(page, VB_YELLOW, "", 2, "%.*s (%zu)", (int)length, example->reason, count);
    struct vb_text line = {0};
    const char *kernel = NULL;
    for (size_t i = first; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!same_skip(example, record))
            continue;
        listed[i] = true;
        if (count <= DETAILED) {
            vb_page_paragraph(page, VB_PLAIN, "", 4, "%s%s", record->id, record->reason + length);
            continue;
        }
        bool same = kernel && vb_same_kernel(kernel, record->id);
        if (line.length && (!same || line.length > 1000)) {
            vb_page_paragraph(page, VB_PLAIN, "", 4, "%s", line.data);
            line.length = 0;
        }
        char axes[VB_ID_SIZE];
        vb_show_axes(record->id, false, axes, sizeof axes);
        if (!line.length)
            vb_text_add(&line, "%.*s:", (int)vb_id_kernel_length(record->id), record->id);
        vb_text_add(&line, "%s %s", line.length && line.data[line.length - 1] != ':' ? ";" : "", axes);
        kernel = record->id;
    }
    if (line.length)
        vb_page_paragraph(page, VB_PLAIN, "", 4, "%s", line.data);
    vb_text_free(&line);
}

static void add_skips(struct vb_page *page, const struct vb_result *result) {
    if (!vb_result_count(result, VB_SKIPPED))
        return;
    add_title(page, VB_BOLD, "Skipped");
    bool *listed = calloc(result->record_count, sizeof *listed);
    page->text.failed |= !listed;
    for (size_t i = 0; listed && i < result->record_count; i++)
        if (result->records[i].status == VB_SKIPPED && !listed[i])
            add_skip_group(page, result, i, listed);
    free(listed);
}

static void add_faults(struct vb_page *page, const struct vb_result *result, enum vb_status status,
                       const char *title) {
    if (vb_result_count(result, status))
        add_title(page, VB_RED, title);
    for (size_t i = 0; i < result->record_count; i++)
        if (result->records[i].status == status) {
            vb_page_paragraph(page, VB_PLAIN, "", 2, "%s", vb_id_marked(result->records[i].id).text);
            vb_page_paragraph(page, VB_RED, "", 4, "%s", result->records[i].reason);
        }
}

static void add_headline(struct vb_page *page, const struct vb_headline *headline,
                         const struct vb_result *result, const struct vb_record *record) {
    enum { INDENT = 45 };
    char label[128], axes[VB_ID_SIZE];
    if (vb_record_rate(record) <= 0) {
        VB_FORMAT(label, "  %-22s%12s", headline->label, vb_status_names[record->status]);
        vb_page_paragraph(page, VB_DIM, label, INDENT, "%s", record->reason);
        return;
    }
    VB_FORMAT(label, "  %-22s%12s %6s", headline->label, vb_show_rate(record).text,
              vb_show_spread(vb_record_figure(record, NULL)).text);
    vb_show_axes(record->id, true, axes, sizeof axes);
    vb_page_paragraph(page, VB_DIM, label, INDENT, "%.*s%s %s", (int)vb_id_kernel_length(record->id),
                      record->id, vb_id_mark(record->id), axes);
    const char *caveats = vb_show_caveats(vb_record_figure(record, NULL));
    if (*caveats)
        vb_page_paragraph(page, VB_YELLOW, "", INDENT, "%s", caveats);
    if (vb_headline_is_rising(headline, result, record))
        vb_page_paragraph(page, VB_YELLOW, "", INDENT, VB_STILL_RISING);
    if (headline->bandwidth)
        vb_page_paragraph(page, VB_DIM, "", INDENT, "over %s%s",
                          vb_show_bytes((uint64_t)VB_MIN(record->work, 1e18)).text,
                          record->work < BEYOND_CACHES ? ", which caches may serve" : "");
}

static void add_headlines(struct vb_page *page, const struct vb_result *result) {
    bool any = false;
    for (const struct vb_headline *headline = vb_headlines; headline->label; headline++) {
        const struct vb_record *record = vb_headline_case(headline, result);
        if (!record)
            continue;
        if (!any)
            add_title(page, VB_BOLD, "Headline figures, with their spread");
        add_headline(page, headline, result, record);
        any = true;
    }
}

static void add_findings(struct vb_page *page, const struct vb_result *result) {
    if (result->header.findings.count)
        add_title(page, VB_BOLD, "Findings");
    for (size_t i = 0; i < result->header.findings.count; i++) {
        const struct vb_finding *finding = &result->header.findings.list[i];
        const char *id = finding->id, *text = finding->text;
        if (!id[0] || !text[0])
            continue;
        vb_page_paragraph(page, VB_BOLD, "", 2, "%s", id);
        vb_page_paragraph(page, finding->has_value ? VB_PLAIN : VB_DIM, "", 4, "%s", text);
    }
}

static void add_noise(struct vb_page *page, const struct vb_result *result) {
    double *spreads = calloc(result->record_count + 1, sizeof *spreads);
    size_t count = 0, noisy = 0, drifting = 0, by_host = 0, unsettled = 0;
    for (size_t i = 0; spreads && i < result->record_count; i++) {
        struct vb_figure figure = vb_record_figure(&result->records[i], NULL);
        if (figure.rounds > 1)
            spreads[count++] = figure.spread;
        noisy += figure.spread > VB_NOISY_SPREAD;
        drifting += figure.drifting;
        by_host += figure.by_host;
        unsettled += result->records[i].details.warm_up.count && !result->records[i].details.warm_up.settled;
    }
    if (count)
        vb_page_paragraph(page, noisy > count / 4 ? VB_YELLOW : VB_PLAIN, "", 0,
                          "The median spread is %.2f%%. Noisy cases, above %.0f%%: %zu of %zu.",
                          100 * vb_median(spreads, count), 100 * VB_NOISY_SPREAD, noisy, count);
    if (drifting)
        vb_page_paragraph(
            page, VB_YELLOW, "", 0,
            "Drifting cases, whose time changed during the run: %zu of %zu. The device's clocks "
            "may have changed, or another program may have used it.",
            drifting, count);
    if (unsettled)
        vb_page_paragraph(
            page, VB_YELLOW, "", 0,
            "Cases whose rate had not settled when a warm-up reached its limit: %zu. They may have run "
            "below the device's full clock. --warm-up raises the limit.",
            unsettled);
    if (by_host)
        vb_page_paragraph(page, VB_YELLOW, "", 0,
                          "Cases timed by the host's clock, which includes the submit: %zu.", by_host);
    free(spreads);
}

static void add_totals(struct vb_page *page, const struct vb_result *result) {
    vb_page_newline(page);
    vb_page_add(page, VB_PLAIN, "%zu case%s", result->record_count, result->record_count == 1 ? "" : "s");
    const char *separator = ":";
    for (enum vb_status status = 0; status < VB_STATUS_COUNT; status++)
        if (vb_result_count(result, status)) {
            vb_page_add(page, status >= VB_WRONG ? VB_RED : VB_PLAIN, "%s %zu %s", separator,
                        vb_result_count(result, status), vb_status_names[status]);
            separator = ",";
        }
    vb_page_add(page, result->complete ? VB_PLAIN : VB_YELLOW,
                result->complete ? "." : ". The run was not completed.");
    vb_page_newline(page);
    add_noise(page, result);
}

void vb_report_summary(struct vb_page *page, const struct vb_result *result) {
    add_skips(page, result);
    add_faults(page, result, VB_WRONG, "Wrong");
    add_faults(page, result, VB_FAILED, "Failed");
    add_headlines(page, result);
    add_findings(page, result);
    vb_report_ranking(page, result);
    add_totals(page, result);
}
