#include "compare/tuning_log.h"

#include <stdlib.h>

struct vb_trial *vb_trial_add(struct vb_tuning_log *log, enum vb_status status, const char *reason) {
    struct vb_trial *trial = VB_LIST_ADD(log->trials);
    if (!trial)
        return NULL;
    trial->status = status;
    if (reason[0])
        vb_text_add(&trial->reason, "%s", reason);
    return trial->reason.failed ? NULL : trial;
}

void vb_trial_reject(struct vb_trial *trial, enum vb_status status, const char *reason) {
    trial->status = status;
    trial->ns = 0;
    vb_text_free(&trial->reason);
    vb_text_add(&trial->reason, "%s", reason);
}

struct vb_phrase vb_trial_show(const struct vb_trial *trial) {
    struct vb_phrase shown = {""};
    for (size_t i = 0; i < trial->values.count; i++)
        VB_EXTEND(shown.text, "%s%s=%s", i ? " " : "", trial->values.list[i].name,
                  trial->values.list[i].text);
    return shown;
}

struct vb_trial_counts vb_count_trials(const struct vb_tuning_log *log) {
    struct vb_trial_counts counts = {0};
    for (size_t i = 0; i < log->trials.count; i++) {
        enum vb_status status = log->trials.list[i].status;
        if (status == VB_SKIPPED)
            counts.pruned++;
        else if (status == VB_WRONG || status == VB_FAILED)
            counts.faulty++;
        else
            counts.timed++;
    }
    return counts;
}

size_t vb_fastest_trials(const struct vb_tuning_log *log, size_t *numbers, size_t most) {
    const struct vb_trial *trials = log->trials.list;
    size_t count = 0;
    for (size_t i = 0; i < log->trials.count; i++) {
        if (trials[i].ns <= 0)
            continue;
        size_t place = count;
        for (; place && trials[i].ns < trials[numbers[place - 1] - 1].ns; place--)
            if (place < most)
                numbers[place] = numbers[place - 1];
        if (place < most)
            numbers[place] = i + 1;
        count = VB_MIN(count + 1, most);
    }
    return count;
}

static void free_values(struct vb_values *values) {
    for (size_t i = 0; i < values->count; i++) {
        free(values->list[i].name);
        free(values->list[i].text);
    }
    free(values->list);
}

void vb_trial_drop_last(struct vb_tuning_log *log) {
    struct vb_trial *last = &log->trials.list[--log->trials.count];
    free_values(&last->values);
    vb_text_free(&last->reason);
}

void vb_tuning_log_free(struct vb_tuning_log *log) {
    while (log->trials.count)
        vb_trial_drop_last(log);
    free(log->trials.list);
    free_values(&log->params);
    vb_text_free(&log->flags);
    *log = (struct vb_tuning_log){0};
}
