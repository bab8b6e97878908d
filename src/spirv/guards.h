// The log and the functions that instrument.c adds to a module. This is private to spirv/.
#pragma once

#include "spirv/editor.h"
#include "spirv/instrument.h"

// Each field is an id in the new module.
struct vb_guards {
    uint32_t log;
    // uint check_index(uint site, uint index, uint length) returns the index, or 0 if it is out of bounds.
    uint32_t check_index;
    // uvec2 check_address(uint site, uvec2 address, uint size) returns the address or, unless `size` bytes
    // there are within one buffer, that of the log. The log's address follows those of the buffers.
    uint32_t check_address;
    uint32_t pair_type; // uvec2
};

// Appends them to the module. Call it after the original's globals have been copied.
struct vb_guards vb_guards_add(struct vb_editor *editor, const struct vb_instrument_params *params,
                               uint32_t log);
