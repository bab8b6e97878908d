// Adds bounds checks to a SPIR-V module. Each access that goes out of bounds is written to a log, which is
// one more storage buffer, and is then sent somewhere harmless, so that it cannot crash the device.
//
// The validation layer's GPU-assisted checks do much the same. But that layer may not be installed, what it
// covers depends on its version, and it does not say what it has left unchecked.
#pragma once

#include "base/text.h"
#include "spirv/reflect.h"

// The log starts as zeros. Its first bytes take the accesses through stray device addresses. The host writes
// the addresses of the buffers after them, 8 bytes each, and then comes a vb_bounds_entry for each site.
enum {
    VB_BOUNDS_MAX_BUFFERS = 32,
    VB_BOUNDS_MAX_SITES = 1 << 16,
    VB_BOUNDS_ADDRESSES_AT = 4096,
    VB_BOUNDS_ENTRIES_AT = VB_BOUNDS_ADDRESSES_AT + 8 * VB_BOUNDS_MAX_BUFFERS,
};

struct vb_bounds_entry {
    uint32_t failed; // is 1 if the site went out of bounds
    uint32_t index;  // the highest such index
    uint32_t length; // of what was indexed
};

// One check in the code.
struct vb_bounds_site {
    const char *verb;                       // "reads", "writes" or "updates"
    bool is_address;                        // it checks a device address, so its entry has no index or length
    char what[2 * VB_SPIRV_NAME_SIZE + 32]; // such as "data in binding 0 (Input)"
    uint32_t line;                          // in the source; 0 without debug information
};

struct vb_bounds_sites {
    struct vb_bounds_site *list; // the caller frees it
    size_t count;
};

// What the host has bound at one binding.
struct vb_bound {
    uint32_t count;    // of descriptors
    uint64_t smallest; // the size of the smallest buffer; UINT64_MAX if there is none
};

struct vb_instrument_params {
    struct vb_reflect_params module;
    uint32_t log_binding; // in set 0
    // The sizes of the buffers that can be reached by address, in the order of their addresses in the log.
    uint32_t addressed_sizes[VB_BOUNDS_MAX_BUFFERS];
    uint32_t addressed_count;
    struct vb_bound (*find_bound)(const void *context, uint32_t set, uint32_t binding);
    const void *context;
};

// Appends the new module to `code`, and its checks to `sites`. Several modules can so share one log. Fails
// with VB_ERR_USAGE if the module has an access that cannot be checked. The coordinates of images, and arrays
// that are private to an invocation, are not checked.
bool vb_instrument(const struct vb_instrument_params *params, struct vb_text *code,
                   struct vb_bounds_sites *sites, struct vb_error *error);
