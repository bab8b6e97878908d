// A validation layer that knows cooperative matrices finds nothing in their kernels, and does find a planted
// error.
#include "running.h"
#include "scratch.h"
#include "validation.h"

static void open_validated(void) {
    struct vb_settings settings = settings_for_tests();
    validation_start();
    context_open(&settings);
    if (!context.caps.matrices_unknown)
        return;
    vb_context_close(&context);
    skip();
}

static void cooperative_kernels_are_silent(void **state) {
    (void)state;
    // Compiling is nearly all of the time, so only odd sizes get every type and layout.
    static const char *const cases[][2] = {
        {"matmul/coopmat", "type=f16,b=rows,m=32,n=64,k=64"},             // whole tiles
        {"matmul/coopmat", "type=i8,b=columns,m=20,n=40,k=24,tile_k=16"}, // whole words
        {"matmul/coopmat", "type=f16,b=rows,m=37,n=67,k=75,blocks_n=1"},
        {"matmul/coopmat", "type=f16,b=columns,m=37,n=67,k=75,blocks_n=1"},
        {"matmul/coopmat", "type=i8,b=rows,m=37,n=67,k=75,tile_k=16"},
        {"matmul/coopmat", "type=i8,b=columns,m=37,n=67,k=75,tile_k=16"},
        {"matmul/coopmat", "type=f16,b=rows,m=1,n=1,k=1,blocks_n=1"},
        {"matmul/coopmat", "type=i8,b=rows,m=5,n=3,k=2,tile_k=16"},
        {"matmul/coopmat", "sums=f16,m=37,n=72,k=72,blocks_n=1,split_k=2"},
        {"alu/coopmat", "sums=f16,n=101,steps=3,blocks=1,unroll=1"},
        {"alu/coopmat", "type=f16,n=100,steps=3,blocks=1,unroll=1"},
        {"alu/coopmat", "type=i8,n=100,steps=3,blocks=1,unroll=1"},
    };
    open_validated();
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct vb_case bench_case = case_of(cases[i][0], cases[i][1]);
        assert_right(&bench_case);
    }
    vb_context_close(&context);
    assert_string_equal(validation_log(), "");
}

// Only a layer that knows the extension can report this, so it also shows which layer was loaded.
static void an_unlisted_shape_is_reported(void **state) {
    (void)state;
    open_validated();
    context.caps.subgroup_matrix[VB_MATRIX_F16].m /= 2;
    struct vb_case bench_case = case_of("matmul/coopmat", "type=f16,m=32,n=64,k=64");
    struct vb_kernel kernel;
    struct vb_error error;
    (void)vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT,
                           &error); // the driver may refuse it too
    vb_kernel_destroy(&kernel);
    vb_context_close(&context);
    assert_contains(validation_log(), "VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensions-10165");
}

int main(void) {
    if (!validation_is_recent()) {
        print_error("no recent validation layer is here (scripts/test provides it, for lavapipe26)\n");
        return getenv("CI") ? 1 : 77;
    }
    const struct CMUnitTest tests[] = {
        scratch_test(an_unlisted_shape_is_reported),
        scratch_test(cooperative_kernels_are_silent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
