// The work of the kernels that stream through arrays of 16-byte words.
#include "../common.h"

#define VB_TRIAD_SCALE 3

VB_PUSH_BEGIN(vb_stream_push)
VB_UINT words; // to read or write
VB_UINT mask;  // of a word's index, where a working set is read again and again
VB_PUSH_END

// memory/write stores this times each of four odd keys, so that no hardware can compress what it writes.
VB_FUNCTION VB_UINT vb_stream_hash(VB_UINT word) {
    VB_UINT hash = (word + 1u) * 0x9e3779b1u;
    return hash ^ (hash >> 15);
}
