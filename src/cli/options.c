#include "cli/options.h"

#include "api/private.h"
#include "base/match.h"
#include "cli/table.h"
#include "compare/comparison.h"

#include <inttypes.h>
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
    if (word[0] != '-' && looks_like_filter(word))
        return vb_fail(error, VB_ERR_USAGE, "unknown command \"%.200s\"; did you mean --filter '%.200s'?",
                       word, word);
    // A word of the other kind is offered only if it is within a slip, and nearer.
    bool is_option = word[0] == '-' ? command.distance > 1 || option.distance <= command.distance
                                    : option.distance <= 1 && option.distance < command.distance;
    return vb_fail(error, VB_ERR_USAGE, "unknown %s \"%.200s\"; did you mean \"%s\"? See `vkbench --help`.",
                   what, word, is_option ? option.best : command.best);
}

static bool append(struct vb_strings *strings, const char *value, struct vb_error *error) {
    const char **grown = vb_grow(strings->list, strings->count, sizeof *grown);
    if (!grown)
        return vb_fail_memory(error);
    strings->list = grown;
    grown[strings->count++] = value;
    return true;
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

static bool store(struct vb_options *options, const struct vb_option *option, const char *value,
                  struct vb_error *error) {
    void *field = (char *)options + option->offset;
    if (option->kind == VB_OPTION_FLAG) {
        *(bool *)field = true;
        return !value || vb_fail(error, VB_ERR_USAGE, "%s takes no value", option->name);
    }
    if (!value || (!value[0] && option->kind != VB_OPTION_MAYBE_EMPTY))
        return vb_fail(error, VB_ERR_USAGE, "%s needs a value: %s", option->name, option->value);
    if (option->kind != VB_OPTION_LIST) {
        *(const char **)field = value;
        return true;
    }
    return append(field, value, error);
}

// `value` receives one that is attached, as in --out=file or -DNAME=1.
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

static bool check_command(const struct vb_options *options, const bool *given, struct vb_error *error) {
    const struct vb_command_row *command = &vb_command_table[options->command];
    if (options->help || options->version)
        return true;
    for (size_t i = 0; i < vb_option_count; i++)
        if (given[i] && !(vb_option_table[i].commands & 1U << options->command))
            return vb_fail(error, VB_ERR_USAGE, "%s does not apply to %s", vb_option_table[i].name,
                           options->command == VB_CMD_RUN ? "a run" : command->name);
    if (command->operand && command->operand[0] != '[' && !options->operands.count)
        return vb_fail(error, VB_ERR_USAGE, "usage: vkbench %s %s", command->name, command->operand);
    return true;
}

bool vb_options_parse(struct vb_options *options, int argc, char **argv, struct vb_error *error) {
    *options = (struct vb_options){0};
    bool given[VB_MAX_OPTIONS] = {false};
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
        if (!value && option->kind != VB_OPTION_FLAG && i + 1 < argc && strncmp(argv[i + 1], "--", 2))
            value = argv[++i];
        if (!store(options, option, value, error))
            return false;
        given[option - vb_option_table] = true;
    }
    return check_command(options, given, error);
}

void vb_options_free(struct vb_options *options) {
    free(options->operands.list);
    for (const struct vb_option *option = vb_option_table; option < vb_option_table + vb_option_count;
         option++)
        if (option->kind == VB_OPTION_LIST)
            free(((struct vb_strings *)((char *)options + option->offset))->list);
}

static bool parse_number(const char *name, const char *text, uint64_t max, uint64_t *value,
                         struct vb_error *error) {
    return !text || (vb_parse_count(text, value) && *value <= max) ||
           vb_fail(error, VB_ERR_USAGE, "%s takes a whole number from 0 to %" PRIu64 ", not \"%.200s\"", name,
                   max, text);
}

bool vb_options_seconds(const char *name, const char *text, bool takes_zero, double *seconds,
                        struct vb_error *error) {
    *seconds = 0;
    if (!text)
        return true;
    char *end = NULL;
    double value = text[strspn(text, "0123456789.")] ? 0 : strtod(text, &end);
    if (!end || *end || value > VB_LONGEST_TIMEOUT || (value <= 0 && !takes_zero))
        return vb_fail(error, VB_ERR_USAGE, "%s takes seconds, %s to %d, not \"%.200s\"", name,
                       takes_zero ? "from 0" : "above 0 and up", VB_LONGEST_TIMEOUT, text);
    *seconds = value;
    return true;
}

static bool copy_text(const char *name, const char *text, char *out, size_t size, struct vb_error *error) {
    vb_format(out, size, "%s", text ? text : "");
    return !text || strlen(text) < size || vb_fail(error, VB_ERR_USAGE, "the value of %s is too long", name);
}

bool vb_options_settings(const struct vb_options *options, struct vb_settings *settings,
                         struct vb_error *error) {
    uint64_t family = 0, seed = 1;
    if (!parse_number("--queue-family", options->queue_family, 255, &family, error) ||
        !parse_number("--seed", options->seed, UINT32_MAX, &seed, error))
        return false;
    double max_time, warm_up;
    if (!vb_options_seconds("--max-time", options->max_time, false, &max_time, error) ||
        !vb_options_seconds("--warm-up", options->warm_up, true, &warm_up, error))
        return false;
    *settings = (struct vb_settings){
        .queue_family = options->queue_family ? (int)family : VB_ANY_QUEUE_FAMILY,
        .cold_cache = options->cold_cache,
        .seed = (uint32_t)seed,
        .sampling = options->once              ? VB_SAMPLING_ONCE
                    : options->selection.quick ? VB_SAMPLING_QUICK
                                               : VB_SAMPLING_FULL,
        .max_time = max_time * VB_SECOND,
        .warm_up = options->warm_up ? warm_up * VB_SECOND : VB_DEFAULT_WARM_UP,
    };
    return copy_text("--device", options->device, settings->device, sizeof settings->device, error) &&
           copy_text("--pipeline-cache", options->pipeline_cache, settings->pipeline_cache,
                     sizeof settings->pipeline_cache, error);
}

bool vb_options_format(const struct vb_options *options, const char *const *formats, size_t *index,
                       struct vb_error *error) {
    struct vb_nearest nearest = {.typed = options->format};
    for (*index = 0; formats[*index]; ++*index) {
        if (!options->format || !strcmp(options->format, formats[*index]))
            return true;
        vb_nearest_offer(&nearest, formats[*index]);
    }
    vb_error_set(error, VB_ERR_USAGE,
                 "unknown format \"%.200s\"; did you mean \"%s\"? The formats are:", options->format,
                 nearest.best);
    for (size_t i = 0; formats[i]; i++)
        vb_error_set(error, VB_ERR_USAGE, "%s %s", error->message, formats[i]);
    return false;
}

bool vb_options_threshold(const struct vb_options *options, double *threshold, struct vb_error *error) {
    const char *text = options->threshold;
    *threshold = VB_DEFAULT_THRESHOLD;
    if (!text)
        return true;
    char *end;
    double percent = strtod(text, &end);
    bool marked = !strcmp(end + strspn(end, " "), "%");
    bool decimal = end > text && end == text + strspn(text, "0123456789.");
    if (!decimal || (*end && !marked) || percent > 1e6)
        return vb_fail(error, VB_ERR_USAGE,
                       "--threshold takes a percentage, such as 5 or 2.5%%, not \"%.200s\"", text);
    if (!marked && percent > 0 && percent < 1)
        return vb_fail(error, VB_ERR_USAGE,
                       "--threshold %g could be a fraction or a percentage: write %g%% or %g%%", percent,
                       100 * percent, percent);
    *threshold = percent / 100;
    return true;
}

bool vb_options_budget(const struct vb_options *options, double *budget, struct vb_error *error) {
    uint64_t seconds = 60;
    if (options->budget && (!vb_parse_count(options->budget, &seconds) || !seconds))
        return vb_fail(error, VB_ERR_USAGE,
                       "--budget takes a whole number of seconds from 1 up, not \"%.200s\"", options->budget);
    *budget = (double)seconds * VB_SECOND;
    return true;
}

static void add_entry(struct vb_page *page, const char *name, const char *value, const char *help) {
    char label[64];
    VB_FORMAT(label, "  %s %s", name, value ? value : "");
    vb_page_paragraph(page, VB_PLAIN, label, 26, "%s", help);
}

void vb_options_help(struct vb_page *page) {
    vb_text_add(&page->text, "vkbench: verified Vulkan compute microbenchmarks\n\n"
                             "Usage: vkbench --all [options]\n"
                             "       vkbench --filter PATTERN [options]\n"
                             "       vkbench COMMAND [options]\n\nCommands:\n");
    for (size_t i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++)
        add_entry(page, vb_command_table[i].name, vb_command_table[i].operand, vb_command_table[i].help);
    vb_text_add(&page->text, "\nOptions:\n");
    for (size_t i = 0; i < vb_option_count; i++)
        add_entry(page, vb_option_table[i].name, vb_option_table[i].value, vb_option_table[i].help);
    vb_text_add(&page->text,
                "\nExit status: 0 fine, skips included; 1 a case was wrong or failed, or a comparison found "
                "a\nregression; 2 bad usage, a bad file or nothing matched; 3 no usable device.\n");
}
