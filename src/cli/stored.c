#include "cli/stored.h"

#include "cli/cli.h"

static bool is_selected(const char *id, const struct vb_selection *selection) {
    return vb_id_is_wanted(id, &selection->filters) && !vb_id_matches_any(id, &selection->excludes);
}

bool vb_cli_check_selection(const struct vb_selection *selection, const struct vb_string_list *ids,
                            const char *where, struct vb_error *error) {
    if (!vb_cli_check_filters(&selection->filters, ids, where, error))
        return false;
    if (!selection->excludes.count)
        return true;
    if (!vb_cli_check_filters(&selection->excludes, ids, where, error))
        return vb_fail_in(error, "--exclude");
    for (size_t i = 0; i < ids->count; i++)
        if (is_selected(ids->list[i], selection))
            return true;
    return vb_fail(error, VB_ERR_USAGE, "--exclude leaves out every case that was selected in %s", where);
}

void vb_cli_keep_selected(struct vb_result *result, const struct vb_selection *selection) {
    size_t kept = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        if (is_selected(result->records[i].id, selection))
            result->records[kept++] = result->records[i];
        else
            vb_record_free(&result->records[i]);
    }
    result->record_count = kept;
}
