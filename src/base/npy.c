// A file has a magic string, a version, the length of its header, the header, and the elements. The header is
// a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }.
#include "base/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = 6, LENGTH_OFFSET = 8, HEADER_ALIGNMENT = 64 };

struct header {
    struct vb_npy array;
    uint64_t element_size; // 0 for a struct, whose size only the file's size tells
    bool big_endian, column_major, is_complex;
};

uint64_t vb_shape_elements(const struct vb_shape *shape) {
    uint64_t elements = 1;
    for (uint32_t i = 0; i < shape->count; i++)
        elements = vb_mul(elements, shape->lengths[i]);
    return elements;
}

struct vb_phrase vb_show_shape(const struct vb_shape *shape) {
    struct vb_phrase phrase = {"("};
    for (uint32_t i = 0; i < shape->count; i++)
        VB_EXTEND(phrase.text, "%s%" PRIu64, i ? ", " : "", shape->lengths[i]);
    VB_EXTEND(phrase.text, "%s)", shape->count == 1 ? "," : "");
    return phrase;
}

bool vb_npy_detect(const void *file, size_t size) {
    return size >= MAGIC_SIZE && !memcmp(file, MAGIC, MAGIC_SIZE);
}

static bool fail_damaged(struct vb_error *error) {
    return vb_fail(error, VB_ERR_FILE, "its .npy header is damaged");
}

static bool fail_dimensions(struct vb_error *error) {
    return vb_fail(error, VB_ERR_FILE, "it has more dimensions than the limit of %d", VB_MAX_DIMENSIONS);
}

// Moves past any spaces, and then past `word` if that is next.
static bool take(const char **at, const char *word) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)))
        return false;
    *at += strlen(word);
    return true;
}

// Reads a string in quotes. One that is too long for `string` is cut short.
static bool take_string(const char **at, struct vb_word *string) {
    if (!take(at, "'") && !take(at, "\""))
        return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end)
        return false;
    VB_FORMAT(string->text, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static bool parse_shape(const char **at, struct vb_shape *shape, struct vb_error *error) {
    shape->count = 0;
    if (!take(at, "("))
        return fail_damaged(error);
    while (!take(at, ")")) {
        if (!isdigit((unsigned char)**at))
            return fail_damaged(error);
        if (shape->count == VB_MAX_DIMENSIONS)
            return fail_dimensions(error);
        char *end;
        shape->lengths[shape->count++] = strtoull(*at, &end, 10);
        *at = end;
        take(at, "L"); // Python 2 wrote this after a long integer
        take(at, ",");
    }
    return true;
}

// Passes over a struct's list of fields. Its bytes are used as they are, so they have to be plain data.
static bool skip_fields(const char **at, struct vb_error *error) {
    for (size_t depth = 1; depth;) {
        struct vb_word string;
        if (take_string(at, &string)) {
            if (string.text[0] == '>' || !strncmp(string.text, "|O", 2))
                return vb_fail(error, VB_ERR_FILE,
                               "its structs have a field that is big-endian or a Python object");
            continue;
        }
        if (!**at)
            return fail_damaged(error);
        depth += **at == '[';
        depth -= **at == ']';
        ++*at;
    }
    return true;
}

// A type is a byte order, a kind and a size in bytes, such as '<f4'.
static bool parse_type(const char **at, struct header *header, struct vb_error *error) {
    if (take(at, "["))
        return skip_fields(at, error);
    struct vb_word word;
    if (!take_string(at, &word) || strlen(word.text) < 2 || !strchr("<>|=", word.text[0]))
        return fail_damaged(error);
    char kind = word.text[1], name[32];
    bool has_size = vb_parse_count(word.text + 2, &header->element_size) && header->element_size;
    if (kind == 'V' && has_size)
        return true;
    header->big_endian = word.text[0] == '>';
    header->is_complex = kind == 'c';
    if (kind == 'b')
        kind = 'u';
    else if (kind == 'c')
        kind = 'f';
    VB_FORMAT(name, "%c%" PRIu64, kind, vb_mul(header->element_size, header->is_complex ? 4 : 8));
    header->array.type = has_size ? vb_scalar_named(name, strlen(name)) : VB_SCALAR_NONE;
    return header->array.type ||
           vb_fail(error, VB_ERR_FILE,
                   "its dtype '%s' is not a number that a shader can read; convert it with astype()",
                   word.text);
}

static bool parse_header(const char *at, struct header *header, struct vb_error *error) {
    bool has_type = false, has_order = false, has_shape = false;
    if (!take(&at, "{"))
        return fail_damaged(error);
    while (!take(&at, "}")) {
        struct vb_word key;
        if (!take_string(&at, &key) || !take(&at, ":"))
            return fail_damaged(error);
        bool ok;
        if (!has_type && !strcmp(key.text, "descr")) {
            ok = has_type = parse_type(&at, header, error);
        } else if (!has_shape && !strcmp(key.text, "shape")) {
            ok = has_shape = parse_shape(&at, &header->array.shape, error);
        } else if (!has_order && !strcmp(key.text, "fortran_order")) {
            header->column_major = take(&at, "True");
            ok = has_order = header->column_major || take(&at, "False") || fail_damaged(error);
        } else {
            ok = fail_damaged(error);
        }
        if (!ok)
            return false;
        take(&at, ",");
    }
    return (has_type && has_order && has_shape) || fail_damaged(error);
}

// `start` receives the offset of the elements.
static bool read_header(const uint8_t *file, size_t size, struct header *header, size_t *start,
                        struct vb_error *error) {
    if (size < LENGTH_OFFSET + 4 || !vb_npy_detect(file, size))
        return vb_fail(error, VB_ERR_FILE, "it does not start with a .npy header");
    unsigned version = file[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return vb_fail(error, VB_ERR_FILE, "it has version %u of the .npy format, and 1 to 3 are known",
                       version);
    size_t width = version == 1 ? 2 : 4, length = 0;
    for (size_t i = 0; i < width; i++)
        length |= (size_t)file[LENGTH_OFFSET + i] << (8 * i);
    if (length > VB_NPY_HEADER_LIMIT)
        return vb_fail(error, VB_ERR_FILE, "its .npy header is larger than the limit of %s",
                       vb_show_bytes(VB_NPY_HEADER_LIMIT).text);
    *start = LENGTH_OFFSET + width + length;
    if (*start > size)
        return vb_fail(error, VB_ERR_FILE, "it is cut short inside its .npy header");
    struct vb_text text = {0};
    vb_text_append(&text, (const char *)file + LENGTH_OFFSET + width, length);
    bool ok = text.failed ? vb_fail_memory(error) : parse_header(vb_text_string(&text), header, error);
    vb_text_free(&text);
    return ok;
}

static void swap_bytes(uint8_t *data, uint64_t size, size_t width) {
    for (uint8_t *value = data; value < data + size; value += width)
        for (size_t low = 0, high = width - 1; low < high; low++, high--) {
            uint8_t byte = value[low];
            value[low] = value[high];
            value[high] = byte;
        }
}

// NumPy saves a transposed array with its first dimension varying fastest.
static void copy_as_row_major(uint8_t *data, const uint8_t *columns, const struct header *header) {
    const struct vb_shape *shape = &header->array.shape;
    uint64_t elements = vb_shape_elements(shape), width = header->element_size;
    for (uint64_t from = 0; from < elements; from++) {
        uint64_t to = 0, rest = from;
        for (uint32_t i = 0; i < shape->count; i++) {
            to = to * shape->lengths[i] + rest % shape->lengths[i];
            rest /= shape->lengths[i];
        }
        memcpy(data + to * width, columns + from * width, width);
    }
}

static bool convert(struct header *header, struct vb_error *error) {
    struct vb_npy *array = &header->array;
    array->converted = malloc(array->size);
    if (!array->converted)
        return vb_fail_memory(error);
    if (header->column_major)
        copy_as_row_major(array->converted, array->data, header);
    else
        memcpy(array->converted, array->data, array->size);
    if (header->big_endian)
        swap_bytes(array->converted, array->size, vb_scalars[array->type].size);
    array->data = array->converted;
    return true;
}

bool vb_npy_decode(struct vb_npy *array, const void *file, size_t size, struct vb_error *error) {
    struct header header = {0};
    size_t start = 0;
    if (!read_header(file, size, &header, &start, error))
        return false;
    struct vb_shape *shape = &header.array.shape;
    uint64_t elements = vb_shape_elements(shape), data_size = size - start;
    if (!elements)
        return vb_fail(error, VB_ERR_FILE, "its array is empty");
    if (!header.element_size)
        header.element_size = VB_MAX(data_size / elements, 1);
    header.array.size = vb_mul(elements, header.element_size);
    if (header.array.size != data_size)
        return vb_fail(error, VB_ERR_FILE,
                       "it has %" PRIu64 " bytes of data, but its shape %s needs %" PRIu64, data_size,
                       vb_show_shape(shape).text, header.array.size);
    if (header.is_complex && shape->count == VB_MAX_DIMENSIONS)
        return fail_dimensions(error);
    header.array.data = (const uint8_t *)file + start;
    if ((header.big_endian || header.column_major) && !convert(&header, error))
        return false;
    if (header.is_complex)
        shape->lengths[shape->count++] = 2;
    *array = header.array;
    return true;
}

struct vb_word vb_npy_type(enum vb_scalar type) {
    const struct vb_scalar_type *scalar = &vb_scalars[type];
    char kind = scalar->is_signed ? 'i' : 'u';
    if (scalar->is_float)
        kind = type == VB_SCALAR_BF16 ? 'u' : 'f';
    struct vb_word word;
    VB_FORMAT(word.text, "'%c%c%zu'", scalar->size == 1 ? '|' : '<', kind, scalar->size);
    return word;
}

void vb_npy_add_header(struct vb_text *file, const char *type, const struct vb_shape *shape) {
    struct vb_text text = {0};
    vb_text_add(&text, "{'descr': %s, 'fortran_order': False, 'shape': %s, }", type,
                vb_show_shape(shape).text);
    // Spaces and a newline end the header, so that the elements are aligned.
    size_t before = LENGTH_OFFSET + 2;
    size_t length = vb_div_up(before + text.length + 1, HEADER_ALIGNMENT) * HEADER_ALIGNMENT - before;
    const uint8_t version_and_length[] = {1, 0, (uint8_t)length, (uint8_t)(length >> 8)};
    vb_text_append(file, MAGIC, MAGIC_SIZE);
    vb_text_append(file, (const char *)version_and_length, sizeof version_and_length);
    vb_text_add(file, "%-*s\n", (int)length - 1, vb_text_string(&text));
    file->failed |= text.failed;
    vb_text_free(&text);
}
