#include "result/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The tables nest only a few levels deep, and no file can make these functions go deeper than that.
// NOLINTBEGIN(misc-no-recursion)

// Every whole number up to this one is exact in a double.
#define LARGEST_WHOLE 9e15

// A struct takes far more memory than "{}" does in a file, so a longer list of structs is left unread.
enum { MAX_STRUCTS = 100000 };

const struct vb_field vb_string_element = {.type = VB_FIELD_STRING, .size = sizeof(char *)};

json_t *vb_json_number(double value) {
    if (fabs(value) < LARGEST_WHOLE && value == floor(value))
        return json_integer((json_int_t)value);
    return json_real(value);
}

json_t *vb_json_text(const char *text) {
    json_t *string = json_string(text);
    return string ? string : json_string("(not UTF-8)");
}

static bool has_type(const struct vb_field *field, const json_t *json) {
    double number = json_number_value(json);
    switch (field->type) {
    case VB_FIELD_TEXT:
    case VB_FIELD_STRING:
        return json_is_string(json);
    case VB_FIELD_WHOLE: // Some tools write 1 as 1.0.
        return json_is_number(json) && number >= 0 && number < LARGEST_WHOLE && number == floor(number);
    case VB_FIELD_NUMBER:
        return json_is_number(json);
    case VB_FIELD_FLAG:
        return json_is_boolean(json);
    case VB_FIELD_LIST: // A malformed struct reads as zero, so that it does not hide the others.
        if (field->inner->type == VB_FIELD_OBJECT)
            return json_is_array(json) && json_array_size(json) <= MAX_STRUCTS;
        for (size_t i = 0; i < json_array_size(json); i++)
            if (!has_type(field->inner, json_array_get(json, i)))
                return false;
        return json_is_array(json);
    default:
        return json_is_object(json);
    }
}

// Whether a field of the struct at `data` is flagged as given, or holds anything but zero.
static bool is_set(const struct vb_field *field, const void *data) {
    const void *at = (const char *)data + field->offset;
    if (field->given && *(const bool *)((const char *)data + field->given - 1))
        return true;
    switch (field->type) {
    case VB_FIELD_TEXT:
    case VB_FIELD_FLAG:
        return *(const char *)at != 0;
    case VB_FIELD_STRING:
        return *(char *const *)at && **(char *const *)at;
    case VB_FIELD_WHOLE:
        return *(const uint64_t *)at != 0;
    case VB_FIELD_NUMBER:
        return *(const double *)at != 0;
    case VB_FIELD_OBJECT:
        for (const struct vb_field *member = field->inner; member->key; member++)
            if (is_set(member, at))
                return true;
        return false;
    default:
        return vb_any_list_get(at).count > 0;
    }
}

// Whether a value that has been read still holds something that its field does not.
static bool has_unread_part(const struct vb_field *field, const json_t *json) {
    if (!has_type(field, json))
        return true;
    if (field->type == VB_FIELD_TEXT)
        return json_string_length(json) >= field->size;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (has_unread_part(field->inner, json_array_get(json, i)))
            return true;
    return json_object_size(json) > 0;
}

static bool read_values(struct vb_values *values, json_t *object) {
    const char *name;
    json_t *json;
    void *next;
    json_object_foreach_safe(object, next, name, json) {
        if (!json_is_string(json) && !json_is_number(json))
            continue;
        struct vb_value *value = VB_LIST_ADD(*values);
        if (!value)
            return false;
        value->name = strdup(name);
        value->text = json_is_string(json) ? strdup(json_string_value(json)) : NULL;
        value->number = json_number_value(json);
        value->exact = json_integer_value(json);
        if (!value->name || (json_is_string(json) && !value->text))
            return false;
        json_object_del(object, name);
    }
    return true;
}

static bool read_value(const struct vb_field *field, void *at, json_t *json) {
    switch (field->type) {
    case VB_FIELD_TEXT:
        vb_format(at, field->size, "%s", json_string_value(json));
        return true;
    case VB_FIELD_STRING:
        *(char **)at = strdup(json ? json_string_value(json) : "");
        return *(char **)at != NULL;
    case VB_FIELD_WHOLE:
        *(uint64_t *)at = (uint64_t)json_number_value(json);
        return true;
    case VB_FIELD_NUMBER:
        *(double *)at = json_number_value(json);
        return true;
    case VB_FIELD_FLAG:
        *(bool *)at = json_is_true(json);
        return true;
    case VB_FIELD_VALUES:
        return read_values(at, json);
    case VB_FIELD_OBJECT:
        return vb_schema_read(field->inner, at, json);
    default:
        for (size_t i = 0; i < json_array_size(json); i++) {
            char *element = vb_any_list_add(at, field->inner->size);
            if (!element || !read_value(field->inner, element, json_array_get(json, i)))
                return false;
        }
        return true;
    }
}

bool vb_schema_read(const struct vb_field *fields, void *data, json_t *object) {
    for (const struct vb_field *field = fields; field->key; field++) {
        char *at = (char *)data + field->offset;
        json_t *json = json_object_get(object, field->key);
        if (!json && !field->optional && json_is_object(object) &&
            json_object_set_new(object, field->key, json_null()))
            return false;
        bool found = has_type(field, json);
        if ((found || field->type == VB_FIELD_STRING) && !read_value(field, at, found ? json : NULL))
            return false;
        if (found && field->given)
            *(bool *)((char *)data + field->given - 1) = true;
        // The struct cannot tell an optional zero, or an object of zeros, from one that was never there.
        bool looks_absent = (field->optional || field->type == VB_FIELD_OBJECT) && !is_set(field, data);
        if (!looks_absent && !has_unread_part(field, json))
            json_object_del(object, field->key);
    }
    return true;
}

json_t *vb_json_unless_failed(json_t *json, int failed) {
    if (!failed)
        return json;
    json_decref(json);
    return NULL;
}

// Adds the keys of `unread` that the object lacks. Returns nonzero if memory ran out.
static int put_back(json_t *object, const json_t *unread) {
    return json_is_object(unread) && json_object_update_missing_new(object, json_deep_copy(unread));
}

static json_t *write_values(const struct vb_values *values, json_t *unread) {
    json_t *object = json_object();
    // A name that is not UTF-8, or a number that is not finite, has no JSON and is left out.
    for (size_t i = 0; i < values->count; i++) {
        const struct vb_value *value = &values->list[i];
        if (value->text)
            json_object_set_new(object, value->name, vb_json_text(value->text));
        else if (value->exact)
            json_object_set_new(object, value->name, json_integer(value->exact));
        else
            json_object_set_new(object, value->name, vb_json_number(value->number));
    }
    return vb_json_unless_failed(object, put_back(object, unread));
}

// A text that was cut to fit its member is written whole, unless the member has been changed since.
static json_t *write_text(const char *text, const json_t *unread) {
    const char *whole = json_string_value(unread);
    return vb_json_text(text[0] && whole && !strncmp(whole, text, strlen(text)) ? whole : text);
}

static json_t *write_value(const struct vb_field *field, const void *data, json_t *unread) {
    const void *at = (const char *)data + field->offset;
    if (unread && !has_type(field, unread) && !is_set(field, data))
        return json_deep_copy(unread);
    switch (field->type) {
    case VB_FIELD_TEXT:
        return write_text(at, unread);
    case VB_FIELD_STRING:
        return vb_json_text(is_set(field, data) ? *(char *const *)at : "");
    case VB_FIELD_WHOLE:
        return vb_json_number((double)*(const uint64_t *)at);
    case VB_FIELD_NUMBER:
        return vb_json_number(*(const double *)at);
    case VB_FIELD_FLAG:
        return json_boolean(*(const bool *)at);
    case VB_FIELD_VALUES:
        return write_values(at, unread);
    case VB_FIELD_OBJECT: // A struct that nothing has filled in has no figures, rather than figures of 0.
        return is_set(field, data) || unread ? vb_schema_write(field->inner, at, unread) : json_object();
    default:
        break;
    }
    struct vb_any_list list = vb_any_list_get(at);
    json_t *array = json_array();
    int failed = 0;
    for (size_t i = 0; i < list.count; i++) {
        const char *element = list.list + i * field->inner->size;
        failed |= json_array_append_new(array, write_value(field->inner, element, json_array_get(unread, i)));
    }
    return vb_json_unless_failed(array, failed);
}

// Whether a field belongs in the file. One that a stored file lacked stays out unless it has been set since.
static bool is_written(const struct vb_field *field, const void *data, const json_t *unread) {
    return is_set(field, data) || (unread ? !json_is_null(unread) : !field->optional);
}

json_t *vb_schema_write(const struct vb_field *fields, const void *data, json_t *unread) {
    json_t *object = json_object();
    int failed = 0;
    for (const struct vb_field *field = fields; field->key; field++) {
        json_t *rest = json_object_get(unread, field->key);
        if (is_written(field, data, rest))
            failed |= json_object_set_new(object, field->key, write_value(field, data, rest));
    }
    failed |= put_back(object, unread);
    // A null marks a key that the file lacked.
    for (const struct vb_field *field = fields; field->key; field++)
        if (json_is_null(json_object_get(object, field->key)))
            json_object_del(object, field->key);
    return vb_json_unless_failed(object, failed);
}

json_t *vb_schema_write_field(const struct vb_field *field, const void *data) {
    return field->optional && !is_set(field, data) ? NULL : write_value(field, data, NULL);
}

static void free_value(const struct vb_field *field, void *at) {
    if (field->type == VB_FIELD_OBJECT) {
        vb_schema_free(field->inner, at);
    } else if (field->type == VB_FIELD_STRING) {
        free(*(char **)at);
        *(char **)at = NULL;
    } else if (field->type == VB_FIELD_VALUES) {
        struct vb_values *values = at;
        for (size_t i = 0; i < values->count; i++) {
            free(values->list[i].name);
            free(values->list[i].text);
        }
        free(values->list);
        *values = (struct vb_values){0};
    } else if (field->type == VB_FIELD_LIST) {
        struct vb_any_list list = vb_any_list_get(at);
        for (size_t i = 0; i < list.count; i++)
            free_value(field->inner, list.list + i * field->inner->size);
        free(list.list);
        memset(at, 0, sizeof list);
    }
}

void vb_schema_free(const struct vb_field *fields, void *data) {
    for (const struct vb_field *field = fields; field->key; field++)
        free_value(field, (char *)data + field->offset);
}

// NOLINTEND(misc-no-recursion)
