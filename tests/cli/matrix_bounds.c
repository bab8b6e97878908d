// --check-bounds on cooperative matrices, which only a recent driver and glslang have.
#include "cli/user.h"

static const char shader[] =
    "#version 450\n"
    "#extension GL_KHR_cooperative_matrix : require\n"
    "#extension GL_KHR_memory_scope_semantics : require\n"
    "layout(local_size_x = 8) in;\n"
    "layout(binding = 0) buffer In { float source[]; };\n"
    "layout(binding = 1) buffer Out { float target[]; };\n"
    "layout(push_constant) uniform Push { uint from, stride; };\n"
    "void main() {\n"
    "    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> tile;\n"
    "    coopMatLoad(tile, source, from, 10, gl_CooperativeMatrixLayoutRowMajor);\n"
    "    coopMatStore(tile, target, 0, stride, gl_CooperativeMatrixLayoutColumnMajor);\n"
    "}\n";

static struct outcome run_tile(const char *from, const char *stride) {
    return run_vkbench("shader", "tile.comp", "--buffer", "0=f32[82]:ramp", "--buffer", "1=f32[64]", "--push",
                       from, "--push", stride, "--check-bounds", "--once", "--out", "-");
}

static void the_last_element_of_a_matrix_is_checked(void **state) {
    (void)state;
    scratch_write("tile.comp", shader, strlen(shader));
    struct outcome run = run_tile("from=4", "stride=8");
    if (strstr(run.err, "extension not supported"))
        skip();
    assert_status(run, 0);
    assert_contains(run.err, "stays within");
    assert_contains(run_tile("from=8", "stride=8").out,
                    "reads element 85 of source in binding 0, which has 82");
    assert_contains(run_tile("from=4", "stride=12").out,
                    "writes element 91 of target in binding 1, which has 64");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_last_element_of_a_matrix_is_checked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
