// The end of the summary: a plain warning for whatever is off, the gravest first, and the totals.
#include "report/roofs.h"
#include "report/summary/parts.h"
#include "report/variant_labels.h"

#include <inttypes.h>

// A clock can be a little above the top one that its driver names.
#define ABOVE_LIMIT 1.05

// The names of the figures or the cases that one warning is about.
struct summary_names {
    struct vb_phrase list;
    size_t count;
};

static void add_name(struct summary_names *names, const char *name) {
    VB_EXTEND(names->list.text, "%s%s", names->count++ ? ", " : "", name);
}

// Names a few figures, and only counts more.
static struct vb_phrase show_names(const struct summary_names *names) {
    return names->count <= 3 ? names->list : vb_phrase("%zu figures", names->count);
}

static void warn_of_faults(struct vb_string_list *warnings, const struct vb_result *result) {
    if (!result->complete)
        vb_string_list_add(warnings, "The run was not completed.");
    for (enum vb_status status = VB_WRONG; status <= VB_FAILED; status++) {
        size_t count = vb_result_count(result, status);
        const struct vb_record *first = result->records;
        while (count && first->status != status)
            first++;
        if (count)
            vb_string_list_add(warnings, "%zu %s %s: %s: %s", count, vb_status_names[status],
                               count == 1 ? "case" : "cases, the first", first->id, first->reason);
    }
}

// Gives the warnings of the first case that has any, and counts the others.
static void warn_of_outputs(struct vb_string_list *warnings, const struct vb_result *result) {
    size_t first = 0, count = 0;
    for (size_t i = 0; i < result->record_count; i++)
        if (result->records[i].details.warnings.count && !count++)
            first = i;
    if (!count)
        return;
    struct vb_string_list labels = {0};
    warnings->failed |= !vb_variant_labels(&labels, result, VB_LABEL_POINT | VB_LABEL_FEWEST);
    struct vb_phrase where = vb_phrase("%s", labels.count ? labels.list[first] : "");
    if (!*where.text)
        where = vb_show_case(&result->records[first]);
    if (count > 1)
        VB_EXTEND(where.text, "; %zu cases have warnings", count);
    vb_string_list_add(warnings, "Output: %s (%s).", vb_show_warnings(&result->records[first]).text,
                       where.text);
    vb_string_list_free(&labels);
}

static void warn_of_device(struct vb_string_list *warnings, const struct vb_device_info *device) {
    const struct vb_device_sensors *sensors = &device->sensors;
    if (vb_device_is_software(device))
        vb_string_list_add(warnings, "This is a software device: the figures describe a CPU, not a GPU.");
    for (size_t i = 0; i < device->failed_drivers.count; i++)
        vb_string_list_add(warnings, "A driver did not load: %s.", device->failed_drivers.list[i]);
    for (size_t i = 0; i < device->layers.count; i++)
        if (strstr(device->layers.list[i], "validation"))
            vb_string_list_add(warnings, "%s is active, and slows every call.", device->layers.list[i]);
    if (sensors->stand_in)
        vb_string_list_add(warnings, "The sensors were made up for a test, so their figures mean nothing.");
    if (sensors->pcie_width && sensors->pcie_width < sensors->pcie_max_width)
        vb_string_list_add(warnings,
                           "The PCIe link is x%" PRIu64 ", and the card can do x%" PRIu64
                           ". That slows uploads and downloads.",
                           sensors->pcie_width, sensors->pcie_max_width);
    if (sensors->pcie_generation && sensors->pcie_generation < sensors->pcie_max_generation)
        vb_string_list_add(warnings,
                           "The link runs at PCIe %" PRIu64 ".0, and the card can do %" PRIu64 ".0.",
                           sensors->pcie_generation, sensors->pcie_max_generation);
}

static void warn_of_conditions(struct vb_string_list *warnings, const struct vb_result *result) {
    struct vb_conditions_tally tally = vb_conditions_tally(result->records, result->record_count);
    size_t by_host = 0, unsettled = 0, loops = 0;
    struct summary_names reasons = {0};
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        const char *reason = record->details.conditions.throttled;
        if (!strstr(reasons.list.text, reason))
            add_name(&reasons, reason);
        by_host += vb_record_figure(record, NULL).by_host;
        unsettled += record->details.warm_up.count && !record->details.warm_up.settled;
        loops += record->details.loop_limit > 0;
    }
    if (tally.throttled)
        vb_string_list_add(warnings, "The card was throttled in %zu of %zu cases (%s).", tally.throttled,
                           tally.cases, reasons.list.text);
    const char *distrusted = result->header.device.timestamps.distrusted;
    if (by_host)
        vb_string_list_add(
            warnings, "Cases timed by the host's clock (h), which includes the submit: %zu.%s%s%s", by_host,
            *distrusted ? " That is because " : "", distrusted, *distrusted ? "." : "");
    if (tally.discarded)
        vb_string_list_add(warnings, "Samples discarded for impossible timestamps: %" PRIu64 ".",
                           tally.discarded);
    if (unsettled)
        vb_string_list_add(
            warnings, "Cases whose rate had not settled after the warm-up: %zu. Raise --warm-up.", unsettled);
    if (loops)
        vb_string_list_add(warnings, "Cases whose loops the driver may have ended early: %zu.", loops);
}

static void warn_of_shares(struct vb_string_list *warnings, const struct vb_result *result) {
    struct vb_headlines headlines = vb_headlines_of(result);
    struct summary_names small = {0}, cached = {0};
    for (size_t i = 0; i < headlines.count; i++) {
        const struct vb_headline *headline = headlines.list[i];
        const struct vb_record *record = vb_headline_case(headline, result);
        if (!record || vb_record_rate(record) <= 0)
            continue;
        struct vb_summary_share share = vb_summary_share_of(headline, result, record);
        // No cache lies between the two ends of a transfer.
        bool may_be_cached =
            vb_headline_may_be_cached(headline, result, record) && strcmp(headline->limit, "link");
        const char *bound = headline->ceiling[0] ? headline->ceiling : "of its ceiling";
        if (share.share < share.lowest)
            vb_string_list_add(warnings, "Low: %s is %s %s; %.0f%% or more is normal.", headline->label,
                               vb_cell_share(share.share).text, share.of_limit ? "of the limit" : bound,
                               100 * share.lowest);
        else if (share.of_limit && share.share > ABOVE_LIMIT && !may_be_cached)
            vb_string_list_add(warnings, "%s is above the hardware's limit, so that limit is too low.",
                               headline->label);
        if (!vb_headline_fills_device(headline, record))
            add_name(&small, headline->label);
        else if (may_be_cached)
            add_name(&cached, headline->label);
    }
    if (small.count)
        vb_string_list_add(warnings, "Too small to fill the device: %s.%s", show_names(&small).text,
                           result->header.selection.summary ? " Raise --max-time."
                                                            : " Try `vkbench summary`.");
    if (cached.count)
        vb_string_list_add(warnings, "Caches may have served %s.", show_names(&cached).text);
}

static void warn_of_noise(struct vb_document *document, struct vb_string_list *warnings,
                          const struct vb_result *result) {
    struct vb_run_noise noise = vb_run_noise_measure(document, result);
    if (noise.noisy)
        vb_string_list_add(warnings,
                           "Noisy: %zu of %zu cases spread by over %.0f%%. Is another program running?",
                           noise.noisy, noise.cases, 100 * VB_NOISY_SPREAD);
    if (noise.drifting)
        vb_string_list_add(warnings, "Drifting (*): the time of %zu of %zu cases changed during the run.",
                           noise.drifting, noise.cases);
}

static void warn_of_sensors(struct vb_string_list *warnings, const struct vb_result *result) {
    const struct vb_values *missing = &result->header.device.sensors.missing;
    bool has_energy = vb_conditions_tally(result->records, result->record_count).with_energy;
    if (result->header.sampling.energy && !has_energy)
        vb_string_list_add(warnings, "--energy was given, but no case has a reading.");
    // Cards commonly lack a sensor or two. It matters here if throttling would have gone unseen.
    const char *reason = vb_values_text(missing, "all");
    if (!reason)
        reason = vb_values_text(missing, "throttled");
    if (reason && !vb_device_is_software(&result->header.device))
        vb_string_list_add(warnings, "Throttling could not be checked: %s.", reason);
}

// Says which main figures were skipped, or else why nothing ran.
static void add_skips(struct vb_document *document, const struct vb_result *result,
                      const struct vb_summary_layout *layout) {
    struct vb_headlines headlines = vb_headlines_of(result);
    struct summary_names skipped = {0};
    const struct vb_record *first = NULL;
    for (size_t i = 0; i < headlines.count; i++) {
        const struct vb_record *record = vb_headline_case(headlines.list[i], result);
        if (!record || record->status != VB_SKIPPED)
            continue;
        first = first ? first : record;
        add_name(&skipped, headlines.list[i]->label);
    }
    for (size_t i = 0; !first && i < result->record_count; i++) {
        if (result->records[i].status == VB_SKIPPED) {
            first = &result->records[i];
            add_name(&skipped, vb_show_case(first).text);
        }
    }
    if (!first)
        return;
    struct vb_phrase text = vb_phrase("Skipped: %s (%s%s).", skipped.list.text,
                                      skipped.count > 1 ? "the first: " : "", first->reason);
    vb_document_paragraph(document, VB_DIM, "%s", vb_summary_clip(text.text, layout->warning_columns).text);
}

void vb_summary_add_warnings(struct vb_document *document, const struct vb_result *result,
                             const struct vb_summary_layout *layout) {
    struct vb_string_list warnings = {0};
    warn_of_faults(&warnings, result);
    size_t faults = warnings.count;
    warn_of_outputs(&warnings, result);
    if (result->header.host.emulated)
        vb_string_list_add(&warnings, VB_EMULATED_WARNING);
    warn_of_device(&warnings, &result->header.device);
    warn_of_conditions(&warnings, result);
    warn_of_shares(&warnings, result);
    vb_warn_of_ceilings(&warnings, result);
    warn_of_noise(document, &warnings, result);
    warn_of_sensors(&warnings, result);
    document->text.failed |= warnings.failed;

    vb_document_add(document, (struct vb_block){VB_SPACE});
    add_skips(document, result, layout);
    vb_document_paragraph(document, VB_PLAIN, "%zu case%s%s%s. %s", result->record_count,
                          result->record_count == 1 ? "" : "s", result->record_count ? ": " : "",
                          vb_show_statuses(result, VB_VERIFIED).text,
                          warnings.count ? "Warnings:" : "No warnings.");
    size_t shown = VB_MIN(warnings.count, layout->warnings);
    for (size_t i = 0; i < shown; i++)
        vb_document_item(
            document,
            (struct vb_item){.text = vb_summary_clip(warnings.list[i], layout->warning_columns).text,
                             .style = i < faults ? VB_RED : VB_YELLOW});
    if (shown < warnings.count)
        vb_document_item(
            document, (struct vb_item){
                          .text = vb_phrase("There is no room for %zu more.", warnings.count - shown).text});
    vb_string_list_free(&warnings);
}
