// The counts and the families in a file are ignored: they are derived again from its cases.
#include "report/import_verdicts.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMPARISONS = 10000, MOST_CASES = 100000 };

// No comparison writes a larger figure.
#define LARGEST_FIGURE 1e250

bool vb_verdicts_recognise(const json_t *root) {
    return json_object_get(root, "comparisons") && !json_object_get(root, "format");
}

static bool fail_unpacking(const json_error_t *problem, struct vb_error *error) {
    if (json_error_code(problem) == json_error_out_of_memory)
        return vb_fail_memory(error);
    return vb_fail(error, VB_ERR_FILE, "%s", problem->text);
}

// An absent list is empty.
static bool read_lines(struct vb_string_list *lines, const json_t *object, const char *key,
                       struct vb_error *error) {
    const json_t *list = json_object_get(object, key);
    if (list && !json_is_array(list))
        return vb_fail(error, VB_ERR_FILE, "\"%s\" is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *line = json_string_value(json_array_get(list, i));
        if (!line)
            return vb_fail(error, VB_ERR_FILE, "an item of \"%s\" is not text", key);
        if (!vb_string_list_add(lines, "%s", line))
            return vb_fail_memory(error);
    }
    return true;
}

// An absent or null figure reads as 0.
static bool read_figure(double *figure, const json_t *value, const char *key, struct vb_error *error) {
    *figure = json_number_value(value);
    bool is_gap = !value || json_is_null(value);
    if (is_gap || (json_is_number(value) && *figure >= 0 && *figure <= LARGEST_FIGURE))
        return true;
    return vb_fail(error, VB_ERR_FILE, "\"%s\" is negative, absurdly large or not a number", key);
}

// Returns `count` if the name is not among them.
static unsigned find_name(const char *name, const char *const *names, unsigned count) {
    unsigned index = 0;
    while (index < count && strcmp(name, names[index]) != 0)
        index++;
    return index;
}

static bool read_comparison(struct vb_comparison *comparison, json_t *object, struct vb_error *error) {
    const char *old, *new;
    json_t *threshold;
    int live = 0;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{ss ss so s?b}", "old", &old, "new", &new, "threshold",
                       &threshold, "live", &live))
        return fail_unpacking(&problem, error);
    VB_COPY(comparison->old_name, old);
    VB_COPY(comparison->new_name, new);
    comparison->live = live;
    bool ok = read_figure(&comparison->threshold, threshold, "threshold", error);
    ok = ok && read_lines(&comparison->differences, object, "differences", error);
    ok = ok && read_lines(&comparison->only_old, object, "only_old", error);
    ok = ok && read_lines(&comparison->only_new, object, "only_new", error);
    return ok && read_lines(&comparison->doubts, object, "doubts", error);
}

static bool read_figures(struct vb_judgement *judgement, const json_t *object, struct vb_error *error) {
    const json_t *interval = json_object_get(object, "interval"), *spread = json_object_get(object, "spread");
    if (interval && !json_is_null(interval) && json_array_size(interval) != 2)
        return vb_fail(error, VB_ERR_FILE, "\"interval\" is not a list of two numbers");
    judgement->has_spread = json_is_number(spread);
    bool ok = read_figure(&judgement->ratio, json_object_get(object, "ratio"), "ratio", error);
    ok = ok && read_figure(&judgement->old_ns, json_object_get(object, "old_ns"), "old_ns", error);
    ok = ok && read_figure(&judgement->new_ns, json_object_get(object, "new_ns"), "new_ns", error);
    ok = ok && read_figure(&judgement->low, json_array_get(interval, 0), "interval", error);
    ok = ok && read_figure(&judgement->high, json_array_get(interval, 1), "interval", error);
    return ok && read_figure(&judgement->spread, spread, "spread", error);
}

static bool read_case(struct vb_comparisons *comparisons, json_t *object, struct vb_error *error) {
    const char *id, *verdict, *reason = "", *absence = vb_absence_names[VB_ABSENCE_NONE];
    int regression, changed = 0, differs = 0, vendor_specific = 0;
    json_int_t index;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{ss ss sb sI s?s s?s s?b s?b s?b}", "id", &id, "verdict",
                       &verdict, "regression", &regression, "comparison", &index, "reason", &reason,
                       "absence", &absence, "output_changed", &changed, "output_differs", &differs,
                       "vendor_specific", &vendor_specific))
        return fail_unpacking(&problem, error);
    if (index < 0 || (uint64_t)index >= comparisons->count)
        return vb_fail(error, VB_ERR_FILE, "\"comparison\" is not an index of \"comparisons\"");
    struct vb_judgement *judgement = vb_comparison_add(&comparisons->list[index], id);
    if (!judgement)
        return vb_fail_memory(error);
    judgement->verdict = (enum vb_verdict)find_name(verdict, vb_verdict_names, VB_VERDICT_COUNT);
    if (judgement->verdict == VB_VERDICT_COUNT)
        return vb_fail(error, VB_ERR_FILE, "\"verdict\" has the unknown value \"%.100s\"", verdict);
    judgement->absence = (enum vb_absence)find_name(absence, vb_absence_names, VB_ABSENCE_COUNT);
    if (judgement->absence == VB_ABSENCE_COUNT)
        return vb_fail(error, VB_ERR_FILE, "\"absence\" has the unknown value \"%.100s\"", absence);
    judgement->regression = regression || judgement->verdict == VB_SLOWER;
    judgement->output_changed = changed;
    judgement->output_differs = differs || changed;
    judgement->vendor_specific = vendor_specific;
    VB_COPY(judgement->reason, reason);
    return read_figures(judgement, object, error);
}

bool vb_import_verdicts(struct vb_comparisons *comparisons, json_t *root, struct vb_error *error) {
    const json_t *heads = json_object_get(root, "comparisons"), *cases = json_object_get(root, "cases");
    if (!json_array_size(heads) || !json_is_array(cases))
        return vb_fail(error, VB_ERR_FILE, "verdicts need a list of \"comparisons\" and a list of \"cases\"");
    if (json_array_size(heads) > MOST_COMPARISONS || json_array_size(cases) > MOST_CASES)
        return vb_fail(error, VB_ERR_FILE, "it has more than %d comparisons or %d cases", MOST_COMPARISONS,
                       MOST_CASES);
    for (size_t i = 0; i < json_array_size(heads); i++) {
        struct vb_comparison *comparison = VB_APPEND(comparisons->list, comparisons->count, error);
        if (!comparison)
            return false;
        if (!read_comparison(comparison, json_array_get(heads, i), error))
            return vb_fail(error, error->code, "comparison %zu: %s", i + 1, error->message);
    }
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!read_case(comparisons, json_array_get(cases, i), error))
            return vb_fail(error, error->code, "case %zu: %s", i + 1, error->message);
    return true;
}

void vb_comparisons_free(struct vb_comparisons *comparisons) {
    for (size_t i = 0; i < comparisons->count; i++)
        vb_comparison_free(&comparisons->list[i]);
    free(comparisons->list);
    *comparisons = (struct vb_comparisons){0};
}
