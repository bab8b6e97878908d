#include "../common.h"

// C (m x n) = A (m x k) times B (k x n), all row-major with no padding.
VB_PUSH_BEGIN(vb_matmul_push)
VB_UINT m;
VB_UINT n;
VB_UINT k;
VB_UINT tiles_n; // workgroups across C
VB_PUSH_END
