#include "cli/options.h"

#include "base/match.h"
#include "cli/table.h"
#include "result/labels.h"
#include "runner/selection/mistakes.h"

#include <stdlib.h>
#include <string.h>

static bool looks_like_filter(const char *word) {
    struct vb_cases cases;
    struct vb_error ignored;
    if (!vb_select(&(struct vb_selection){.filters = {&word, 1}}, &cases, &ignored))
        return strchr(word, '/');
    vb_cases_free(&cases);
    return true;
}

static bool fail_unknown(const char *what, const char *word, struct vb_error *error) {
    char dashed[128];
    VB_FORMAT(dashed, "--%s", word + strspn(word, "-"));
    struct vb_nearest option = {.typed = dashed}, command = {.typed = dashed + 2};
    for (size_t i = 0; i < vb_option_count; i++)
        vb_nearest_offer(&option, vb_option_table[i].name);
    for (size_t i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++)
        vb_nearest_offer(&command, vb_command_table[i].name);
    if (!strcmp(word, "run"))
        return vb_fail(error, VB_ERR_USAGE,
                       "unknown command \"run\". A run needs no command: give --all, --quick or --filter.");
    if (word[0] != '-' && looks_like_filter(word))
        return vb_fail(error, VB_ERR_USAGE, "unknown command \"%.200s\"; did you mean --filter '%.200s'?",
                       word, word);
    // A command is suggested for an option, or the reverse, only if it is one edit away and is the nearer.
    bool is_option = word[0] == '-' ? command.distance > 1 || option.distance <= command.distance
                                    : option.distance <= 1 && option.distance < command.distance;
    return vb_fail(error, VB_ERR_USAGE, "unknown %s \"%.200s\"%s See `vkbench --help`.", what, word,
                   vb_nearest_hint(is_option ? &option : &command, ".").text);
}

static bool append(struct vb_strings *strings, const char *value, struct vb_error *error) {
    const char **added = VB_APPEND(strings->list, strings->count, error);
    if (added)
        *added = value;
    return added != NULL;
}

static bool take_word(struct vb_options *options, const char *word, struct vb_error *error) {
    if (options->command == VB_CMD_RUN) {
        for (enum vb_command i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++)
            if (!strcmp(word, vb_command_table[i].name))
                options->command = i;
        return options->command != VB_CMD_RUN || fail_unknown("command", word, error);
    }
    if (options->operands.count == vb_command_table[options->command].most)
        return vb_fail(error, VB_ERR_USAGE, "%s does not expect \"%.200s\"",
                       vb_command_table[options->command].name, word);
    return append(&options->operands, word, error);
}

// Stores a value that needs no conversion. The others wait in `given` for vb_options_configure.
static bool store(struct vb_options *options, const struct vb_option *option, const char *value,
                  struct vb_error *error) {
    void *field = (char *)options + option->offset;
    options->given[option - vb_option_table] = value ? value : "";
    if (option->kind == VB_OPTION_FLAG) {
        *(bool *)field = true;
        return !value || vb_fail(error, VB_ERR_USAGE, "%s takes no value", option->name);
    }
    if (!value || (!value[0] && option->kind != VB_OPTION_TEXT_OR_EMPTY))
        return vb_fail(error, VB_ERR_USAGE, "%s needs a value: %s", option->name, option->value);
    if (option->kind == VB_OPTION_LIST)
        return append(field, value, error);
    if (option->kind == VB_OPTION_TEXT || option->kind == VB_OPTION_TEXT_OR_EMPTY)
        *(const char **)field = value;
    return true;
}

// Returns the option's row, or NULL. `value` receives a value that is attached, as in --out=file or -DNAME=1.
static const struct vb_option *find_option(const char *word, const char **value) {
    word = strcmp(word, "-h") ? word : "--help";
    bool is_short = word[1] != '-';
    size_t length = is_short ? 2 : strcspn(word, "=");
    if (word[length])
        *value = word + length + !is_short;
    for (size_t i = 0; i < vb_option_count; i++)
        if (strlen(vb_option_table[i].name) == length && !strncmp(word, vb_option_table[i].name, length))
            return &vb_option_table[i];
    return NULL;
}

static bool check_command(const struct vb_options *options, struct vb_error *error) {
    const struct vb_command_row *command = &vb_command_table[options->command];
    if (options->help || options->version)
        return true;
    for (size_t i = 0; i < vb_option_count; i++)
        if (options->given[i] && !(vb_option_table[i].commands & 1U << options->command))
            return vb_fail(error, VB_ERR_USAGE, "%s does not apply to %s", vb_option_table[i].name,
                           options->command == VB_CMD_RUN ? "a run" : command->name);
    if (command->operand && command->operand[0] != '[' && !options->operands.count)
        return vb_fail(error, VB_ERR_USAGE, "usage: vkbench %s %s", command->name, command->operand);
    return true;
}

// Other tools negate a pattern with "!". No id starts so, and the nearest match would be the very opposite.
static bool check_negations(const struct vb_selection *selection, struct vb_error *error) {
    for (size_t i = 0; i < selection->filters.count; i++)
        if (selection->filters.list[i][0] == '!')
            return vb_fail(
                error, VB_ERR_USAGE,
                "a filter cannot be negated with \"!\"; to leave cases out, give --exclude '%.200s'",
                selection->filters.list[i] + 1);
    for (size_t i = 0; i < selection->excludes.count; i++)
        if (selection->excludes.list[i][0] == '!')
            return vb_fail(
                error, VB_ERR_USAGE,
                "--exclude cannot be negated with \"!\"; to keep only some cases, give --filter '%.200s'",
                selection->excludes.list[i] + 1);
    return true;
}

bool vb_options_parse(struct vb_options *options, int argc, char **argv, struct vb_error *error) {
    *options = (struct vb_options){.config = vb_default_config(), .memory_type = -1};
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] != '-' || !argv[i][1]) {
            if (!take_word(options, argv[i], error))
                return false;
            continue;
        }
        const char *value = NULL;
        const struct vb_option *option = find_option(argv[i], &value);
        if (!option) {
            char name[128];
            VB_FORMAT(name, "%.*s", (int)strcspn(argv[i], "="), argv[i]);
            return fail_unknown("option", name, error);
        }
        bool has_next = i + 1 < argc && (option->commands & VB_TAKES_OPTION || strncmp(argv[i + 1], "--", 2));
        if (!value && option->kind != VB_OPTION_FLAG && has_next)
            value = argv[++i];
        if (!store(options, option, value, error))
            return false;
    }
    const struct vb_selection *selection = &options->selection;
    options->has_selection = options->all || vb_selection_chooses(selection) || selection->excludes.count;
    if (!check_command(options, error) || !check_negations(selection, error))
        return false;
    return vb_check_typed_sets(selection->sets, error);
}

void vb_options_free(struct vb_options *options) {
    free(options->operands.list);
    for (size_t i = 0; i < vb_option_count; i++)
        if (vb_option_table[i].kind == VB_OPTION_LIST)
            free(((struct vb_strings *)((char *)options + vb_option_table[i].offset))->list);
}

static bool read_number(const struct vb_option *option, const char *text, uint32_t *number,
                        struct vb_error *error) {
    uint64_t value;
    if (!vb_parse_count(text, &value) || value < option->min || value > option->max)
        return vb_fail(error, VB_ERR_USAGE, "%s takes a whole number from %u to %u, not \"%.200s\"",
                       option->name, option->min, option->max, text);
    *number = (uint32_t)value;
    return true;
}

static bool read_seconds(const struct vb_option *option, const char *text, double *ns,
                         struct vb_error *error) {
    bool takes_zero = option->kind == VB_OPTION_SECONDS_OR_ZERO;
    char *end;
    double seconds = strtod(text, &end);
    bool decimal = !*end && !text[strspn(text, "0123456789.")];
    if (!decimal || seconds > VB_MAX_SECONDS || (seconds <= 0 && !takes_zero))
        return vb_fail(error, VB_ERR_USAGE, "%s takes seconds, %s to %d, not \"%.200s\"", option->name,
                       takes_zero ? "from 0" : "above 0 and up", VB_MAX_SECONDS, text);
    *ns = seconds * VB_SECOND;
    return true;
}

static bool read_percent(const char *name, const char *text, double *fraction, struct vb_error *error) {
    char *end;
    double percent = strtod(text, &end);
    bool marked = !strcmp(end + strspn(end, " "), "%");
    bool decimal = end > text && end == text + strspn(text, "0123456789.");
    if (!decimal || (*end && !marked) || percent > 1e6)
        return vb_fail(error, VB_ERR_USAGE, "%s takes a percentage, such as 5 or 2.5%%, not \"%.200s\"", name,
                       text);
    if (!marked && percent > 0 && percent < 1)
        return vb_fail(error, VB_ERR_USAGE, "%s %g could be a fraction or a percentage: write %g%% or %g%%",
                       name, percent, 100 * percent, percent);
    *fraction = percent / 100;
    return true;
}

static bool convert(const struct vb_option *option, const char *text, void *field, struct vb_error *error) {
    switch (option->kind) {
    case VB_OPTION_COPY:
        if (strlen(text) >= option->size)
            return vb_fail(error, VB_ERR_USAGE, "the value of %s is too long", option->name);
        vb_format(field, option->size, "%s", text);
        return true;
    case VB_OPTION_NUMBER:
        return read_number(option, text, field, error);
    case VB_OPTION_SECONDS:
    case VB_OPTION_SECONDS_OR_ZERO:
        return read_seconds(option, text, field, error);
    case VB_OPTION_PERCENT:
        return read_percent(option->name, text, field, error);
    default:
        return true;
    }
}

// Refuses an option that its command takes, but not together with the rest of the command line.
static bool check_use(const struct vb_options *options, const struct vb_option *option,
                      struct vb_error *error) {
    bool has_files = options->operands.count;
    if (options->resume && !(option->commands & VB_WITH_RESUME))
        return vb_fail(error, VB_ERR_USAGE,
                       "%s does not apply to --resume, which takes the cases and settings from the file",
                       option->name);
    bool selects_or_loads = options->command == VB_CMD_INSPECT || options->command == VB_CMD_TUNE ||
                            options->command == VB_CMD_AB;
    unsigned refused = options->command == VB_CMD_AB ? VB_FOR_BUILT_IN : VB_FOR_BUILT_IN | VB_FOR_ROUNDS;
    if (selects_or_loads && has_files && option->commands & refused)
        return vb_fail(error, VB_ERR_USAGE,
                       "%s is for the built-in cases, and does not apply to a shader file", option->name);
    if (!has_files && option->commands & VB_FOR_SHADERS)
        return vb_fail(error, VB_ERR_USAGE, "%s needs a shader file: vkbench %s FILE", option->name,
                       vb_command_table[options->command].name);
    return true;
}

// Counts that are given replace those of --quick, in whatever order the options came.
static bool configure_sampling(struct vb_options *options, struct vb_error *error) {
    struct vb_sampling *sampling = &options->config.settings.sampling;
    if (options->once && (options->rounds || options->samples))
        return vb_fail(error, VB_ERR_USAGE, "--once times a single iteration, so %s does not apply",
                       options->rounds ? "--rounds" : "--samples");
    if (options->once)
        vb_sampling_set_rounds(sampling, VB_SAMPLING_ONCE);
    else if (options->selection.quick)
        vb_sampling_set_rounds(sampling, VB_SAMPLING_QUICK);
    if (options->rounds)
        sampling->rounds = options->rounds;
    if (options->samples)
        sampling->samples = options->samples;
    sampling->has_memory_type = options->memory_type >= 0;
    sampling->memory_type = (uint64_t)VB_MAX(options->memory_type, 0);
    return vb_sampling_check_counts(sampling, error);
}

bool vb_options_configure(struct vb_options *options, struct vb_error *error) {
    struct vb_run_config *config = &options->config;
    for (size_t i = 0; i < vb_option_count; i++) {
        const struct vb_option *option = &vb_option_table[i];
        if (!options->given[i])
            continue;
        if (!convert(option, options->given[i], (char *)options + option->offset, error))
            return false;
        if (!check_use(options, option, error))
            return false;
    }
    if (config->timeout > 0 && options->in_process)
        return vb_fail(error, VB_ERR_USAGE, "--timeout needs a worker to kill, and --in-process has none");
    options->each_device = !strcmp(config->settings.device, "all");
    if (options->each_device && options->command == VB_CMD_TUNE)
        return vb_fail(error, VB_ERR_USAGE, "tune takes one device at a time, not all");
    if (options->each_device && options->resume)
        return vb_fail(error, VB_ERR_USAGE,
                       "--resume finishes the run of one device, so --device cannot be all");
    config->executable = options->in_process ? NULL : vb_process_self();
    if (!vb_labels_check(config->labels, error))
        return vb_fail_in(error, "--label");
    return configure_sampling(options, error);
}

struct vb_custom_words vb_options_shader(const struct vb_options *options) {
    struct vb_custom_words words = options->shader;
    words.files = options->operands;
    words.compile_only = options->command == VB_CMD_INSPECT;
    return words;
}
