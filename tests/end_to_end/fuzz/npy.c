// A .npy file: any gives an error with a message, or an array that is read back the same once it is written.
#include "target.h"

#include "base/npy.h"

static void check_round_trip(const struct vb_npy *array) {
    struct vb_text file = {0};
    struct vb_error error = {0};
    struct vb_npy again;
    vb_npy_add_header(&file, vb_npy_type(array->type).text, &array->shape);
    vb_text_append(&file, array->data, array->size);
    REQUIRE(vb_npy_decode(&again, file.data, file.length, &error));
    REQUIRE(again.type == array->type && again.shape.count == array->shape.count &&
            again.size == array->size);
    REQUIRE(!memcmp(again.data, array->data, array->size));
    vb_text_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct vb_npy array;
    struct vb_error error = {0};
    if (!accepted(vb_npy_decode(&array, data, size, &error), &error))
        return 0;
    REQUIRE(array.size && array.size < size && array.size % vb_shape_elements(&array.shape) == 0);
    if (array.type)
        check_round_trip(&array);
    free(array.converted);
    return 0;
}
