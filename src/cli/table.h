// The commands and options. Parsing, help, the manual page and the completions are all made from these.
#pragma once

#include "cli/options.h"

struct vb_command_row {
    const char *name, *operand, *help; // an operand in brackets may be left out
    size_t most;                       // how many operands it takes at most
};

// How an option's value is read, and the type of the field that receives it.
enum vb_option_kind {
    VB_OPTION_FLAG,            // bool
    VB_OPTION_TEXT,            // const char *
    VB_OPTION_TEXT_OR_EMPTY,   // const char *
    VB_OPTION_LIST,            // struct vb_strings; the option may be repeated
    VB_OPTION_COPY,            // an array of char
    VB_OPTION_NUMBER,          // int or uint32_t, from the row's `min` to its `max`
    VB_OPTION_SECONDS,         // double, in nanoseconds
    VB_OPTION_SECONDS_OR_ZERO, // double, in nanoseconds
    VB_OPTION_PERCENT,         // double, as a fraction
};

// These bits follow those of the commands in a row's `commands`.
enum {
    VB_WITH_RESUME = 1 << VB_CMD_COUNT,    // it may be given with --resume
    VB_FOR_BUILT_IN = VB_WITH_RESUME << 1, // it may be given only without a shader file
    VB_FOR_SHADERS = VB_FOR_BUILT_IN << 1, // it may be given only with one
    VB_FOR_ROUNDS = VB_FOR_SHADERS << 1,   // with a shader file, only `shader` and `ab` take it
    VB_TAKES_OPTION = VB_FOR_ROUNDS << 1,  // its value is another program's option, and may start with "--"
};

struct vb_option {
    const char *name, *value;
    size_t offset, size; // of its field in struct vb_options
    enum vb_option_kind kind;
    unsigned commands; // a bit for each command that takes it
    const char *help;
    uint32_t max, min;
};

extern const struct vb_command_row vb_command_table[VB_CMD_COUNT];
extern const struct vb_option vb_option_table[];
extern const size_t vb_option_count;
