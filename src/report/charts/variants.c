#include "report/charts/variants.h"

#include "report/conditions.h"

#include <string.h>

// A number says nothing by itself, so it keeps the name of its axis. So do "yes" and "no".
static struct vb_phrase show_axis(const char *id, const char *axis) {
    size_t family = vb_id_family_length(id), kernel = vb_id_kernel_length(id);
    if (!strcmp(axis, "kernel") && kernel > family)
        return vb_phrase("%.*s", (int)(kernel - family - 1), id + family + 1);
    struct vb_word value = vb_id_axis(id, axis);
    uint64_t number;
    if (vb_parse_count(value.text, &number))
        return vb_phrase("%s=%s", axis, vb_show_count(number).text);
    if (!strcmp(value.text, "yes") || !strcmp(value.text, "no"))
        return vb_phrase("%s=%s", axis, value.text);
    return vb_phrase("%s", value.text);
}

struct vb_chart_variant vb_chart_variant_of(const struct vb_sweep_chart *sweep,
                                            const struct vb_record *record) {
    struct vb_phrase words = {""};
    struct vb_word axis;
    for (const char *axes = sweep->by; vb_next_word(&axes, ",", &axis);)
        vb_phrase_join(&words, " ", show_axis(record->id, axis.text).text);
    // An id omits an optional axis that has its initial value.
    struct vb_chart_variant variant;
    VB_COPY(variant.text, words.text[0] ? words.text : "default");
    return variant;
}

bool vb_chart_place(const struct vb_sweep_chart *sweep, const struct vb_record *record, uint64_t *x) {
    *x = 0;
    for (const char *at = sweep->along; *at; at += strspn(at, ",")) {
        char axis[sizeof sweep->along];
        VB_FORMAT(axis, "%.*s", (int)strcspn(at, ","), at);
        if (at != sweep->along && vb_id_number(record->id, axis) != *x)
            return false;
        *x = vb_id_number(record->id, axis);
        at += strlen(axis);
    }
    return !sweep->even_only || *x % 2 == 0;
}
