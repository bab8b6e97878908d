#include "cli/cli.h"

int vb_cli_list(const struct vb_options *options) {
    struct vkbench_cases *cases;
    int status = vb_cli_cases(options, &cases);
    if (status)
        return status;
    struct vb_page page = {0};
    const char *id;
    for (size_t i = 0; !vkbench_cases_id(cases, i, &id, NULL); i++)
        vb_text_add(&page.text, "%s\n", id);
    vkbench_cases_free(cases);
    return vb_cli_print(&page, stdout);
}
