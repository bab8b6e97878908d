#include "cli/filter_check.h"

void vb_filter_check_add(struct vb_filter_check *check, const struct vb_result *result) {
    for (size_t i = 0; i < result->record_count && !check->matched; i++)
        check->matched = vb_id_matches(result->records[i].id, check->nearest.typed);
    for (size_t i = 0; i < result->record_count && !check->matched; i++)
        vb_id_offer(&check->nearest, result->records[i].id);
}

bool vb_filter_check_passed(const struct vb_filter_check *check, const char *where, struct vb_error *error) {
    if (check->matched)
        return true;
    if (!check->nearest.best[0])
        return vb_fail(error, VB_ERR_USAGE, "there are no cases to filter in %s", where);
    return vb_fail(error, VB_ERR_USAGE, "no case in %s matches \"%.200s\"; did you mean \"%s\"?", where,
                   check->nearest.typed, check->nearest.best);
}
