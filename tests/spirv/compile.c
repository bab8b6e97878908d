// Loading a user's file, and running glslang.
#include "scratch.h"

#include "base/tool.h"
#include "custom/compile.h"
#include "spirv/reflect.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define BOM "\xef\xbb\xbf"

static struct vb_text code, messages;
static struct vb_reflection found;
static struct vb_error error;

static void put(const char *path, const char *text) {
    assert_ok(vb_file_make_parents(path, &error), error);
    scratch_write(path, text, strlen(text));
}

static char *set_variable(const char *name, const char *value) {
    char *old = getenv(name) ? scratch_format("%s", getenv(name)) : NULL;
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
    return old;
}

static bool load_with(const char *path, const char *define, struct vb_cancel cancel) {
    const char *folder = "my lib";
    struct vb_source source = {path, {&define, define != NULL}, {&folder, 1}};
    mkdir("temporary", 0700);
    char *old = set_variable("TMPDIR", "temporary");
    vb_text_free(&messages);
    bool ok = vb_source_load(&source, cancel, &code, &messages, &error);
    set_variable("TMPDIR", old);
    assert_int_equal(scratch_glob("temporary/*", NULL), 0);
    vb_reflection_free(&found);
    return ok && vb_reflect(&found, (struct vb_reflect_params){code.data, code.length}, &error);
}

static bool load(const char *path) {
    return load_with(path, NULL, (struct vb_cancel){0});
}

static void assert_refused(const char *path, const char *part) {
    assert_false(load(path));
    assert_contains(error.message, part);
}

// The glslang that built vkbench, and then the system's, which may be far older.
static bool choose_glslang(int round) {
    char path[VB_PATH_SIZE];
    bool system = round == 1 && vb_tool_find("glslangValidator", path);
    set_variable("VKBENCH_GLSLANG", system ? path : NULL);
    return round == 0 || system;
}

static void awkward_files_compile(void **state) {
    (void)state;
    put("-a $b.comp",
        BOM "/* #version 100\r\n#include \"none.h\" */\r\n#version 450 // core\r\n"
            "#include \"sub/x.h\"\r\n"
            "#ifdef ABSENT\r\n#include \"none.h\"\r\n#endif\r\n"
            "layout(local_size_x = X, local_size_y = Y, local_size_z = Z) in;\r\nvoid main() {}");
    put("sub/x.h", BOM "#ifndef X\n#define X \\\r\n 2\n  # include <y.h> // from -I\n#endif");
    // Includes that follow one another do not count as nested.
    const char *many = "#define Y 3\n";
    for (int i = 0; i < 70; i++)
        many = scratch_format("%s#include \"../sub/x.h\"\n", many);
    put("my lib/y.h", many);
    for (int round = 0; choose_glslang(round); round++) {
        assert_ok(load_with("-a $b.comp", "Z=(1 + 3)", (struct vb_cancel){0}), error);
        assert_string_equal(vb_text_string(&messages), "");
        assert_memory_equal(found.workgroup, ((uint32_t[]){2, 3, 4}), sizeof found.workgroup);
        assert_int_equal(found.version, 0x10300);
    }
}

static void errors_have_their_file_and_line(void **state) {
    (void)state;
    put("a.glsl",
        "// one\n\n#version 450\n#include \"empty.h\"\n#extension GL_none : enable\n#include \"b.h\"\n");
    put("empty.h", "");
    put("my lib/b.h", "\nvoid main() { missing = 1; }\n");
    for (int round = 0; choose_glslang(round); round++) {
        assert_refused("a.glsl", "a.glsl does not compile");
        assert_contains(messages.data, "WARNING: a.glsl:5: ");
        assert_contains(messages.data, "\nERROR: my lib/b.h:2: 'missing' : undeclared identifier\n");
        assert_null(strstr(messages.data, "temporary"));
    }
    put("c.comp", "#version 450\n#include \"none.h\"\n");
    assert_refused("c.comp", "does not compile");
    assert_contains(messages.data, "ERROR: c.comp:2: ");
    assert_contains(messages.data, "cannot find none.h");
    put("none.h", "#include \"none.h\"\n");
    assert_refused("c.comp", "does not compile");
    assert_contains(messages.data, "ERROR: none.h:1: ");
    assert_contains(messages.data, "is a guard missing?");
}

static void cooperative_matrices_get_a_newer_target(void **state) {
    (void)state;
    put("a.comp", "#version 450\n#extension GL_KHR_cooperative_matrix : require\n"
                  "#extension GL_KHR_memory_scope_semantics : require\n"
                  "layout(binding = 0) buffer B { float x[]; };\n"
                  "void main() {\n"
                  "    coopMatStore(coopmat<float, gl_ScopeSubgroup, 16, 16, 2>(1), x, 0, 16, 0);\n"
                  "}\n");
    bool ok = load("a.comp");
    if (strstr(vb_text_string(&messages), "extension not supported"))
        skip();
    assert_ok(ok, error);
    assert_int_equal(found.version, 0x10600);
    assert_true(found.bindings[0].used);
}

static void so_does_what_glslang_refuses_for_an_old_one(void **state) {
    (void)state;
    put("a.comp", "#version 450\n#extension GL_EXT_shared_memory_block : require\n"
                  "shared A { float a[4]; };\nshared B { float b[6]; };\nvoid main() { a[0] = b[1]; }\n");
    for (int round = 0; choose_glslang(round); round++) {
        assert_ok(load("a.comp"), error);
        assert_int_equal(found.version, 0x10500);
        assert_int_equal(found.shared_bytes, 24); // blocks overlap
    }
}

static void spirv_loads_in_either_byte_order(void **state) {
    (void)state;
    size_t size;
    const char *plain = scratch_read(FIXTURES "/blocks-old.spv", &size);
    char *swapped = scratch_read(FIXTURES "/blocks-old.spv", NULL);
    for (size_t i = 0; i < size; i++)
        swapped[i] = plain[i ^ 3];
    for (int i = 0; i < 2; i++) {
        scratch_write("a.SPV", i ? swapped : plain, size);
        assert_ok(load("a.SPV"), error);
        assert_int_equal(code.length, size);
        assert_memory_equal(code.data, plain, size);
    }
}

static void bad_files_are_explained(void **state) {
    (void)state;
    assert_refused("none.comp", "cannot read none.comp");
    assert_refused("a.hlsl", "dxc -spirv");
    put("a.spv", "");
    assert_refused("a.spv", "a.spv is not SPIR-V: it is empty");
    assert_int_equal(truncate("a.spv", 16 * 1024 * 1024 + 1), 0);
    assert_refused("a.spv", "limit of 16 MiB");
    assert_int_equal(code.length, 0);
    put("a.comp", "void main() {}");
    assert_refused("a.comp", "no #version");
    assert_false(load_with("a.comp", "A=1\n#error", (struct vb_cancel){0}));
    assert_contains(error.message, "is not NAME");
    assert_int_equal(truncate("a.comp", 4 * 1024 * 1024 + 1), 0);
    assert_refused("a.comp", "limit of 4 MiB");
    scratch_write("a.comp", "\xff\xfe#\0v\0", 6);
    assert_refused("a.comp", "a.comp is UTF-16");
    scratch_write("a.comp", "\0#\0v", 4);
    assert_refused("a.comp", "a.comp is UTF-16");
}

static bool has_started(void *context) {
    (void)context;
    return vb_path_kind("started") != VB_PATH_MISSING;
}

static void put_script(const char *commands) {
    put("tool", scratch_format("#!/bin/sh\n%s\n", commands));
    assert_int_equal(chmod("tool", 0700), 0);
}

static void a_broken_compiler_is_named(void **state) {
    (void)state;
    put("a.comp", "#version 450\nvoid main() {}");
    set_variable("VKBENCH_GLSLANG", "./tool");
    assert_refused("a.comp", "VKBENCH_GLSLANG is ./tool, which is not a program");
    put_script("exit 0");
    assert_refused("a.comp", "./tool wrote no SPIR-V");
    put_script("printf 'last\\033words' >&2; kill -KILL $$");
    assert_refused("a.comp", "./tool was killed by signal 9");
    assert_string_equal(messages.data, "last?words\n");
    put_script(": >started; exec sleep 600");
    assert_false(load_with("a.comp", NULL, (struct vb_cancel){has_started}));
    assert_int_equal(error.code, VB_ERR_CANCELLED);
    set_variable("VKBENCH_GLSLANG", NULL);
}

static void a_program_that_ignores_sigchld_can_compile(void **state) {
    (void)state;
    put("good.comp", "#version 450\nvoid main() {}");
    put("bad.comp", "#version 450\nvoid main() { missing = 1; }");
    signal(SIGCHLD, SIG_IGN);
    assert_ok(load("good.comp"), error);
    assert_refused("bad.comp", "bad.comp does not compile");
    set_variable("VKBENCH_GLSLANG", "./tool");
    put_script("kill -KILL $$");
    assert_refused("good.comp", "./tool wrote no SPIR-V, and ended with an unknown status");
    set_variable("VKBENCH_GLSLANG", NULL);
    signal(SIGCHLD, SIG_DFL);
}

static void a_tool_that_never_ends_is_killed(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        struct vb_tool_result result;
        put_script(i ? "exec yes" : "exec sleep 600");
        assert_false(vb_tool_run((const char *[]){"./tool", NULL}, 20 * VB_MS, (struct vb_cancel){0}, &result,
                                 &error));
        assert_contains(error.message, "./tool did not finish in 20");
        vb_text_free(&result.output);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(awkward_files_compile),
        scratch_test(errors_have_their_file_and_line),
        scratch_test(cooperative_matrices_get_a_newer_target),
        scratch_test(so_does_what_glslang_refuses_for_an_old_one),
        scratch_test(spirv_loads_in_either_byte_order),
        scratch_test(bad_files_are_explained),
        scratch_test(a_broken_compiler_is_named),
        scratch_test(a_program_that_ignores_sigchld_can_compile),
        scratch_test(a_tool_that_never_ends_is_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
