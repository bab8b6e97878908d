#include "base/common.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

void *vb_append(void *array_pointer, size_t *count, size_t element_size, struct vb_error *error) {
    // The pointer is reached through memcpy, because its type varies.
    char *array;
    memcpy(&array, array_pointer, sizeof array);
    // The capacity is implied: the smallest power of two that holds `count`.
    if (!*count || vb_is_power_of_two(*count))
        array = realloc(array, (size_t)vb_mul(*count ? 2 * *count : 1, VB_MAX(element_size, 1)));
    if (!array && error)
        vb_error_memory(error);
    if (!array)
        return NULL;
    memcpy(array_pointer, &array, sizeof array);
    return memset(array + (*count)++ * element_size, 0, element_size);
}
