// What a result knows about the conditions of its figures, in words for any view: caches, clocks,
// temperature, throttling, discarded timestamps, memory types and the user's labels.
#pragma once

#include "report/document/document.h"
#include "result/result.h"

// Returns whether the case has a figure that was taken with evicted data caches.
bool vb_ran_cold(const struct vb_result *result, const struct vb_record *record);

bool vb_ran_throttled(const struct vb_record *record);

// Returns how many samples of the case were left out because their timestamps were impossible.
uint64_t vb_discarded_timestamps(const struct vb_record *record);

// Returns the case's warnings about its output, with semicolons between them, or "".
struct vb_phrase vb_show_warnings(const struct vb_record *record);

// Returns what disturbed a case, such as "throttled (power limit), 3 timestamps discarded", or "". It starts
// with the case's warnings.
struct vb_phrase vb_show_disturbances(const struct vb_record *record);

// Returns the caveats of the case's primary figure, followed by its disturbances, or "".
struct vb_phrase vb_show_record_caveats(const struct vb_record *record);

// The least and the most of a reading. Both are 0 if no case has it.
struct vb_reading_range {
    double least, most;
};

// The conditions of some cases together. Only measured cases count.
struct vb_conditions_tally {
    struct vb_reading_range core_mhz, memory_mhz, celsius;
    uint32_t memory_types; // a bit for each
    size_t cases, throttled, with_discards, with_energy;
    uint64_t discarded;
};

struct vb_conditions_tally vb_conditions_tally(const struct vb_record *records, size_t count);

// Returns words such as "core 1965 to 1980 MHz, memory 2619 MHz, 61 C", or "".
struct vb_phrase vb_show_readings(const struct vb_conditions_tally *tally);

// Returns words such as "memory type 1" or "memory types 1, 3", or "".
struct vb_phrase vb_show_memory_types(const struct vb_conditions_tally *tally);

// Returns one case's cold caches, disturbances, readings and memory type, or "".
struct vb_phrase vb_show_case_conditions(const struct vb_result *result, const struct vb_record *record);

// Returns what sets a run apart from an ordinary one, such as "cold caches, 3 cases throttled", or "".
struct vb_phrase vb_show_run_caveats(const struct vb_result *result);

#define VB_EMULATED_WARNING "This ran under an emulator: the times are not those of a real machine."

// Returns a label's value. A file that was edited may hold a number there.
struct vb_phrase vb_show_label_value(const struct vb_value *label);

// Returns the labels as "a=b, c=d", as far as they fit, or "".
struct vb_phrase vb_show_labels(const struct vb_header *header);

// Adds a paragraph for each condition that the run knows of. What the banner says is left out.
void vb_view_conditions(struct vb_document *document, const struct vb_result *result);

// Adds `words` to a list of them, after `separator` unless they are the first. Empty words add nothing.
void vb_phrase_join(struct vb_phrase *list, const char *separator, const char *words);
