// A table of fields describes a struct once, and that table drives reading, writing and freeing it.
// So a new key of the result file is a member of a struct, and a row in result/fields.c.
#pragma once

#include "result/values.h"

#include <jansson.h>

enum vb_field_type {
    VB_FIELD_TEXT,   // char[], which cuts a longer text
    VB_FIELD_STRING, // char * on the heap; never NULL once it has been read
    VB_FIELD_WHOLE,  // uint64_t
    VB_FIELD_NUMBER, // double
    VB_FIELD_FLAG,   // bool
    VB_FIELD_VALUES, // struct vb_values
    VB_FIELD_OBJECT, // a struct, whose fields are `inner`
    VB_FIELD_LIST,   // a VB_LIST_OF, whose element is `inner`
};

// A table of these ends with a zeroed row.
struct vb_field {
    const char *key;
    size_t offset, size;
    enum vb_field_type type;
    bool optional; // the key is left out while the field is zero or empty
    const struct vb_field *inner;
    size_t given; // see VB_FOUND
};

// These give the first four members of a row. VB_FIELD is for a member that is named as its key is.
#define VB_FIELD_AS(key, owner, member, type)                                                                \
    key, offsetof(struct owner, member), sizeof(((struct owner *)0)->member), VB_FIELD_##type
#define VB_FIELD(owner, member, type) VB_FIELD_AS(#member, owner, member, type)

// Reading sets the bool `flag` if the key is there, with a value of the right type.
#define VB_FOUND(owner, flag) .given = offsetof(struct owner, flag) + 1

// This makes a field optional although zero is a valid value. It is written if `flag` is set.
#define VB_GIVEN(owner, flag) .optional = true, VB_FOUND(owner, flag)

// These describe the element of a list, for a row's `inner`.
extern const struct vb_field vb_string_element;
#define VB_STRUCT_ELEMENT(name, fields)                                                                      \
    &(const struct vb_field) {                                                                               \
        .type = VB_FIELD_OBJECT, .size = sizeof(struct name), .inner = (fields)                              \
    }

// The tables of a result file. A worker sends the last two through its pipe.
extern const struct vb_field vb_header_fields[], vb_details_fields[], vb_finding_fields[];
extern const struct vb_field vb_device_fields[], vb_device_list_fields[];
extern const struct vb_field vb_sensors_fields[], vb_conditions_fields[], vb_energy_fields[];

// Fills a zeroed struct from `object`, and leaves in `object` only what the struct cannot hold: unknown keys,
// values of the wrong type, texts that were cut, optional zeros, and a null for each key that is missing.
// Returns false if memory ran out.
bool vb_schema_read(const struct vb_field *fields, void *data, json_t *object);

// Returns the struct as a new JSON object, or NULL if memory ran out. `unread` may be NULL. Otherwise it is
// what vb_schema_read left, and is put back, so that a file loses nothing by being read and written.
json_t *vb_schema_write(const struct vb_field *fields, const void *data, json_t *unread);

// Returns one field of the struct as new JSON, or NULL if it is optional and absent.
json_t *vb_schema_write_field(const struct vb_field *field, const void *data);

// Frees the struct's strings and lists, and leaves them empty.
void vb_schema_free(const struct vb_field *fields, void *data);

// Jansson's setters return nonzero, and free the value, if either side is NULL. So a writer builds first, and
// checks once with this, which returns `json`, or frees it and returns NULL.
json_t *vb_json_unless_failed(json_t *json, int failed);

// Returns an integer where the value is one, so that it is written without ".0".
json_t *vb_json_number(double value);

// Returns a JSON string for text from outside, such as a driver's, which may not be UTF-8.
json_t *vb_json_text(const char *text);
