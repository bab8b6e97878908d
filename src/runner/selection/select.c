#include "runner/selection/select.h"

#include "benches/list.h"
#include "runner/selection/mistakes.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// A filter that spells out a case adds it, so that any id in a result can be run again.
static bool add_spelled_out(struct vb_cases *cases, const struct vb_bench *bench, const char *filter,
                            struct vb_assignments *scratch, struct vb_error *error) {
    size_t length = strlen(bench->name);
    struct vb_error ignored;
    struct vb_case base = vb_case_initial(bench);
    struct vb_cases spelled = {0};
    scratch->count = 0;
    if (strncmp(filter, bench->name, length) || filter[length] != '/')
        return true;
    if (vb_assignments_parse(scratch, filter + length + 1, &ignored))
        vb_cases_expand(&spelled, &base, scratch, false, &ignored);
    bool is_id = spelled.count == 1 && !strcmp(vb_case_id(spelled.list).text, filter);
    vb_cases_free(&spelled);
    return !is_id || vb_cases_expand(cases, &base, scratch, false, error);
}

static bool add_defaults(struct vb_cases *cases, const struct vb_strings *filters,
                         struct vb_assignments *scratch, struct vb_error *error) {
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_case base = vb_case_initial(vb_benches[b]);
        for (const char *const *text = base.bench->defaults; *text; text++) {
            scratch->count = 0;
            if (**text && !vb_assignments_parse(scratch, *text, error))
                return false;
            if (!vb_cases_expand(cases, &base, scratch, false, error))
                return false;
        }
        for (size_t i = 0; i < filters->count; i++)
            if (!add_spelled_out(cases, base.bench, filters->list[i], scratch, error))
                return false;
    }
    return true;
}

// Orders a kernel's cases by every axis that is not a size, and then by work, so that a table reads as
// sweeps.
static int compare_cases(const void *left, const void *right) {
    const struct vb_case *a = left, *b = right;
    for (int sizes = 0; sizes < 2; sizes++) {
        for (size_t i = 0; i < VB_MAX_AXES; i++)
            if (!a->bench->axes[i].safe == !sizes && a->value[i] != b->value[i])
                return a->value[i] < b->value[i] ? -1 : 1;
        if (vb_case_work(a) != vb_case_work(b))
            return vb_case_work(a) < vb_case_work(b) ? -1 : 1;
    }
    return 0;
}

static int compare_values(const void *left, const void *right) {
    const struct vb_case *a = left, *b = right;
    return memcmp(a->value, b->value, sizeof a->value);
}

// Sorts the cases of each kernel, and keeps one of any that are equal.
static void sort_and_merge(struct vb_cases *cases, int (*compare)(const void *, const void *)) {
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < cases->count; start = end) {
        while (end < cases->count && cases->list[end].bench == cases->list[start].bench)
            end++;
        qsort(cases->list + start, end - start, sizeof *cases->list, compare);
        for (size_t i = start; i < end; i++)
            if (i == start || compare_values(&cases->list[i], &cases->list[kept - 1]))
                cases->list[kept++] = cases->list[i];
    }
    cases->count = kept;
}

static bool is_set(const struct vb_assignments *sets, const struct vb_axis *axis) {
    for (size_t i = 0; axis->name && i < sets->count; i++)
        if (!strcmp(sets->list[i].axis.text, axis->name))
            return true;
    return false;
}

// Defaults that differ only on axes that are set would give the same cases, so they are merged first.
static bool apply_sets(struct vb_cases *defaults, const struct vb_assignments *sets, struct vb_cases *cases,
                       struct vb_error *error) {
    for (size_t i = 0; i < defaults->count; i++)
        for (size_t axis = 0; axis < VB_MAX_AXES; axis++)
            if (is_set(sets, &defaults->list[i].bench->axes[axis]))
                defaults->list[i].value[axis] = 0;
    sort_and_merge(defaults, compare_values);
    for (size_t i = 0; i < defaults->count; i++)
        if (!vb_cases_expand(cases, &defaults->list[i], sets, true, error))
            return false;
    sort_and_merge(cases, compare_cases);
    return true;
}

// --quick keeps the smallest case of each kernel, type and contrast, and of each value that was asked for.
// This returns a name for that group of cases.
static struct vb_id quick_group(struct vb_case bench_case, const struct vb_assignments *sets) {
    for (size_t i = 0; i < vb_bench_axis_count(bench_case.bench); i++) {
        const struct vb_axis *axis = &bench_case.bench->axes[i];
        if (!axis->contrast && strcmp(axis->name, "type") && !is_set(sets, axis))
            bench_case.value[i] = 0;
    }
    return vb_case_id(&bench_case);
}

// Each filter selects by itself, so their order does not matter, and --quick drops none of them.
static bool narrow(struct vb_cases *cases, const struct vb_selection *selection,
                   const struct vb_assignments *sets, struct vb_error *error) {
    const struct vb_strings *filters = &selection->filters;
    size_t *votes = calloc(cases->count + 1, sizeof *votes); // how many filters select each case
    json_t *smallest = json_object();                        // maps a filter and a group to a case's index
    bool ok = votes && smallest;
    for (size_t i = 0; ok && i < cases->count; i++) {
        struct vb_id id = vb_case_id(&cases->list[i]);
        struct vb_id group = selection->quick ? quick_group(cases->list[i], sets) : id;
        for (size_t f = 0; ok && f < VB_MAX(filters->count, 1); f++) {
            if (filters->count && !vb_id_matches(id.text, filters->list[f]))
                continue;
            char key[VB_ID_SIZE + 32];
            VB_FORMAT(key, "%zu %s", f, group.text);
            const json_t *known = json_object_get(smallest, key);
            size_t rival = (size_t)json_integer_value(known);
            if (known && vb_case_work(&cases->list[rival]) <= vb_case_work(&cases->list[i]))
                continue;
            if (known)
                votes[rival]--;
            votes[i]++;
            ok = !json_object_set_new(smallest, key, json_integer((json_int_t)i));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; ok && i < cases->count; i++)
        if (votes[i])
            cases->list[kept++] = cases->list[i];
    cases->count = kept;
    free(votes);
    json_decref(smallest);
    return ok || vb_fail_memory(error);
}

// An exclude may name a default case or one that the sets made, so one list of them can serve many runs.
static bool check_excludes(const struct vb_selection *selection, const struct vb_cases *with_sets,
                           struct vb_error *error) {
    if (!selection->excludes.count)
        return true;
    struct vb_assignments *scratch = malloc(sizeof *scratch);
    if (!scratch)
        return vb_fail_memory(error);
    struct vb_cases known = {0};
    bool ok = add_defaults(&known, &selection->excludes, scratch, error);
    for (size_t i = 0; ok && i < with_sets->count; i++)
        ok = vb_cases_add(&known, &with_sets->list[i], error);
    if (ok && !vb_check_filters(&selection->excludes, &known, error))
        ok = vb_fail_in(error, "--exclude");
    vb_cases_free(&known);
    free(scratch);
    return ok;
}

// This comes last, so that --quick never runs a larger case in place of one that was left out.
static bool drop_excluded(struct vb_cases *cases, const struct vb_strings *excludes, struct vb_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!vb_id_matches_any(vb_case_id(&cases->list[i]).text, excludes))
            cases->list[kept++] = cases->list[i];
    cases->count = kept;
    return kept || vb_fail(error, VB_ERR_USAGE, "--exclude leaves out every case that was selected");
}

bool vb_select(const struct vb_selection *selection, struct vb_cases *cases, struct vb_error *error) {
    const struct vb_strings *filters = &selection->filters;
    struct vb_cases defaults = {0};
    *cases = (struct vb_cases){0};
    struct vb_assignments *sets = malloc(sizeof *sets);
    if (!sets)
        return vb_fail_memory(error);
    bool ok = add_defaults(&defaults, filters, sets, error);
    sets->count = 0;
    for (size_t i = 0; ok && i < selection->sets.count; i++)
        ok = vb_assignments_parse(sets, selection->sets.list[i], error) || vb_fail_in(error, "--set");
    // The sets are first checked against the kernels of the filters, to explain a mistake in their terms.
    ok = ok && vb_check_sets(sets, &defaults, filters, error);
    ok = ok && apply_sets(&defaults, sets, cases, error);
    ok = ok && vb_check_combination(filters, cases, error);
    ok = ok && vb_check_filters(filters, cases, error);
    ok = ok && check_excludes(selection, cases, error);
    ok = ok && narrow(cases, selection, sets, error);
    if (ok && !cases->count)
        ok = vb_fail(error, VB_ERR_USAGE, "no case takes all the values that are set");
    ok = ok && vb_check_sets(sets, cases, &(struct vb_strings){0}, error);
    ok = ok && drop_excluded(cases, &selection->excludes, error);
    free(sets);
    vb_cases_free(&defaults);
    if (!ok)
        vb_cases_free(cases);
    return ok;
}

bool vb_case_set_select(struct vb_case_set *set, const struct vb_selection *selection,
                        struct vb_error *error) {
    set->quick = selection->quick;
    bool copied = vb_string_list_add_all(&set->filters, selection->filters);
    copied &= vb_string_list_add_all(&set->sets, selection->sets);
    copied &= vb_string_list_add_all(&set->excludes, selection->excludes);
    if (!copied)
        return vb_fail_memory(error);
    return vb_select(selection, &set->selected, error);
}

void vb_case_set_free(struct vb_case_set *set) {
    vb_cases_free(&set->selected);
    vb_string_list_free(&set->filters);
    vb_string_list_free(&set->sets);
    vb_string_list_free(&set->excludes);
    vb_custom_free(&set->custom);
}
