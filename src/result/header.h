// What a result says about its run as a whole. The members are named as their keys in the file are, and
// docs/reference/result-format.md says what each means. A key that a file lacks reads as zero or as empty
// text.
#pragma once

#include "result/device.h"
#include "result/id.h"
#include "result/traits.h"

// The settings that change a run's figures. A run configuration holds this same struct, so a field that is
// added here and in result/fields.c is recorded by each run, and restored by --resume.
struct vb_sampling {
    uint64_t rounds;            // with none, the device is opened only to compile
    uint64_t warm_ups, samples; // in each round
    double sample_ns;           // the batch grows until a sample lasts this long; 0 keeps it at one iteration
    double max_time_ns;   // the longest iteration that a case may be predicted to take; 0 for the defaults
    double warm_up_ns;    // the longest that one warm-up may last; 0 for no warm-up
    double pause_ns;      // the rest between rounds
    uint64_t memory_type; // where the buffers are placed, if `has_memory_type`
    bool has_memory_type;
    bool energy;                                  // hold each case for long enough to read the energy counter
    bool cold_cache;                              // evict the device's data caches before each iteration
    bool has_warm_up, pipeline_cache, in_process; // only a result sets these
};

struct vb_header_tool {
    char version[64], commit[64], shader_compiler[128], compiler[128], build_type[64];
};

struct vb_header_host {
    char os[256], architecture[128], cpu[256];
    uint64_t cores, memory_bytes;
    bool emulated; // vkbench ran under an emulator of `architecture`
    struct vb_values environment;
};

// Something that several cases show together.
struct vb_finding {
    char id[VB_ID_SIZE];
    double value;
    bool has_value;
    char unit[16];
    char answer[160]; // one short sentence; empty in an older file
    bool undecided;   // the figures are too noisy to tell
    char *text;
    struct vb_string_list cases; // the ids that it rests on
};

// One variant of a user's shader, judged against the baseline. compare/ranking.h reads and writes these.
struct vb_ranked_variant {
    char id[VB_ID_SIZE], verdict[16];
    // Each point of the parameters has a ranking of its own. The first point leaves both of these empty.
    uint64_t point;
    char baseline[VB_ID_SIZE];
    double ratio;
    VB_LIST_OF(double) interval;
    double ns, baseline_ns, spread;
    bool has_spread;
    char reason[480];
};

struct vb_header_ranking {
    char baseline[VB_ID_SIZE]; // of the first point
    double threshold;
    uint64_t pairs;
    VB_LIST_OF(struct vb_ranked_variant) variants;
};

struct vb_header_tuning {
    char file[512];
    struct vb_string_list cases; // the ids that it tuned
};

struct vb_header_selection {
    struct vb_string_list filters, sets, excludes;
    bool has_filters, has_sets; // as read: false in a damaged file
    bool smallest;
    bool summary; // the cases are those of `vkbench summary`
    uint64_t cases;
    bool no_tuning, device_chosen;
    uint64_t queue_family;
    bool has_queue_family;
};

// One use of --resume.
struct vb_resumption {
    char started[64];
    uint64_t kept;
    struct vb_string_list differences;
};

// It owns its strings and lists. Zero is empty.
struct vb_header {
    char started[64];
    uint64_t seed;
    bool has_seed;
    struct vb_values labels;
    struct vb_sampling sampling;
    struct vb_header_tool tool;
    struct vb_header_host host;
    struct vb_device_info device; // its name is empty if the run stopped before the device had opened
    VB_LIST_OF(struct vb_finding) findings;
    struct vb_header_tuning tuning; // its file is empty if no saved tuning was used
    struct vb_header_selection selection;
    bool has_selection; // false for a user's shader
    VB_LIST_OF(struct vb_resumption) resumed;
    struct vb_header_ranking ranking;
    struct vb_traits traits; // read them through vb_result_traits, in result/legacy.h
    bool has_traits;
    struct json_t *unread; // what a file held that no member does, to be written back; may be NULL
};

// Returns the header as new JSON, with the keys that its file has, or NULL if memory ran out.
struct json_t *vb_header_to_json(const struct vb_header *header);

void vb_header_clear_findings(struct vb_header *header);
void vb_header_free(struct vb_header *header);
