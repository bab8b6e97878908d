#include "plan/fixtures.h"

#include "custom/compile.h"

struct vb_shader_job shader_jobs[MAX_SHADER_JOBS];
size_t shader_job_count;

void shader_jobs_clear(void) {
    memset(shader_jobs, 0, sizeof shader_jobs);
    shader_job_count = 0;
}

struct vb_bytes compiled(const char *glsl) {
    const char *source = scratch_format("#version 460\n%s\n", glsl);
    struct vb_text code = {0}, messages = {0};
    struct vb_error error;
    scratch_write("step.comp", source, strlen(source));
    if (!vb_source_load(&(struct vb_source){.path = "step.comp"}, (struct vb_cancel){0}, &code, &messages,
                        &error))
        fail_msg("%s\n%s", error.message, vb_text_string(&messages));
    scratch_write("step.spv", code.data, code.length);
    struct vb_bytes bytes = {scratch_read("step.spv", NULL), code.length};
    vb_text_free(&code);
    vb_text_free(&messages);
    return bytes;
}

struct vb_shader_job_step *step_add(struct vb_shader_job *shader_job, struct vb_bytes code) {
    struct vb_shader_job_step *step = &shader_job->steps[shader_job->step_count++];
    *step = (struct vb_shader_job_step){.name = "step.comp",
                                        .code = code,
                                        .entry = "main",
                                        .dispatch.groups = {1, 1, 1},
                                        .workgroup = {1, 1, 1}};
    return step;
}

struct vb_shader_job *shader_job_add(const char *name, struct vb_bytes code) {
    assert_true(shader_job_count < MAX_SHADER_JOBS);
    struct vb_shader_job *shader_job = &shader_jobs[shader_job_count++];
    VB_FORMAT(shader_job->id, "shader/%s", name);
    shader_job->restore = true;
    step_add(shader_job, code);
    return shader_job;
}

struct vb_resource *buffer_add(struct vb_shader_job *shader_job, enum vb_scalar type, uint64_t count,
                               enum vb_contents contents, bool written) {
    struct vb_resource *resource = &shader_job->resources[shader_job->resource_count];
    *resource = (struct vb_resource){.size = count * vb_scalars[type].size,
                                     .type = type,
                                     .contents = contents,
                                     .written = written,
                                     .expected_from = "want.bin"};
    VB_FORMAT(resource->name, "%u", shader_job->resource_count++);
    return resource;
}

void bind_resource(struct vb_shader_job_step *step, uint32_t set, uint32_t binding,
                   enum vb_descriptor_type type, uint32_t resource) {
    uint32_t slot = step->layout.binding_count++;
    step->layout.bindings[slot] = (struct vb_layout_binding){set, binding, type};
    step->dispatch.buffers[step->dispatch.buffer_count++] = resource;
    step->dispatch.linear[slot] =
        type != VB_DESCRIPTOR_SAMPLER && shader_jobs[shader_job_count - 1].resources[resource].linear;
}
