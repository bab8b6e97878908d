// The work of the kernels that stream through arrays of 16-byte words.
#include "../common.h"
#include "hash.h"

#define VB_TRIAD_SCALE 3

VB_PUSH_BEGIN(vb_stream_push)
VB_UINT words; // to read or write
VB_UINT mask;  // of a word's index, where a working set is read again and again
VB_PUSH_END
