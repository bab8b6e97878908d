// Runs the smallest built-in cases that match a filter, and prints their figures.
//   run_selection ['reduce/*' [PATH_OF_VKBENCH]]
#include <stdio.h>
#include <vkbench/vkbench.h>

static void print_note(void *context, const char *line) {
    fprintf(context, "%s\n", line);
}

// Returns how many were wrong or failed.
static int print_cases(const struct vkbench_result *result) {
    struct vkbench_fact device = {.size = sizeof device};
    struct vkbench_case found = {.size = sizeof found};
    struct vkbench_figure figure = {.size = sizeof figure};
    int faults = 0;
    if (vkbench_result_fact(result, "device.name", &device, NULL) == VKBENCH_OK)
        printf("%s\n", device.text);
    for (size_t i = 0; vkbench_result_case(result, i, &found, NULL) == VKBENCH_OK; i++) {
        if (vkbench_result_figure(result, i, 0, &figure, NULL) == VKBENCH_OK)
            printf("%s: %.4g %s, spread %.1f%%\n", found.id, figure.median, figure.unit, 100 * figure.spread);
        else
            printf("%s: %s\n", found.id, found.reason);
        faults += found.outcome == VKBENCH_WRONG || found.outcome == VKBENCH_FAILED;
    }
    return faults;
}

int main(int argc, char **argv) {
    const char *filter = argc > 1 ? argv[1] : "matmul/naive";
    struct vkbench_selection selection = {.size = sizeof selection, .filters = {&filter, 1}, .smallest = 1};
    struct vkbench_options options = {
        .size = sizeof options,
        .executable = argc > 2 ? argv[2] : NULL,
        .sampling = VKBENCH_SAMPLING_QUICK,
        .context = stderr,
        .note = print_note,
    };
    struct vkbench_cases *cases = NULL;
    struct vkbench_result *result = NULL;
    struct vkbench_error error;
    int failed =
        vkbench_cases_select(&selection, &cases, &error) || vkbench_run(cases, &options, &result, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    if (result && print_cases(result))
        failed = 1;
    vkbench_result_free(result);
    vkbench_cases_free(cases);
    return failed;
}
