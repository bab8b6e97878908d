// Lists that a result owns: of strings, and of named values such as a case's axes.
#pragma once

#include "base/text.h"

// A heap array that grows through VB_LIST_ADD, which is VB_APPEND for such a list. Zero is an empty list.
#define VB_LIST_OF(type)                                                                                     \
    struct {                                                                                                 \
        type *list;                                                                                          \
        size_t count;                                                                                        \
    }
#define VB_LIST_ADD(owner) VB_APPEND((owner).list, (owner).count, NULL)

// Every such list has this layout, and the lists below start with it. It serves code that does not know the
// type.
struct vb_any_list {
    char *list;
    size_t count;
};

struct vb_any_list vb_any_list_get(const void *list);
void *vb_any_list_add(void *list, size_t element_size);

struct vb_string_list {
    char **list;
    size_t count;
    bool failed; // memory ran out, so a string is missing
};

struct vb_value {
    char *name;
    char *text; // NULL if the value is a number
    double number;
    int64_t exact; // an integer from a file, which `number` may have rounded; otherwise 0
};

// The values keep the order in which they were first set.
struct vb_values {
    struct vb_value *list;
    size_t count;
};

// These copy their strings, and return false if memory ran out. Setting a name again replaces its value.
bool vb_string_list_add(struct vb_string_list *strings, const char *format, ...) VB_PRINTF(2, 3);
bool vb_string_list_add_all(struct vb_string_list *strings, struct vb_strings more);
bool vb_values_set_number(struct vb_values *values, const char *name, double number);
bool vb_values_set_text(struct vb_values *values, const char *name, const char *text);

// Returns a view of the strings, which still belong to the list.
static inline struct vb_strings vb_string_list_view(const struct vb_string_list *strings) {
    return (struct vb_strings){(const char **)(void *)strings->list, strings->count};
}

// Returns `absent` if the name has no number.
double vb_values_number(const struct vb_values *values, const char *name, double absent);

// Returns NULL if the name has no text.
const char *vb_values_text(const struct vb_values *values, const char *name);

void vb_values_remove(struct vb_values *values, const char *name);
void vb_string_list_free(struct vb_string_list *strings);
