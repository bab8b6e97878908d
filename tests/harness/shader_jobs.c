// Shader jobs on a device: in this process under the validation layer, and in a worker.
#include "plan/fixtures.h"
#include "result_json.h"
#include "runner/schedule/inspect.h"
#include "validation.h"

static struct vb_run run;
static struct vb_shader_job_cases made;

static void start(void) {
    shader_jobs_clear();
    run = (struct vb_run){
        .settings = {.queue_family = VB_ANY_QUEUE_FAMILY,
                     .seed = 7,
                     .sampling = {.rounds = 2, .warm_ups = 1, .samples = 2, .sample_ns = 0.1 * VB_MS}}};
}

static void open_run(bool validated) {
    struct vb_error error;
    if (validated)
        validation_start();
    else
        unsetenv("VK_INSTANCE_LAYERS");
    run.client.executable = validated ? NULL : VKBENCH_PATH;
    assert_ok(vb_shader_job_cases_create(&made, shader_jobs, shader_job_count, &run.settings, &error) &&
                  vb_run_open(&run, &error),
              error);
}

static void measure(void) {
    struct vb_error error;
    assert_ok(vb_run_cases(&run, &made.cases, &error), error);
}

static void finish(void) {
    vb_run_free(&run);
    vb_shader_job_cases_free(&made);
    if (!run.client.executable)
        assert_string_equal(validation_log(), "");
}

static const struct vb_record *ended(size_t index, enum vb_status status, const char *reason) {
    const struct vb_record *record = &run.result.records[index];
    if (record->status != status)
        fail_msg("%s is %s: %s", record->id, vb_status_names[record->status], record->reason);
    assert_contains(record->reason, reason);
    return record;
}

// It works in place, and accumulates.
static const char accumulate[] =
    "layout(binding = 0) buffer A { uint a[]; }; layout(binding = 1) buffer B { uint sum; };\n"
    "layout(push_constant) uniform P { uint add; };\n"
    "void main() { uint i = gl_WorkGroupID.x;\n"
    "  a[i] += add; atomicAdd(sum, a[i]); }";

static struct vb_shader_job *add_accumulator(const char *name, struct vb_bytes code, uint32_t add,
                                             bool restore) {
    struct vb_shader_job *shader_job = shader_job_add(name, code);
    struct vb_shader_job_step *step = shader_job->steps;
    uint32_t push[] = {add};
    shader_job->restore = restore;
    buffer_add(shader_job, VB_SCALAR_U32, 4, VB_CONTENTS_RAMP, true);
    buffer_add(shader_job, VB_SCALAR_U32, 3, VB_CONTENTS_ZERO, true);
    bind_resource(step, 0, 0, VB_DESCRIPTOR_STORAGE_BUFFER, 0);
    bind_resource(step, 0, 1, VB_DESCRIPTOR_STORAGE_BUFFER, 1);
    memcpy(step->dispatch.push, push, sizeof push);
    step->layout.push_size = sizeof push;
    step->dispatch.groups[0] = 4;
    return shader_job;
}

static const uint32_t plus_10[] = {10, 11, 12, 13}, plus_20[] = {20, 21, 22, 23}, sum_10[] = {46, 0, 0};

static void checks_refer_to_one_iteration(void **state) {
    (void)state;
    static const uint32_t off[] = {10, 11, 99, 98};
    start();
    struct vb_bytes code = compiled(accumulate);
    for (int i = 0; i < 2; i++) {
        struct vb_shader_job *shader_job = add_accumulator(i ? "on/N=12,T=vec4" : "restored", code, 10, !i);
        shader_job->resources[0].expected = BYTES(plus_10);
        shader_job->resources[1].expected = BYTES(sum_10);
        shader_job->flops = i * 8;
        shader_job->bytes = 32;
    }
    add_accumulator("unchecked", code, 10, true);
    add_accumulator("wrong", code, 10, true)->resources[0].expected = BYTES(off);
    open_run(true);
    measure();
    const struct vb_record *record = ended(0, VB_VERIFIED, "");
    const char *metrics[] = {"pipeline", "pipeline_cached", "first_dispatch", "record",
                             "submit",   "round_trip",      "execute"};
    for (size_t i = 0; i < VB_COUNT(metrics); i++)
        assert_true(vb_record_figure(record, metrics[i]).median > 0);
    assert_contains(vb_record_find(record, "pipeline")->note, "not confirmed");
    assert_string_equal(record->work_unit, "B");
    assert_near(record->work, 32, 0);
    assert_string_equal(text_at(details_json(record), "config.buffers"), "0=u32[4]:ramp 1=u32[3]:zero");
    assert_string_equal(text_at(details_json(record), "config.groups"), "4,1,1");
    assert_string_equal(text_at(details_json(record), "expected_from.1"), "want.bin");
    record = ended(1, VB_VERIFIED, "");
    assert_string_equal(record->work_unit, "FLOP");
    assert_near(number_at(details_json(record), "axes.N"), 12, 0);
    assert_string_equal(text_at(details_json(record), "axes.T"), "vec4");
    assert_null(json_at(details_json(ended(2, VB_UNCHECKED, "")), "expected_from"));
    ended(3, VB_WRONG, "buffer 0 has 12 at u32 index 2, where want.bin has 99; 2 of 4 values differ");
    finish();
}

static const char bindings[] =
    "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
    "#extension GL_EXT_buffer_reference : require\n"
    "#extension GL_EXT_scalar_block_layout : require\n"
    "#extension GL_KHR_shader_subgroup_vote : require\n"
    "layout(local_size_x_id = 7000, local_size_y = 2) in;\n"
    "layout(constant_id = 100) const uint64_t WIDE = 1; layout(constant_id = 1999) const bool ON = false;\n"
    "layout(buffer_reference) buffer Words { uint at[]; };\n"
    "layout(set = 2, binding = 9, scalar) buffer Out { uvec3 far; uint o[]; };\n"
    "layout(set = 0, binding = 3) readonly buffer Odd { uint8_t odd[]; };\n"
    "layout(set = 2, binding = 0) uniform U { uint first; Words other; };\n"
    "layout(push_constant) uniform P { Words direct; uint16_t small; };\n"
    "void main() { if (gl_GlobalInvocationID != uvec3(7, 3, 2)) return;\n"
    "  far = gl_NumWorkGroups * gl_WorkGroupSize; o[0] = o.length(); o[1] = odd.length() * 100 + "
    "uint(odd[6]);\n"
    "  o[2] = subgroupAll(ON) ? unpackUint2x32(WIDE).y >> 8 : 0; o[3] = first + uint(small); o[4] = "
    "gl_SubgroupSize;\n"
    "  direct.at[1] += other.at[2]; }";

static void add_bindings(void) {
    static const uint32_t block[4] = {1000}, out[] = {8, 4, 3, 5, 706, 5, 1021, 8}, direct[] = {9, 11};
    struct vb_shader_job *shader_job = shader_job_add("bindings", compiled(bindings));
    struct vb_shader_job_step *step = shader_job->steps;
    buffer_add(shader_job, VB_SCALAR_U32, 8, VB_CONTENTS_RANDOM, true)->expected = BYTES(out);
    buffer_add(shader_job, VB_SCALAR_U8, 7, VB_CONTENTS_RAMP, false);
    buffer_add(shader_job, VB_SCALAR_U32, 4, VB_CONTENTS_BYTES, false)->bytes = BYTES(block);
    buffer_add(shader_job, VB_SCALAR_U32, 2, VB_CONTENTS_CONSTANT, true)->constant = 9;
    buffer_add(shader_job, VB_SCALAR_U32, 3, VB_CONTENTS_RAMP, false);
    shader_job->resources[3].expected = BYTES(direct);
    bind_resource(step, 2, 9, VB_DESCRIPTOR_STORAGE_BUFFER, 0);
    bind_resource(step, 0, 3, VB_DESCRIPTOR_STORAGE_BUFFER, 1);
    bind_resource(step, 2, 0, VB_DESCRIPTOR_UNIFORM_BUFFER, 2);
    step->dispatch.addresses[step->dispatch.address_count++] = (struct vb_address){.resource = 3};
    step->dispatch.addresses[step->dispatch.address_count++] = (struct vb_address){4, 8, true, 2};
    step->constants[step->constant_count++] = (struct vb_spec_value){7000, 4, 8};
    step->constants[step->constant_count++] = (struct vb_spec_value){100, 8, UINT64_C(5) << 40};
    step->constants[step->constant_count++] = (struct vb_spec_value){1999, 4, 1};
    memcpy(step->workgroup, (uint32_t[]){8, 2, 1}, sizeof step->workgroup);
    memcpy(step->dispatch.groups, (uint32_t[]){1, 2, 3}, sizeof step->dispatch.groups);
    step->subgroup_size = 8;
    step->dispatch.push[2] = 21;
    step->layout.push_size = 12;
}

static const char images[] =
    "layout(binding = 0) uniform sampler2D combined; layout(binding = 1) uniform utexture2D apart;\n"
    "layout(binding = 2) uniform sampler nearest; layout(binding = 3, r32f) uniform image2D target;\n"
    "void main() { ivec2 p = ivec2(gl_WorkGroupID.xy); vec2 uv = (p + 0.5) / vec2(3, 2);\n"
    "  float sum = textureLod(combined, vec2(0.5), 0).r + textureLod(usampler2D(apart, nearest), uv, 0).g;\n"
    "  imageStore(target, p, imageLoad(target, p) + sum); }";

static struct vb_resource *image_add(struct vb_shader_job *shader_job, enum vb_scalar type, uint32_t width,
                                     uint32_t height, uint32_t channels) {
    struct vb_resource *image =
        buffer_add(shader_job, type, (uint64_t)width * height * channels, VB_CONTENTS_RAMP, false);
    image->width = width;
    image->height = height;
    image->channels = channels;
    return image;
}

static struct vb_shader_job *add_images(const char *name, struct vb_bytes code) {
    static const uint8_t ends[] = {0, 255};
    static const float want[] = {1.5F, 4.5F, 7.5F, 10.5F, 13.5F, 16.5F}; // i + 0.5 + (2 i + 1)
    struct vb_shader_job *shader_job = shader_job_add(name, code);
    struct vb_resource *blended = image_add(shader_job, VB_SCALAR_U8, 2, 1, 1);
    blended->normalised = blended->linear = true;
    blended->contents = VB_CONTENTS_BYTES;
    blended->bytes = BYTES(ends);
    image_add(shader_job, VB_SCALAR_U16, 3, 2, 2);
    struct vb_resource *target = image_add(shader_job, VB_SCALAR_F32, 3, 2, 1);
    target->written = true;
    target->expected = BYTES(want);
    target->tolerance = (struct vb_tolerance){VB_SCALAR_F32, .absolute = 0.01};
    bind_resource(shader_job->steps, 0, 0, VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, 0);
    bind_resource(shader_job->steps, 0, 1, VB_DESCRIPTOR_SAMPLED_IMAGE, 1);
    bind_resource(shader_job->steps, 0, 2, VB_DESCRIPTOR_SAMPLER, 0);
    bind_resource(shader_job->steps, 0, 3, VB_DESCRIPTOR_STORAGE_IMAGE, 2);
    memcpy(shader_job->steps->dispatch.groups, (uint32_t[]){3, 2, 1},
           sizeof shader_job->steps->dispatch.groups);
    return shader_job;
}

// Each step reads as a uniform block what the one before it wrote.
static void add_chain(void) {
    static const uint32_t want[] = {255, 1, 2, 3};
    struct vb_bytes code =
        compiled("layout(binding = 0) uniform U { uint from; };\n"
                 "layout(binding = 1) buffer B { uint to; }; void main() { to = 2 * from + 1; }");
    struct vb_shader_job *shader_job = shader_job_add("chain", code);
    buffer_add(shader_job, VB_SCALAR_U32, 4, VB_CONTENTS_RAMP, true)->expected = BYTES(want);
    buffer_add(shader_job, VB_SCALAR_U32, 4, VB_CONTENTS_ZERO, true);
    for (uint32_t i = 0; i < VB_MAX_STEPS; i++) {
        struct vb_shader_job_step *step = i ? step_add(shader_job, code) : shader_job->steps;
        bind_resource(step, 0, 0, VB_DESCRIPTOR_UNIFORM_BUFFER, i % 2);
        bind_resource(step, 0, 1, VB_DESCRIPTOR_STORAGE_BUFFER, !(i % 2));
    }
}

static void every_kind_of_binding_arrives(void **state) {
    (void)state;
    start();
    add_bindings();
    add_chain();
    struct vb_bytes code = compiled(images);
    add_images("images", code);
    struct vb_resource *rgb = &add_images("rgb", code)->resources[2];
    *rgb = (struct vb_resource){"2", 18, 3, 2, 3, .type = VB_SCALAR_U8};
    open_run(true);
    measure();
    for (size_t i = 0; i < 3; i++)
        ended(i, VB_VERIFIED, "");
    ended(3, VB_SKIPPED, "the device lacks storage images of 3 u8 channels: image 2");
    finish();
}

static void a_write_past_the_end_names_its_buffer(void **state) {
    (void)state;
    start();
    struct vb_shader_job *shader_job =
        shader_job_add("overrun", compiled("#extension GL_EXT_buffer_reference : require\n"
                                           "layout(buffer_reference) buffer Words { uint at[]; };\n"
                                           "layout(push_constant) uniform P { Words p; };\n"
                                           "void main() { p.at[4] = 1; }"));
    VB_COPY(buffer_add(shader_job, VB_SCALAR_U32, 4, VB_CONTENTS_ZERO, true)->name, "sums");
    shader_job->steps->dispatch.address_count = 1;
    shader_job->steps->layout.push_size = 8;
    open_run(true);
    measure();
    ended(0, VB_WRONG, "the shader wrote past the end of buffer sums");
    finish();
}

static void cold_caches_and_a_pipeline_cache_serve(void **state) {
    (void)state;
    start();
    add_accumulator("cold", compiled(accumulate), 10, true)->resources[1].expected = BYTES(sum_10);
    run.settings.sampling = VB_SAMPLING_ONCE;
    run.settings.sampling.cold_cache = true;
    VB_COPY(run.settings.pipeline_cache, "pipelines");
    open_run(true);
    measure();
    assert_null(vb_record_find(ended(0, VB_VERIFIED, ""), "pipeline"));
    finish();
}

static void load_and_sample_two_slots(void) {
    struct vb_error error;
    for (uint32_t slot = 0; slot < 2; slot++)
        assert_ok(vb_client_prepare(&run.client, slot, &made.cases.list[slot], &(struct vb_pace){.batch = 3},
                                    &error),
                  error);
    for (uint32_t i = 0; i < 4; i++)
        assert_ok(vb_client_take(&run.client, i % 2, &(struct vb_elapsed){0}, &(struct vb_pace){0}, &error),
                  error);
}

static void slots_hold_different_shader_jobs(void) {
    struct vb_error error;
    // The same address with other contents.
    uint32_t want[4];
    memcpy(want, plus_10, sizeof want);
    shader_jobs[0].resources[0].expected = shader_jobs[1].resources[0].expected = BYTES(want);
    load_and_sample_two_slots();
    assert_ok(vb_client_check(&run.client, 0, &error), error);
    assert_false(vb_client_check(&run.client, 1, &error));
    assert_contains(error.message, "has 20 at u32 index 0");
    memcpy(want, plus_20, sizeof want);
    load_and_sample_two_slots();
    assert_ok(vb_client_check(&run.client, 1, &error), error);
    // The code, and the two contents.
    assert_int_equal(run.client.sender.count, 3);
    shader_jobs[0].resources[0].expected = BYTES(plus_10);
    shader_jobs[1].resources[0].expected = BYTES(plus_20);
}

static void a_worker_is_handed_shader_jobs_again_after_a_loss(void **state) {
    (void)state;
    start();
    struct vb_bytes code = compiled(accumulate);
    add_accumulator("ten", code, 10, true);
    add_accumulator("twenty", code, 20, false);
    // Writes through an address that it was not given.
    struct vb_shader_job *crash =
        shader_job_add("crash", compiled("#extension GL_EXT_buffer_reference : require\n"
                                         "layout(buffer_reference) buffer Word { uint word; }; "
                                         "layout(push_constant) uniform P { Word p; };\n"
                                         "void main() { p.word = 1; }"));
    crash->steps->layout.push_size = 8;
    open_run(false);
    uint32_t sums[3];
    struct vb_error error;
    assert_ok(vb_client_read_outputs(&run.client, &made.cases.list[0], (void *[VB_MAX_BUFFERS]){NULL, sums},
                                     &error),
              error);
    assert_memory_equal(sums, sum_10, sizeof sums);
    slots_hold_different_shader_jobs();
    measure();
    ended(0, VB_VERIFIED, "");
    ended(1, VB_VERIFIED, "");
    ended(2, VB_FAILED, "the worker crashed");
    finish();
}

static void a_shader_that_never_ends_fails(void **state) {
    (void)state;
    start();
    // Even a driver that ends each invocation's loop would take years.
    struct vb_shader_job *shader_job =
        shader_job_add("endless", compiled("layout(binding = 0) buffer B { uint n; };\n"
                                           "void main() { while (atomicOr(n, 2) != 1) {} }"));
    buffer_add(shader_job, VB_SCALAR_U32, 1, VB_CONTENTS_ZERO, true);
    bind_resource(shader_job->steps, 0, 0, VB_DESCRIPTOR_STORAGE_BUFFER, 0);
    shader_job->steps->dispatch.groups[0] = shader_job->steps->dispatch.groups[1] = 30000;
    run.settings.wait_limit = VB_SECOND;
    setenv("LP_NUM_THREADS", "1", true);
    open_run(false);
    unsetenv("LP_NUM_THREADS");
    measure();
    ended(0, VB_FAILED, "one iteration did not finish in 1 s");
    assert_int_equal(strstr(vb_text_string(&run.notes), "65535 iterations") != NULL,
                     run.caps.max_loop_iterations > 0);
    finish();
}

static void inspecting_tells_programs_apart(void **state) {
    (void)state;
    start();
    add_chain();
    shader_jobs->steps[1].subgroup_size = 8;
    struct vb_inspector inspector = {.run = &run};
    static struct vb_inspection inspection;
    struct vb_error error;
    run.settings.sampling.rounds = 0;
    validation_start();
    assert_ok(vb_shader_job_cases_create(&made, shader_jobs, 1, &run.settings, &error) &&
                  vb_run_open(&run, &error) && vb_inspect(&inspector, made.cases.list, &inspection, &error),
              error);
    assert_int_equal(inspection.plan.program_count, 2);
    assert_int_equal(json_object_size(inspector.known), 2);
    assert_string_equal(inspection.plan.programs[1].shader->name, "step.comp");
    json_decref(inspector.known);
    finish();
}

int main(void) {
    vb_worker_set_environment();
    const struct CMUnitTest tests[] = {
        scratch_test(checks_refer_to_one_iteration),
        scratch_test(every_kind_of_binding_arrives),
        scratch_test(a_write_past_the_end_names_its_buffer),
        scratch_test(cold_caches_and_a_pipeline_cache_serve),
        scratch_test(inspecting_tells_programs_apart),
        scratch_test(a_worker_is_handed_shader_jobs_again_after_a_loss),
        scratch_test(a_shader_that_never_ends_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
