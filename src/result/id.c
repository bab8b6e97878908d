#include "result/id.h"

#include "result/result.h"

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

bool vb_id_vendor_specific(const char *id) {
    return vb_id_matches(id, "matmul/coopmat2");
}

const char *vb_id_mark(const char *id) {
    return vb_id_vendor_specific(id) ? " (vendor-specific)" : "";
}

struct vb_marked_id vb_id_marked(const char *id) {
    struct vb_marked_id marked;
    VB_FORMAT(marked.text, "%s%s", id, vb_id_mark(id));
    return marked;
}

void vb_id_offer(struct vb_nearest *nearest, const char *id) {
    size_t lengths[] = {vb_id_family_length(id), vb_id_kernel_length(id), strlen(id)};
    for (size_t i = 0; i < VB_COUNT(lengths); i++) {
        char prefix[VB_ID_SIZE];
        VB_FORMAT(prefix, "%.*s", (int)lengths[i], id);
        vb_nearest_offer(nearest, prefix);
    }
}
