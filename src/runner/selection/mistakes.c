#include "runner/selection/mistakes.h"

#include "base/match.h"
#include "base/thousands.h"
#include "benches/list.h"

#include <stdlib.h>
#include <string.h>

struct kernels {
    const struct vb_bench *list[256];
    size_t count;
};

// A kernel's cases are adjacent, so only the last entry can be the same one.
static void add_kernel(struct kernels *kernels, const struct vb_bench *bench) {
    bool is_new = !kernels->count || kernels->list[kernels->count - 1] != bench;
    if (is_new && kernels->count < VB_COUNT(kernels->list))
        kernels->list[kernels->count++] = bench;
}

// Finds the kernels that the filters match, and the first filter that matches no case, or else NULL.
static bool match_filters(const struct vb_strings *filters, const struct vb_cases *cases,
                          struct kernels *kernels, const char **unmatched, struct vb_error *error) {
    bool *matched = calloc(filters->count + 1, sizeof *matched);
    if (!matched)
        return vb_fail_memory(error);
    for (size_t i = 0; filters->count && i < cases->count; i++) {
        struct vb_id id = vb_case_id(&cases->list[i]);
        for (size_t f = 0; f < filters->count; f++)
            if (vb_id_matches(id.text, filters->list[f])) {
                matched[f] = true;
                add_kernel(kernels, cases->list[i].bench);
            }
    }
    size_t first = 0;
    while (matched[first])
        first++;
    *unmatched = first < filters->count ? filters->list[first] : NULL;
    free(matched);
    return true;
}

static bool fail_axis(const char *name, const struct kernels *kernels, struct vb_error *error) {
    struct vb_nearest nearest = {.typed = name};
    for (size_t k = 0; k < kernels->count; k++)
        for (size_t i = 0; i < vb_bench_axis_count(kernels->list[k]); i++)
            vb_nearest_offer(&nearest, kernels->list[k]->axes[i].name);
    if (!nearest.best[0])
        return vb_fail(error, VB_ERR_USAGE, "--set: the selected cases have no axes, so none called \"%s\"",
                       name);
    return vb_fail(error, VB_ERR_USAGE,
                   "--set: no selected case has an axis \"%s\"%s `vkbench explain "
                   "KERNEL` lists a kernel's axes.",
                   name, vb_nearest_hint(&nearest, ".").text);
}

static bool check_value(const char *name, const char *value, const struct kernels *kernels,
                        struct vb_error *error) {
    struct vb_nearest nearest = {.typed = value};
    const struct vb_bench *example = NULL;
    for (size_t k = 0; k < kernels->count; k++) {
        int index = vb_bench_axis(kernels->list[k], name);
        if (index < 0)
            continue;
        const struct vb_axis *axis = &kernels->list[k]->axes[index];
        uint64_t parsed;
        if (vb_axis_parse(axis, value, &parsed))
            return true;
        struct vb_nearest before = nearest;
        for (size_t i = 0; axis->choices && axis->choices[i]; i++)
            vb_nearest_offer(&nearest, axis->choices[i]);
        if (!example || strcmp(before.best, nearest.best))
            example = kernels->list[k];
    }
    if (!example)
        return fail_axis(name, kernels, error);
    const struct vb_axis *axis = &example->axes[vb_bench_axis(example, name)];
    struct vb_text valid = {0};
    vb_axis_describe(axis, &valid);
    if (axis->choices)
        vb_error_set(error, VB_ERR_USAGE, "--set: \"%s\" is not a value of %s%s %s takes %s.", value, name,
                     vb_nearest_hint(&nearest, ".").text, example->name, vb_text_string(&valid));
    else
        vb_error_set(error, VB_ERR_USAGE,
                     "--set: \"%s\" is not a value of %s. %s takes a whole number from %s, written like "
                     "4096, 4Ki or 2^12.",
                     value, name, example->name, vb_text_string(&valid));
    vb_text_free(&valid);
    return false;
}

static bool is_tunable(const char *name, const struct kernels *kernels) {
    for (size_t k = 0; k < kernels->count; k++) {
        int axis = vb_bench_axis(kernels->list[k], name);
        if (axis >= 0 && kernels->list[k]->axes[axis].tunable)
            return true;
    }
    return false;
}

bool vb_check_sets(const struct vb_assignments *sets, const struct vb_cases *cases,
                   const struct vb_strings *filters, struct vb_error *error) {
    struct kernels kernels = {0};
    const char *unmatched;
    if (!match_filters(filters, cases, &kernels, &unmatched, error))
        return false;
    // A filter may match only once the values are set, and then it says nothing about the kernels.
    bool conclusive = filters->count && !unmatched;
    for (size_t f = 0; f < filters->count; f++)
        conclusive &= !strchr(filters->list[f], '=');
    if (!conclusive)
        kernels.count = 0;
    for (size_t i = 0; !conclusive && i < cases->count; i++)
        add_kernel(&kernels, cases->list[i].bench);
    for (size_t i = 0; i < sets->count; i++) {
        const struct vb_assignment *set = &sets->list[i];
        for (size_t v = 0; v < set->count; v++)
            if (!check_value(set->axis.text, set->values[v].text, &kernels, error))
                return false;
        if (set->count > 1 && is_tunable(set->axis.text, &kernels))
            return vb_fail(error, VB_ERR_USAGE,
                           "--set: %s is a tunable axis, which is no part of a case's id, so a run takes one "
                           "value of it",
                           set->axis.text);
    }
    return true;
}

bool vb_check_typed_sets(struct vb_strings sets, struct vb_error *error) {
    for (size_t i = 0; i < sets.count; i++)
        if (!vb_check_thousands(sets.list[i], true, error))
            return vb_fail_in(error, "--set");
    return true;
}

// Offers what was typed with one word of it replaced: "*type=f23*" becomes "*type=f32*".
static void offer_respellings(struct vb_nearest *nearest, const char *id) {
    static const char separators[] = "/,=*?";
    const char *filter = nearest->typed;
    for (const char *word = filter + strspn(filter, separators); *word;) {
        const char *after = word + strcspn(word, separators);
        for (const char *part = id; *part; part += strspn(part, separators)) {
            char candidate[VB_ID_SIZE];
            size_t length = strcspn(part, separators);
            VB_FORMAT(candidate, "%.*s%.*s%s", (int)(word - filter), filter, (int)length, part, after);
            if (vb_id_matches(id, candidate))
                vb_nearest_offer(nearest, candidate);
            part += length;
        }
        word = after + strspn(after, separators);
    }
}

bool vb_check_combination(const struct vb_strings *filters, const struct vb_cases *cases,
                          struct vb_error *error) {
    struct kernels unused = {0};
    const char *filter;
    if (!match_filters(filters, cases, &unused, &filter, error))
        return false;
    for (size_t b = 0; filter && b < vb_bench_count; b++)
        if (vb_benches[b]->is_valid && vb_id_matches(vb_benches[b]->name, filter))
            return vb_fail(error, VB_ERR_USAGE,
                           "the values that are set do not go together in %s. `vkbench explain %s` describes "
                           "its axes.",
                           vb_benches[b]->name, vb_benches[b]->name);
    return true;
}

bool vb_check_filters(const struct vb_strings *filters, const struct vb_cases *cases,
                      struct vb_error *error) {
    struct kernels unused = {0};
    const char *filter;
    if (!match_filters(filters, cases, &unused, &filter, error))
        return false;
    if (!filter)
        return true;
    struct vb_nearest nearest = {.typed = filter};
    struct vb_id part = {""};
    for (size_t i = 0; i < cases->count && strlen(filter) < VB_ID_SIZE; i++) {
        struct vb_id id = vb_case_id(&cases->list[i]), pattern;
        offer_respellings(&nearest, id.text);
        VB_FORMAT(pattern.text, "%.*s/*", (int)vb_id_family_length(id.text), id.text);
        vb_nearest_offer(&nearest, pattern.text);
        VB_FORMAT(pattern.text, "%s/*", cases->list[i].bench->name);
        vb_nearest_offer(&nearest, vb_id_matches(id.text, pattern.text) ? pattern.text : id.text);
        vb_nearest_offer(&nearest, id.text);
        // A part of an id, such as "shuffle", needs only stars around it.
        VB_FORMAT(pattern.text, "*%s*", filter);
        if (filter[0] && vb_id_matches(id.text, pattern.text))
            part = pattern;
    }
    struct vb_phrase hint = vb_nearest_hint(&nearest, ".");
    if (part.text[0] && (!vb_nearest_is_near(&nearest) || nearest.distance > 2))
        hint = vb_phrase("; did you mean \"%s\"?", part.text);
    return vb_fail(error, VB_ERR_USAGE, "no case matches \"%.200s\"%s `vkbench --list` lists the cases.",
                   filter, hint.text);
}
