#include "runner/selection/case_set.h"

bool vb_case_set_select(struct vb_case_set *set, const struct vb_selection *selection,
                        struct vb_error *error) {
    set->quick = selection->quick;
    bool copied = vb_string_list_add_all(&set->filters, selection->filters);
    copied &= vb_string_list_add_all(&set->sets, selection->sets);
    if (!copied)
        return vb_fail_memory(error);
    return vb_select(selection, &set->selected, error);
}

void vb_case_set_free(struct vb_case_set *set) {
    vb_cases_free(&set->selected);
    vb_string_list_free(&set->filters);
    vb_string_list_free(&set->sets);
    vb_custom_free(&set->custom);
}
