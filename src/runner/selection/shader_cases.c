#include "runner/selection/shader_cases.h"

#include "plan/needs.h"

#include <stdlib.h>

static bool add_needs(const struct vb_shader_job_step *step, struct vb_settings *settings,
                      struct vb_error *error) {
    struct vb_needs needs;
    if (!vb_needs_find(&needs, step, error))
        return false;
    for (size_t i = 0; i < VB_FEATURE_COUNT; i++)
        settings->wanted[i] |= needs.features[i] || i >= VB_FIRST_UNDECLARED_FEATURE;
    // The extensions for SPIR-V 1.4 and for float controls 2 both require VK_KHR_shader_float_controls.
    settings->wanted[VB_FLOAT_CONTROLS] |=
        needs.features[VB_SPIRV_1_4] || needs.features[VB_FLOAT_CONTROLS_2];
    settings->user_loops |= needs.loops;
    return true;
}

bool vb_shader_job_cases_create(struct vb_shader_job_cases *made, const struct vb_shader_job *shader_jobs,
                                size_t count, struct vb_settings *settings, struct vb_error *error) {
    *made = (struct vb_shader_job_cases){
        .cases.list = calloc(count + 1, sizeof *made->cases.list),
        .benches = calloc(count + 1, sizeof *made->benches),
    };
    bool ok = (made->cases.list && made->benches) || vb_fail_memory(error);
    for (size_t i = 0; ok && i < count; i++) {
        made->benches[i] = vb_shader_job_bench(&shader_jobs[i]);
        made->cases.list[made->cases.count++] = (struct vb_case){.bench = &made->benches[i], .asked = true};
        for (uint32_t step = 0; ok && step < shader_jobs[i].step_count; step++)
            ok = add_needs(&shader_jobs[i].steps[step], settings, error);
    }
    return ok;
}

void vb_shader_job_cases_free(struct vb_shader_job_cases *made) {
    free(made->cases.list);
    free(made->benches);
    *made = (struct vb_shader_job_cases){0};
}

size_t vb_variants_of_point(const struct vb_shader_job *shader_jobs, size_t count) {
    size_t same = 0;
    while (same < count && shader_jobs[same].point == shader_jobs[0].point)
        same++;
    return same;
}
