// The command line, parsed by the table of cli/table.c.
#pragma once

#include "custom/custom.h"
#include "runner/config.h"
#include "runner/selection/select.h"

enum vb_command {
    VB_CMD_RUN,
    VB_CMD_SUMMARY,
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

enum { VB_MAX_OPTIONS = 96 };

// It borrows the strings of argv.
struct vb_options {
    enum vb_command command;
    struct vb_strings operands;
    const char *given[VB_MAX_OPTIONS]; // the last value of each row of the table; "" for a flag, or NULL
    struct vb_run_config config;
    struct vb_selection selection;
    struct vb_custom_words shader; // but for its files, which are the operands
    bool all, list, once, in_process, assembly, help, version;
    bool summary, verbose, strict, bisect;
    uint32_t rounds, samples; // 0 if not given
    int memory_type;          // -1 if not given
    bool each_device;         // --device is "all"
    bool has_selection;       // some option selects built-in cases
    const char *out, *format, *resume;
    const char *side[2]; // the environments of ab's sides
    char side_device[2][VB_DEVICE_SIZE];
};

// Sorts the words into a command, its operands and its options. Free the options even if this fails.
bool vb_options_parse(struct vb_options *options, int argc, char **argv, struct vb_error *error);
void vb_options_free(struct vb_options *options);

// Checks the values and the combination of the parsed options, and completes `config`.
bool vb_options_configure(struct vb_options *options, struct vb_error *error);

// Returns the shader flags, with the operands as their files.
struct vb_custom_words vb_options_shader(const struct vb_options *options);

// Finds the index of --format among `formats`, which end in NULL. It is 0 if the option was not given.
bool vb_options_format(const struct vb_options *options, const char *const *formats, size_t *index,
                       struct vb_error *error);
