#include "result/values.h"

#include <stdlib.h>
#include <string.h>

bool vb_string_list_add(struct vb_string_list *strings, const char *string) {
    char **grown = vb_grow(strings->list, strings->count, sizeof *grown);
    if (!grown)
        return false;
    strings->list = grown;
    grown[strings->count] = strdup(string);
    if (!grown[strings->count])
        return false;
    strings->count++;
    return true;
}

bool vb_string_list_add_all(struct vb_string_list *strings, struct vb_strings more) {
    for (size_t i = 0; i < more.count; i++)
        if (!vb_string_list_add(strings, more.list[i]))
            return false;
    return true;
}

struct vb_value *vb_values_find(const struct vb_values *values, const char *name) {
    for (size_t i = 0; i < values->count; i++)
        if (!strcmp(values->list[i].name, name))
            return &values->list[i];
    return NULL;
}

static struct vb_value *find_or_add(struct vb_values *values, const char *name) {
    struct vb_value *value = vb_values_find(values, name);
    if (value)
        return value;
    struct vb_value *grown = vb_grow(values->list, values->count, sizeof *grown);
    if (!grown)
        return NULL;
    values->list = grown;
    grown[values->count].name = strdup(name);
    return grown[values->count].name ? &grown[values->count++] : NULL;
}

bool vb_values_set_number(struct vb_values *values, const char *name, double number) {
    struct vb_value *value = find_or_add(values, name);
    if (!value)
        return false;
    free(value->text);
    value->text = NULL;
    value->number = number;
    return true;
}

bool vb_values_set_text(struct vb_values *values, const char *name, const char *text) {
    struct vb_value *value = find_or_add(values, name);
    char *copy = value ? strdup(text) : NULL;
    if (!copy)
        return false;
    free(value->text);
    value->text = copy;
    return true;
}

double vb_values_number(const struct vb_values *values, const char *name, double absent) {
    const struct vb_value *value = vb_values_find(values, name);
    return value && !value->text ? value->number : absent;
}

const char *vb_values_text(const struct vb_values *values, const char *name) {
    const struct vb_value *value = vb_values_find(values, name);
    return value ? value->text : NULL;
}

void vb_values_remove(struct vb_values *values, const char *name) {
    struct vb_value *value = vb_values_find(values, name);
    if (!value)
        return;
    free(value->name);
    free(value->text);
    values->count--;
    memmove(value, value + 1, (values->count - (size_t)(value - values->list)) * sizeof *value);
}

void vb_values_free(struct vb_values *values) {
    for (size_t i = 0; i < values->count; i++) {
        free(values->list[i].name);
        free(values->list[i].text);
    }
    free(values->list);
    *values = (struct vb_values){0};
}

void vb_string_list_free(struct vb_string_list *strings) {
    for (size_t i = 0; i < strings->count; i++)
        free(strings->list[i]);
    free(strings->list);
    *strings = (struct vb_string_list){0};
}
