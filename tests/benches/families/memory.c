#include "benches/running.h"
#include "shaders/memory/latency.h"
#include "shaders/memory/stream.h"

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    static const struct work_count rows[] = {
        {"memory/read", "bytes=1Gi", "B", 1073741824},
        {"memory/reread", "total=4Gi,bytes=16Ki", "B", 4294967296},
        {"memory/write", "bytes=100", "B", 96},
        {"memory/copy", "bytes=1Gi", "B", 2147483648},
        {"memory/triad", "bytes=1600", "B", 4800},
        {"memory/upload", "bytes=4Ki", "B", 4096},
        {"memory/download", "bytes=31", "B", 16},
        {"memory/latency", "bytes=1Mi,steps=77", "step", 77},
        {"memory/shared", "stride=32,n=10", "B", 81920},
    };
    assert_work(rows, VB_COUNT(rows));
}

static void every_default_reduction_has_a_read_of_its_size(void **state) {
    (void)state;
    struct vb_cases cases = cases_default();
    size_t reductions = 0;
    for (const struct vb_case *sum = cases.list; sum < cases.list + cases.count; sum++) {
        if (!vb_id_matches(vb_case_id(sum).text, "reduce"))
            continue;
        bool matched = false;
        for (const struct vb_case *read = cases.list; read < cases.list + cases.count; read++)
            matched |= vb_id_matches(vb_case_id(read).text, "memory/read") &&
                       fabs(vb_case_work(read) / vb_case_work(sum) - 1) < 0.09;
        if (!matched)
            fail_msg("%s has no ceiling", case_name(sum).text);
        reductions++;
    }
    assert_true(reductions > 0);
    vb_cases_free(&cases);
}

static void start(struct vb_kernel *kernel, const struct vb_case *bench_case) {
    struct vb_error error;
    assert_ok(vb_kernel_create(kernel, &context, bench_case, VB_NO_SALT, &error) &&
                  vb_kernel_load(kernel, false, &error),
              error);
}

static bool run(struct vb_kernel *kernel, struct vb_error *error) {
    struct vb_launch_times launch;
    return vb_kernel_launch(kernel, &launch, error) && vb_kernel_verify(kernel, error);
}

static void download(const struct vb_kernel *kernel, uint32_t buffer, void *to, size_t size) {
    struct vb_error error;
    assert_ok(vb_staging_download(&context.staging, &kernel->workload.buffers[buffer], to, size, &error),
              error);
}

static void a_dropped_word_is_rejected(void **state) {
    (void)state;
    const struct vb_case cases[] = {
        case_of("memory/read", "bytes=100000"),     case_of("memory/reread", "total=300000"),
        case_of("memory/write", "bytes=100000"),    case_of("memory/copy", "bytes=100000"),
        case_of("memory/triad", "bytes=100000"),    case_of("memory/upload", "bytes=100000"),
        case_of("memory/download", "bytes=100000"),
    };
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct vb_kernel kernel;
        struct vb_error error;
        assert_right(&cases[i]);
        start(&kernel, &cases[i]);
        struct vb_plan *plan = &kernel.workload.plan;
        struct vb_step *step = plan->iteration.list;
        if (step->kind == VB_STEP_COPY)
            plan->buffers[step->buffers[0]].size -= 16;
        else
            step->push[offsetof(struct vb_stream_push, words) / 4]--;
        assert_rejected(run(&kernel, &error), &error, &cases[i], "its last word dropped");
        vb_kernel_destroy(&kernel);
    }
}

static void reads_are_right_with_narrow_loads_and_any_working_set(void **state) {
    (void)state;
    const struct vb_case cases[] = {case_of("memory/read", "bytes=200000,element=4"),
                                    case_of("memory/reread", "total=1000000,bytes=16,element=4"),
                                    case_of("memory/reread", "total=1000000,bytes=256Ki")};
    for (size_t i = 0; i < VB_COUNT(cases); i++)
        assert_right(&cases[i]);
}

static void a_transfer_has_one_side_on_the_host(void **state) {
    (void)state;
    for (int upload = 0; upload < 2; upload++) {
        struct vb_case bench_case = case_of(upload ? "memory/upload" : "memory/download", "bytes=64");
        struct vb_kernel kernel;
        start(&kernel, &bench_case);
        const uint32_t *ends = kernel.workload.plan.iteration.list[0].buffers;
        assert_int_equal(kernel.workload.buffers[ends[0]].mapped != NULL, upload);
        assert_int_equal(kernel.workload.buffers[ends[1]].mapped != NULL, !upload);
        vb_kernel_destroy(&kernel);
    }
}

static void the_chase_goes_on_round_one_random_cycle(void **state) {
    (void)state;
    enum { LINES = 1000, WORDS = 32, STEPS = 70 };
    static uint32_t links[LINES * WORDS];
    struct vb_case bench_case = case_of("memory/latency", "bytes=128000,steps=70");
    struct vb_kernel kernel;
    struct vb_error error;
    start(&kernel, &bench_case);
    download(&kernel, 0, links, sizeof links);
    uint32_t at = 0, length = 0, neighbours = 0, result[3];
    do {
        assert_true(links[at] % WORDS == 0 && links[at] < LINES * WORDS);
        neighbours += links[at] == at + WORDS;
        at = links[at];
    } while (++length <= LINES && at);
    assert_int_equal(length, LINES);
    assert_true(neighbours < 10);

    download(&kernel, 1, &at, sizeof at);
    for (int repeat = 0; repeat < 3; repeat++) {
        assert_ok(vb_kernel_poison(&kernel, &error) && run(&kernel, &error), error);
        for (int step = 0; step < STEPS; step++)
            at = links[at];
        download(&kernel, plan_result(&kernel.workload.plan), result, sizeof result);
        assert_int_equal(result[VB_CHASE_END], at);
    }
    vb_kernel_destroy(&kernel);
}

static void a_dropped_lap_is_rejected(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("memory/latency", "bytes=8Ki,steps=128");
    struct vb_kernel kernel;
    struct vb_error error;
    start(&kernel, &bench_case);
    kernel.workload.plan.iteration.list[0].push[offsetof(struct vb_chase_push, steps) / 4] = 64;
    assert_rejected(run(&kernel, &error), &error, &bench_case, "one lap of two");
    vb_kernel_destroy(&kernel);
}

static PFN_vkCmdCopyBuffer real_copy;
static VkBufferCopy copies[8];
static size_t copy_count;

static VKAPI_ATTR void VKAPI_CALL note_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                            uint32_t count, const VkBufferCopy *regions) {
    copies[copy_count++ % VB_COUNT(copies)] = *regions;
    real_copy(commands, from, to, count, regions);
}

static void no_transfer_of_a_batch_repeats_an_address(void **state) {
    (void)state;
    real_copy = vkCmdCopyBuffer;
    for (const char *const *bench = VB_CHOICES("memory/upload", "memory/download"); *bench; bench++) {
        struct vb_case bench_case = case_of(*bench, "bytes=4Ki");
        struct vb_kernel kernel;
        struct vb_error error;
        assert_ok(vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT, &error), error);
        copy_count = 0;
        vkCmdCopyBuffer = note_copy;
        assert_ok(vb_kernel_set_batch(&kernel, VB_COUNT(copies), &error), error);
        vkCmdCopyBuffer = real_copy;
        assert_int_equal(copy_count, VB_COUNT(copies));
        for (size_t i = 0; i < copy_count; i++)
            assert_memory_equal(&copies[i], (&(VkBufferCopy){i * 4096, i * 4096, 4096}), sizeof *copies);
        vb_kernel_destroy(&kernel);
    }
}

static VKAPI_ATTR void VKAPI_CALL drop_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                            uint32_t count, const VkBufferCopy *regions) {
    (void)commands, (void)from, (void)to, (void)count, (void)regions;
}

static void a_check_does_not_pass_on_the_download_before_it(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("memory/write", "bytes=4Ki");
    struct vb_kernel kernel;
    struct vb_launch_times launch;
    struct vb_error error;
    assert_ok(vb_kernel_create(&kernel, &context, &bench_case, VB_NO_SALT, &error) &&
                  vb_kernel_load(&kernel, false, &error) && vb_kernel_launch(&kernel, &launch, &error) &&
                  vb_kernel_verify(&kernel, &error),
              error);
    real_copy = vkCmdCopyBuffer;
    vkCmdCopyBuffer = drop_copy;
    bool ok = vb_kernel_verify(&kernel, &error);
    vkCmdCopyBuffer = real_copy;
    assert_rejected(ok, &error, &bench_case, "a dropped download");
    vb_kernel_destroy(&kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test(every_default_reduction_has_a_read_of_its_size),
        cmocka_unit_test(a_dropped_word_is_rejected),
        cmocka_unit_test(reads_are_right_with_narrow_loads_and_any_working_set),
        cmocka_unit_test(a_transfer_has_one_side_on_the_host),
        cmocka_unit_test(the_chase_goes_on_round_one_random_cycle),
        cmocka_unit_test(a_dropped_lap_is_rejected),
        cmocka_unit_test(no_transfer_of_a_batch_repeats_an_address),
        cmocka_unit_test(a_check_does_not_pass_on_the_download_before_it),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
