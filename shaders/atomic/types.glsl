// The variants of atomic/global and atomic/shared. A table holds WORDs, and operands are VALUEs.
#include "update.h"

#include "../common.glsl"

#define ADD 1
#define MIN 2
#define EXCHANGE 3
#define CAS 4

#define ALL 1
#define ELECTED 2

#if TYPE == U64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define VALUE uint64_t
#elif TYPE == F32
#define VALUE float
#else
#define VALUE uint
#endif

// Compare-and-swap exists only for integers, and is how a device without float atomics adds floats.
#if TYPE == F32 && OP == CAS
#define WORD uint
#else
#define WORD VALUE
#endif

#if TYPE == F32 && OP == MIN
#extension GL_EXT_shader_atomic_float2 : require
#elif TYPE == F32 && OP != CAS
#extension GL_EXT_shader_atomic_float : require
#endif

layout(constant_id = 1) const uint SPACING = 1;         // words from one address to the next
layout(constant_id = 2) const bool WALKS = true;        // an invocation's address changes between updates
layout(constant_id = 3) const uint KNOWN_ADDRESSES = 0; // 0 hides their number from the compiler
