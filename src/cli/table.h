// The commands and options. Parsing, help, the manual page and the completions are all made from these.
#pragma once

#include "cli/options.h"

enum { VB_MAX_OPTIONS = 64 };

struct vb_command_row {
    const char *name, *operand, *help; // an operand in brackets may be left out
    size_t most;                       // operands
};

enum vb_option_kind { VB_OPTION_FLAG, VB_OPTION_VALUE, VB_OPTION_MAYBE_EMPTY, VB_OPTION_LIST };

struct vb_option {
    const char *name, *value;
    size_t offset; // in struct vb_options
    enum vb_option_kind kind;
    unsigned commands; // a bit for each that takes it
    const char *help;
};

extern const struct vb_command_row vb_command_table[VB_CMD_COUNT];
extern const struct vb_option vb_option_table[];
extern const size_t vb_option_count;

bool vb_option_is_given(const struct vb_options *options, const struct vb_option *option);
