// Include this after the kernel's push constants.

layout(local_size_x_id = 0) in;

// Values of the TYPE variant.
#define F32 1
#define F16 2
#define F64 3
#define U32 4
#define U64 5
#define I8 6
#define BF16 7
#define E4M3 8
#define E5M2 9

// A fresh salt makes a pipeline new to every cache. It reaches the machine code, and changes no result.
layout(constant_id = VB_SALT_ID) const uint SALT = 1;

// The workgroup's index. A large dispatch is laid out in two dimensions, and may have a few groups too many.
uint vb_group() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x + (push.zero & SALT);
}
