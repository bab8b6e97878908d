// The compiler's statistics of a plan's programs, for inspection and for a run's record.
#include "gpu/executable.h"
#include "harness/context.h"
#include "result/json.h"

json_t *vb_statistics_inspect(struct vb_context *context, const struct vb_case *bench_case, uint32_t index,
                              bool code, struct vb_error *error) {
    struct vb_plan plan;
    if (!vb_plan_build(&plan, bench_case, &context->caps, error))
        return NULL;
    if (index >= plan.program_count) {
        vb_error_set(error, VB_ERR_DRIVER, "the device's limits changed, and with them the case's plan");
        return NULL;
    }
    return vb_executables_describe(&context->gpu, &plan.programs[index], code, error);
}

// Returns the program's executables, which the context owns. Most cases share their programs with others, so
// each program is compiled only once.
static json_t *find_executables(struct vb_context *context, const struct vb_program *program,
                                struct vb_error *error) {
    struct vb_program_key key = vb_program_key(program);
    if (!context->statistics)
        context->statistics = json_object();
    json_t *executables = json_object_get(context->statistics, key.text);
    if (executables)
        return executables;
    executables = vb_executables_describe(&context->gpu, program, false, error);
    if (executables && json_object_set_new(context->statistics, key.text, executables)) {
        vb_error_memory(error);
        return NULL;
    }
    return executables;
}

void vb_statistics_record(struct vb_context *context, const struct vb_plan *plan, struct vb_record *record) {
    if (!context->caps.has[VB_EXECUTABLE_INFO])
        return;
    struct vb_error error = {.message = "--pipeline-cache skips the compiles that give them"};
    json_t *all = json_array();
    bool ok = !context->settings.pipeline_cache[0];
    for (uint32_t i = 0; ok && i < plan->program_count; i++) {
        json_t *executables = find_executables(context, &plan->programs[i], &error);
        ok = executables != NULL;
        for (size_t j = 0; j < json_array_size(executables); j++)
            json_array_append(all, json_object_get(json_array_get(executables, j), "summary"));
    }
    // The summaries are in the form that the file has for them.
    json_t *stored = json_pack("{so}", "statistics", all);
    if (ok)
        vb_schema_read(vb_details_fields, &record->details, stored);
    else
        vb_values_set_text(&record->details.unmeasured, "statistics", error.message);
    json_decref(stored);
}
