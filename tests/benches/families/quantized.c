// matmul/quantized: its counting, its sizes, its slices, and what its check catches.
#include "benches/list.h"
#include "benches/numbers.h"
#include "benches/running.h"
#include "findings/charted.h"

#define KERNEL "matmul/quantized"

// The first buffers of its plan.
enum { RESULTS, VECTORS, WEIGHTS, SCALES };

// These are cheap to compile, and between them reach both types, both methods, and the join of the lanes.
static const char *const variants[] = {"type=q4,method=float,n=2,rows=1",
                                       "type=q8,method=dot,n=3,rows=2,workgroup=16,lanes_k=4"};

static struct vb_case variant_with(size_t variant, const char *sizes) {
    return case_of(KERNEL, vb_phrase("%s,%s", variants[variant], sizes).text);
}

static void work_is_the_bytes_of_whole_blocks(void **state) {
    (void)state;
    static const struct work_count rows[] = {
        {KERNEL, "type=q4,m=3,k=64", "B", 108},
        {KERNEL, "type=q8,m=3,k=64", "B", 204},
        {KERNEL, "type=q4,method=dot,m=3,n=8,k=33", "B", 108},
        {KERNEL, "type=q8,m=256Mi,k=512Ki", "B", 34 * 0x1p42},
    };
    assert_work(rows, VB_COUNT(rows));
}

static bool has_read_of_its_size(const struct vb_cases *cases, double bytes) {
    for (size_t i = 0; i < cases->count; i++) {
        double read = vb_case_work(&cases->list[i]);
        if (!strcmp(cases->list[i].bench->name, "memory/read") && fmax(read / bytes, bytes / read) <= 1.1)
            return true;
    }
    return false;
}

static void assert_no_other_trait_selects(const struct vb_case *bench_case) {
    struct vb_id id = vb_case_id(bench_case);
    assert_false(vb_id_selects(id.text, VB_ROOF_MATMULS));
    for (size_t b = 0; b < vb_bench_count; b++) {
        const struct vb_traits *traits = &vb_benches[b]->traits;
        if (vb_benches[b] == bench_case->bench)
            continue;
        for (size_t i = 0; i < traits->ceilings.count; i++)
            assert_false(vb_id_selects(id.text, traits->ceilings.list[i].cases));
        for (size_t i = 0; i < traits->headlines.count; i++)
            assert_false(vb_id_selects(id.text, traits->headlines.list[i].cases));
        for (size_t i = 0; i < traits->charts.count; i++)
            assert_false(vb_id_selects(id.text, traits->charts.list[i].cases));
    }
}

static void defaults_have_a_ceiling_and_fit_buffers_of_128_mib(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    caps.max_storage_range = 128 * VB_MIB;
    struct vb_cases cases = cases_default();
    size_t beyond_caches = 0;
    for (const struct vb_case *bench_case = cases.list; bench_case < cases.list + cases.count; bench_case++) {
        if (strcmp(bench_case->bench->name, KERNEL) != 0)
            continue;
        beyond_caches += vb_case_work(bench_case) >= 512 * VB_MIB;
        assert_true(has_read_of_its_size(&cases, vb_case_work(bench_case)));
        assert_no_other_trait_selects(bench_case);
        struct vb_plan plan;
        struct vb_error error;
        if (!vb_plan_build(&plan, bench_case, &caps, &error))
            assert_contains(error.message, "glslang is too old");
        assert_false(plan.exact_pass); // which would fill the matrix twice
    }
    assert_int_equal(beyond_caches, 6);
    vb_cases_free(&cases);
}

static void only_dot_products_need_a_feature(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    memset(caps.has, 0, sizeof caps.has);
    struct vb_case with_floats = case_of(KERNEL, "method=float"), with_dots = case_of(KERNEL, "method=dot");
    struct vb_plan plan;
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &with_floats, &caps, &error), error);
    assert_false(vb_plan_build(&plan, &with_dots, &caps, &error));
    assert_string_equal(error.message, "the device lacks shaderIntegerDotProduct");
}

// A row has 3 blocks, so the scales of every other row start in the middle of a word.
static void a_matrix_in_slices_is_right(void **state) {
    (void)state;
    for (size_t variant = 0; variant < VB_COUNT(variants); variant++) {
        struct vb_case bench_case = variant_with(variant, "m=1103,k=96");
        if (!case_plans(&bench_case, &context.caps))
            skip(); // the build has no dot products
        struct vb_plan plan;
        struct vb_error error;
        uint64_t row_bytes = variant ? 96 : 48, quantizing_passes = variant;
        context.caps.max_storage_range = 300 * row_bytes;
        assert_ok(vb_plan_build(&plan, &bench_case, &context.caps, &error), error);
        assert_int_equal(plan.iteration.count, 4 + quantizing_passes);
        assert_right(&bench_case);

        bench_case = variant_with(variant, "m=1103,k=4096");
        context.caps.max_storage_range = 256 * VB_KIB;
        assert_false(vb_plan_build(&plan, &bench_case, &context.caps, &error));
        assert_contains(error.message, "the storage range is 256 KiB");
        context_restore(NULL);
    }
}

static const struct vb_bench *honest;
static enum { LAST_ROW, LAST_BLOCK, FIRST_DISPATCH, OMISSIONS } omission;

static void plan_with_omission(const struct vb_case *bench_case, struct vb_plan *plan) {
    enum { BLOCKS = 1, ROWS = 4 }; // the words of the push constants
    honest->plan(bench_case, plan);
    struct vb_step *product = &plan->iteration.list[plan->iteration.count - 1];
    if (omission == LAST_ROW)
        product->push[ROWS]--;
    else if (omission == LAST_BLOCK)
        product->push[BLOCKS]--;
    else
        plan->iteration.list[0].groups[0] = 0;
}

// The generic test takes one off k, which here changes nothing.
static void omitted_work_is_rejected(void **state) {
    (void)state;
    static const char *const names[] = {"a row left out", "a block left out", "a dispatch left out"};
    for (size_t variant = 0; variant < VB_COUNT(variants); variant++) {
        struct vb_case bench_case = variant_with(variant, "m=700,k=4096");
        if (!case_plans(&bench_case, &context.caps))
            skip();
        assert_right(&bench_case);
        honest = bench_case.bench;
        struct vb_bench cheat = *honest;
        cheat.plan = plan_with_omission;
        bench_case.bench = &cheat;
        for (omission = 0; omission < OMISSIONS; omission++) {
            struct vb_error error;
            assert_rejected(case_run(&bench_case, &error), &error, &bench_case, names[omission]);
        }
    }
}

// Returns a term of the product with one vector, from the layout as the manual gives it.
static float term_of(const struct vb_job *job, unsigned bits, uint64_t k, uint64_t row, uint64_t column) {
    const uint8_t *block = (const uint8_t *)job->data[WEIGHTS] + (row * k + column / 32 * 32) * bits / 8;
    uint64_t i = column % 32, chunk_weights = 128 / bits;
    int weight = bits == 8 ? (int8_t)block[i] : (block[i % 16] >> i / 16 * 4 & 15) - 8;
    uint64_t piece = column % chunk_weights / 4 * (k / chunk_weights) + column / chunk_weights;
    float value = ((const float *)job->data[VECTORS])[4 * piece + column % 4];
    return (float)(weight * vb_number_get(VB_F16, job->data[SCALES], (row * k + column) / 32)) * value;
}

// The host plays the device, and drops each of some columns in turn.
static void assert_columns_matter(unsigned bits, uint64_t k, bool exact) {
    enum { M = 8, COLUMNS = 64 };
    struct vb_case bench_case =
        case_of(KERNEL, vb_phrase("type=q%u,m=%d,k=%u,lanes_k=32", bits, M, (unsigned)k).text);
    struct vb_caps caps = caps_large_gpu();
    struct vb_plan plan;
    struct vb_job job;
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &bench_case, &caps, &error) && vb_job_create(&job, &plan, 1, &error),
              error);
    assert_int_equal(plan.exact_pass, exact);
    job.exact = exact;
    for (uint32_t i = 0; i < plan.buffer_count; i++) {
        job.data[i] = calloc(1, plan.buffers[i].size);
        assert_non_null(job.data[i]);
    }
    bench_case.bench->fill(&job);
    float right[M] = {0}, *results = job.data[RESULTS];
    for (uint64_t row = 0; row < M; row++)
        for (uint64_t column = 0; column < k; column++)
            right[row] += term_of(&job, bits, k, row, column);
    memcpy(results, right, sizeof right);
    assert_ok(bench_case.bench->verify(&job, &error), error);
    for (uint64_t column = k - COLUMNS; column < k; column++) {
        for (uint64_t row = 0; row < M; row++)
            results[row] = right[row] - term_of(&job, bits, k, row, column);
        assert_rejected(bench_case.bench->verify(&job, &error), &error, &bench_case, "a column dropped");
    }
    for (uint32_t i = 0; i < plan.buffer_count; i++)
        free(job.data[i]);
    vb_job_free(&job);
}

static void one_dropped_column_shows_at_any_length(void **state) {
    (void)state;
    for (unsigned bits = 4; bits <= 8; bits += 4) {
        assert_columns_matter(bits, 4096, false);
        assert_columns_matter(bits, 512 * VB_KIB, true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_the_bytes_of_whole_blocks),
        cmocka_unit_test(defaults_have_a_ceiling_and_fit_buffers_of_128_mib),
        cmocka_unit_test(only_dot_products_need_a_feature),
        cmocka_unit_test_teardown(a_matrix_in_slices_is_right, context_restore),
        cmocka_unit_test(omitted_work_is_rejected),
        cmocka_unit_test(one_dropped_column_shows_at_any_length),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
