#include "cli/cli.h"

#include "base/platform.h"
#include "base/system.h"
#include "runner/worker/worker.h"

#include <string.h>

static const struct {
    int (*run)(const struct vb_options *options);
    int (*run_on_cases)(const struct vb_options *options, struct vb_case_set *set);
    bool catches_interrupts; // it ends in good order after Ctrl-C
} commands[VB_CMD_COUNT] = {
    [VB_CMD_RUN] = {.run_on_cases = vb_cli_run, .catches_interrupts = true},
    [VB_CMD_SHADER] = {.run_on_cases = vb_cli_run, .catches_interrupts = true},
    [VB_CMD_TUNE] = {.run_on_cases = vb_cli_tune, .catches_interrupts = true},
    [VB_CMD_INSPECT] = {.run_on_cases = vb_cli_inspect, .catches_interrupts = true},
    [VB_CMD_AB] = {vb_cli_ab, .catches_interrupts = true},
    [VB_CMD_DEVICES] = {vb_cli_devices},
    [VB_CMD_EXPLAIN] = {vb_cli_explain},
    [VB_CMD_SHOW] = {vb_cli_show},
    [VB_CMD_COMPARE] = {vb_cli_compare},
    [VB_CMD_REPORT] = {vb_cli_report},
};

static int print_help(FILE *stream) {
    struct vb_page page = vb_cli_page(stream);
    vb_options_help(&page);
    return vb_cli_print(&page, stream);
}

static int print_version(void) {
    struct vb_page page = {0};
    vb_describe_build(&page.text);
    vb_text_add(&page.text, "\n");
    return vb_cli_print(&page, stdout);
}

static bool is_interrupted(void *context) {
    (void)context;
    return vb_interrupted();
}

static int dispatch(struct vb_options *options) {
    if (options->help)
        return print_help(stdout);
    if (options->version)
        return print_version();
    if (options->list)
        return vb_cli_with_cases(options, vb_cli_list);
    struct vb_error error;
    if (!vb_options_configure(options, &error))
        return vb_cli_fail(&error);
    options->config.cancel.asked = is_interrupted;
    if (options->in_process)
        vb_worker_set_environment();
    if (commands[options->command].catches_interrupts)
        vb_catch_interrupts();
    if (options->resume)
        return vb_cli_resume(options);
    if (commands[options->command].run)
        return commands[options->command].run(options);
    return vb_cli_with_cases(options, commands[options->command].run_on_cases);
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
    int status = parsed ? dispatch(&options) : vb_cli_fail(&error);
    vb_options_free(&options);
    return status;
}
