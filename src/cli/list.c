#include "cli/cli.h"

int vb_cli_list(const struct vb_options *options) {
    struct vb_cases cases;
    struct vb_error error;
    if (!vb_select(&options->selection, &cases, &error))
        return vb_cli_fail(&error);
    struct vb_page page = {0};
    for (size_t i = 0; i < cases.count; i++)
        vb_text_add(&page.text, "%s\n", vb_case_id(&cases.list[i]).text);
    vb_cases_free(&cases);
    return vb_cli_print(&page, stdout);
}
