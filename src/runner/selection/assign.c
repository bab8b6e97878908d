#include "runner/selection/assign.h"

#include <stdlib.h>
#include <string.h>

// Copies the text without the spaces around it. Returns false if it is empty or too long.
static bool take_word(struct vb_word *word, const char *start, size_t length) {
    for (; length && *start == ' '; length--)
        start++;
    while (length && start[length - 1] == ' ')
        length--;
    VB_FORMAT(word->text, "%.*s", (int)length, start);
    return length && length < sizeof word->text;
}

static struct vb_assignment *find_or_add(struct vb_assignments *assignments, struct vb_word axis) {
    for (size_t i = 0; i < assignments->count; i++)
        if (!strcmp(assignments->list[i].axis.text, axis.text))
            return &assignments->list[i];
    if (assignments->count == VB_MAX_ASSIGNMENTS)
        return NULL;
    struct vb_assignment *added = &assignments->list[assignments->count++];
    added->axis = axis;
    added->count = 0;
    return added;
}

bool vb_assignments_parse(struct vb_assignments *assignments, const char *text, struct vb_error *error) {
    struct vb_assignment *current = NULL;
    bool needs_value = false;
    for (const char *at = text;; at++) {
        struct vb_word word;
        size_t length = strcspn(at, ",=");
        bool is_axis = at[length] == '=';
        if (!take_word(&word, at, length) || (!current && !is_axis))
            return vb_fail(error, VB_ERR_USAGE,
                           "\"%.200s\" is not of the form axis=value[,value...], such as n=1024,2048", text);
        at += length;
        if (is_axis) {
            if (needs_value)
                return vb_fail(error, VB_ERR_USAGE, "\"%.200s\" gives the axis %s no value", text,
                               current->axis.text);
            current = find_or_add(assignments, word);
            if (!current)
                return vb_fail(error, VB_ERR_USAGE, "more than %d axes are set", VB_MAX_ASSIGNMENTS);
            needs_value = true;
            continue;
        }
        needs_value = false;
        if (current->count == VB_MAX_VALUES)
            return vb_fail(error, VB_ERR_USAGE, "the axis %s has more than %d values", current->axis.text,
                           VB_MAX_VALUES);
        current->values[current->count++] = word;
        if (!*at)
            return true;
    }
}

// Writes the distinct values of the assignment that the axis takes, and returns their count.
static size_t parse_values(const struct vb_axis *axis, const struct vb_assignment *assignment,
                           uint64_t values[VB_MAX_VALUES]) {
    size_t count = 0;
    for (size_t i = 0; i < assignment->count; i++) {
        if (!vb_axis_parse(axis, assignment->values[i].text, &values[count]))
            continue;
        size_t first = 0;
        while (values[first] != values[count])
            first++;
        count += first == count;
    }
    return count;
}

bool vb_cases_expand(struct vb_cases *cases, const struct vb_case *base,
                     const struct vb_assignments *assignments, bool asked, struct vb_error *error) {
    struct vb_case bench_case = *base;
    uint64_t values[VB_MAX_AXES][VB_MAX_VALUES], combinations = 1;
    size_t counts[VB_MAX_AXES] = {0};
    for (size_t i = 0; i < assignments->count; i++) {
        int axis = vb_bench_axis(base->bench, assignments->list[i].axis.text);
        if (axis < 0)
            continue;
        counts[axis] = parse_values(&base->bench->axes[axis], &assignments->list[i], values[axis]);
        combinations = vb_mul(combinations, counts[axis]);
        bench_case.asked |= asked && !base->bench->axes[axis].tunable;
    }
    if (combinations > VB_MAX_CASES - cases->count)
        return vb_fail(error, VB_ERR_USAGE, "these values make more than %d cases", VB_MAX_CASES);
    for (uint64_t combination = 0; combination < combinations; combination++) {
        uint64_t digits = combination;
        for (size_t axis = VB_MAX_AXES; axis-- > 0;)
            if (counts[axis]) {
                bench_case.value[axis] = values[axis][digits % counts[axis]];
                digits /= counts[axis];
            }
        if (base->bench->is_valid && !base->bench->is_valid(&bench_case))
            continue;
        if (!vb_cases_add(cases, &bench_case, error))
            return false;
    }
    return true;
}

bool vb_cases_add(struct vb_cases *cases, const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_case *added = VB_APPEND(cases->list, cases->count, error);
    if (added)
        *added = *bench_case;
    return added != NULL;
}

void vb_cases_free(struct vb_cases *cases) {
    free(cases->list);
    *cases = (struct vb_cases){0};
}
