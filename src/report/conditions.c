#include "report/conditions.h"

#include "report/figures.h"

#include <inttypes.h>

// This is VK_MAX_MEMORY_TYPES.
enum { MAX_MEMORY_TYPES = 32 };

void vb_phrase_join(struct vb_phrase *list, const char *separator, const char *words) {
    if (*words)
        VB_EXTEND(list->text, "%s%s", *list->text ? separator : "", words);
}

static struct vb_phrase counted(uint64_t count, const char *noun) {
    return vb_phrase("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

// The caches are evicted only before a kernel's iterations, and not for a benchmark that the host times.
bool vb_ran_cold(const struct vb_result *result, const struct vb_record *record) {
    return result->header.sampling.cold_cache && vb_record_measured(record) &&
           !strcmp(record->primary, "execute");
}

bool vb_ran_throttled(const struct vb_record *record) {
    return vb_record_measured(record) && record->details.conditions.throttled[0];
}

uint64_t vb_discarded_timestamps(const struct vb_record *record) {
    uint64_t count = 0;
    for (size_t i = 0; vb_record_measured(record) && i < record->metric_count; i++)
        count += record->metrics[i].invalid;
    return count;
}

struct vb_phrase vb_show_warnings(const struct vb_record *record) {
    struct vb_phrase words = {""};
    for (size_t i = 0; i < record->details.warnings.count; i++)
        vb_phrase_join(&words, "; ", record->details.warnings.list[i]);
    return words;
}

struct vb_phrase vb_show_disturbances(const struct vb_record *record) {
    struct vb_phrase words = vb_show_warnings(record);
    if (vb_ran_throttled(record))
        vb_phrase_join(&words, ", ", vb_phrase("throttled (%s)", record->details.conditions.throttled).text);
    uint64_t discarded = vb_discarded_timestamps(record);
    if (discarded)
        vb_phrase_join(&words, ", ", vb_phrase("%s discarded", counted(discarded, "timestamp").text).text);
    return words;
}

struct vb_phrase vb_show_record_caveats(const struct vb_record *record) {
    struct vb_phrase words = vb_phrase("%s", vb_show_caveats(vb_record_figure(record, NULL)));
    vb_phrase_join(&words, ", ", vb_show_disturbances(record).text);
    return words;
}

static void include_reading(struct vb_reading_range *range, double reading) {
    if (reading == 0)
        return;
    bool first = range->least == 0;
    range->least = first ? reading : VB_MIN(range->least, reading);
    range->most = first ? reading : VB_MAX(range->most, reading);
}

struct vb_conditions_tally vb_conditions_tally(const struct vb_record *records, size_t count) {
    struct vb_conditions_tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        const struct vb_details *details = &records[i].details;
        if (!vb_record_measured(&records[i]))
            continue;
        include_reading(&tally.core_mhz, details->conditions.core_mhz);
        include_reading(&tally.memory_mhz, details->conditions.memory_mhz);
        include_reading(&tally.celsius, details->conditions.celsius);
        if (details->has_memory_type && details->memory_type < MAX_MEMORY_TYPES)
            tally.memory_types |= UINT32_C(1) << details->memory_type;
        uint64_t discarded = vb_discarded_timestamps(&records[i]);
        tally.cases++;
        tally.throttled += vb_ran_throttled(&records[i]);
        tally.with_energy += details->energy.watts > 0;
        tally.with_discards += discarded > 0;
        tally.discarded += discarded;
    }
    return tally;
}

static void add_range(struct vb_phrase *words, const char *name, struct vb_reading_range range,
                      const char *unit) {
    if (range.least == 0)
        return;
    struct vb_phrase shown = vb_phrase("%.0f", range.least), most = vb_phrase("%.0f", range.most);
    if (strcmp(shown.text, most.text))
        VB_EXTEND(shown.text, " to %s", most.text);
    vb_phrase_join(words, ", ", vb_phrase("%s%s %s", name, shown.text, unit).text);
}

struct vb_phrase vb_show_readings(const struct vb_conditions_tally *tally) {
    struct vb_phrase words = {""};
    add_range(&words, "core ", tally->core_mhz, "MHz");
    add_range(&words, "memory ", tally->memory_mhz, "MHz");
    add_range(&words, "", tally->celsius, "C");
    return words;
}

struct vb_phrase vb_show_memory_types(const struct vb_conditions_tally *tally) {
    struct vb_phrase numbers = {""};
    size_t count = 0;
    for (unsigned type = 0; type < MAX_MEMORY_TYPES; type++) {
        if (!(tally->memory_types >> type & 1))
            continue;
        vb_phrase_join(&numbers, ", ", vb_phrase("%u", type).text);
        count++;
    }
    return count ? vb_phrase("memory type%s %s", count == 1 ? "" : "s", numbers.text) : numbers;
}

struct vb_phrase vb_show_case_conditions(const struct vb_result *result, const struct vb_record *record) {
    struct vb_conditions_tally tally = vb_conditions_tally(record, 1);
    struct vb_phrase words = vb_phrase("%s", vb_ran_cold(result, record) ? "cold caches" : "");
    vb_phrase_join(&words, ", ", vb_show_disturbances(record).text);
    vb_phrase_join(&words, ", ", vb_show_readings(&tally).text);
    // With a single memory type there is nothing else that the buffers could have been in.
    if (result->header.device.memory_types.count != 1)
        vb_phrase_join(&words, ", ", vb_show_memory_types(&tally).text);
    return words;
}

struct vb_phrase vb_show_run_caveats(const struct vb_result *result) {
    const struct vb_sampling *sampling = &result->header.sampling;
    struct vb_conditions_tally tally = vb_conditions_tally(result->records, result->record_count);
    struct vb_phrase words = vb_phrase("%s", sampling->cold_cache ? "cold caches" : "");
    if (result->header.host.emulated)
        vb_phrase_join(&words, ", ", "an emulated host");
    if (sampling->has_memory_type)
        vb_phrase_join(&words, ", ", vb_phrase("--memory-type %" PRIu64, sampling->memory_type).text);
    if (tally.throttled)
        vb_phrase_join(&words, ", ", vb_phrase("%s throttled", counted(tally.throttled, "case").text).text);
    if (tally.discarded)
        vb_phrase_join(&words, ", ",
                       vb_phrase("%s discarded", counted(tally.discarded, "timestamp").text).text);
    return words;
}

struct vb_phrase vb_show_label_value(const struct vb_value *label) {
    return label->text ? vb_phrase("%s", label->text) : vb_phrase("%.15g", label->number);
}

struct vb_phrase vb_show_labels(const struct vb_header *header) {
    struct vb_phrase words = {""};
    for (size_t i = 0; i < header->labels.count; i++) {
        const struct vb_value *label = &header->labels.list[i];
        vb_phrase_join(&words, ", ", vb_phrase("%s=%s", label->name, vb_show_label_value(label).text).text);
    }
    return words;
}

static void add_memory_types(struct vb_document *document, const struct vb_device_info *device,
                             const struct vb_conditions_tally *tally) {
    struct vb_phrase types = {""};
    for (unsigned type = 0; type < MAX_MEMORY_TYPES; type++) {
        if (!(tally->memory_types >> type & 1))
            continue;
        vb_phrase_join(&types, " and ", vb_phrase("type %u", type).text);
        if (type < device->memory_types.count && device->memory_types.list[type].flags[0])
            VB_EXTEND(types.text, " (%s)", device->memory_types.list[type].flags);
    }
    if (*types.text)
        vb_document_paragraph(document, VB_PLAIN, "The buffers were in memory %s.", types.text);
}

static void add_missing_energy(struct vb_document *document, const struct vb_result *result,
                               const struct vb_conditions_tally *tally) {
    struct vb_phrase example = {""};
    for (size_t i = 0; i < result->record_count && !*example.text; i++) {
        const struct vb_record *record = &result->records[i];
        const char *reason = vb_values_text(&record->details.unmeasured, "energy");
        if (reason && vb_record_measured(record))
            example = vb_phrase(" For %s: %s.", record->id, reason);
    }
    vb_document_paragraph(document, VB_YELLOW, "Cases whose energy could not be measured: %zu of %zu.%s",
                          tally->cases - tally->with_energy, tally->cases, example.text);
}

void vb_view_conditions(struct vb_document *document, const struct vb_result *result) {
    struct vb_conditions_tally tally = vb_conditions_tally(result->records, result->record_count);
    struct vb_phrase readings = vb_show_readings(&tally);
    if (*readings.text)
        vb_document_paragraph(document, VB_PLAIN, "The cases ran at: %s.", readings.text);
    if (result->header.device.sensors.stand_in)
        vb_document_paragraph(document, VB_YELLOW,
                              "The sensors were made up for a test, so their figures mean nothing.");
    add_memory_types(document, &result->header.device, &tally);
    if (tally.throttled)
        vb_document_paragraph(document, VB_YELLOW,
                              "Cases that ran while the device was throttled: %zu of %zu.", tally.throttled,
                              tally.cases);
    if (tally.discarded)
        vb_document_paragraph(document, VB_YELLOW,
                              "Samples discarded because their timestamps were impossible: %" PRIu64
                              ", in %s.",
                              tally.discarded, counted(tally.with_discards, "case").text);
    if (result->header.sampling.energy && tally.with_energy < tally.cases)
        add_missing_energy(document, result, &tally);
}
