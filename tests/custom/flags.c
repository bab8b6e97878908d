#include "loading.h"

#include <sys/stat.h>
#include <unistd.h>

#define BOUND " --buffer 0=f32[16] --buffer 1.2=f32[16] "
#define SCALE "scale.spv" BOUND
#define TARGET "scale.spv --buffer 0=f32[16] --buffer 1.2="
#define VALUES "values.spv --buffer 0=f32[8] --push bias=0 "
#define PICTURE "images.spv --buffer 2=r32f[4x4] --buffer 0="

static void the_documented_line_is_a_shader_job(void **state) {
    (void)state;
    write_text("lib/unused.glsl", "");
    const struct vb_shader_job *shader_job = load(
        "scale.comp -D MUL=3 -I lib --spec 3=64 --push add=7 --groups 64,1,1 --buffer 0=f32[1048576]:random "
        "--buffer 1.2=@in.bin --expect 1.2=@want.bin --dump 1.2=out.bin --bytes 8388608");
    assert_int_equal(loaded.count, 1);
    assert_string_equal(shader_job->id, "shader/scale/MUL=3,spec3=64,add=7,groups=64");
    const struct vb_shader_job_step *step = shader_job->steps;
    assert_memory_equal(step->dispatch.groups, ((uint32_t[]){64, 1, 1}), 12);
    assert_memory_equal(step->workgroup, ((uint32_t[]){64, 1, 1}), 12);
    assert_memory_equal(step->dispatch.push, &(int32_t){7}, 4);
    assert_true(step->constant_count == 1 && step->constants[0].id == 3 && step->constants[0].bits == 64);
    const struct vb_resource *source = resource_of(shader_job, "0"), *target = resource_of(shader_job, "1.2");
    assert_true(source->size == 4 << 20 && source->contents == VB_CONTENTS_RANDOM && !source->written);
    assert_true(target->size == 64 && target->written && !target->tolerance.type);
    assert_memory_equal(target->bytes.data, ((float[16]){1, 2}), 64);
    assert_memory_equal(target->expected.data, ((float[16]){3, 4}), 64);
    assert_true(step->layout.bindings[1].set == 1 &&
                &shader_job->resources[step->dispatch.buffers[1]] == target);
    assert_true(shader_job->restore && shader_job->bytes == 8388608 && loaded.dump_count == 1);
    assert_string_equal(loaded.dumps[0].resource, "1.2");
    assert_int_equal(vb_path_kind("out.bin"), VB_PATH_MISSING);
    assert_string_equal(vb_text_string(&loaded.notes), "");
}

static void buffers_and_checks_are_read(void **state) {
    (void)state;
    const struct vb_resource *found = resource_of(load(TARGET "f16[2^4]:1.5"), "1.2");
    assert_true(found->size == 32 && found->contents == VB_CONTENTS_CONSTANT && found->constant == 0x3e00);
    assert_contains(vb_text_string(&loaded.notes), "push constants that are not given are 0: add");

    scratch_write("a b:f32=c,d", (char[64]){0}, 64);
    found = resource_of(load("scale.spv --buffer 0.0=u8[4]:ramp --buffer 'target=f64:@a b:f32=c,d' "
                             "--expect '1.2=@a b:f32=c,d:f32:abs=0.5,rel=0.25'"),
                        "target");
    assert_true(found->type == VB_SCALAR_F64 && found->size == 64 && found->tolerance.type == VB_SCALAR_F32);
    assert_true(found->tolerance.absolute == 0.5 && found->tolerance.relative == 0.25);

    found = resource_of(load(TARGET "@in.bin --tolerance 0.125"), "1.2");
    assert_true(found->tolerance.type == VB_SCALAR_F32 && !found->expected.data);
    assert_true(found->tolerance.absolute == 0.125 && found->tolerance.relative == 0.125);
    assert_false(resource_of(load(SCALE "--tolerance 0.125 --expect 1.2=@want.bin"), "1.2")->tolerance.type);

    const struct vb_shader_job *shader_job =
        load("images.spv --buffer picture=rgba8[6x2]:0.2 --buffer 2=r32f[4x4]:linear:@in.bin");
    found = resource_of(shader_job, "picture");
    assert_true(found->width == 6 && found->height == 2 && found->channels == 4 && found->size == 48);
    assert_true(found->normalised && found->type == VB_SCALAR_U8 && found->constant == 51);
    assert_true(shader_job->steps[0].layout.bindings[2].type == VB_DESCRIPTOR_SAMPLER &&
                shader_job->steps[0].dispatch.linear[2]);
}

static void values_take_the_shaders_types(void **state) {
    (void)state;
    const struct vb_shader_job *shader_job =
        load("values.spv --buffer 0=f32[8] --push m=1,2,3,4 --push a[2]=5,6 "
             "--push h=-2 --push s=-0x10 --push b=true "
             "--push u.taps=7,8,9 --spec FAST=true --spec 2=0.1");
    const struct vb_shader_job_step *step = shader_job->steps;
    assert_memory_equal(step->dispatch.push, ((float[]){1, 2, 3, 4, 0, 0, 0, 0, 5, 6}), 40);
    assert_memory_equal(step->dispatch.push + 10, ((uint16_t[]){0xc000, 0xfff0, 1, 0}), 8);
    assert_int_equal(step->layout.binding_count, 2);
    const struct vb_resource *block = &shader_job->resources[step->dispatch.buffers[1]];
    assert_memory_equal(block->bytes.data, ((float[16]){[4] = 7, [8] = 8, [12] = 9}), 64);
    assert_true(step->constants[0].id == 2 && step->constants[0].bits == 0x3dcccccd);
    assert_string_equal(
        shader_job->id,
        "shader/values/FAST=1,GAIN=0.1,a=0_0_0_0_5_6,b=1,h=-2,m=1_2_3_4,s=-16,taps=7_8_9,groups=1");

    shader_job = load("pointers.spv --buffer 1=u32[4] --buffer out=u32[8] --push from=1 --push to=out");
    const struct vb_address *from = &shader_job->steps[0].dispatch.addresses[0], *to = from + 1;
    assert_true(from->in_block && from->offset == 8 &&
                from->into == shader_job->steps[0].dispatch.buffers[1]);
    assert_string_equal(shader_job->resources[from->resource].name, "1");
    assert_true(!to->in_block && to->offset == 8 && shader_job->resources[to->resource].written);
    assert_string_equal(shader_job->resources[to->resource].name, "out");
}

static void variants_have_steady_ids(void **state) {
    (void)state;
    load("scale.comp scale.spv -D 'MUL=2,max(1,2)' --spec local_size_x=32,0x30 --invocations 100,3" BOUND);
    assert_int_equal(loaded.count, 6);
    assert_string_equal(loaded.variants[0].id, "shader/scale/MUL=2,spec3=32,groups=4x3");
    assert_string_equal(loaded.variants[1].id, "shader/scale/MUL=2,spec3=48,groups=3x3");
    assert_true(vb_glob("shader/scale/MUL=max_1_2_-????????,spec3=32,groups=4x3", loaded.variants[2].id));
    assert_string_equal(loaded.variants[5].id, "shader/scale-2/spec3=48,groups=3x3");
    assert_ptr_equal(loaded.variants[0].steps[0].code.data, loaded.variants[1].steps[0].code.data);

    char *id = scratch_format("%s", load(VALUES "--spec GAIN=2 --spec 1=1 --push s=16")->id);
    assert_string_equal(
        load(scratch_format("--push s=0x10 --spec FAST=true --spec 2=2.0 %s/" VALUES, scratch_folder()))->id,
        id);
    assert_string_equal(load("scale.spv " SCALE "--name 'x'")[1].id, "shader/x/variant=scale-2,groups=1");

    char *line = "scale.comp -D Z=1,2" BOUND;
    for (int i = 0; i < 8; i++)
        line = scratch_format("%s -D A_RATHER_LONG_NAME_%d=a_rather_long_value", line, i);
    load(line);
    assert_int_equal(loaded.count, 2);
    assert_true(vb_glob("*=a_rather_long_value,hash=????????", loaded.variants[1].id));
}

static void the_advised_command_loads(void **state) {
    (void)state;
    static const char *const files[] = {"scale.spv", "values.spv", "images.spv", "pointers.spv",
                                        "\"it's a.spv\""};
    assert_int_equal(link("scale.spv", "it's a.spv"), 0);
    for (size_t i = 0; i < VB_COUNT(files); i++) {
        load(scratch_format("--compile-only %s", files[i]));
        assert_refused(files[i], "which is not given");
        assert_int_equal(load_error.code, VB_ERR_USAGE);
        const char *notes = vb_text_string(&loaded.notes);
        assert_contains(notes, "\n  vkbench shader ");
        const char *line = strstr(notes, "vkbench shader ") + strlen("vkbench shader ");
        load(scratch_format("%.*s", (int)strcspn(line, "\n"), line));
    }
    assert_refused(
        SCALE "--push ad=1",
        "--push ad: the shader has no push constant or uniform member \"ad\"; did you mean \"add\"?");
    assert_contains(vb_text_string(&loaded.notes), "binding 1.2 target: storage buffer of f32, written\n");
    assert_contains(vb_text_string(&loaded.notes), "constant 3: u32, by default 8, local_size_x\n");
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe.spv", 0600), 0);
    assert_int_equal(symlink("in.bin", "link.bin"), 0);
    write_text("huge.bin", "");
    assert_int_equal(truncate("huge.bin", (off_t)VB_DATA_SIZE_LIMIT + 1), 0);
    write_text("empty.bin", "");
    static const char *const rows[][2] = {
        {"scale.spv --buffer 0=f32[4] --buffer traget=f32[4]", "did you mean \"target\"?"},
        {SCALE "--buffer 7=f32[4]", "no binding \"7\""},
        {SCALE "--buffer target=f32[4]", "given twice"},
        {SCALE "--buffer 0", "takes a name and a value"},
        {TARGET "float[4]", "\"float\" is not a type"},
        {TARGET "in.bin", "needs an @"},
        {TARGET "f32", "a size must follow"},
        {TARGET "f32[0]", "from 1 up"},
        {TARGET "f32[2^63]", "larger than the limit"},
        {TARGET "f32[4]:randon", "did you mean \"random\"?"},
        {TARGET "u8[4]:256", "value of type u8"},
        {TARGET "f32[4]:ramp:ramp", "is not expected"},
        {TARGET "f32[4]:@in.bin", "has 64 bytes, but the size given is 16"},
        {TARGET "r32f[4x4]", "is a buffer"},
        {TARGET "@none.bin", "cannot read none.bin"},
        {TARGET "@empty.bin", "is empty"},
        {TARGET "@huge.bin", "larger than the limit of 1 GiB"},
        {TARGET "@pipe.spv", "not a regular file"},
        {"pipe.spv", "not a regular file"},
        {TARGET "f32[4] --expect 1.2=@want.bin", "want.bin has 64 bytes, but the buffer has 16"},
        {SCALE "--expect 1.2=@want.bin:f32", "a type and a tolerance come together"},
        {SCALE "--expect 1.2=@want.bin:f32:-1", "a type and a tolerance come together"},
        {SCALE "--expect 2=@want.bin", "no buffer or image is called \"2\""},
        {SCALE "--dump 2=out.bin", "no buffer or image is called \"2\""},
        {SCALE "--dump 0=./scale.spv", "would overwrite the input scale.spv"},
        {TARGET "@in.bin --dump 0=link.bin", "would overwrite the input in.bin"},
        {SCALE "--expect 0=@want.bin --dump 0=want.bin", "would overwrite"},
        {SCALE "--dump 0=out.bin --dump 1.2=./out.bin", "two dumps"},
        {SCALE "--dump 0=none/out.bin", "cannot write none/out.bin"},
        {SCALE "--push add=2147483648", "not a value of type i32"},
        {SCALE "--push add=1,2", "takes 1 value of type i32, not 2"},
        {SCALE "--push add=1 --push add=2", "given twice"},
        {SCALE "--spec 3=0", "workgroup's size"},
        {SCALE "--spec 3=8 --spec local_size_x=4", "given twice"},
        {SCALE "--spec 4=1", "no specialization constant \"4\""},
        {SCALE "--spec 3=1,2,3,4,5,6 -D A=1,2,3,4,5,6", "make 36 variants"},
        {SCALE "-D A=1", "-D A: it applies only to GLSL"},
        {"scale.comp --entry other" BOUND, "--entry: it applies only to SPIR-V"},
        {SCALE "--groups 0", "each from 1"},
        {SCALE "--groups 0x10", "each from 1"},
        {SCALE "--groups 1,1,1,1", "at most three"},
        {SCALE "--groups 1 --invocations 1", "not both"},
        {SCALE "--subgroup-size 12", "power of two"},
        {SCALE "--flops nan", "above 0"},
        {SCALE "--tolerance 1%", "--tolerance: it takes"},
        {VALUES "--push a[3]=1,2", "the last index of a is 2"},
        {VALUES "--push a[1]=1", "takes 2 values"},
        {VALUES "--push h=70000", "not a value of type f16"},
        {VALUES "--buffer 1=f32[16]", "also given whole"},
        {"values.spv --buffer 0=f32[3]", "needs at least 16"},
        {PICTURE "f32[4]", "is an image"},
        {PICTURE "rgba16f[4x4]", "has the format rgba8"},
        {PICTURE "rgba8[4]", "[WIDTHxHEIGHT]"},
        {PICTURE "rgba8[4x4]:255", "fraction"},
        {"images.spv --buffer 0=rgba8[4x4] --buffer 2=r32ui[4x4]", "holds f32"},
        {"pointers.spv --buffer 1=u32[4] --push from=1", "needs the address to"},
        {"pointers.spv --buffer 1=u32[4] --buffer out=u32[4] --push from=otu", "did you mean \"out\"?"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_refused(rows[i][0], rows[i][1]);
    assert_refused("scale.comp -D MUL=nothing -I lob" BOUND, "does not compile");
    assert_contains(vb_text_string(&loaded.notes), "scale.comp:9: 'nothing'");
    assert_contains(vb_text_string(&loaded.notes), "the include folder lob does not exist");
}

int run_flag_tests(void) {
    const struct CMUnitTest tests[] = {
        loading_test(the_documented_line_is_a_shader_job), loading_test(buffers_and_checks_are_read),
        loading_test(values_take_the_shaders_types),       loading_test(variants_have_steady_ids),
        loading_test(the_advised_command_loads),           loading_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
