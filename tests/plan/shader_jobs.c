// What needs no device: a shader job's contents, its checks, and the limits that its plan is held to.
#include "plan/fixtures.h"
#include "plan/needs.h"
#include "plan/plan.h"

static void random_contents_follow_the_seed_and_the_name(void **state) {
    (void)state;
    enum { COUNT = 4096 };
    static uint32_t a[COUNT], b[COUNT];
    struct vb_resource resource = {"x", sizeof a, .type = VB_SCALAR_F32, .contents = VB_CONTENTS_RANDOM};
    vb_contents_fill(&resource, 1, a);
    resource.written = true;
    vb_contents_fill(&resource, 1, b);
    assert_memory_equal(a, b, sizeof a);
    int odd = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(a[i] < 0x3f800000); // in [0, 1)
        odd += (int)(a[i] & 1);
    }
    assert_in_range(odd, COUNT * 0.45, COUNT * 0.55);
    vb_contents_fill(&resource, 2, b);
    assert_memory_not_equal(a, b, sizeof a);
    resource.name[0] = 'y';
    vb_contents_fill(&resource, 1, b);
    assert_memory_not_equal(a, b, sizeof a);
}

static bool passes(const void *got, const void *want, size_t size, struct vb_tolerance tolerance) {
    struct vb_resource resource = {"x", size, .expected = {want, size}, .tolerance = tolerance};
    struct vb_error error;
    return vb_contents_verify(&resource, got, &error);
}

static bool float_passes(float got, float want, double relative, double absolute) {
    return passes(&got, &want, sizeof got, (struct vb_tolerance){VB_SCALAR_F32, relative, absolute});
}

static void tolerances_are_kept(void **state) {
    (void)state;
    assert_true(float_passes(103, 100, 0.02, 1));
    assert_false(float_passes(103.5F, 100, 0.02, 1));
    assert_true(float_passes(NAN, -NAN, 0, 0));
    assert_false(float_passes(NAN, 1, 1e9, 1e9));
    assert_false(float_passes(1, NAN, 1e9, 1e9));
    assert_false(float_passes(1, INFINITY, 1, 0));
    assert_true(float_passes(-0.0F, 0, 0, 0));
    assert_false(passes(&(float){-0.0F}, &(float){0}, 4, (struct vb_tolerance){0}));
    int64_t large[] = {INT64_MAX, INT64_MAX - 2, -1, 1};
    assert_false(passes(large, large + 1, 8, (struct vb_tolerance){VB_SCALAR_I64, 0, 1}));
    assert_true(passes(large + 2, large + 3, 8, (struct vb_tolerance){VB_SCALAR_I64, 0, 2}));
}

static struct vb_caps caps;

// Empty if it is not skipped. Then it puts the shader job back as it was.
static const char *skip_of(struct vb_shader_job *changed) {
    static struct vb_plan plan;
    struct vb_bench bench = vb_shader_job_bench(changed);
    struct vb_error error;
    (void)vb_plan_build(&plan, &(struct vb_case){.bench = &bench}, &caps, &error);
    *changed = shader_jobs[0];
    return plan.skip.message;
}

#define assert_skips(change, reason)                                                                         \
    do {                                                                                                     \
        change;                                                                                              \
        const char *found = skip_of(shader_job);                                                             \
        assert_contains(found, reason);                                                                      \
    } while (0)

static struct vb_shader_job *plain_shader_job(void) {
    caps = (struct vb_caps){.max_invocations = 128,
                            .max_shared_bytes = 1024,
                            .max_groups = {9, 9, 9},
                            .max_workgroup = {128, 128, 4},
                            .max_sets = 4,
                            .max_descriptors = {1, 1, 1, 1, 1, 2},
                            .max_push_bytes = 128,
                            .max_uniform_range = 64,
                            .max_image_side = 16,
                            .max_3d_side = 8,
                            .max_cube_side = 4,
                            .max_image_layers = 6,
                            .max_buffer_texels = 31,
                            .min_subgroup_size = 8,
                            .max_subgroup_size = 16,
                            .max_subgroups = 2,
                            .max_storage_range = 4096,
                            .max_allocation = 8192,
                            .memory = 6000};
    caps.has[VB_INT_16] = caps.has[VB_SUBGROUP_SIZE_CONTROL] = true;
    caps.has[VB_SPIRV_1_4] = caps.has[VB_SPIRV_1_5] = caps.has[VB_SPIRV_1_6] = true;
    shader_jobs_clear();
    struct vb_shader_job *shader_job = shader_job_add(
        "plain",
        compiled("#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require\n"
                 "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int N = 1;\n"
                 "layout(binding = 0) buffer B { uint b; }; shared uint tile[gl_WorkGroupSize.x * N + 1];\n"
                 "void main() { tile[b] = uint16_t(b) * uint16_t(b); barrier(); b = tile[0]; }"));
    buffer_add(shader_job, VB_SCALAR_U32, 32, VB_CONTENTS_RAMP, true);
    bind_resource(shader_job->steps, 0, 0, VB_DESCRIPTOR_STORAGE_BUFFER, 0);
    shader_job->steps->constants[shader_job->steps->constant_count++] = (struct vb_spec_value){0, 4, 5};
    shader_job->steps->constants[shader_job->steps->constant_count++] = (struct vb_spec_value){1, 4, 51};
    shader_jobs[1] = shader_jobs[0];
    return &shader_jobs[1];
}

static void each_limit_is_a_skip(void **state) {
    (void)state;
    struct vb_shader_job *shader_job = plain_shader_job();
    struct vb_shader_job_step *step = shader_job->steps;
    assert_string_equal(skip_of(shader_job), "");
    assert_skips(step->constants[1].bits = 52, "shared memory");
    assert_skips(step->dispatch.groups[2] = 10, "10 workgroups along z");
    assert_skips(step->workgroup[2] = 5, "5 invocations along a workgroup's z");
    assert_skips(step->workgroup[0] = step->workgroup[1] = 12, "a workgroup of 144");
    assert_skips(step->subgroup_size = 32, "subgroups of 32");
    assert_skips((step->subgroup_size = 8, step->workgroup[0] = 17), "3 subgroups");
    assert_skips(step->layout.push_size = 132, "push constants");
    assert_skips(step->layout.bindings[0].set = 4, "5 descriptor sets");
    assert_skips(step->layout.bindings[0].binding = 1U << 30, "binding's number");
    assert_skips(step->layout.bindings[0].type = VB_DESCRIPTOR_UNIFORM_BUFFER, "the uniform range");
    assert_skips(bind_resource(step, 0, 1, VB_DESCRIPTOR_STORAGE_BUFFER, 0), "2 storage buffers");
    assert_skips(shader_job->resources[0].size = 4097, "the storage range");
    assert_skips(shader_job->resources[0].size = 4096, "not enough memory"); // with the copy that restores it
    assert_skips(shader_job->resources[0].width = 17, "17 texels");
    assert_skips(shader_job->resources[0].depth = 9, "9 texels on a 3D image's side");
    assert_skips(shader_job->resources[0].layers = 7, "7 layers");
    assert_skips((shader_job->resources[0].width = 5, step->dispatch.views[0].type = VB_VIEW_CUBE),
                 "5 texels on a cube's side");
    assert_skips((shader_job->resources[0].channels = 1,
                  step->layout.bindings[0].type = VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER),
                 "32 texels in a buffer");
    assert_skips(bind_resource(step, 0, 0, VB_DESCRIPTOR_STORAGE_BUFFER, 0), "2 storage buffers"); // an array
    assert_skips(step->dispatch.address_count = 1, "the device lacks bufferDeviceAddress");
    assert_skips(caps.has[VB_INT_16] = false, "the device lacks shaderInt16");
}

static void a_job_is_lowered_to_a_plan_that_stands_alone(void **state) {
    (void)state;
    static struct vb_plan plan;
    struct vb_shader_job *shader_job = plain_shader_job();
    struct vb_shader_job_step *steps = shader_job->steps;
    steps[0].layout.bindings[0].set = 2;
    steps[0].layout.bindings[0].binding = 7;
    steps[0].layout.push_size = 8;
    steps[0].dispatch.push[1] = 9;
    // The second step differs only in its push constants, and the third in a specialization constant.
    steps[1] = steps[2] = steps[0];
    steps[1].dispatch.push[1] = 10;
    steps[2].constants[1].bits = 50;
    shader_job->step_count = 3;
    struct vb_bench bench = vb_shader_job_bench(shader_job);
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &(struct vb_case){.bench = &bench}, &caps, &error), error);
    assert_string_equal(plan.programs[0].entry, "main");
    memset(shader_job, 0, sizeof *shader_job);

    const struct vb_step *dispatches = plan.iteration.list;
    assert_int_equal(plan.program_count, 2);
    assert_int_equal(plan.shader_count, 1);
    assert_true(dispatches[1].program == 0 && dispatches[2].program == 1);
    assert_true(dispatches[0].push[1] == 9 && dispatches[1].push[1] == 10);
    const struct vb_layout_plan layout = {{{2, 7, VB_DESCRIPTOR_STORAGE_BUFFER}}, 1, 8};
    for (uint32_t i = 0; i < 2; i++) {
        const struct vb_program *program = &plan.programs[i];
        assert_memory_equal(&program->layout, &layout, sizeof layout);
        assert_int_equal(program->constant_map[1].id, 1);
        assert_int_equal(program->constants[program->constant_map[1].word], 51 - i);
    }
    assert_int_equal(plan.buffers[0].restore, VB_RESTORE_COPY);
    assert_true(plan.unchecked && plan.verifies_one_iteration);
    assert_near(plan.iteration_timeout, 10 * VB_SECOND, 0);
}

static void only_what_is_needed_and_known_is_enabled(void **state) {
    (void)state;
    struct vb_shader_job *shader_job = plain_shader_job();
    struct vb_settings settings = {0};
    struct vb_shader_job_cases made;
    struct vb_error error;
    assert_ok(vb_shader_job_cases_create(&made, shader_job, 1, &settings, &error), error);
    assert_true(settings.wanted[VB_INT_16] && !settings.wanted[VB_DEVICE_ADDRESS] && !settings.user_loops);
    vb_shader_job_cases_free(&made);

    static uint32_t code[4096];
    assert_true(shader_job->steps->code.size <= sizeof code);
    memcpy(code, shader_job->steps->code.data, shader_job->steps->code.size);
    shader_job->steps->code.data = code;
    assert_int_equal(code[8], 22); // the second OpCapability is Int16
    code[8] = 41;
    assert_false(vb_shader_job_cases_create(&made, shader_job, 1, &settings, &error));
    assert_int_equal(error.code, VB_ERR_USAGE);
    assert_contains(error.message, "step.comp: it needs the SPIR-V capability SparseResidency");
    vb_shader_job_cases_free(&made);
    code[8] = 31337;
    assert_false(vb_shader_job_cases_create(&made, shader_job, 1, &settings, &error));
    assert_contains(error.message, "capability number 31337");
    vb_shader_job_cases_free(&made);
}

static void an_atomic_needs_the_feature_of_its_storage_class(void **state) {
    (void)state;
    static const struct {
        const char *type, *statement;
        enum vb_feature needed;
    } rows[] = {
        {"float", "atomicAdd(near[i], 1);", VB_SHARED_ATOMIC_F32_ADD},
        {"float", "atomicAdd(far[i], 1);", VB_BUFFER_ATOMIC_F32_ADD},
        {"float", "atomicExchange(near[i], 1);", VB_SHARED_ATOMIC_F32},
        {"float", "atomicMax(near[i], 1);", VB_SHARED_ATOMIC_F32_MIN},
        {"float", "imageAtomicAdd(image, ivec2(i), 1.0);", VB_IMAGE_ATOMIC_F32_ADD},
        {"double", "atomicAdd(single, 1);", VB_SHARED_ATOMIC_F64_ADD},
        {"double", "atomicMin(far[i], 1);", VB_BUFFER_ATOMIC_F64_MIN},
        {"uint64_t", "atomicAdd(near[i], 1);", VB_SHARED_ATOMIC_U64},
        {"uint64_t", "atomicCompSwap(far[i], 0, 1);", VB_BUFFER_ATOMIC_U64},
        {"uint64_t", "atomicStore(single, T(1), gl_ScopeWorkgroup, 0, 0);", VB_SHARED_ATOMIC_U64},
        {"uint", "atomicAdd(near[i], atomicAdd(far[i], 1));", VB_FEATURE_COUNT},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        shader_jobs_clear();
        struct vb_shader_job *shader_job = shader_job_add(
            "atomic",
            compiled(scratch_format("#extension GL_EXT_shader_atomic_float : require\n"
                                    "#extension GL_EXT_shader_atomic_float2 : require\n"
                                    "#extension GL_EXT_shader_atomic_int64 : require\n"
                                    "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
                                    "#extension GL_KHR_memory_scope_semantics : require\n"
                                    "#define T %s\n"
                                    "layout(binding = 0) buffer B { T far[]; };\n"
                                    "layout(binding = 1, r32f) uniform image2D image;\n"
                                    "shared T near[4], single;\n"
                                    "void main() { uint i = gl_LocalInvocationID.x; %s }",
                                    rows[i].type, rows[i].statement)));
        struct vb_needs needs;
        struct vb_error error;
        assert_ok(vb_needs_find(&needs, shader_job->steps, &error), error);
        for (enum vb_feature feature = 0; feature < VB_FEATURE_COUNT; feature++)
            if (strstr(vb_feature_names[feature], "Atomic") &&
                needs.features[feature] != (feature == rows[i].needed))
                fail_msg("%s on %s is wrong about %s", rows[i].statement, rows[i].type,
                         vb_feature_names[feature]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_contents_follow_the_seed_and_the_name),
        cmocka_unit_test(tolerances_are_kept),
        scratch_test(each_limit_is_a_skip),
        scratch_test(a_job_is_lowered_to_a_plan_that_stands_alone),
        scratch_test(only_what_is_needed_and_known_is_enabled),
        scratch_test(an_atomic_needs_the_feature_of_its_storage_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
