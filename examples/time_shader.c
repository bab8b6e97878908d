// Times shaders or manifests of your own. Several are variants, and are ranked.
//   time_shader FILE... [-- BUFFER...]       such as: time_shader scale.comp -- '0=f32[65536]:random'
#include <stdio.h>
#include <string.h>
#include <vkbench/vkbench.h>

static void print_note(void *context, const char *line) {
    fprintf(context, "%s\n", line);
}

static const char *verdict_suffix(enum vkbench_verdict verdict) {
    if (verdict == VKBENCH_FASTER)
        return ": faster";
    return verdict == VKBENCH_SLOWER ? ": slower" : "";
}

// Returns how many cases have no figure.
static int print_result(const struct vkbench_result *result) {
    struct vkbench_case found = {.size = sizeof found};
    struct vkbench_figure figure = {.size = sizeof figure};
    struct vkbench_judgement place = {.size = sizeof place};
    int missing = 0;
    for (size_t i = 0; vkbench_result_case(result, i, &found, NULL) == VKBENCH_OK; i++) {
        if (vkbench_result_figure(result, i, 0, &figure, NULL) == VKBENCH_OK) {
            printf("%s: %.4g %s, spread %.1f%%\n", found.id, figure.median, figure.unit, 100 * figure.spread);
        } else {
            printf("%s: %s\n", found.id, found.reason);
            missing++;
        }
    }
    for (size_t i = 0; vkbench_result_ranking(result, i, &place, NULL) == VKBENCH_OK; i++)
        if (place.ratio > 0)
            printf("%zu. %s takes %.3f times as long as the reference%s\n", i + 1, place.id, place.ratio,
                   verdict_suffix(place.verdict));
    return missing;
}

int main(int argc, char **argv) {
    const char *const *words = (const char *const *)argv + 1;
    size_t count = (size_t)argc - 1, files = 0;
    while (files < count && strcmp(words[files], "--"))
        files++;
    struct vkbench_shader shader = {.size = sizeof shader, .files = {words, files}};
    if (files < count)
        shader.buffers = (struct vkbench_words){words + files + 1, count - files - 1};

    struct vkbench_options options = {.size = sizeof options, .context = stderr, .note = print_note};
    struct vkbench_cases *cases = NULL;
    struct vkbench_result *result = NULL;
    struct vkbench_error error;
    int failed = vkbench_cases_compile(&shader, &options, &cases, &error) ||
                 vkbench_run(cases, &options, &result, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    if (result && print_result(result))
        failed = 1;
    vkbench_result_free(result);
    vkbench_cases_free(cases);
    return failed;
}
