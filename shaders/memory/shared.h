// Invocation t adds up table[(t * stride + turn) % SPAN + row * PITCH], for every turn and row.
#include "../common.h"

#define VB_BANK_TURNS 128
#define VB_BANK_ROWS 16
#define VB_BANK_PITCH 128 // so that the rows cannot be merged into wider loads
#define VB_BANK_SPAN 2048
#define VB_BANK_WORDS 4096 // the 16 KiB that every device has

VB_PUSH_BEGIN(vb_bank_push)
VB_UINT n;
VB_UINT stride;
VB_PUSH_END
