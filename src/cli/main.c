#include "cli/cli.h"

#include "base/platform.h"
#include "runner/worker/server.h"

#include <string.h>

static int print_help(FILE *stream) {
    struct vb_page page = vb_cli_page(stream);
    vb_options_help(&page);
    return vb_cli_print(&page, stream);
}

static int print_version(void) {
    struct vb_page page = {0};
    vb_api_describe_build(&page.text);
    vb_text_add(&page.text, "\n");
    return vb_cli_print(&page, stdout);
}

static int dispatch(const struct vb_options *options) {
    static int (*const commands[VB_CMD_COUNT])(const struct vb_options *) = {
        [VB_CMD_RUN] = vb_cli_run,       [VB_CMD_DEVICES] = vb_cli_devices, [VB_CMD_EXPLAIN] = vb_cli_explain,
        [VB_CMD_SHOW] = vb_cli_show,     [VB_CMD_COMPARE] = vb_cli_compare, [VB_CMD_AB] = vb_cli_ab,
        [VB_CMD_REPORT] = vb_cli_report, [VB_CMD_TUNE] = vb_cli_tune,       [VB_CMD_INSPECT] = vb_cli_inspect,
        [VB_CMD_SHADER] = vb_cli_run,
    };
    if (options->help)
        return print_help(stdout);
    if (options->version)
        return print_version();
    return options->list ? vb_cli_list(options) : commands[options->command](options);
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], VB_WORKER_ARGUMENT) && vb_worker_serve())
        return VKBENCH_EXIT_OK;
    vb_console_prepare();
    if (argc < 2) {
        print_help(stderr);
        return VKBENCH_EXIT_USAGE;
    }
    struct vb_options options;
    struct vb_error error;
    bool parsed = vb_options_parse(&options, argc, argv, &error);
    if (parsed && options.in_process)
        vb_worker_set_environment();
    int status = parsed ? dispatch(&options) : vb_cli_fail(&error);
    vb_options_free(&options);
    return status;
}
