#include "loading.h"

#include "custom/compile.h"

#include <wordexp.h>

static struct {
    const char *name, *glsl;
    struct vb_text code;
} shaders[] = {
    {"scale", "#version 450\n"
              "#ifndef MUL\n#define MUL 1\n#endif\n"
              "layout(local_size_x = 8, local_size_x_id = 3) in;\n"
              "layout(binding = 0) readonly buffer A { float source[]; };\n"
              "layout(set = 1, binding = 2) buffer B { float v[]; } target;\n"
              "layout(push_constant) uniform P { int add; };\n"
              "void main() { uint i = gl_GlobalInvocationID.x; target.v[i] = source[i] * MUL + add; }\n"},
    {"values", "#version 450\n"
               "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
               "layout(constant_id = 1) const bool FAST = false;\n"
               "layout(constant_id = 2) const float GAIN = 1;\n"
               "layout(binding = 0) buffer O { vec4 head; float o[]; };\n"
               "layout(binding = 1) uniform U { float bias; float taps[3]; } u;\n"
               "layout(binding = 5) buffer Idle { uint idle[]; };\n"
               "layout(push_constant) uniform P { mat2 m; vec2 a[3]; float16_t h; int16_t s; bool b; };\n"
               "void main() { o[0] = FAST && b ? GAIN * m[0][0] * a[1].x * float(h) : u.bias + s; }\n"},
    {"images",
     "#version 450\n"
     "layout(binding = 0, rgba8) writeonly uniform image2D picture;\n"
     "layout(binding = 1) uniform sampler how;\n"
     "layout(binding = 2) uniform texture2D photo;\n"
     "void main() { imageStore(picture, ivec2(0), textureLod(sampler2D(photo, how), vec2(0), 0)); }\n"},
    {"pointers", "#version 450\n"
                 "#extension GL_EXT_buffer_reference : require\n"
                 "layout(buffer_reference) buffer R { uint v[]; };\n"
                 "layout(binding = 0) uniform U { uint n; R from; };\n"
                 "layout(binding = 1) readonly buffer S { uint s[]; };\n"
                 "layout(push_constant) uniform P { uint k; R to; };\n"
                 "void main() { to.v[k] = from.v[n] + s[0]; }\n"},
};

struct vb_custom loaded;
struct vb_error load_error;
static wordexp_t split;

void write_text(const char *path, const char *text) {
    assert_ok(vb_file_make_parents(path, &load_error), load_error);
    scratch_write(path, text, strlen(text));
}

int loading_enter(void **state) {
    int status = scratch_enter(state);
    for (size_t i = 0; i < VB_COUNT(shaders); i++) {
        struct vb_source source = {scratch_format("%s.comp", shaders[i].name)};
        struct vb_text *code = &shaders[i].code, messages = {0};
        write_text(source.path, shaders[i].glsl);
        if (!code->length && !vb_source_load(&source, (struct vb_cancel){0}, code, &messages, &load_error))
            fail_msg("%s\n%s", load_error.message, vb_text_string(&messages));
        vb_text_free(&messages);
        scratch_write(scratch_format("%s.spv", shaders[i].name), code->data, code->length);
    }
    scratch_write("in.bin", (float[16]){1, 2}, 64);
    scratch_write("want.bin", (float[16]){3, 4}, 64);
    return status;
}

int loading_leave(void **state) {
    vb_custom_free(&loaded);
    return scratch_leave(state);
}

// Opens `space`, or without one fills `loaded`. The words last until the next line, because a space borrows
// them.
static bool read_line(struct vb_space *space, const char *line) {
    enum { MOST = 40 };
    const char *lists[10][MOST];
    struct vb_custom_words words = {0};
    const struct {
        const char *name;
        struct vb_strings *list;
        const char **value;
    } flags[] = {{"", &words.files},
                 {"-D", &words.defines},
                 {"-I", &words.includes},
                 {"--spec", &words.specs},
                 {"--push", &words.pushes},
                 {"--buffer", &words.buffers},
                 {"--expect", &words.expects},
                 {"--dump", &words.dumps},
                 {"--param", &words.params},
                 {"--where", &words.conditions},
                 {"--groups", NULL, &words.groups},
                 {"--invocations", NULL, &words.invocations},
                 {"--entry", NULL, &words.entry},
                 {"--subgroup-size", NULL, &words.subgroup_size},
                 {"--flops", NULL, &words.flops},
                 {"--bytes", NULL, &words.bytes},
                 {"--tolerance", NULL, &words.tolerance},
                 {"--name", NULL, &words.name}};
    wordfree(&split);
    assert_int_equal(wordexp(line, &split, WRDE_NOCMD), 0);
    assert_true(split.we_wordc < MOST);
    for (char **word = split.we_wordv; *word; word++) {
        size_t flag = VB_COUNT(flags) - 1;
        while (flag && strcmp(*word, flags[flag].name))
            flag--;
        word += flag > 0;
        if (!strcmp(*word, "--compile-only")) {
            words.compile_only = true;
        } else if (flags[flag].list) {
            flags[flag].list->list = lists[flag];
            lists[flag][flags[flag].list->count++] = *word;
        } else {
            *flags[flag].value = *word;
        }
    }
    vb_custom_free(&loaded);
    if (space)
        return vb_space_open(space, &words, (struct vb_cancel){0}, &load_error);
    return vb_custom_load(&loaded, &words, (struct vb_cancel){0}, &load_error);
}

bool try_load(const char *line) {
    return read_line(NULL, line);
}

bool try_open(struct vb_space *space, const char *line) {
    return read_line(space, line);
}

const struct vb_shader_job *load(const char *line) {
    if (!try_load(line))
        fail_msg("%s: %s\n%s", line, load_error.message, vb_text_string(&loaded.notes));
    return loaded.variants;
}

void assert_refused(const char *line, const char *part) {
    if (try_load(line))
        fail_msg("this was accepted: %s", line);
    assert_true(load_error.code == VB_ERR_USAGE || load_error.code == VB_ERR_FILE);
    assert_contains(load_error.message, part);
}

const struct vb_resource *resource_of(const struct vb_shader_job *shader_job, const char *name) {
    uint32_t i = 0;
    while (i + 1 < shader_job->resource_count && strcmp(shader_job->resources[i].name, name))
        i++;
    assert_string_equal(shader_job->resources[i].name, name);
    return &shader_job->resources[i];
}

int main(void) {
    return run_scalar_tests() + run_flag_tests() + run_manifest_tests() + run_expression_tests() +
           run_parameter_tests();
}
