// The headers here have the form that NumPy writes.
#include "base/npy.h"
#include "base/file.h"
#include "scratch.h"

#include <stdlib.h>

static struct vb_npy array;
static struct vb_error error;
static uint8_t file[1024];
static size_t file_size;

static bool decode(int version, const char *header, const void *data, size_t size) {
    size_t start = version == 1 ? 10 : 12, length = strlen(header);
    memset(file, 0, sizeof file);
    memcpy(file, (uint8_t[]){0x93, 'N', 'U', 'M', 'P', 'Y', (uint8_t)version, 0, (uint8_t)length}, 9);
    memcpy(file + start, header, length + 1);
    memcpy(file + start + length, data, size);
    file_size = start + length + size;
    free(array.converted);
    array = (struct vb_npy){0};
    return vb_npy_decode(&array, file, file_size, &error);
}

static const char *header_of(const char *type, const char *order, const char *shape) {
    return scratch_format("{'descr': %s, 'fortran_order': %s, 'shape': %s, }   \n", type, order, shape);
}

static void types_and_shapes_are_read(void **state) {
    (void)state;
    static const struct {
        const char *descr, *shape, *read_shape;
        enum vb_scalar type;
    } files[] = {
        {"'<f4'", "(2, 3)", "(2, 3)", VB_SCALAR_F32},
        {"'<f2'", "(12,)", "(12,)", VB_SCALAR_F16},
        {"'<i8'", "(3L,)", "(3,)", VB_SCALAR_I64},
        {"'|b1'", "(24,)", "(24,)", VB_SCALAR_U8},
        {"'<c8'", "(3,)", "(3, 2)", VB_SCALAR_F32},
        {"'|V24'", "()", "()", VB_SCALAR_NONE},
        {"[('d', '<f2'), ('q]', '|u1', (10,))]", "(2,)", "(2,)", VB_SCALAR_NONE},
    };
    const float data[6] = {1, 2, 3, 4, 5, 6};
    for (size_t i = 0; i < VB_COUNT(files); i++) {
        assert_ok(decode(1 + (int)i % 3, header_of(files[i].descr, "False", files[i].shape), data, 24),
                  error);
        assert_int_equal(array.type, files[i].type);
        assert_string_equal(vb_show_shape(&array.shape).text, files[i].read_shape);
        assert_int_equal(array.size, 24);
        assert_memory_equal(array.data, data, 24);
    }
}

static void other_orders_are_converted(void **state) {
    (void)state;
    const uint8_t columns[] = {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11};
    assert_ok(decode(1, header_of("'|u1'", "True", "(2, 3, 2)"), columns, 12), error);
    assert_memory_equal(array.data, ((uint8_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), 12);
    assert_ok(decode(1, header_of("'>u2'", "True", "(2, 2)"), (uint8_t[]){0, 1, 0, 3, 0, 2, 1, 0}, 8), error);
    assert_memory_equal(array.data, ((uint16_t[]){1, 2, 3, 256}), 8);
    assert_ok(decode(1, header_of("'>c8'", "False", "()"), (uint8_t[8]){0x3f, 0x80, 0, 0, 0x40}, 8), error);
    assert_memory_equal(array.data, ((float[]){1, 2}), 8);
}

static void bad_files_are_explained(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {"'<f4'", "(3,)", "it has 8 bytes of data, but its shape (3,) needs 12"},
        {"'<f4'", "(4294967296, 4294967296, 2)", "it has 8 bytes of data"},
        {"'<f4'", "(0, 2)", "empty"},
        {"'<f4'", "(-2,)", "damaged"},
        {"'<f4'", "(1,1,1,1,1,1,1,1,2)", "limit of 8"},
        {"'|O'", "(1,)", "dtype '|O'"},
        {"'<U2'", "(1,)", "dtype '<U2'"},
        {"[('a', '>f4')]", "(2,)", "big-endian"},
        {"[('a', '<f4')", "(2,)", "damaged"},
    };
    for (size_t i = 0; i < VB_COUNT(files); i++) {
        assert_false(decode(1, header_of(files[i][0], "False", files[i][1]), "12345678", 8));
        assert_contains(error.message, files[i][2]);
    }
    assert_false(decode(4, header_of("'<f4'", "False", "(2,)"), "12345678", 8));
    assert_contains(error.message, "version 4");
    assert_ok(decode(1, header_of("'<f4'", "False", "(2,)"), "12345678", 8), error);
    for (size_t size = 0; size < file_size; size++)
        assert_false(vb_npy_decode(&array, file, size, &error));
}

static void a_header_is_what_numpy_writes(void **state) {
    (void)state;
    struct vb_text text = {0};
    vb_npy_add_header(&text, vb_npy_type(VB_SCALAR_F32).text, &(struct vb_shape){{3, 4}, 2});
    assert_int_equal(text.length, 128);
    assert_memory_equal(text.data, "\x93NUMPY\1\0v\0", 10);
    assert_string_equal(
        text.data + 10,
        scratch_format("%-117s\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }"));
    assert_string_equal(vb_npy_type(VB_SCALAR_I8).text, "'|i1'");
    assert_string_equal(vb_npy_type(VB_SCALAR_BF16).text, "'<u2'");
    vb_text_free(&text);
}

static void a_git_lfs_pointer_is_named(void **state) {
    (void)state;
    static const char pointer[] =
        "version https://git-lfs.github.com/spec/v1\r\noid sha256:4d7a\r\nsize 12\r\n";
    struct vb_text text = {0};
    scratch_write("in.npy", pointer, strlen(pointer));
    assert_false(vb_file_read("in.npy", VB_MIB, &text, &error));
    assert_contains(error.message, "in.npy is a git-LFS pointer");
    scratch_write("notes.txt", pointer, strcspn(pointer, "\n"));
    assert_ok(vb_file_read("notes.txt", VB_MIB, &text, &error), error);
    vb_text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(types_and_shapes_are_read),  scratch_test(other_orders_are_converted),
        scratch_test(bad_files_are_explained),    scratch_test(a_header_is_what_numpy_writes),
        scratch_test(a_git_lfs_pointer_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
