#include "cli/cli.h"

#include "base/system.h"
#include "cli/bisect.h"
#include "cli/formats.h"
#include "cli/table.h"
#include "runner/outputs.h"
#include "runner/selection/summary.h"
#include "runner/worker/worker.h"

#include <string.h>

// What is loaded for a command before it runs. Operands are then shaders.
enum loading {
    LOAD_NOTHING,
    LOAD_SHADERS,  // only the operands; without any, the command selects its own cases
    LOAD_BUILT_IN, // only the cases that the options select; the command reads any operands by itself
    LOAD_EITHER,   // the operands or, without any, the cases that the options select
};

struct cli_command {
    bool (*run)(struct vb_cli *cli);
    enum loading loading;
    bool catches_interrupts;    // it ends in good order after Ctrl-C
    bool writes_text;           // --out is a file for what it would print
    const char *const *formats; // the values of --format, or NULL
};

static const char *const tune_formats[] = {
    [VB_TUNE_TABLE] = "table", [VB_TUNE_CSV] = "csv", [VB_TUNE_JSON] = "json", NULL};

static const struct cli_command commands[VB_CMD_COUNT] = {
    [VB_CMD_RUN] = {vb_cli_run, LOAD_EITHER, .catches_interrupts = true},
    [VB_CMD_SUMMARY] = {vb_cli_run, .catches_interrupts = true, .formats = vb_summary_formats},
    [VB_CMD_SHADER] = {vb_cli_run, LOAD_EITHER, .catches_interrupts = true},
    [VB_CMD_TUNE] = {vb_cli_tune, LOAD_BUILT_IN, .catches_interrupts = true, .writes_text = true,
                     .formats = tune_formats},
    [VB_CMD_INSPECT] = {vb_cli_inspect, LOAD_EITHER, .catches_interrupts = true, .writes_text = true},
    [VB_CMD_AB] = {vb_cli_ab, LOAD_SHADERS, .catches_interrupts = true, .writes_text = true,
                   .formats = vb_verdict_formats},
    [VB_CMD_DEVICES] = {vb_cli_devices},
    [VB_CMD_EXPLAIN] = {vb_cli_explain},
    [VB_CMD_SHOW] = {vb_cli_show, .writes_text = true, .formats = vb_show_formats},
    [VB_CMD_COMPARE] = {vb_cli_compare, .writes_text = true, .formats = vb_verdict_formats},
    [VB_CMD_REPORT] = {vb_cli_report},
};

static void add_entry(struct vb_document *document, const char *name, const char *value, const char *help) {
    char label[64];
    VB_FORMAT(label, "%s %s", name, value ? value : "");
    vb_document_field(document, VB_PLAIN, label, "%s", help);
}

static int print_help(FILE *stream) {
    struct vb_document help = {&vb_terminal_backend, .width = vb_terminal_columns(stream), .label_column = 2,
                               .text_column = 26};
    vb_document_line(&help, "vkbench: verified Vulkan compute microbenchmarks");
    vb_document_add(&help, (struct vb_block){VB_HEADING, "Usage: vkbench summary [options]"});
    vb_document_line(&help, "       vkbench --all [options]");
    vb_document_line(&help, "       vkbench --filter PATTERN [options]");
    vb_document_line(&help, "       vkbench COMMAND [options]");
    vb_document_add(&help, (struct vb_block){VB_HEADING, "Commands:"});
    for (size_t i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++)
        add_entry(&help, vb_command_table[i].name, vb_command_table[i].operand, vb_command_table[i].help);
    vb_document_add(&help, (struct vb_block){VB_HEADING, "Options:"});
    for (size_t i = 0; i < vb_option_count; i++)
        add_entry(&help, vb_option_table[i].name, vb_option_table[i].value, vb_option_table[i].help);
    vb_document_add(&help, (struct vb_block){VB_SPACE});
    vb_document_paragraph(
        &help, VB_PLAIN,
        "Exit status: 0 fine, skips included unless --strict is given; 1 a case was wrong or failed, or a "
        "comparison "
        "found a regression; 2 bad usage, a bad file or nothing matched; 3 no usable device.");
    return vb_cli_print(&help.text, stream);
}

static int print_version(void) {
    struct vb_text text = {0};
    vb_describe_build(&text);
    vb_text_add(&text, "\n");
    return vb_cli_print(&text, stdout);
}

static int print_ids(const struct vb_cases *cases) {
    struct vb_text text = {0};
    for (size_t i = 0; i < cases->count; i++)
        vb_text_add(&text, "%s\n", vb_case_id(&cases->list[i]).text);
    return vb_cli_print(&text, stdout);
}

// Compiles the shaders that are the operands, or else selects built-in cases.
static bool load_cases(struct vb_cli *cli) {
    const struct vb_options *options = cli->options;
    if (options->operands.count) {
        struct vb_custom_words words = vb_options_shader(options);
        return vb_custom_load(&cli->cases.custom, &words, options->config.cancel, &cli->error);
    }
    if (!options->list && !options->has_selection)
        return vb_fail(&cli->error, VB_ERR_USAGE, "nothing is selected: give --all, --quick or --filter");
    return vb_case_set_select(&cli->cases, &options->selection, &cli->error);
}

static bool is_interrupted(void *context) {
    (void)context;
    return vb_interrupted();
}

// A command with only one format takes any name for its file, since scripts rely on that. If the extension
// promises another format, this says what the file will hold.
static void note_extension(const struct vb_options *options) {
    const char *promised = vb_promised_format(options->out);
    if (promised && options->command == VB_CMD_INSPECT)
        vb_cli_note("%s will not hold %s, because inspect writes plain text", options->out, promised);
    if (promised && strcmp(promised, "json") && commands[options->command].run == vb_cli_run)
        vb_cli_note(
            "%s will not hold %s, because a run saves its result as JSON; `vkbench show` converts that",
            options->out, promised);
}

// Refuses outputs that would replace the shaders' inputs, or each other.
static bool check_outputs(struct vb_cli *cli) {
    const struct vb_options *options = cli->options;
    const char *cache = options->config.settings.pipeline_cache;
    if (!vb_check_pipeline_cache(&options->config, &cli->cases.custom, &cli->error))
        return false;
    if (!vb_cli_is_file(options->out))
        return true;
    if (cache[0] && vb_same_file(options->out, cache) && vb_path_kind(cache) != VB_PATH_STREAM)
        return vb_fail(&cli->error, VB_ERR_USAGE, "--out and the pipeline cache would both go to %.800s",
                       cache);
    return vb_custom_protect(&cli->cases.custom, options->out, "--out", &cli->error);
}

static bool run_command(struct vb_cli *cli, struct vb_options *options) {
    const struct cli_command *command = &commands[options->command];
    if (options->command == VB_CMD_SUMMARY)
        vb_summary_set_sampling(&options->config.settings.sampling);
    if (!vb_options_configure(options, &cli->error))
        return false;
    options->config.cancel.asked = is_interrupted;
    if (options->in_process)
        vb_worker_set_environment();
    if (command->catches_interrupts)
        vb_catch_interrupts();
    if (command->formats && !vb_options_format(options, command->formats, &cli->format, &cli->error))
        return false;
    if (command->writes_text && !vb_cli_check_output(options, &cli->error))
        return false;
    note_extension(options);
    enum loading wanted = options->operands.count ? LOAD_SHADERS : LOAD_BUILT_IN;
    bool loads = command->loading == wanted || command->loading == LOAD_EITHER;
    if (loads && !options->resume && !load_cases(cli))
        return vb_cli_skip_commit(cli);
    vb_cli_notes(&cli->cases.custom.notes);
    if (!check_outputs(cli))
        return false;
    if (vb_cli_is_file(options->out)) {
        cli->out.colour = false;
        cli->out.width = 0;
    }
    return command->run(cli);
}

static bool dispatch(struct vb_cli *cli, struct vb_options *options) {
    if (options->help)
        cli->status = print_help(stdout);
    else if (options->version)
        cli->status = print_version();
    else if (!options->list)
        return run_command(cli, options);
    else if (load_cases(cli))
        cli->status = print_ids(&cli->cases.selected);
    else
        return false;
    return true;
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
    struct vb_cli cli = {&options, .out = vb_cli_document(stdout)};
    bool ok = vb_options_parse(&options, argc, argv, &cli.error);
    ok = ok && dispatch(&cli, &options);
    if (cli.out.text.length || cli.out.text.failed)
        vb_cli_flush(&cli);
    int status = ok ? cli.status : vb_cli_fail(&cli.error);
    if (!ok)
        status = vb_cli_abort_bisect(argc, argv, status);
    // The notes of a shader that was refused continue the message, and may hold a command to copy.
    vb_cli_lines(vb_text_string(&cli.cases.custom.notes), "", "");
    vb_document_free(&cli.out);
    vb_string_list_free(&cli.inputs);
    vb_case_set_free(&cli.cases);
    vb_options_free(&options);
    return status;
}
