#include "loading.h"

#include <unistd.h>

#define BUFFERS "'buffers': {'0': 'f32[16]', '1.2': 'f32[16]'}"
#define SCALE "'version': 1, 'shader': '../scale.spv', " BUFFERS

// With ' for ".
static void write_manifest(const char *path, const char *text) {
    char *json = scratch_format("%s", text);
    for (char *quote; (quote = strchr(json, '\''));)
        *quote = '"';
    write_text(path, json);
}

static void steps_share_named_buffers(void **state) {
    (void)state;
    write_manifest(
        "m/twice.json",
        "\xef\xbb\xbf{'version': 1, 'buffers': {'a': '@../in.bin', 'b': 'f32[16]'}, 'groups': [2, 3],\r\n"
        "'expect': {'a': '@../want.bin:f32:1e-3'}, 'dump': {'b': 'b.bin'}, 'restore': false, 'flops': 2e9,"
        "'push': {'add': 1}, 'steps': ["
        "{'shader': '../scale.spv', 'bindings': {'0': 'a', 'target': 'b'}},"
        "{'shader': '../scale.spv', 'bindings': {'0': 'b', '1.2': 'a'}, 'push': {'add': -4},"
        " 'invocations': '1Ki'}]}");
    const struct vb_shader_job *shader_job = load("m/twice.json");
    const struct vb_shader_job_step *steps = shader_job->steps;
    assert_string_equal(shader_job->id, "shader/twice/add=1+-4,groups=2x3+128,restore=no");
    assert_true(shader_job->step_count == 2 && shader_job->resource_count == 2 && !shader_job->restore &&
                shader_job->flops == 2e9);
    assert_int_equal(steps[0].dispatch.buffers[1], steps[1].dispatch.buffers[0]);
    assert_int_equal(steps[0].dispatch.buffers[0], steps[1].dispatch.buffers[1]);
    assert_memory_equal(steps[1].dispatch.push, &(int32_t){-4}, 4);
    assert_memory_equal(resource_of(shader_job, "a")->expected.data, ((float[16]){3, 4}), 64);
    assert_string_equal(loaded.dumps[0].path, "m/b.bin");

    shader_job =
        load("m/twice.json --push add=9 --groups 5 --buffer b=f32:@want.bin --dump b=b.bin --spec 3=4,16");
    assert_int_equal(loaded.count, 2);
    assert_string_equal(shader_job[1].id, "shader/twice/spec3=16,add=9,groups=5,restore=no");
    assert_memory_equal(resource_of(shader_job, "b")->bytes.data, ((float[16]){3, 4}), 64);
    assert_true(loaded.dump_count == 1 && !strcmp(loaded.dumps[0].path, "b.bin"));
    assert_refused("m/twice.json --dump b=m/twice.json", "would overwrite");
    assert_refused("m/twice.json --buffer 0=f32[4]", "give that one by its name");
}

static void variants_override_the_top(void **state) {
    (void)state;
    write_manifest("m/v.json", "{" SCALE ", 'name': 'sum', 'push': {'add': 2}, 'variants': ["
                               "{'name': 'wide', 'spec': {'3': [32, 64]}},"
                               "{'shader': '../scale.comp', 'defines': {'MUL': 0.1}, 'push': {'add': 3}},"
                               "{'steps': [{'shader': '../scale.spv'}, {'shader': '../scale.spv'}]}]}");
    const struct vb_shader_job *shader_jobs = load("m/v.json");
    assert_int_equal(loaded.count, 4);
    assert_string_equal(shader_jobs[1].id, "shader/sum/variant=wide,spec3=64,add=2,groups=1");
    assert_string_equal(shader_jobs[2].id, "shader/sum/variant=scale,MUL=0.1,add=3,groups=1");
    assert_string_equal(shader_jobs[3].id, "shader/sum/variant=3,add=2,groups=1");
    assert_int_equal(shader_jobs[3].step_count, 2);

    write_manifest("m/a.json", "{" SCALE "}");
    write_manifest("b.json",
                   "{'version': 1, 'shader': 'scale.spv', 'buffers': {'0': 'f32[16]:1', '1.2': 'f32[16]'}}");
    assert_refused("m/a.json b.json", "b.json: buffers.0: variants need the same inputs");
    load("m/a.json b.json --buffer 0=f32[16]:ramp");
}

static void errors_name_the_key(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"{", "m/a.json: the file is truncated"},
        {"[]", "a manifest is an object"},
        {"{}", "m/a.json: version: it is missing"},
        {"{'version': 2, 'future': 1}", "reads version 1, not 2"},
        {"{'version': 1}", "shader: it is missing"},
        {"{" SCALE ", 'gruops': 1}", "m/a.json: gruops: unknown key; did you mean \"groups\"?"},
        {"{" SCALE ", 'groups': []}", "groups: expected a number or a string, not an empty list"},
        {"{" SCALE ", 'groups': 1.5}", "groups: it takes X,Y,Z"},
        {"{" SCALE ", 'restore': 'no'}", "restore: expected true or false, not a string"},
        {"{" SCALE ", 'push': [1]}", "push: expected an object, not a list"},
        {"{" SCALE ", 'name': 3}", "name: expected a string"},
        {"{" SCALE ", 'steps': [{}]}", "not both"},
        {"{" SCALE ", 'variants': [3]}", "variants[0]: expected an object"},
        {"{" SCALE ", 'variants': [{'buffers': {}}]}", "variants[0].buffers: this key belongs at the top"},
        {"{" SCALE ", 'bindings': {'0': '1.3'}}",
         "bindings.0: no buffer or image is called \"1.3\"; did you mean \"1.2\"?"},
        {"{'version': 1, 'steps': [{}]}", "steps[0].shader: it is missing"},
        {"{'version': 1, 'steps': [{},{},{},{},{},{},{},{},{}]}",
         "steps: there are more than the limit of 8"},
        {"{'version': 1, 'steps': [{'shader': 'x.spv'}]}", "steps[0].shader: cannot read m/x.spv"},
        {"{'version': 1, 'steps': [{'shader': 'a'}, {'push': {'add': null}}]}",
         "steps[1].push.add: expected a number"},
        {"{'version': 1, " BUFFERS ", 'steps': [{'shader': '../scale.spv', 'push': {'add': 0.5}}]}",
         "steps[0].push.add: \"0.5\" is not a value of type i32"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        write_manifest("m/a.json", rows[i][0]);
        assert_refused("m/a.json", rows[i][1]);
    }
    assert_int_equal(truncate("m/a.json", (off_t)VB_MANIFEST_SIZE_LIMIT + 1), 0);
    assert_refused("m/a.json", "larger than the limit of 1 MiB");
}

int run_manifest_tests(void) {
    const struct CMUnitTest tests[] = {
        loading_test(steps_share_named_buffers),
        loading_test(variants_override_the_top),
        loading_test(errors_name_the_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
