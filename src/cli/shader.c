// The cases that a command line names: a user's shaders, or a selection of the built-in ones.
#include "cli/cli.h"
#include "cli/table.h"

#include <string.h>

static void keep_note(void *context, const char *line) {
    vb_text_add(context, "%s\n", line);
}

static int compile(const struct vb_options *options, struct vkbench_cases **cases) {
    const struct vb_custom_words *words = &options->shader;
    struct vkbench_shader shader = {
        .size = sizeof shader,
        .files = vb_cli_words(options->operands),
        .defines = vb_cli_words(words->defines),
        .includes = vb_cli_words(words->includes),
        .specs = vb_cli_words(words->specs),
        .pushes = vb_cli_words(words->pushes),
        .buffers = vb_cli_words(words->buffers),
        .expects = vb_cli_words(words->expects),
        .dumps = vb_cli_words(words->dumps),
        .groups = words->groups,
        .invocations = words->invocations,
        .entry = words->entry,
        .subgroup_size = words->subgroup_size,
        .flops = words->flops,
        .bytes = words->bytes,
        .tolerance = words->tolerance,
        .name = words->name,
        .no_restore = words->no_restore,
    };
    struct vb_text notes = {0};
    struct vkbench_options given = vb_cli_options(options);
    struct vkbench_error error;
    given.context = &notes;
    given.note = keep_note;
    if (options->command == VB_CMD_INSPECT ? vb_api_compile(&shader, true, &given, cases, &error)
                                           : vkbench_cases_compile(&shader, &given, cases, &error)) {
        int status = vb_cli_report_error(&error);
        vb_cli_lines(&notes, ""); // they continue the message, and may hold a command to copy
        return status;
    }
    vb_cli_notes(&notes);
    return VKBENCH_EXIT_OK;
}

// `inspect` takes the flags of both kinds of case, but not together.
static bool check_kind(const struct vb_options *options, struct vb_error *error) {
    bool has_files = options->operands.count;
    if (options->command != VB_CMD_INSPECT)
        return true;
    for (size_t i = 0; i < vb_option_count; i++) {
        const struct vb_option *option = &vb_option_table[i];
        // Where nothing is run, --quick only selects.
        bool for_shaders = option->commands & 1U << VB_CMD_SHADER && strcmp(option->name, "--quick"),
             for_built_in = option->commands & 1U << VB_CMD_RUN;
        if (!vb_option_is_given(options, option) || for_shaders == for_built_in || for_shaders == has_files)
            continue;
        return vb_fail(error, VB_ERR_USAGE,
                       has_files ? "%s is for the built-in cases, and does not apply to a shader file"
                                 : "%s needs a shader file: vkbench inspect FILE...",
                       option->name);
    }
    return true;
}

int vb_cli_cases(const struct vb_options *options, struct vkbench_cases **cases) {
    const struct vb_selection *given = &options->selection;
    struct vb_error misuse;
    *cases = NULL;
    if (!check_kind(options, &misuse))
        return vb_cli_fail(&misuse);
    if (options->operands.count)
        return compile(options, cases);
    if (!options->list && !options->all && !given->quick && !given->filters.count && !given->sets.count) {
        vb_error_set(&misuse, VB_ERR_USAGE, "nothing is selected: give --all, --quick or --filter");
        return vb_cli_fail(&misuse);
    }
    struct vkbench_selection selection = {sizeof selection, vb_cli_words(given->filters),
                                          vb_cli_words(given->sets), given->quick};
    struct vkbench_error error;
    return vkbench_cases_select(&selection, cases, &error) ? vb_cli_report_error(&error) : VKBENCH_EXIT_OK;
}
