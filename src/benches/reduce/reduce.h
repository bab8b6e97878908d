// The first axis and the buffers of reduce.c, for tests/benches/tolerances.c.
#pragma once

enum { VB_REDUCE_TYPE };
enum { VB_REDUCE_INPUT, VB_REDUCE_RESULT };
