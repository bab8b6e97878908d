#include "benches/kernel.h"

#include <string.h>

double vb_case_size(const struct vb_case *bench_case) {
    double size = 1;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        if (bench_case->bench->axes[i].safe)
            size *= (double)bench_case->value[i];
    return size;
}

static uint32_t find_input(const struct vb_plan *plan) {
    uint32_t index = 0;
    while (!(plan->buffers[index].role & VB_INPUT))
        index++;
    return index;
}

void vb_fill_keys(struct vb_job *job) {
    uint32_t *keys = job->reference;
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->plan->reference_size / 4; i++)
        keys[i] = (uint32_t)vb_random(&random) | 1;
    memcpy(job->data[find_input(job->plan)], keys, job->plan->reference_size);
}

void vb_fill_addends(struct vb_job *job) {
    uint32_t input = find_input(job->plan);
    uint64_t random = job->seed, count = job->plan->buffers[input].size / 4;
    vb_numbers_fill(VB_U32, job->data[input], count, false, &random);
    *(uint32_t *)job->reference = vb_words_sum(job->data[input], count);
}
