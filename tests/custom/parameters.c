// Parameters, conditions and spaces.
#include "loading.h"

#define DATA " --buffer '0=f32[16]' --buffer '1.2=f32[16]' "

static void assert_ids(const char *line, const char *expected) {
    load(line);
    char ids[2000] = "";
    for (size_t i = 0; i < loaded.count; i++)
        VB_EXTEND(ids, "%s%u:%s", i ? " " : "", loaded.variants[i].point,
                  strrchr(loaded.variants[i].id, '/') + 1);
    assert_string_equal(ids, expected);
}

static void each_point_has_its_variants(void **state) {
    (void)state;
    assert_ids("scale.spv" DATA "--param M=100,1Ki,1024 --param 'N=M*2' --spec 3=8,64 "
               "--groups 'ceil(N/local_size_x)' --flops '2*M*N' --bytes 'M/3'",
               "0:M=100,N=200,spec3=8,groups=25 0:M=100,N=200,spec3=64,groups=4 "
               "1:M=1024,N=2048,spec3=8,groups=256 1:M=1024,N=2048,spec3=64,groups=32");
    assert_int_equal(loaded.point_count, 2);
    assert_int_equal(loaded.variants[1].flops, 40000);
    assert_int_equal(loaded.variants[2].bytes, 341);
    assert_ids("scale.spv" DATA "--subgroup-size 8,16 --invocations 'subgroup_size*local_size_x'",
               "0:groups=8,subgroup=8 0:groups=16,subgroup=16");
    load("scale.spv values.spv --compile-only --param M=1,2 --groups M");
    assert_memory_equal(loaded.operands, ((size_t[]){0, 1, 0, 1}), 4 * sizeof(size_t));
}

static void conditions_drop_variants_and_points(void **state) {
    (void)state;
    assert_ids("scale.spv" DATA
               "--param M=4,8,32 --groups M --spec 3=8,16,32 --where 'spec3<=M' --where 'spec3!=16'",
               "0:M=8,spec3=8,groups=8 1:M=32,spec3=8,groups=32 1:M=32,spec3=32,groups=32");
    assert_refused("scale.spv" DATA "--spec 3=8,16 --where 'spec3>16'", "no variant meets");
    assert_refused("scale.comp" DATA "-D MUL=1,2 --where 'MULL>1'", "did you mean MUL?");
    // The limit on variants holds for each point, after the conditions.
    const char *many =
        "scale.spv" DATA "--param M=1,2 --groups M --spec 3=1,2,3,4,5,6,7,8,9 --subgroup-size 4,8,16,32";
    assert_refused(many, "36 variants, and the limit is 32");
    load(scratch_format("%s --where 'spec3<9'", many));
    assert_int_equal(loaded.count, 64);
}

static void a_define_is_text_unless_it_uses_a_parameter(void **state) {
    (void)state;
    assert_ids("scale.comp" DATA
               "--param M=6 -D K=2 -D 'MUL=K+K' -D 'HALF=M/2' -D 'L=HALF+K' -D M=M --groups 'MUL*2'",
               "0:M=6,HALF=3,K=2,L=5,MUL=K+K,groups=8");
    assert_refused("scale.comp" DATA "--param M=6 -D 'MUL=Q*M'", "-D MUL: in \"Q*M\", Q is not a parameter");
}

static void expressions_size_buffers_and_set_values(void **state) {
    (void)state;
    assert_ids("scale.spv --param M=6,10 --buffer '0=f32[M*4]' --buffer '1.2=f32[ceil(M/4)]' --spec 3=M/2 "
               "--push add=-M*local_size_x",
               "0:M=6,spec3=3,add=-18,groups=1 1:M=10,spec3=5,add=-50,groups=1");
    assert_int_equal(resource_of(&loaded.variants[0], "0")->size, 96);
    assert_int_equal(resource_of(&loaded.variants[1], "0")->size, 160);
    assert_int_equal(resource_of(&loaded.variants[1], "1.2")->size, 12);
    // GAIN is known by its name, whether it keeps its default or is given by its id.
    assert_ids("values.spv --compile-only --groups GAIN+1", "0:groups=2");
    assert_ids("values.spv --compile-only --spec 2=4 --groups GAIN+1", "0:GAIN=4,groups=5");
    assert_refused("values.spv --compile-only --spec GAIN=1/2", "drops a remainder");
    assert_refused("values.spv --compile-only --spec GAIN=FAST+1 --spec FAST=GAIN", "depends on itself");
    assert_refused("scale.spv --spec 3=8,16 --buffer '0=f32[spec3]' --buffer '1.2=f32[4]'",
                   "the same inputs");
}

static void each_point_has_its_dump_and_each_variant_its_scratch(void **state) {
    (void)state;
    write_text("steps.json",
               "{\"version\": 1, \"shader\": \"scale.spv\", \"params\": {\"N\": [2, 4]},"
               "\"spec\": {\"3\": [8, 16]}, \"bindings\": {\"0\": \"in\", \"1.2\": \"scratch\"},"
               "\"buffers\": {\"in\": \"f32[N]\", \"scratch\": \"f32[N*spec3]\"}}");
    load("steps.json --dump 'in=out_{N}_{X}.bin'");
    assert_int_equal(resource_of(&loaded.variants[2], "scratch")->size, 128);
    assert_int_equal(resource_of(&loaded.variants[3], "scratch")->size, 256);
    assert_int_equal(loaded.dump_count, 2);
    assert_int_equal(loaded.dumps[1].point, 1);
    assert_string_equal(loaded.dumps[1].path, "out_4_{X}.bin");
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_refused("scale.spv" DATA "--param M=1,2", "--param M: nothing uses it");
    assert_refused("scale.spv" DATA "--param 2x=1", "a parameter's name");
    assert_refused("scale.spv" DATA "--param min=1", "meaning of its own");
    assert_refused("scale.spv" DATA "--param M=0.5", "0.5 is not an integer");
    assert_refused("scale.spv" DATA "--param A=B --param B=A", "A -> B -> A");
    assert_refused("scale.comp" DATA "-D MUL=2 --param M=MUL", "a parameter can use only those");
    assert_refused("scale.spv" DATA "--groups N", "\"N\", which is not a parameter");
    assert_refused("scale.spv" DATA "--param M=64,8 --groups M/16", "\"M/16\", which is 0 (at M=8)");
    assert_refused("scale.spv" DATA "--param M=2^32 --groups M",
                   "is 4294967296, which is not a value of type u32");
    const char *seven = "1,2,3,4,5,6,7";
    assert_refused(scratch_format("scale.spv --param A=%s --param B=%s --param C=%s", seven, seven, seven),
                   "343 points, and the limit is 256");
}

static void a_record_has_every_named_value(void **state) {
    (void)state;
    const struct vb_shader_job *job = load(
        "scale.comp" DATA "--param M=4 --param add=3 --groups M*add -D MUL=0.5 -D groups=1.0 --push add=7");
    assert_string_equal(job->id, "shader/scale/M=4,add=3,MUL=0.5,groups=1.0,push.add=7,groups=12");
    struct vb_record record = {0};
    vb_shader_job_describe(job, &record.details);
    const struct vb_values *values = &record.details.values;
    assert_int_equal(record.details.params.count, 2);
    assert_int_equal(vb_values_number(&record.details.params, "add", 0), 3);
    assert_int_equal(values->count, 4);
    assert_true(vb_values_number(values, "MUL", 0) == 0.5);
    assert_string_equal(vb_values_text(values, "groups"), "1.0");
    assert_int_equal(vb_values_number(values, "push.add", 0), 7);
    assert_int_equal(vb_values_number(values, "dispatch.groups", 0), 12);
    vb_record_free(&record);
}

static void a_path_may_name_a_parameter(void **state) {
    (void)state;
    scratch_write("in_2.bin", (float[2]){1, 2}, 8);
    scratch_write("in_4.bin", (float[4]){3, 4}, 16);
    const char *line = "scale.spv --param N=2,4 --buffer '0=@in_{N}.bin' --buffer '1.2=f32[4]' --spec 3=1,2";
    load(line);
    assert_int_equal(resource_of(&loaded.variants[1], "0")->size, 8);
    assert_int_equal(resource_of(&loaded.variants[2], "0")->size, 16);
    assert_refused(scratch_format("%s --dump 1.2=out.bin", line), "out_{N}");
}

static void a_manifest_has_parameters_and_conditions(void **state) {
    (void)state;
    const char *format =
        "{\"version\": 1, \"shader\": \"scale.spv\", \"params\": {\"M\": %s},"
        "\"buffers\": {\"0\": \"f32[4]\", \"1.2\": \"f32[4]\"}, \"subgroup_size\": [8, 16],"
        "\"groups\": \"max(M,2)\", \"where\": [\"subgroup_size<=M\"],"
        "\"variants\": [{\"name\": \"a\"}, {\"name\": \"b\", \"where\": \"subgroup_size>8\"}]}";
    const char *hole = strstr(format, "%s");
    write_text("one.json", scratch_format("%.*s[8, 16]%s", (int)(hole - format), format, hole + 2));
    write_text("two.json", scratch_format("%.*s32%s", (int)(hole - format), format, hole + 2));
    assert_ids("one.json", "0:M=8,variant=a,groups=8,subgroup=8 1:M=16,variant=a,groups=16,subgroup=8 "
                           "1:M=16,variant=a,groups=16,subgroup=16 1:M=16,variant=b,groups=16,subgroup=16");
    assert_ids("one.json --param M=9", "0:M=9,variant=a,groups=9,subgroup=8");
    assert_refused("one.json two.json", "one.json: params.M has other values");
    load("one.json two.json --param M=9");
    assert_int_equal(loaded.count, 2);
}

static void a_failed_choice_leaves_a_space_usable(void **state) {
    (void)state;
    struct vb_space space;
    struct vb_custom first, broken, second;
    assert_ok(try_open(&space, "scale.comp" DATA "--param M=4,8 --groups M -D 'MUL=2,oops' --spec 3=8,16 "
                               "--where 'spec3<=2*M' --spec TYPO=1"),
              load_error);
    assert_int_equal(space.size, 4);
    assert_int_equal(space.point_count, 2);
    assert_string_equal(space.points[1].list[0].text, "8");
    const uint32_t wide[] = {0, 1};
    bool allowed;
    assert_true(vb_space_allows(&space, 0, wide, &allowed, &load_error) && !allowed);
    assert_true(vb_space_allows(&space, 1, wide, &allowed, &load_error) && allowed);
    assert_ok(vb_space_build(&space, 1, (uint32_t[]){0, 0}, NULL, &first, &load_error), load_error);
    const void *code = first.variants->steps[0].code.data;
    vb_custom_free(&first);
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_false(vb_space_build(&space, 1, (uint32_t[]){1, 0}, NULL, &broken, &load_error));
        assert_contains(vb_text_string(&broken.notes), "oops");
        vb_custom_free(&broken);
    }
    assert_ok(vb_space_build(&space, 1, wide, NULL, &second, &load_error), load_error);
    assert_string_equal(second.variants->id, "shader/scale/M=8,MUL=2,spec3=16,groups=8");
    assert_ptr_equal(second.variants->steps[0].code.data, code);
    assert_false(vb_space_check_used(&space, &load_error));
    assert_contains(load_error.message, "TYPO");
    struct vb_text flags = {0};
    vb_space_add_flags(&space, wide, &flags);
    assert_string_equal(vb_text_string(&flags), " -D MUL=2 --spec 3=16");
    vb_text_free(&flags);
    vb_custom_free(&second);
    vb_space_free(&space);
}

static void a_space_holds_a_million_choices(void **state) {
    (void)state;
    char line[400] = "scale.comp";
    for (int name = 'A'; name < 'F'; name++)
        VB_EXTEND(line, " -D %c=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", name);
    struct vb_space space;
    assert_ok(try_open(&space, line), load_error);
    assert_int_equal(space.size, 1 << 20);
    assert_int_equal(space.axis_count, 5);
    vb_space_free(&space);
    assert_false(try_open(&space, scratch_format("%s -D F=0,1", line)));
    assert_contains(load_error.message, "2097152 variants");
    vb_space_free(&space);
}

int run_parameter_tests(void) {
    const struct CMUnitTest tests[] = {
        loading_test(each_point_has_its_variants),
        loading_test(conditions_drop_variants_and_points),
        loading_test(a_define_is_text_unless_it_uses_a_parameter),
        loading_test(expressions_size_buffers_and_set_values),
        loading_test(each_point_has_its_dump_and_each_variant_its_scratch),
        loading_test(mistakes_are_named),
        loading_test(a_record_has_every_named_value),
        loading_test(a_path_may_name_a_parameter),
        loading_test(a_manifest_has_parameters_and_conditions),
        loading_test(a_failed_choice_leaves_a_space_usable),
        loading_test(a_space_holds_a_million_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
