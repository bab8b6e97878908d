// The cases that a command line names: a user's shaders, or a selection of the built-in ones.
#include "cli/cli.h"

static int compile(const struct vb_options *options, struct vb_custom *custom) {
    struct vb_custom_words words = options->shader;
    struct vb_error error;
    words.files = options->operands;
    words.compile_only = options->command == VB_CMD_INSPECT;
    if (vb_custom_load(custom, &words, options->config.cancel, &error)) {
        vb_cli_notes(&custom->notes);
        return VKBENCH_EXIT_OK;
    }
    int status = vb_cli_fail(&error);
    vb_cli_lines(vb_text_string(&custom->notes), "",
                 ""); // they continue the message, and may hold a command to copy
    return status;
}

bool vb_cli_has_selection(const struct vb_options *options) {
    const struct vb_selection *selection = &options->selection;
    return options->all || selection->quick || selection->filters.count || selection->sets.count;
}

static int load_cases(const struct vb_options *options, struct vb_case_set *set) {
    struct vb_error error;
    if (options->operands.count)
        return compile(options, &set->custom);
    if (!options->list && !vb_cli_has_selection(options)) {
        vb_error_set(&error, VB_ERR_USAGE, "nothing is selected: give --all, --quick or --filter");
        return vb_cli_fail(&error);
    }
    return vb_case_set_select(set, &options->selection, &error) ? VKBENCH_EXIT_OK : vb_cli_fail(&error);
}

int vb_cli_with_cases(const struct vb_options *options,
                      int (*command)(const struct vb_options *options, struct vb_case_set *set)) {
    struct vb_case_set set = {0};
    int status = load_cases(options, &set);
    if (!status)
        status = command(options, &set);
    vb_case_set_free(&set);
    return status;
}

int vb_cli_list(const struct vb_options *options, struct vb_case_set *set) {
    (void)options;
    struct vb_page page = {0};
    for (size_t i = 0; i < set->selected.count; i++)
        vb_text_add(&page.text, "%s\n", vb_case_id(&set->selected.list[i]).text);
    return vb_cli_print(&page, stdout);
}
