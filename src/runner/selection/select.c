#include "runner/selection/select.h"

#include "benches/list.h"
#include "runner/selection/mistakes.h"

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
    bool named = !strncmp(filter, bench->name, length) && filter[length] == '/' &&
                 vb_assignments_parse(scratch, filter + length + 1, &ignored) &&
                 vb_cases_expand(&spelled, &base, scratch, false, &ignored) && spelled.count == 1 &&
                 !strcmp(vb_case_id(spelled.list).text, filter);
    vb_cases_free(&spelled);
    return !named || vb_cases_expand(cases, &base, scratch, false, error);
}

static bool add_defaults(struct vb_cases *cases, const struct vb_strings *filters,
                         struct vb_assignments *scratch, struct vb_error *error) {
    for (size_t b = 0; b < vb_bench_count; b++) {
        struct vb_case base = vb_case_initial(vb_benches[b]);
        for (const char *const *text = base.bench->defaults; *text; text++) {
            scratch->count = 0;
            if ((**text && !vb_assignments_parse(scratch, *text, error)) ||
                !vb_cases_expand(cases, &base, scratch, false, error))
                return false;
        }
        for (size_t i = 0; i < filters->count; i++)
            if (!add_spelled_out(cases, base.bench, filters->list[i], scratch, error))
                return false;
    }
    return true;
}

// Within a kernel: by every axis that is not a size, then by work. So a table reads as a set of sweeps.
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

static void sort_kernels(struct vb_cases *cases) {
    for (size_t start = 0, end = 0; start < cases->count; start = end) {
        while (end < cases->count && cases->list[end].bench == cases->list[start].bench)
            end++;
        qsort(cases->list + start, end - start, sizeof *cases->list, compare_cases);
    }
}

// --quick keeps one case of each kernel, type and contrast, and does not drop a value that was asked for.
static bool interchangeable(const struct vb_case *a, const struct vb_case *b,
                            const struct vb_assignments *sets) {
    if (a->bench != b->bench)
        return false;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        if (a->bench->axes[i].contrast && a->value[i] != b->value[i])
            return false;
    for (size_t i = 0; i <= sets->count; i++) {
        int axis = vb_bench_axis(a->bench, i < sets->count ? sets->list[i].axis.text : "type");
        if (axis >= 0 && a->value[axis] != b->value[axis])
            return false;
    }
    return true;
}

// Writes the indices of the cases that one filter selects, and returns their count.
static size_t pick(const struct vb_cases *cases, const char *filter, bool quick,
                   const struct vb_assignments *sets, size_t *picked) {
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++) {
        const struct vb_case *bench_case = &cases->list[i];
        if (!vb_case_matches(bench_case, filter))
            continue;
        size_t slot = quick ? 0 : count;
        while (slot < count && !interchangeable(&cases->list[picked[slot]], bench_case, sets))
            slot++;
        if (slot == count || vb_case_work(bench_case) < vb_case_work(&cases->list[picked[slot]]))
            picked[slot] = i;
        count += slot == count;
    }
    return count;
}

// Each filter picks by itself, so their order does not matter, and --quick drops none of them.
static bool narrow(struct vb_cases *cases, const struct vb_selection *selection,
                   const struct vb_assignments *sets, struct vb_error *error) {
    const struct vb_strings *filters = &selection->filters;
    size_t *picked = calloc(cases->count + 1, sizeof *picked), kept = 0;
    bool *wanted = calloc(cases->count + 1, sizeof *wanted), ok = picked && wanted;
    for (size_t f = 0; ok && f < VB_MAX(filters->count, 1); f++) {
        size_t count = pick(cases, filters->count ? filters->list[f] : "*", selection->quick, sets, picked);
        for (size_t i = 0; i < count; i++)
            wanted[picked[i]] = true;
    }
    for (size_t i = 0; ok && i < cases->count; i++)
        if (wanted[i])
            cases->list[kept++] = cases->list[i];
    cases->count = kept;
    free(picked);
    free(wanted);
    return ok || vb_fail_memory(error);
}

static bool select_with(const struct vb_selection *selection, struct vb_assignments *sets,
                        struct vb_cases *defaults, struct vb_cases *cases, struct vb_error *error) {
    if (!add_defaults(defaults, &selection->filters, sets, error))
        return false;
    sets->count = 0;
    for (size_t i = 0; i < selection->sets.count; i++)
        if (!vb_assignments_parse(sets, selection->sets.list[i], error))
            return vb_fail(error, error->code, "--set: %s", error->message);
    // Against the kernels that the filters are about, so that a mistake is explained in their terms.
    if (!vb_check_sets(sets, defaults, &selection->filters, error))
        return false;
    for (size_t i = 0; i < defaults->count; i++)
        if (!vb_cases_expand(cases, &defaults->list[i], sets, true, error))
            return false;
    for (size_t i = 0; i < selection->filters.count; i++)
        if (!vb_check_filter(selection->filters.list[i], cases, error))
            return false;
    sort_kernels(cases);
    if (!narrow(cases, selection, sets, error))
        return false;
    if (!cases->count)
        return vb_fail(error, VB_ERR_USAGE, "no case takes all the values that are set");
    return vb_check_sets(sets, cases, &(struct vb_strings){0}, error);
}

bool vb_select(const struct vb_selection *selection, struct vb_cases *cases, struct vb_error *error) {
    *cases = (struct vb_cases){0};
    struct vb_cases defaults = {0};
    struct vb_assignments *sets = malloc(sizeof *sets);
    bool ok = sets ? select_with(selection, sets, &defaults, cases, error) : vb_fail_memory(error);
    free(sets);
    vb_cases_free(&defaults);
    if (!ok)
        vb_cases_free(cases);
    return ok;
}
