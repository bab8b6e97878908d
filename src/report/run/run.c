#include "findings/findings.h"
#include "report/conditions.h"
#include "report/headline.h"
#include "report/roofs.h"
#include "report/run/parts.h"

#include <inttypes.h>

static const char *named(const char *text) {
    return *text ? text : "unknown";
}

static void add_warnings(struct vb_document *document, const struct vb_device_info *device) {
    if (vb_device_is_software(device))
        vb_document_field(document, VB_YELLOW, "Note",
                          "This is a software device: the figures describe a CPU, not a GPU.");
    if (device->timestamps.distrusted[0])
        vb_document_field(document, VB_YELLOW, "Note", "Execution is timed by the host's clock, because %s.",
                          device->timestamps.distrusted);
    for (size_t i = 0; i < device->failed_drivers.count; i++)
        vb_document_field(document, VB_YELLOW, "Note", "A driver did not load: %s.",
                          device->failed_drivers.list[i]);
    for (size_t i = 0; i < device->layers.count; i++)
        if (strstr(device->layers.list[i], "validation"))
            vb_document_field(document, VB_YELLOW, "Note", "%s is active, and slows every call.",
                              device->layers.list[i]);
}

struct vb_phrase vb_show_sampling(const struct vb_sampling *sampling) {
    if (!sampling->rounds || !sampling->samples)
        return vb_phrase("%s", sampling->cold_cache ? "with cold data caches" : "");
    struct vb_phrase words =
        vb_phrase("%" PRIu64 " x %" PRIu64 " a case", sampling->rounds, sampling->samples);
    if (sampling->cold_cache)
        VB_EXTEND(words.text, ", with cold data caches");
    if (sampling->pipeline_cache)
        VB_EXTEND(words.text, ", with no cold compiles (--pipeline-cache)");
    if (sampling->has_memory_type)
        VB_EXTEND(words.text, ", in memory type %" PRIu64, sampling->memory_type);
    if (sampling->pause_ns > 0)
        VB_EXTEND(words.text, ", with %s between rounds", vb_show_time(sampling->pause_ns).text);
    return words;
}

void vb_view_run_header(struct vb_document *document, const struct vb_result *result) {
    const struct vb_header *header = &result->header;
    const struct vb_device_info *device = &header->device;
    vb_document_field(document, VB_PLAIN, "vkbench", "%s (%s), %s", named(header->tool.version),
                      named(header->tool.commit), named(header->started));
    vb_document_field(document, VB_BOLD, "Device", "%s, %s, %s", named(device->name), named(device->vendor),
                      named(device->type));
    struct vb_phrase driver = vb_phrase("%s", named(device->driver));
    if (device->has_queue_family)
        VB_EXTEND(driver.text, ", Vulkan %s, queue family %" PRIu64, named(device->vulkan),
                  device->queue_family);
    vb_document_field(document, VB_PLAIN, "Driver", "%s", driver.text);
    struct vb_phrase sampling = vb_show_sampling(&header->sampling);
    if (sampling.text[0])
        vb_document_field(document, VB_PLAIN, "Samples", "%s", sampling.text);
    for (size_t i = 0; i < header->labels.count; i++)
        vb_document_field(document, VB_PLAIN, "Label", "%s=%s", header->labels.list[i].name,
                          vb_show_label_value(&header->labels.list[i]).text);
    size_t tuned = header->tuning.cases.count;
    if (tuned)
        vb_document_field(document, VB_PLAIN, "Tuning", "%zu case%s, from %s", tuned, tuned == 1 ? "" : "s",
                          named(header->tuning.file));
    if (header->host.emulated)
        vb_document_field(document, VB_YELLOW, "Note", VB_EMULATED_WARNING);
    add_warnings(document, device);
}

static void add_headline(struct vb_document *document, const struct vb_headline *headline,
                         const struct vb_result *result, const struct vb_record *record) {
    struct vb_figure figure = vb_record_figure(record, NULL);
    struct vb_cell rate = vb_cell_rate(record), spread = vb_cell_spread(figure);
    struct vb_cell id = vb_cell_text(vb_id_marked(record->id, record->vendor_specific).text);
    struct vb_cell status = vb_cell_status(record);
    struct vb_phrase words = vb_show_case(record);
    id.brief = words.text;
    id.style = VB_DIM;
    if (rate.gap) {
        rate.brief = vb_status_names[record->status];
        spread.brief = "";
        id.brief = record->reason;
    }

    // A terminal leaves the status out, and shows only what a reader must know about the figure.
    char remarks[160] = "";
    bool rising = vb_headline_is_rising(headline, result, record);
    if (rising)
        VB_EXTEND(remarks, "; " VB_STILL_RISING);
    if (headline->bandwidth && !rate.gap)
        VB_EXTEND(remarks, "; over %s%s", vb_show_bytes((uint64_t)VB_MIN(record->work, 1e18)).text,
                  vb_headline_may_be_cached(headline, result, record) ? ", which caches may serve" : "");
    if (vb_ran_cold(result, record))
        VB_EXTEND(remarks, "; with cold caches");
    VB_EXTEND(status.text, "%s", remarks);
    struct vb_phrase caveats = vb_show_record_caveats(record);
    struct vb_phrase brief = vb_phrase("%s%s", caveats.text, remarks);
    status.brief = brief.text + strspn(brief.text, "; ");
    status.style = caveats.text[0] || rising ? VB_YELLOW : VB_DIM;

    vb_table_add(document, vb_cell_text(headline->label));
    vb_table_add(document, rate);
    vb_table_add(document, spread);
    vb_table_add(document, id);
    vb_table_add(document, status);
}

static void add_headlines(struct vb_document *document, const struct vb_result *result) {
    static const struct vb_column columns[] = {
        {"Figure", .width = 21},
        {"Rate", .number = true, .width = 12},
        {"Spread", .number = true},
        {"Case", .role = VB_COLUMN_TRAILING},
        {"Status", .role = VB_COLUMN_DETAIL},
    };
    bool begun = false;
    struct vb_headlines headlines = vb_headlines_of(result);
    for (size_t i = 0; i < headlines.count; i++) {
        const struct vb_headline *headline = headlines.list[i];
        const struct vb_record *record = vb_headline_case(headline, result);
        if (!record)
            continue;
        if (!begun) {
            vb_document_add(document, (struct vb_block){VB_HEADING, "Headline figures"});
            vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Headline figures", columns,
                                                       VB_COUNT(columns), .indent = 2});
        }
        begun = true;
        add_headline(document, headline, result, record);
    }
    if (begun)
        document->backend->table_end(document);
}

// The answer leads, and the numbers follow it.
static void add_finding(struct vb_document *document, const struct vb_finding *finding) {
    const char *question = vb_finding_question(finding->id);
    struct vb_phrase label =
        question ? vb_phrase("%s (%s)", question, finding->id) : vb_phrase("%s", finding->id);
    bool answered = !finding->undecided && (finding->answer[0] || finding->has_value);
    struct vb_text text = {0};
    vb_text_add(&text, "%s%s%s", finding->answer, finding->answer[0] ? " " : "", finding->text);
    vb_document_item(document, (struct vb_item){label.text, vb_text_string(&text), .label_style = VB_BOLD,
                                                .style = answered ? VB_PLAIN : VB_DIM});
    vb_document_discard(document, &text);
}

static void add_findings(struct vb_document *document, const struct vb_header *header) {
    if (header->findings.count)
        vb_document_add(document, (struct vb_block){VB_HEADING, "Findings"});
    for (size_t i = 0; i < header->findings.count; i++) {
        const struct vb_finding *finding = &header->findings.list[i];
        if (finding->id[0] && finding->text[0])
            add_finding(document, finding);
    }
}

static void add_highlights(struct vb_document *document, const struct vb_result *result) {
    add_headlines(document, result);
    add_findings(document, &result->header);
    vb_view_ceilings(document, result, NULL);
    vb_view_ranking(document, result, NULL);
}

static void add_noise(struct vb_document *document, const struct vb_result *result) {
    struct vb_run_noise noise = vb_run_noise_measure(document, result);
    size_t unsettled = 0;
    for (size_t i = 0; i < result->record_count; i++)
        unsettled += result->records[i].details.warm_up.count && !result->records[i].details.warm_up.settled;
    if (noise.cases)
        vb_document_paragraph(document, noise.noisy > noise.cases / 4 ? VB_YELLOW : VB_PLAIN,
                              "The median spread is %.2f%%. Noisy cases, above %.0f%%: %zu of %zu.",
                              100 * noise.median, 100 * VB_NOISY_SPREAD, noise.noisy, noise.cases);
    if (noise.drifting)
        vb_document_paragraph(document, VB_YELLOW,
                              "Drifting cases, whose time changed during the run: %zu of %zu. The device's "
                              "clocks may have changed, or another program may have used it.",
                              noise.drifting, noise.cases);
    if (unsettled)
        vb_document_paragraph(document, VB_YELLOW,
                              "Cases whose rate had not settled when a warm-up reached its limit: %zu. They "
                              "may have run below the device's full clock. --warm-up raises the limit.",
                              unsettled);
    if (noise.by_host)
        vb_document_paragraph(document, VB_YELLOW,
                              "Cases timed by the host's clock, which includes the submit: %zu.",
                              noise.by_host);
}

static void add_totals(struct vb_document *document, const struct vb_result *result) {
    enum vb_style style = result->complete ? VB_PLAIN : VB_YELLOW;
    if (vb_result_count(result, VB_WRONG) || vb_result_count(result, VB_FAILED))
        style = VB_RED;
    vb_document_add(document, (struct vb_block){VB_SPACE});
    struct vb_phrase cases =
        vb_phrase("%zu case%s", result->record_count, result->record_count == 1 ? "" : "s");
    if (result->record_count)
        VB_EXTEND(cases.text, ": %s", vb_show_statuses(result, VB_VERIFIED).text);
    vb_document_paragraph(document, style, "%s.%s", cases.text,
                          result->complete ? "" : " The run was not completed.");
    size_t warned = 0;
    for (size_t i = 0; i < result->record_count; i++)
        warned += result->records[i].details.warnings.count > 0;
    if (warned)
        vb_document_paragraph(document, VB_YELLOW, "Cases with a warning about their output: %zu.", warned);
    add_noise(document, result);
    vb_view_conditions(document, result);
}

void vb_view_run_results(struct vb_document *document, const struct vb_result *result) {
    // These go from the most general to the most detailed. A reader who starts at the end gets them reversed.
    static void (*const parts[])(struct vb_document *, const struct vb_result *) = {
        add_totals, add_highlights, vb_view_run_gaps, vb_view_run_cases};
    for (size_t i = 0; i < VB_COUNT(parts); i++) {
        size_t part = document->backend->is_terminal ? VB_COUNT(parts) - 1 - i : i;
        parts[part](document, result);
    }
}

void vb_view_run(struct vb_document *document, const struct vb_result *result) {
    const struct vb_cover cover = {.title = "vkbench result"};
    document->backend->begin(document, &cover);
    vb_view_run_header(document, result);
    vb_view_run_results(document, result);
    vb_document_add(document, (struct vb_block){VB_DOCUMENT_END});
}
