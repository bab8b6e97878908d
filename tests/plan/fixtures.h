// Shader jobs built by hand. Use these in a scratch_test that starts with shader_jobs_clear.
#pragma once

#include "runner/selection/shader_cases.h"
#include "scratch.h"

enum { MAX_SHADER_JOBS = 8 };

extern struct vb_shader_job shader_jobs[MAX_SHADER_JOBS];
extern size_t shader_job_count;

void shader_jobs_clear(void);

// Compiles GLSL, which follows a "#version" line. The code lasts until the end of the test.
struct vb_bytes compiled(const char *glsl);

// With `restore`, and one step of one invocation.
struct vb_shader_job *shader_job_add(const char *name, struct vb_bytes code);
struct vb_shader_job_step *step_add(struct vb_shader_job *shader_job, struct vb_bytes code);

// Named by its index.
struct vb_resource *buffer_add(struct vb_shader_job *shader_job, enum vb_scalar type, uint64_t count,
                               enum vb_contents contents, bool written);

// Binds a resource of the latest shader job.
void bind_resource(struct vb_shader_job_step *step, uint32_t set, uint32_t binding,
                   enum vb_descriptor_type type, uint32_t resource);

#define BYTES(array) ((struct vb_bytes){array, sizeof(array)})
