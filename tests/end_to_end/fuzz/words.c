// A command line, one word a line: any gives an error with a message, or values within their ranges.
#include "target.h"

#include "base/scalar.h"
#include "cli/options.h"
#include "runner/worker/environment.h"

#include <string.h>

enum { MOST_WORDS = 64 };

static void check_word(const char *word) {
    uint64_t count, again;
    if (vb_parse_count(word, &count))
        REQUIRE(vb_parse_count(vb_show_count(count).text, &again) && again == count);
    for (int type = 0; type < VB_SCALAR_COUNT; type++) {
        void *value = malloc(vb_scalars[type].size); // with no slack
        REQUIRE(value);
        vb_scalar_parse((enum vb_scalar)type, word, value);
        free(value);
    }
    // As an id, which a file may hold.
    REQUIRE(vb_id_family_length(word) <= vb_id_kernel_length(word) &&
            vb_id_kernel_length(word) <= strlen(word));
    REQUIRE(vb_id_matches(word, word) && vb_id_matches(word, "*"));
    REQUIRE(strstr(word, vb_id_axis(word, "n").text));
}

static void check_variables(const char *text) {
    struct vb_variables variables;
    struct vb_error error = {0};
    if (accepted(vb_variables_parse(&variables, text, &error), &error))
        for (char **entry = variables.list; *entry; entry++)
            for (char **earlier = variables.list; earlier < entry; earlier++)
                REQUIRE(strncmp(*earlier, *entry, strcspn(*entry, "=") + 1));
    vb_variables_free(&variables);
}

static void check_selection(const struct vb_selection *selection) {
    struct vb_cases cases;
    struct vb_error error = {0};
    if (!accepted(vb_select(selection, &cases, &error), &error))
        return;
    REQUIRE(cases.count && cases.count <= VB_MAX_CASES);
    for (size_t i = 0; i < cases.count; i++) {
        bool matches = !selection->filters.count;
        for (size_t j = 0; j < selection->filters.count; j++)
            matches |= vb_id_matches(vb_case_id(&cases.list[i]).text, selection->filters.list[j]);
        REQUIRE(matches);
        REQUIRE(!vb_id_matches_any(vb_case_id(&cases.list[i]).text, &selection->excludes));
    }
    vb_cases_free(&cases);
}

static void check_values(struct vb_options *options) {
    struct vb_error error = {0};
    size_t index;
    accepted(vb_options_configure(options, &error), &error);
    REQUIRE(options->config.threshold >= 0 && options->config.threshold <= 1e4);
    REQUIRE(options->config.budget >= 1);
    if (accepted(vb_options_format(options, VB_CHOICES("table", "csv"), &index, &error), &error))
        REQUIRE(index < 2);
    for (size_t i = 0; i < VB_COUNT(options->side); i++)
        if (options->side[i])
            check_variables(options->side[i]);
    if (options->selection.filters.count || options->selection.sets.count)
        check_selection(&options->selection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *words[MOST_WORDS] = {NULL}, *rest = text;
    int count = 1;
    for (; rest && count < MOST_WORDS; count++) {
        words[count] = strdup(strsep(&rest, "\n")); // each by itself, so that a read past its end shows
        REQUIRE(words[count]);
        check_word(words[count]);
    }
    struct vb_options options;
    struct vb_error error = {0};
    if (accepted(vb_options_parse(&options, count, words, &error), &error)) {
        check_values(&options);
        options.shader.files = options.operands;
        options.shader.compile_only = options.command == VB_CMD_INSPECT;
        if (options.operands.count && stays_in_folder(data, size))
            check_shaders(&options.shader);
    }
    vb_options_free(&options);
    while (count--)
        free(words[count]);
    free(text);
    return 0;
}
