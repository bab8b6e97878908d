// What AMD's and Intel's real compilers make of the default cases. Nothing runs.
#include "benches/alu/chains.h"
#include "benches/cases.h"
#include "gpu/opening.h"
#include "scratch.h"

#include <regex.h>

static struct vb_inspector inspector;

static int open_chip(void **state) {
    (void)state;
    inspector_open(&inspector, true);
    assert_true(inspector.run->caps.has[VB_EXECUTABLE_INFO]);
    return 0;
}

static int close_chip(void **state) {
    (void)state;
    inspector_close(&inspector);
    return 0;
}

// False if the case is skipped. It may not fail.
static bool compile(const struct vb_case *bench_case, struct vb_inspection *inspection) {
    struct vb_error error;
    if (vb_inspect(&inspector, bench_case, inspection, &error))
        return true;
    const char *reason = error.message;
    if (error.code != VB_ERR_SKIP || !reason[0] || strstr(reason, "a fault in vkbench") ||
        strstr(reason, "not valid") || strstr(reason, "beyond the device's limits"))
        fail_msg("%s: %s", vb_case_id(bench_case).text, reason);
    return false;
}

// Returns whether the program spills.
static bool check_program(const struct vb_case *bench_case, const struct vb_program *planned,
                          json_t *executables) {
    const struct vb_caps *caps = &inspector.run->caps;
    json_t *summary = json_at(executables, "0.summary");
    assert_true(number_at(summary, "registers") > 0);
    assert_in_range(planned->constants[0], 1, caps->max_invocations);
    assert_in_range(number_at(summary, "shared_bytes"), 0, caps->max_shared_bytes);
    assert_in_range(number_at(summary, "subgroup"), caps->min_subgroup_size, caps->max_subgroup_size);
    if (planned->subgroup_size)
        assert_int_equal(number_at(summary, "subgroup"), planned->subgroup_size);
    double spills = number_at(summary, "spills"), scratch = number_at(summary, "scratch_bytes");
    if (spills + scratch > 0)
        print_error("%s: %g spills, %g bytes of scratch\n", case_name(bench_case).text, spills, scratch);
    return spills + scratch > 0;
}

static void defaults_compile_within_limits_and_do_not_spill(void **state) {
    (void)state;
    struct vb_cases cases = cases_default();
    size_t compiled = 0, spilling = 0;
    for (size_t i = 0; i < cases.count; i++) {
        struct vb_inspection inspection;
        struct vb_plan plan;
        struct vb_error error;
        if (!compile(&cases.list[i], &inspection))
            continue;
        compiled++;
        assert_ok(vb_plan_build(&plan, &cases.list[i], &inspector.run->caps, &error), error);
        for (uint32_t p = 0; p < plan.program_count; p++)
            spilling += check_program(&inspection.plan.config, &plan.programs[p], inspection.executables[p]);
    }
    assert_true(compiled > cases.count * 3 / 4);
    vb_cases_free(&cases);
    assert_int_equal(spilling, 0);
}

// How many lines of the first program's machine code match.
static size_t count_instructions(const struct vb_inspection *inspection, const char *pattern) {
    json_t *code = json_at(inspection->executables[0], "0.code");
    const char *at = text_at(code, on_driver("radv") ? "Assembly" : "GEN Assembly");
    regex_t regex;
    regmatch_t match;
    size_t count = 0;
    assert_int_equal(regcomp(&regex, scratch_format("^\t?(%s).*$", pattern), REG_EXTENDED | REG_NEWLINE), 0);
    for (; !regexec(&regex, at, 1, &match, 0); at += match.rm_eo)
        count++;
    regfree(&regex);
    return count;
}

// 256 sums an invocation leave none of AMD's 256 registers for the factors. Intel's compiler takes seconds
// over that kernel, so it gets a smaller one, for which Battlemage has room.
static void a_spill_is_seen(void **state) {
    (void)state;
    if (on_driver("anv-battlemage"))
        skip();
    struct vb_case bench_case =
        on_driver("anv") ? case_of("subgroup/throughput", "op=barrier,subgroup=32")
                         : case_of("matmul/tiled", "type=f32,m=1024,n=1024,k=1024,workgroup=64,clusters_x=1,"
                                                   "lanes_x=8,blocks_m=4,blocks_n=4,tile_k=8");
    struct vb_inspection inspection;
    assert_true(compile(&bench_case, &inspection));
    json_t *summary = json_at(inspection.executables[0], "0.summary");
    assert_true(number_at(summary, "spills") > 0 && number_at(summary, "scratch_bytes") > 0);
}

// `least` is the operations of one step of one chain.
static void peak_arithmetic_survives(void **state) {
    (void)state;
    static const struct {
        const char *bench, *kind, *amd, *intel;
        size_t least;
    } peaks[] = {
        {"alu/fma", "type=f32", "v_(fma|fmac|mac)_f32", "mad\\(.*>F ", 2},
        {"alu/fma", "type=f16", "v_pk_fmac?_f16", "mad\\(.*>HF ", 2},
        {"alu/fma", "type=f64", "v_fma_f64", "mad\\(.*>DF ", 2},
        {"alu/fma", "type=i32", "v_mul_lo_u32", "mul\\(", 2},
        {"alu/fma", "type=i16", "v_(pk_)?mad_u16", "mul\\(.*>W ", 2},
        {"alu/fma", "type=i64", "v_mul_hi_u32|v_mad_u64_u32", "mach\\(", 2},
        {"alu/fma", "type=f16f32", "v_fma_mix_f32|v_(fma|fmac|mac)_f32", "mad\\(.*>F ", 2},
        {"alu/fma", "type=f16f32", "v_fma_mix_f32|v_cvt_f32_f16", "mov\\(.*>F .*>HF ", 2},
        {"alu/dot", "type=i8", "v_dot4|v_mul_lo_u32", "dp4a\\(", 2},
        {"alu/convert", "type=f16", "v_cvt_|v_fma_mix_f32", "mov\\(.*>HF ", 2},
        {"alu/convert", "type=f64", "v_cvt_f(32_f64|64_f32)", "mov\\(.*>DF ", 2},
        {"alu/convert", "type=i32", "v_cvt_(f32_i32|i32_f32)", "mov\\(.*>F ", 2},
        {"alu/special", "op=rsqrt", "v_rsq_f32", "math rsq", 1},
        {"alu/special", "op=exp2", "v_exp_f32", "math exp", 1},
        {"alu/special", "op=log2", "v_log_f32", "math log", 1},
        {"alu/special", "op=sin", "v_sin_f32", "math sin", 1},
    };
    size_t checked = 0;
    for (size_t i = 0; i < VB_COUNT(peaks); i++) {
        struct vb_case bench_case = case_of(peaks[i].bench, peaks[i].kind);
        struct vb_inspection inspection;
        if (!compile(&bench_case, &inspection))
            continue;
        size_t found = count_instructions(&inspection, on_driver("radv") ? peaks[i].amd : peaks[i].intel);
        const uint64_t *value = inspection.plan.config.value;
        if (found < peaks[i].least * value[VB_CHAIN_UNROLL] * value[VB_CHAIN_ITEMS])
            fail_msg("%s keeps only %zu of its instructions", vb_case_id(&bench_case).text, found);
        checked++;
    }
    assert_true(checked >= VB_COUNT(peaks) - 3);
}

// Elsewhere a driver has no cooperative matrices, or emulates them.
static void cooperative_matrices_reach_the_matrix_units(void **state) {
    (void)state;
    if (!on_driver("radv-navi31") && !on_driver("anv-arc") && !on_driver("anv-battlemage"))
        skip();
    struct vb_cases cases = cases_default();
    size_t products = 0, peaks = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const struct vb_case *bench_case = &cases.list[i];
        bool peak = !strcmp(bench_case->bench->name, "alu/coopmat");
        struct vb_inspection inspection;
        if ((!peak && strcmp(bench_case->bench->name, "matmul/coopmat")) || !compile(bench_case, &inspection))
            continue;
        size_t found = count_instructions(&inspection, on_driver("radv") ? "v_wmma" : "dpas"), least = 1;
        if (peak)
            least = 2 * inspection.plan.config.value[vb_bench_axis(bench_case->bench, "blocks")] *
                    inspection.plan.config.value[vb_bench_axis(bench_case->bench, "unroll")];
        if (found < least)
            fail_msg("%s has %zu matrix instructions, not %zu", vb_case_id(bench_case).text, found, least);
        ++*(peak ? &peaks : &products);
    }
    vb_cases_free(&cases);
    // Each in f16 and in i8, at the least.
    assert_true(products >= 2 && peaks >= 2);
}

static bool merges_atomics(const char *bench, const char *assignments) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_inspection inspection;
    assert_true(compile(&bench_case, &inspection));
    const char *name;
    json_t *text;
    bool merges = false;
    json_object_foreach (json_at(inspection.executables[0], "0.code"), name, text)
        merges |= strstr(json_string_value(text), "@reduce ") != NULL;
    return merges;
}

// None of these has a subgroup reduction in its source, so one in the compiler's code stands for many
// atomics.
static void an_atomic_for_each_lane_is_not_merged(void **state) {
    (void)state;
    assert_true(merges_atomics("atomic/global", "lanes=elected"));
    assert_true(!on_driver("radv") || merges_atomics("atomic/global", "index=known"));
    assert_false(merges_atomics("reduce/atomic", "type=u32"));
    assert_false(merges_atomics("reduce/atomic", "type=u32,op=max"));
    assert_false(merges_atomics("reduce/atomic", "type=f32,op=min"));
    assert_false(merges_atomics("subgroup/cosine", "lanes=all"));
    assert_false(merges_atomics("atomic/global", "addresses=1"));
    assert_false(merges_atomics("atomic/shared", "addresses=1"));
    assert_false(merges_atomics("atomic/histogram", "method=global"));
}

// The loop is from the label that the first backward branch goes to, up to that branch.
static void nine_in_ten_instructions_of_the_matmuls_loop_are_multiply_adds(void **state) {
    (void)state;
    if (!on_driver("radv-navi31"))
        skip();
    struct vb_case bench_case = case_of("matmul/tiled", "m=4096,n=4096,k=4096");
    struct vb_inspection inspection;
    assert_true(compile(&bench_case, &inspection));
    const char *code = text_at(inspection.executables[0], "0.code.Assembly"), *end = code, *start = NULL;
    while (!start || start > end) {
        end = strstr(end + 1, "\ts_branch BB");
        assert_non_null(end);
        start = strstr(code, scratch_format("\nBB%ld:", strtol(end + strlen("\ts_branch BB"), NULL, 10)));
    }
    size_t instructions = 0, multiply_adds = 0;
    for (const char *at = start; at < end; at = strchr(at + 1, '\n')) {
        instructions += at[1] == '\t';
        multiply_adds += !strncmp(at + 1, "\tv_fma", 6);
    }
    print_message("%zu multiply-adds in %zu instructions\n", multiply_adds, instructions);
    assert_int_equal(multiply_adds, 1024);
    assert_true(10 * multiply_adds >= 9 * instructions);
}

// A tile is loaded and stored in words of 16 bytes. A poll must pass the core's own cache, and on Intel an
// atomic load does not.
static void the_scan_moves_whole_words_and_polls_past_the_cache(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("scan/lookback", "n=32Mi");
    struct vb_inspection inspection;
    assert_true(compile(&bench_case, &inspection));
    if (on_driver("radv")) {
        assert_true(count_instructions(&inspection, "buffer_load_(b128|dwordx4)") >= 8);
        assert_true(count_instructions(&inspection, "buffer_store_(b128|dwordx4)") >= 8);
        assert_true(count_instructions(&inspection, "buffer_load_.* glc") >= 1);
    } else {
        assert_true(count_instructions(&inspection, ".*(atomic_or|atomic op.* or\\))") >= 2);
    }
}

// A turn of the loop takes a block of 32 weights from each of 4 rows, and the 32 bytes of the vector for
// them.
static void quantized_weights_reach_the_dot_products_by_wide_loads(void **state) {
    (void)state;
    if (!on_driver("radv-navi31") && !on_driver("anv-arc"))
        skip();
    struct vb_case bench_case = case_of("matmul/quantized", "type=q4,method=dot,m=240Ki");
    struct vb_inspection inspection;
    if (!compile(&bench_case, &inspection))
        skip(); // the build's glslang has no dot products
    assert_int_equal(count_instructions(&inspection, on_driver("radv") ? "v_dot4" : "dp4a\\("), 4 * 32 / 4);
    assert_true(!on_driver("radv") || count_instructions(&inspection, "buffer_load_b128") == 4 + 2);
}

static void each_texel_of_an_invocation_has_its_own_instruction(void **state) {
    (void)state;
    if (!on_driver("radv"))
        skip();
    static const char *const accesses[][2] = {
        {"access=linear", "image_sample"}, {"access=load", "image_load"}, {"access=store", "image_store"}};
    for (size_t i = 0; i < VB_COUNT(accesses); i++) {
        struct vb_case bench_case = case_of("memory/image", accesses[i][0]);
        struct vb_inspection inspection;
        assert_true(compile(&bench_case, &inspection));
        assert_int_equal(count_instructions(&inspection, accesses[i][1]), 16);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(defaults_compile_within_limits_and_do_not_spill),
        scratch_test(a_spill_is_seen),
        scratch_test(peak_arithmetic_survives),
        scratch_test(cooperative_matrices_reach_the_matrix_units),
        scratch_test(an_atomic_for_each_lane_is_not_merged),
        scratch_test(nine_in_ten_instructions_of_the_matmuls_loop_are_multiply_adds),
        scratch_test(the_scan_moves_whole_words_and_polls_past_the_cache),
        scratch_test(quantized_weights_reach_the_dot_products_by_wide_loads),
        scratch_test(each_texel_of_an_invocation_has_its_own_instruction),
    };
    return cmocka_run_group_tests(tests, open_chip, close_chip);
}
