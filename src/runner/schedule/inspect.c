#include "runner/schedule/inspect.h"

bool vb_inspect(struct vb_inspector *inspector, const struct vb_case *bench_case,
                struct vb_inspection *inspection, struct vb_error *error) {
    struct vb_plan *plan = &inspection->plan;
    if (!vb_plan_build(plan, bench_case, &inspector->run->caps, error))
        return false;
    if (!plan->program_count)
        return vb_fail(error, VB_ERR_SKIP, "nothing to compile: its plan has no shader");
    if (!inspector->known)
        inspector->known = json_object();
    for (uint32_t i = 0; i < plan->program_count; i++) {
        struct vb_program_key key = vb_program_key(&plan->programs[i]);
        json_t *known = json_object_get(inspector->known, key.text);
        if (!known) {
            json_t *executables =
                vb_client_inspect(&inspector->run->client, bench_case, i, inspector->code, error);
            if (!executables)
                return false;
            known = json_pack("[so]", vb_case_id(bench_case).text, executables);
            if (json_object_set_new(inspector->known, key.text, known))
                return vb_fail_memory(error);
        }
        inspection->first[i] = json_string_value(json_array_get(known, 0));
        inspection->executables[i] = json_array_get(known, 1);
    }
    return true;
}
