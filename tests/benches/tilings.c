// The matmul tilings that GPUs get, run here on small matrices.
#include "benches/matmul/matmul.h"
#include "running.h"

enum { MAX_TILINGS = 64 };

static size_t add_tilings(struct vb_case *known, size_t count, const struct vb_caps *caps, const char *type) {
    for (uint64_t size = 64; size <= 2048; size *= 2) {
        struct vb_case bench_case = case_of("matmul/tiled", type);
        bench_case.value[VB_MATMUL_M] = bench_case.value[VB_MATMUL_N] = size;
        struct vb_plan plan;
        struct vb_error error;
        assert_ok(vb_plan_build(&plan, &bench_case, caps, &error), error);
        known[count] = plan.config;
        known[count].value[VB_MATMUL_M] = known[count].value[VB_MATMUL_N] = 128;
        size_t first = 0;
        while (memcmp(known[first].value, known[count].value, sizeof known->value))
            first++;
        count += first == count;
        assert_true(count < MAX_TILINGS);
    }
    return count;
}

static void every_vendors_tiling_is_right(void **state) {
    (void)state;
    // AMD's needs a little over the 32 KiB that software drivers report. They allocate what a shader asks.
    context.caps.max_shared_bytes = 48 * VB_KIB;
    // The narrowest subgroups tell a vendor's generations apart.
    const uint32_t vendors[] = {0, VB_VENDOR_NVIDIA, VB_VENDOR_AMD, VB_VENDOR_AMD, VB_VENDOR_INTEL};
    const uint32_t lanes[] = {32, 32, 32, 64, 8};
    struct vb_case tilings[MAX_TILINGS];
    size_t count = 0;
    for (size_t i = 0; i < VB_COUNT(vendors); i++) {
        struct vb_caps caps = context.caps;
        caps.type = VB_DISCRETE;
        caps.vendor = vendors[i];
        caps.min_subgroup_size = caps.max_subgroup_size = lanes[i];
        size_t before = count;
        count = add_tilings(tilings, count, &caps, "type=f32");
        assert_true(count > before);
        if (context.caps.has[VB_STORAGE_16])
            count = add_tilings(tilings, count, &caps, "type=f16");
        if (context.caps.has[VB_FLOAT_64])
            count = add_tilings(tilings, count, &caps, "type=f64");
        // Its tiles are those of f32, so one vendor's show that its packing holds with many blocks.
        struct vb_case bytes = case_of("matmul/tiled", "type=i8");
        if (vendors[i] == VB_VENDOR_NVIDIA && case_plans(&bytes, &context.caps))
            count = add_tilings(tilings, count, &caps, "type=i8");
    }
    // Each shape is another pipeline, and these compile slowly. So the drivers take one shape each.
    const uint64_t whole[] = {256, 128, 96}, aligned[] = {136, 136, 40}, odd[] = {129, 129, 33};
    const uint64_t *shape = driver_is("lavapipe") ? whole : driver_is("lavapipe26") ? aligned : odd;
    for (size_t i = 0; i < count; i++) {
        memcpy(&tilings[i].value[VB_MATMUL_M], shape, sizeof whole);
        assert_right(&tilings[i]);
    }
}

static void every_vendors_cooperative_tiling_is_right(void **state) {
    (void)state;
    if (!context.caps.has[VB_COOPERATIVE_MATRIX])
        skip();
    const uint32_t vendors[] = {VB_VENDOR_NVIDIA, VB_VENDOR_AMD, VB_VENDOR_INTEL};
    for (size_t i = 0; i < VB_COUNT(vendors); i++) {
        context.caps.vendor = vendors[i];
        struct vb_case bench_case =
            case_of("matmul/coopmat", i == 1 ? "type=i8,m=2048,n=2048,b=columns" : "m=2048,n=2048");
        struct vb_plan plan;
        struct vb_error error;
        assert_ok(vb_plan_build(&plan, &bench_case, &context.caps, &error), error);
        // A GPU's tile is about two products deep. With this driver's smaller shape it would be four or
        // eight, which takes so long to compile that the first submit looks hung.
        plan.config.value[vb_bench_axis(bench_case.bench, "tile_k")] = 16;
        // More than a band of tiles down, and ragged on every side.
        memcpy(&plan.config.value[VB_MATMUL_M], (uint64_t[]){601, 72, 75}, 3 * sizeof(uint64_t));
        assert_right(&plan.config);
    }
}

static void a_split_sum_is_right_on_the_matrix_units(void **state) {
    (void)state;
    if (!context.caps.has[VB_COOPERATIVE_MATRIX])
        skip();
    // Whole tiles; ragged ones with a short last slice; and more slices than there are steps.
    for (const char *const *row = VB_CHOICES("m=32,n=64,k=256,split_k=4", "m=33,n=35,k=197,split_k=3",
                                             "type=i8,m=20,n=40,k=70,b=columns,split_k=7");
         *row; row++) {
        struct vb_case bench_case = case_of("matmul/coopmat", *row);
        assert_right(&bench_case);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_vendors_tiling_is_right),
                                       cmocka_unit_test(every_vendors_cooperative_tiling_is_right),
                                       cmocka_unit_test(a_split_sum_is_right_on_the_matrix_units)};
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
