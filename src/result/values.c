#include "result/values.h"

#include <stdlib.h>
#include <string.h>

// A list is reached through memcpy, because the type of its pointer varies.
struct vb_any_list vb_any_list_get(const void *list) {
    struct vb_any_list any;
    memcpy(&any, list, sizeof any);
    return any;
}

void *vb_any_list_add(void *list, size_t element_size) {
    return vb_append(list, (size_t *)((char *)list + offsetof(struct vb_any_list, count)), element_size,
                     NULL);
}

bool vb_string_list_add(struct vb_string_list *strings, const char *format, ...) {
    struct vb_text text = {0};
    va_list args;
    va_start(args, format);
    vb_text_vadd(&text, format, args);
    va_end(args);
    char **added = text.data ? VB_LIST_ADD(*strings) : NULL;
    if (added)
        *added = text.data;
    else
        vb_text_free(&text);
    strings->failed |= !added;
    return !strings->failed;
}

bool vb_string_list_add_all(struct vb_string_list *strings, struct vb_strings more) {
    for (size_t i = 0; i < more.count; i++)
        vb_string_list_add(strings, "%s", more.list[i]);
    return !strings->failed;
}

static struct vb_value *find(const struct vb_values *values, const char *name) {
    for (size_t i = 0; i < values->count; i++)
        if (!strcmp(values->list[i].name, name))
            return &values->list[i];
    return NULL;
}

// Takes `text`, which is on the heap or is NULL.
static bool set(struct vb_values *values, const char *name, char *text, double number) {
    struct vb_value *value = find(values, name);
    char *own_name = value ? value->name : strdup(name);
    if (!value && own_name)
        value = VB_LIST_ADD(*values);
    if (!value) {
        free(own_name);
        free(text);
        return false;
    }
    free(value->text);
    *value = (struct vb_value){own_name, text, number};
    return true;
}

bool vb_values_set_number(struct vb_values *values, const char *name, double number) {
    return set(values, name, NULL, number);
}

bool vb_values_set_text(struct vb_values *values, const char *name, const char *text) {
    char *copy = strdup(text);
    return copy && set(values, name, copy, 0);
}

double vb_values_number(const struct vb_values *values, const char *name, double absent) {
    const struct vb_value *value = find(values, name);
    return value && !value->text ? value->number : absent;
}

const char *vb_values_text(const struct vb_values *values, const char *name) {
    const struct vb_value *value = find(values, name);
    return value ? value->text : NULL;
}

void vb_values_remove(struct vb_values *values, const char *name) {
    struct vb_value *value = find(values, name);
    if (!value)
        return;
    free(value->name);
    free(value->text);
    values->count--;
    memmove(value, value + 1, (values->count - (size_t)(value - values->list)) * sizeof *value);
}

void vb_string_list_free(struct vb_string_list *strings) {
    for (size_t i = 0; i < strings->count; i++)
        free(strings->list[i]);
    free(strings->list);
    *strings = (struct vb_string_list){0};
}
