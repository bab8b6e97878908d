// Included by both C and GLSL, so that each push-constant block, constant and function has one definition.
#ifndef VB_SHADERS_COMMON_H
#define VB_SHADERS_COMMON_H

// Every block starts with `zero`, which is 0 although no compiler can know it.
// clang-format off
#ifdef VULKAN
#define VB_UINT uint
#define VB_FUNCTION
#define VB_PUSH_BEGIN(name) layout(push_constant) uniform name { uint zero;
#define VB_PUSH_END } push;
#else
#include <stdint.h>
#define VB_UINT uint32_t
#define VB_FUNCTION static inline
#define VB_PUSH_BEGIN(name) struct name { uint32_t zero;
#define VB_PUSH_END };
#endif
// clang-format on

#define VB_SALT_ID 99

#endif
