// From the text of --buffer and --expect to the bytes that a shader gets, and what is said of its output.
#include "custom/compile.h"
#include "custom/custom.h"
#include "plan/output_log.h"
#include "scratch.h"

#include <math.h>

static struct vb_custom loaded;
static struct vb_error error;
static struct vb_text code;
static union {
    uint8_t u8[1 << 16];
    int8_t i8[1 << 16];
    uint16_t u16[1 << 15];
    int64_t i64[1 << 13];
    float f32[1 << 14];
} data;

// Binding 0 takes any buffer. The shader does not use the others, so they can be left out.
static const char glsl[] = "#version 450\n"
                           "layout(binding = 0) buffer Any { uint words[]; };\n"
                           "layout(binding = 1) buffer Floats { float floats[]; };\n"
                           "layout(binding = 2) buffer Points { vec3 points[]; };\n"
                           "layout(binding = 3, rgba8) uniform image2D picture;\n"
                           "void main() { words[0] = 1; }\n";

static int enter(void **state) {
    int status = scratch_enter(state);
    struct vb_text messages = {0};
    scratch_write("any.comp", glsl, strlen(glsl));
    if (!code.length)
        assert_ok(
            vb_source_load(&(struct vb_source){"any.comp"}, (struct vb_cancel){0}, &code, &messages, &error),
            error);
    vb_text_free(&messages);
    scratch_write("any.spv", code.data, code.length);
    return status;
}

static int leave(void **state) {
    vb_custom_free(&loaded);
    return scratch_leave(state);
}

// Returns the resource that `buffer`, such as "0=f32[4]", describes, or NULL if the flags are refused.
static struct vb_resource *try_load(const char *buffer, const char *expect) {
    const char *file = "any.spv", *buffers[] = {buffer, "0=u32[1]"};
    struct vb_custom_words words = {.files = {&file, 1},
                                    .buffers = {buffers, *buffer == '0' ? 1 : 2},
                                    .expects = {&expect, expect != NULL}};
    vb_custom_free(&loaded);
    error = (struct vb_error){0};
    if (!vb_custom_load(&loaded, &words, (struct vb_cancel){0}, &error))
        return NULL;
    return &loaded.variants->resources[loaded.variants->resource_count - 1];
}

// It also fills `data`.
static struct vb_resource *load(const char *buffer, const char *expect) {
    struct vb_resource *resource = try_load(buffer, expect);
    assert_ok(resource != NULL, error);
    assert_true(resource->size <= sizeof data);
    vb_contents_fill(resource, 1, &data);
    return resource;
}

static void assert_refused(const char *buffer, const char *expect, const char *part) {
    assert_null(try_load(buffer, expect));
    assert_contains(error.message, part);
}

static void save(const char *buffer, const char *path) {
    assert_ok(vb_contents_write(load(buffer, NULL), &data, path, &error), error);
}

struct spread {
    double least, most, mean, deviation;
};

static struct spread spread_of(const char *buffer) {
    const struct vb_resource *resource = load(buffer, NULL);
    size_t size = vb_scalars[resource->type].size, count = resource->size / size;
    struct spread spread = {INFINITY, -INFINITY};
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double value = vb_scalar_get(resource->type, data.u8 + i * size);
        spread.least = fmin(spread.least, value);
        spread.most = fmax(spread.most, value);
        spread.mean += value / (double)count;
        squares += value * value / (double)count;
    }
    spread.deviation = sqrt(squares - spread.mean * spread.mean);
    return spread;
}

static void ranges_stop_before_their_end(void **state) {
    (void)state;
    static const struct {
        const char *buffer;
        double least, most;
    } ranges[] = {
        {"0=i8[8Ki]:random(-8,8)", -8, 7},          {"0=u8[8Ki]:random(0,256)", 0, 255},
        {"0=i8[8Ki]:random(-128,128)", -128, 127},  {"0=i64[8Ki]:random(-5, -2)", -5, -3},
        {"0=bf16[8Ki]:random(1,2)", 1, 2 - 0x1p-7}, {"0=f16[8Ki]:random(-2048,-2046)", -2048, -2047},
        {"3=rgba8[64x64]:random(0.2,1)", 51, 255},  {"0=u8[8Ki]:normal(128,1000)", 0, 255},
    };
    for (size_t i = 0; i < VB_COUNT(ranges); i++) {
        struct spread spread = spread_of(ranges[i].buffer);
        assert_near(spread.least, ranges[i].least, 1e-9);
        assert_near(spread.most, ranges[i].most, 1e-9);
    }
    load("0=i64[2]:random(9007199254740993,9007199254740994)", NULL);
    assert_true(data.i64[1] == INT64_C(9007199254740993));
    struct spread uniform = spread_of("0=f32[16Ki]:random(-1,3)");
    assert_near(uniform.mean, 1, 0.04);
    assert_near(uniform.deviation, 4 / sqrt(12), 0.02);
}

static void normal_has_its_mean_and_deviation(void **state) {
    (void)state;
    struct spread spread = spread_of("0=f32[16Ki]:normal");
    assert_near(spread.mean, 0, 0.03);
    assert_near(spread.deviation, 1, 0.03);
    assert_true(spread.least < -3 && spread.most > 3);
    spread = spread_of("0=i16[16Ki]:normal(-100,20)");
    assert_near(spread.mean, -100, 0.6);
    assert_near(spread.deviation, 20, 0.6);
    assert_true(isfinite(spread_of("0=f16[1Ki]:normal(60000,60000)").most));
}

static void lists_and_bf16_are_exact(void **state) {
    (void)state;
    assert_int_equal(load("0=f32:1, -2.5,3", NULL)->size, 12);
    assert_memory_equal(&data, ((float[]){1, -2.5F, 3}), 12);
    load("0=u16[5]:repeat(7,8)", NULL);
    assert_memory_equal(&data, ((uint16_t[]){7, 8, 7, 8, 7}), 10);
    // The second and third are halfway between two values, and go to the even one.
    load("0=bf16[6]:1,1.00390625,1.01171875,-inf,nan,3.38e38", NULL);
    assert_memory_equal(&data, ((uint16_t[]){0x3f80, 0x3f80, 0x3f82, 0xff80, 0x7fc0, 0x7f7e}), 12);
}

static void quantised_blocks_have_finite_scales(void **state) {
    (void)state;
    const struct vb_resource *blocks = load("0={f16:random(0.5,1), u8[16]:random}[1000]", NULL);
    assert_int_equal(blocks->size, 18000);
    unsigned bits_seen = 0;
    for (size_t i = 0; i < 1000; i++) {
        double scale = vb_scalar_get(VB_SCALAR_F16, data.u8 + 18 * i);
        assert_true(scale >= 0.5 && scale < 1);
        bits_seen |= data.u8[18 * i + 17];
    }
    assert_int_equal(bits_seen, 255);
    assert_string_equal(vb_text_string(&loaded.notes), "");

    save("0={u8:ramp,u16[2]:repeat(5,6,7),u8:9}[2]", "padded.npy");
    assert_memory_equal(&data, ((uint16_t[]){0, 5, 6, 9, 1, 7, 5, 9}), 16);
    assert_contains(scratch_read("padded.npy", NULL) + 10,
                    "[('f0', '|u1'), ('', '|V1'), ('f1', '<u2', (2,)), ('f2', '|u1'), ('', '|V1')]");
    load("2={f32[3]:normal}[4]", NULL);
    assert_contains(vb_text_string(&loaded.notes),
                    "have 12 bytes, but the shader's array has a stride of 16");
}

static void npy_files_bring_their_type_and_shape(void **state) {
    (void)state;
    save("0=f32[2,3]:ramp", "a.npy");
    const struct vb_resource *found = load("1=@a.npy", "1=@a.npy:0.5");
    assert_true(found->type == VB_SCALAR_F32 && found->size == 24 && found->tolerance.type == VB_SCALAR_F32);
    assert_string_equal(vb_show_shape(&found->shape).text, "(2, 3)");
    assert_memory_equal(&data, ((float[]){0, 1, 2, 3, 4, 5}), 24);
    assert_memory_equal(found->expected.data, &data, 24);
    assert_refused("0=f32[3,2]:@a.npy", NULL, "a.npy has the shape (2, 3), but (3, 2) is needed");
    assert_refused("0=f32[3,2]", "0=@a.npy", "a.npy has the shape (2, 3), but (3, 2) is needed");
    assert_refused("0=i32:@a.npy", NULL, "a.npy holds f32, not i32");

    save("0=f64[3]", "doubles.npy");
    assert_refused("1=@doubles.npy", NULL, "holds f64, but the shader reads f32");
    assert_refused("1=f32[6]", "1=@doubles.npy", "holds f64, not f32");
    assert_int_equal(load("1=f64:@doubles.npy", NULL)->size, 24);
    save("0=bf16[2]:1", "bits.npy");
    assert_int_equal(load("0=bf16:@bits.npy", "0=@bits.npy:0.1")->tolerance.type, VB_SCALAR_BF16);

    save("3=rgba8[3x2]:ramp", "picture.npy");
    found = load("3=rgba8:@picture.npy", NULL);
    assert_true(found->width == 3 && found->height == 2 && data.u8[23] == 23);
    assert_refused("3=rgba8[2x3]:@picture.npy", NULL, "has the shape (2, 3, 4)");
    scratch_write("raw.npy", &data, 64);
    assert_refused("0=@raw.npy", NULL, "raw.npy: it does not start with a .npy header");
}

static void values_can_be_expected_inline(void **state) {
    (void)state;
    const struct vb_resource *found = load("0=f32[3]", "0=1,2,3:abs=0.25");
    assert_true(vb_contents_verify(found, (float[]){1, 2.25F, 3}, &error));
    assert_false(vb_contents_verify(found, (float[]){1, 2.5F, 3}, &error));
    assert_contains(error.message, "has 2.5 at f32 index 1, where --expect has 2");
    assert_memory_equal(load("0=f32[2]", "0=u16:ramp")->expected.data, ((uint16_t[]){0, 1, 2, 3}), 8);

    // A struct's tolerance is for its floats alone.
    struct pair {
        float value;
        uint32_t index;
    };
    found = load("0={f32,u32}[2]", "0={f32:1,u32:ramp}[2]:abs=2");
    assert_true(vb_contents_verify(found, (struct pair[]){{2, 0}, {0, 1}}, &error));
    assert_false(vb_contents_verify(found, (struct pair[]){{1, 0}, {1, 2}}, &error));
    assert_contains(error.message, "has 2 at the u32 at byte 4 of struct 1");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const mistakes[][3] = {
        {"0=f32[4]:random(1,1)", NULL, "LOW below HIGH"},
        {"0=f16[4]:random(1,1.0001)", NULL, "once both are f16"},
        {"0=f32[4]:random(0,inf)", NULL, "finite"},
        {"0=u8[4]:random(0,257)", NULL, "cannot end at \"257\""},
        {"0=i8[4]:random(3,3)", NULL, "stops before HIGH"},
        {"0=f32[4]:random(1)", NULL, "random(LOW,HIGH)"},
        {"0=f32[4]:normal(0,0)", NULL, "deviation above 0"},
        {"0=f32[4]:nromal(0,1)", NULL, "did you mean \"normal\"?"},
        {"0=f32[4]:1,2,3", NULL, "the list has 3 values, but 4 are needed"},
        {"0=u8:1,256", NULL, "\"256\" is not a value of type u8"},
        {"0=f32[Q]", NULL, "\"Q\" is not a number, or the name of a parameter"},
        {"0=f32:1024", NULL, "a size must follow"},
        {"0={f16,u8[16]}", NULL, "a size must follow"},
        {"0={f16,half}[2]", NULL, "\"half\" is not a member"},
        {"0={f16,u8}[2]:random", NULL, "go after each member"},
        {"0={u8[2^62]}[2]", NULL, "a struct has at most 1 GiB"},
        {"0=f32[1,1,1,1,1,1,1,1,1]", NULL, "at most 8 dimensions"},
        {"0=f32[4]", "0=random", "cannot be expected"},
        {"0=f32[4]", "0=want.npy", "needs an @"},
        {"0=f32[4]", "0=1:2:3", "only a tolerance"},
        {"0=f32[4]", "0=f32[2]:1", "has 8 bytes, but the buffer has 16"},
        {"0=f32[1Gi]", "0=1", "at most 16 MiB"},
    };
    for (size_t i = 0; i < VB_COUNT(mistakes); i++)
        assert_refused(mistakes[i][0], mistakes[i][1], mistakes[i][2]);
    struct vb_text list = {0}, members = {0};
    for (int i = 0; i < 4096; i++) {
        vb_text_add(&list, ",1");
        vb_text_add(&members, "%s", i < 32 ? ",u8" : "");
    }
    assert_refused(scratch_format("0=u8:1%s", list.data), NULL, "at most 4096 values");
    assert_refused(scratch_format("0={u8%s}[1]", members.data), NULL, "at most 32 members");
    vb_text_free(&list);
    vb_text_free(&members);
}

static void an_output_that_varies_has_no_hash(void **state) {
    (void)state;
    load("0={u32,f32}[2]", NULL);
    struct vb_output_log log = {0};
    struct vb_record record = {0};
    struct vb_bench bench = vb_shader_job_bench(loaded.variants);
    struct vb_job job = {.bench_case = &(struct vb_case){&bench}, .data = {&data}};
    vb_output_log_add_inputs(&log, &job);
    data.f32[0] = NAN; // in an integer, these bits are no NaN
    data.f32[1] = INFINITY;
    vb_output_log_add_outputs(&log, &job);
    vb_output_log_add_outputs(&log, &job);
    assert_true(vb_output_log_describe(&log, &job, &record.details));
    assert_int_equal(strlen(vb_values_text(&record.details.output_hashes, "0")), 16);
    data.f32[3] = 1;
    vb_output_log_add_outputs(&log, &job);
    assert_true(vb_output_log_describe(&log, &job, &record.details));
    assert_string_equal(vb_values_text(&record.details.output_hashes, "0"), VB_OUTPUT_VARIES);
    assert_int_equal(record.details.warnings.count, 1);
    assert_string_equal(record.details.warnings.list[0], "buffer 0 has infinity in 1 of its 2 floats");
    vb_record_free(&record);
}

#define contents_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        contents_test(ranges_stop_before_their_end),
        contents_test(normal_has_its_mean_and_deviation),
        contents_test(lists_and_bf16_are_exact),
        contents_test(quantised_blocks_have_finite_scales),
        contents_test(npy_files_bring_their_type_and_shape),
        contents_test(values_can_be_expected_inline),
        contents_test(mistakes_are_named),
        contents_test(an_output_that_varies_has_no_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
