// The command line.
#pragma once

#include "custom/custom.h"
#include "plan/settings.h"
#include "report/terminal/page.h"
#include "runner/selection/select.h"

enum vb_command {
    VB_CMD_RUN,
    VB_CMD_DEVICES,
    VB_CMD_EXPLAIN,
    VB_CMD_SHOW,
    VB_CMD_COMPARE,
    VB_CMD_AB,
    VB_CMD_REPORT,
    VB_CMD_TUNE,
    VB_CMD_INSPECT,
    VB_CMD_SHADER,
    VB_CMD_COUNT
};

struct vb_options {
    enum vb_command command;
    struct vb_strings operands;
    struct vb_selection selection;
    bool all, list, once, in_process, cold_cache, help, version;
    const char *device, *queue_family, *out, *pipeline_cache, *seed, *format;
    const char *threshold, *side[2], *side_device[2];
    const char *budget, *tuning, *timeout, *max_time, *warm_up, *resume;
    bool no_tuning, assembly;
    struct vb_custom_words shader; // but for its files, which are the operands
};

// Free the options even if this fails.
bool vb_options_parse(struct vb_options *options, int argc, char **argv, struct vb_error *error);
void vb_options_free(struct vb_options *options);

bool vb_options_settings(const struct vb_options *options, struct vb_settings *settings,
                         struct vb_error *error);

// The index of --format among `formats`, which end in NULL; 0 if it was not given.
bool vb_options_format(const struct vb_options *options, const char *const *formats, size_t *index,
                       struct vb_error *error);

// Reads the value of the option `name`. `seconds` is 0 if `text` is NULL, or is not valid.
bool vb_options_seconds(const char *name, const char *text, bool takes_zero, double *seconds,
                        struct vb_error *error);

// As a fraction.
bool vb_options_threshold(const struct vb_options *options, double *threshold, struct vb_error *error);

// In nanoseconds.
bool vb_options_budget(const struct vb_options *options, double *budget, struct vb_error *error);

void vb_options_help(struct vb_page *page);
