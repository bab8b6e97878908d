// Parses a buffer that holds other buffers' addresses: "addresses(a,b)" or "addresses(16=a):u32[8]:ramp".
#pragma once

#include "custom/builder.h"

struct vb_address_table {
    const char *contents; // what the addresses are written over, such as "u32[8]:ramp"
    uint64_t end;         // the offset after the last entry
    struct vb_address_entry {
        const char *name; // of the buffer
        uint32_t offset;  // in bytes
    } entries[VB_MAX_ADDRESSES];
    uint32_t count;
};

bool vb_is_address_table(const struct vb_shader_option *option);

// Parses an option for which vb_is_address_table is true.
bool vb_address_table_read(const struct vb_shader_option *option, struct vb_address_table *table);

// Returns the resource that any buffer option describes, without a name and without the addresses in it.
struct vb_resource vb_buffer_read(struct vb_shader_option *option);
