#include "result/id.h"

#include <string.h>

size_t vb_id_family_length(const char *id) {
    return strcspn(id, "/");
}

size_t vb_id_kernel_length(const char *id) {
    size_t family = vb_id_family_length(id);
    return id[family] ? family + 1 + strcspn(id + family + 1, "/") : family;
}

bool vb_same_family(const char *a, const char *b) {
    return vb_id_family_length(a) == vb_id_family_length(b) && !strncmp(a, b, vb_id_family_length(a));
}

bool vb_same_kernel(const char *a, const char *b) {
    return vb_id_kernel_length(a) == vb_id_kernel_length(b) && !strncmp(a, b, vb_id_kernel_length(a));
}

bool vb_id_matches(const char *id, const char *filter) {
    size_t length = strlen(filter);
    bool prefix = length && !strncmp(filter, id, length) && (id[length] == '/' || filter[length - 1] == '/');
    return prefix || vb_glob(filter, id);
}

struct vb_word vb_id_axis(const char *id, const char *name) {
    struct vb_word value = {0};
    size_t length = strlen(name);
    for (const char *at = id + vb_id_kernel_length(id); *at; at += strcspn(at, ","))
        if (!strncmp(++at, name, length) && at[length] == '=')
            VB_FORMAT(value.text, "%.*s", (int)strcspn(at + length + 1, ","), at + length + 1);
    return value;
}

uint64_t vb_id_number(const char *id, const char *name) {
    uint64_t number;
    return vb_parse_count(vb_id_axis(id, name).text, &number) ? number : 0;
}

// `axes` is the part of an id after its kernel. `wanted` is `length` bytes of "name=value", "name=*" or
// "name=". The last two match any value.
static bool has_axis(const char *axes, const char *wanted, size_t length) {
    bool any_value = length && (wanted[length - 1] == '*' || wanted[length - 1] == '=');
    size_t compared = length - (any_value && wanted[length - 1] == '*');
    for (const char *at = axes; *at; at += strcspn(at, ",")) {
        at++;
        if ((any_value || strcspn(at, ",") == length) && !strncmp(at, wanted, compared))
            return true;
    }
    return false;
}

bool vb_id_selects(const char *id, const char *selector) {
    if (selector[0] != '*' && selector[0] != id[0])
        return false;
    char kernel[VB_ID_SIZE] = "", pattern[VB_ID_SIZE] = "";
    const char *axes = id + vb_id_kernel_length(id), *wanted = selector + vb_id_kernel_length(selector);
    memcpy(kernel, id, VB_MIN((size_t)(axes - id), sizeof kernel - 1));
    memcpy(pattern, selector, VB_MIN((size_t)(wanted - selector), sizeof pattern - 1));
    if (!vb_glob(pattern, kernel))
        return false;
    bool allows_others = !*wanted;
    size_t named = 0, present = 0;
    for (size_t length; *wanted; wanted += length) {
        length = strcspn(++wanted, ",");
        if (length == 1 && *wanted == '*') {
            allows_others = true;
            continue;
        }
        bool required = !length || wanted[length - 1] != '=';
        if (has_axis(axes, wanted, length) != required)
            return false;
        named += required;
    }
    for (; *axes; axes += 1 + strcspn(axes + 1, ","))
        present++;
    return allows_others || named == present;
}

struct vb_phrase vb_id_marked(const char *id, bool vendor_specific) {
    return vb_phrase("%s%s", id, vendor_specific ? " (vendor-specific)" : "");
}

struct vb_phrase vb_kernel_marked(const char *id, bool vendor_specific) {
    return vb_id_marked(vb_phrase("%.*s", (int)vb_id_kernel_length(id), id).text, vendor_specific);
}

void vb_id_offer(struct vb_nearest *nearest, const char *id) {
    size_t lengths[] = {vb_id_family_length(id), vb_id_kernel_length(id), strlen(id)};
    for (size_t i = 0; i < VB_COUNT(lengths); i++) {
        char prefix[VB_ID_SIZE];
        VB_FORMAT(prefix, "%.*s", (int)lengths[i], id);
        vb_nearest_offer(nearest, prefix);
    }
}

bool vb_id_matches_any(const char *id, const struct vb_strings *filters) {
    for (size_t i = 0; i < filters->count; i++)
        if (vb_id_matches(id, filters->list[i]))
            return true;
    return false;
}

bool vb_id_is_wanted(const char *id, const struct vb_strings *filters) {
    return !filters->count || vb_id_matches_any(id, filters);
}
