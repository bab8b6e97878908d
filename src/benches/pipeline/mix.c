#include "benches/pipeline/mix.h"

#include "shaders/pipeline/mix.h"

#include <inttypes.h>
#include <string.h>

enum { WORKGROUP = 64, GROUPS = 2, KEY = 1 };

void vb_mix_plan(const struct vb_case *bench_case, struct vb_plan *plan) {
    static const uint32_t steps[] = {1, 32, 512};
    uint64_t size = bench_case->value[0];
    vb_plan_buffer(plan, VB_OUTPUT, WORKGROUP * GROUPS, 8);
    struct vb_program program = {.shader = vb_plan_shader(plan, "pipeline/mix STEPS=%u", steps[size]),
                                 .constants = {WORKGROUP}};
    vb_plan_kernel(plan, program, GROUPS, NULL, 0);
    // No shader reads this one. It tells vb_mix_verify which variant was planned.
    plan->programs[0].constants[KEY + 1] = steps[size];
}

void vb_mix_vary(struct vb_plan *plan, uint32_t key, uint32_t start) {
    plan->programs[0].constants[KEY] = key;
    memcpy(plan->iteration.list[0].push, &(struct vb_mix_push){.start = start}, sizeof(struct vb_mix_push));
}

bool vb_mix_verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *constants = job->plan->programs[0].constants, *found = job->data[0];
    struct vb_mix_push push;
    memcpy(&push, job->plan->iteration.list[0].push, sizeof push);
    for (uint32_t index = 0; index < WORKGROUP * GROUPS; index++, found += 2) {
        uint32_t a = index, b = push.start;
        for (uint32_t step = 0; step < constants[KEY + 1]; step++)
            VB_MIX_STEP(a, b, constants[KEY]);
        if (found[0] != a || found[1] != b)
            return vb_wrong(error, "hash %u is %08" PRIx32 " %08" PRIx32 ", not %08" PRIx32 " %08" PRIx32,
                            index, found[0], found[1], a, b);
    }
    return true;
}
