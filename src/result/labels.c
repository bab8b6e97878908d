#include "result/labels.h"

static size_t key_length(const char *label) {
    return strcspn(label, "=");
}

static bool check_printable(const char *label, struct vb_error *error) {
    struct vb_text shown = {0};
    for (const char *at = label; *at;)
        at = vb_text_add_printable(&shown, at);
    bool ok = !shown.failed || vb_fail_memory(error);
    if (ok && strcmp(vb_text_string(&shown), label))
        ok = vb_fail(error, VB_ERR_USAGE, "\"%.200s\" has a control character, or is not UTF-8",
                     vb_text_string(&shown));
    vb_text_free(&shown);
    return ok;
}

static bool check_label(const char *label, struct vb_error *error) {
    size_t length = key_length(label);
    if (!check_printable(label, error))
        return false;
    if (!length || !label[length])
        return vb_fail(error, VB_ERR_USAGE, "write KEY=VALUE, such as cooler=stock, not \"%.200s\"", label);
    if (length > VB_MAX_LABEL_KEY)
        return vb_fail(error, VB_ERR_USAGE, "a key has at most %d bytes, and one has %zu", VB_MAX_LABEL_KEY,
                       length);
    size_t value_length = strlen(label + length + 1);
    if (value_length > VB_MAX_LABEL_VALUE)
        return vb_fail(error, VB_ERR_USAGE, "a value has at most %d bytes, and that of \"%.*s\" has %zu",
                       VB_MAX_LABEL_VALUE, (int)length, label, value_length);
    return true;
}

bool vb_labels_check(struct vb_strings labels, struct vb_error *error) {
    if (labels.count > VB_MAX_LABELS)
        return vb_fail(error, VB_ERR_USAGE, "a run takes at most %d labels, not %zu", VB_MAX_LABELS,
                       labels.count);
    for (size_t i = 0; i < labels.count; i++) {
        const char *label = labels.list[i];
        if (!check_label(label, error))
            return false;
        size_t length = key_length(label);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (!strncmp(label, labels.list[earlier], length + 1))
                return vb_fail(error, VB_ERR_USAGE, "the key \"%.*s\" is given twice", (int)length, label);
    }
    return true;
}

bool vb_labels_store(struct vb_values *values, struct vb_strings labels) {
    for (size_t i = 0; i < labels.count; i++) {
        char key[VB_MAX_LABEL_KEY + 1];
        size_t length = key_length(labels.list[i]);
        VB_FORMAT(key, "%.*s", (int)length, labels.list[i]);
        if (!vb_values_set_text(values, key, labels.list[i] + length + 1))
            return false;
    }
    return true;
}
