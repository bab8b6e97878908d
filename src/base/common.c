#include "base/common.h"

#include <stdlib.h>
#include <string.h>

void *vb_grow(void *array, size_t count, size_t element_size) {
    // The capacity is implied: the smallest power of two that holds `count`.
    if (!count || vb_is_power_of_two(count))
        array = realloc(array, (size_t)vb_mul(count ? 2 * count : 1, VB_MAX(element_size, 1)));
    if (array)
        memset((char *)array + count * element_size, 0, element_size);
    return array;
}
