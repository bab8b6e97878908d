// What the kernels that only write make their data from.
#ifndef VB_SHADERS_MEMORY_HASH_H
#define VB_SHADERS_MEMORY_HASH_H

#include "../common.h"

// A kernel stores this times each of four odd keys, so that no hardware can compress what it writes.
VB_FUNCTION VB_UINT vb_stream_hash(VB_UINT word) {
    VB_UINT hash = (word + 1u) * 0x9e3779b1u;
    return hash ^ (hash >> 15);
}

#endif
