#include "runner/schedule/inspect.h"

#include "plan/plan.h"

bool vb_inspector_open(struct vb_inspector *inspector, struct vb_error *error) {
    inspector->run.settings.sampling.rounds = 0;
    inspector->known = json_object();
    if (!inspector->known)
        return vb_fail_memory(error);
    return vb_run_open(&inspector->run, error);
}

void vb_inspector_free(struct vb_inspector *inspector) {
    vb_run_free(&inspector->run);
    json_decref(inspector->known);
    inspector->known = NULL;
}

static bool add_program(struct vb_inspector *inspector, const struct vb_plan *plan, uint32_t index,
                        const struct vb_case *bench_case, json_t *programs, struct vb_error *error) {
    const struct vb_program *program = &plan->programs[index];
    struct vb_program_key key = vb_program_key(program);
    if (!json_object_get(inspector->known, key.text)) {
        json_t *executables =
            vb_client_inspect(&inspector->run.client, bench_case, index, inspector->code, error);
        if (!executables)
            return false;
        json_object_set_new(inspector->known, key.text,
                            json_pack("{ss si ss so}", "shader", program->shader->name, "workgroup",
                                      (int)program->constants[0], "first", vb_case_id(bench_case).text,
                                      "executables", executables));
    }
    return !json_array_append(programs, json_object_get(inspector->known, key.text)) || vb_fail_memory(error);
}

bool vb_inspect(struct vb_inspector *inspector, const struct vb_case *bench_case,
                struct vb_inspection *inspection, struct vb_error *error) {
    struct vb_plan plan;
    struct vb_error *reason = &inspection->reason;
    *inspection = (struct vb_inspection){.programs = json_array()};
    bool ok = vb_plan_build(&plan, bench_case, &inspector->run.caps, reason);
    if (ok && !plan.program_count)
        ok = vb_fail(reason, VB_ERR_SKIP, "nothing to compile: its plan has no shader");
    inspection->config = plan.config;
    for (uint32_t i = 0; ok && i < plan.program_count; i++)
        ok = add_program(inspector, &plan, i, bench_case, inspection->programs, reason);
    if (!vb_ends_run(reason))
        return true;
    json_decref(inspection->programs);
    *error = *reason;
    return false;
}
