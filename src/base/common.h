// Small helpers that every layer uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define VB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define VB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VB_MAX(a, b) ((a) > (b) ? (a) : (b))

#define VB_KIB UINT64_C(1024)
#define VB_MIB (VB_KIB * 1024)
#define VB_GIB (VB_MIB * 1024)

// All times are nanoseconds in a double.
#define VB_US 1e3
#define VB_MS 1e6
#define VB_SECOND 1e9

#ifdef __MINGW_PRINTF_FORMAT // there, plain "printf" means that of C89
#define VB_PRINTF(string, first) __attribute__((format(__MINGW_PRINTF_FORMAT, string, first)))
#elif defined(__GNUC__)
#define VB_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define VB_PRINTF(string, first)
#endif

static inline uint64_t vb_div_up(uint64_t a, uint64_t b) {
    return a / b + (a % b != 0);
}

// Multiplies, and saturates at UINT64_MAX, so that a size which overflows still fails the next limit.
static inline uint64_t vb_mul(uint64_t a, uint64_t b) {
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static inline bool vb_is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

// Adds a zeroed element to a heap array that only ever grows in this way, and updates both the array's
// pointer and its count. Returns the element, which stays in place until the next is added. If memory runs
// out, it returns NULL with the array intact, and sets `error` if there is one.
struct vb_error;
#define VB_APPEND(array, count, error) vb_append(&(array), &(count), sizeof *(array), error)
void *vb_append(void *array_pointer, size_t *count, size_t element_size, struct vb_error *error);
