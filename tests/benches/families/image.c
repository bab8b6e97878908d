// What the generic tests cannot know about memory/image.
#include "shaders/memory/image.h"
#include "benches/running.h"

enum { OUTPUT, INPUT };

static const char *const formats[] = {"rgba8", "rgba16f", "rgba32f"};

static struct vb_case image_case(const char *access, const char *format, const char *more) {
    return case_of("memory/image", vb_phrase("access=%s,format=%s,%s", access, format, more).text);
}

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    static const struct work_count rows[] = {
        {"memory/image", "access=linear,format=rgba8,bytes=256Mi", "B", 268435456},
        {"memory/image", "access=store,format=rgba16f,bytes=100000", "B", 65536},
        {"memory/image", "access=load,format=rgba32f,bytes=31", "B", 16},
        {"memory/image", "access=nearest,format=rgba8,bytes=16Gi", "B", 17179869184},
    };
    assert_work(rows, VB_COUNT(rows));
}

static void every_default_has_a_buffer_of_its_size_as_a_ceiling(void **state) {
    (void)state;
    struct vb_cases cases = cases_default();
    size_t images = 0;
    for (const struct vb_case *image = cases.list; image < cases.list + cases.count; image++) {
        if (!vb_id_matches(vb_case_id(image).text, "memory/image"))
            continue;
        const struct vb_ceiling *ceiling = image->bench->traits.ceilings.list;
        while (!vb_id_selects(vb_case_id(image).text, ceiling->cases))
            ceiling++;
        bool stores = strstr(vb_case_id(image).text, "access=store"), matched = false;
        for (const struct vb_case *buffer = cases.list; buffer < cases.list + cases.count; buffer++)
            if (vb_id_selects(vb_case_id(buffer).text, ceiling->bound)) {
                assert_string_equal(buffer->bench->name, stores ? "memory/write" : "memory/read");
                matched |= vb_case_work(buffer) == vb_case_work(image);
            }
        if (!matched)
            fail_msg("%s has no ceiling", case_name(image).text);
        images++;
    }
    assert_true(images >= 12);
    vb_cases_free(&cases);
}

static void start(struct vb_kernel *kernel, const struct vb_case *bench_case) {
    struct vb_error error;
    assert_ok(vb_kernel_create(kernel, &context, bench_case, VB_NO_SALT, &error), error);
    assert_ok(vb_kernel_load(kernel, false, &error), error);
}

static bool run(struct vb_kernel *kernel, struct vb_error *error) {
    struct vb_launch_times launch;
    return vb_kernel_launch(kernel, &launch, error) && vb_kernel_verify(kernel, error);
}

// Runs the case with other push constants, on a fresh poison, and then puts the right ones back.
static void assert_push_rejected(struct vb_kernel *kernel, struct vb_image_push wrong, const char *fault) {
    struct vb_step *step = kernel->workload.plan.iteration.list;
    const struct vb_step right = *step;
    struct vb_error error;
    assert_ok(run(kernel, &error), error);
    assert_ok(vb_kernel_poison(kernel, &error), error);
    memcpy(step->push, &wrong, sizeof wrong);
    assert_rejected(run(kernel, &error), &error, kernel->job.bench_case, fault);
    *step = right;
}

static struct vb_image_push push_of(const struct vb_kernel *kernel) {
    struct vb_image_push push;
    memcpy(&push, kernel->workload.plan.iteration.list->push, sizeof push);
    return push;
}

// The tiles are wider than the image, so the shader tests each texel against the image's size.
static void a_dropped_row_column_or_tile_is_rejected(void **state) {
    (void)state;
    const char *const accesses[] = {"nearest", "linear", "load", "store"};
    for (size_t i = 0; i < VB_COUNT(accesses) * VB_COUNT(formats); i++) {
        struct vb_case bench_case =
            image_case(accesses[i / VB_COUNT(formats)], formats[i % VB_COUNT(formats)],
                       "bytes=4Ki,workgroup=64,items=2,across=1,order=rows");
        struct vb_kernel kernel;
        start(&kernel, &bench_case);
        struct vb_image_push wrong[] = {push_of(&kernel), push_of(&kernel), push_of(&kernel)};
        wrong[0].height--;
        wrong[1].width--;
        wrong[2].tiles--;
        assert_push_rejected(&kernel, wrong[0], "its last row dropped");
        assert_push_rejected(&kernel, wrong[1], "its last column dropped");
        assert_push_rejected(&kernel, wrong[2], "its last tile dropped");
        vb_kernel_destroy(&kernel);
    }
}

static const struct vb_bench *honest;

static void plan_with_nearest_filter(const struct vb_case *bench_case, struct vb_plan *plan) {
    honest->plan(bench_case, plan);
    assert_true(plan->iteration.list->linear[INPUT]);
    plan->iteration.list->linear[INPUT] = false;
}

// These have a GPU's tiles.
static void a_sample_in_the_wrong_place_or_without_its_filter_is_rejected(void **state) {
    (void)state;
    for (size_t i = 0; i < VB_COUNT(formats); i++) {
        struct vb_case bench_case = image_case("linear", formats[i], "workgroup=256,items=16,order=morton");
        struct vb_kernel kernel;
        start(&kernel, &bench_case);
        struct vb_image_push wrong[] = {push_of(&kernel), push_of(&kernel), push_of(&kernel)};
        wrong[0].offset = 0.5F;
        wrong[1].offset = 0;
        wrong[2].texel_height /= 2;
        assert_push_rejected(&kernel, wrong[0], "samples at the texels' centres");
        assert_push_rejected(&kernel, wrong[1], "samples at the opposite corners");
        assert_push_rejected(&kernel, wrong[2], "half of the image read twice");
        vb_kernel_destroy(&kernel);

        struct vb_bench cheat = *bench_case.bench;
        struct vb_error error;
        honest = bench_case.bench;
        cheat.plan = plan_with_nearest_filter;
        bench_case.bench = &cheat;
        assert_rejected(case_run(&bench_case, &error), &error, &bench_case, "a nearest filter");
    }
}

// The largest workgroup uses every bit of the Morton order, and one of 32 has an oblong patch.
static void morton_order_covers_each_texel_once(void **state) {
    (void)state;
    const char *const tunings[] = {"order=morton,workgroup=1024,items=2,across=2",
                                   "order=morton,workgroup=32,items=32,across=4"};
    for (size_t i = 0; i < VB_COUNT(tunings); i++) {
        struct vb_case store = image_case("store", "rgba16f", tunings[i]);
        struct vb_case load = image_case("load", "rgba8", tunings[i]);
        assert_right(&store);
        assert_right(&load);
    }
}

// Returns the bytes of the case's image, after a run. The caller frees them.
static uint8_t *image_of(const struct vb_case *bench_case, struct vb_buffer_plan *image) {
    struct vb_kernel kernel;
    struct vb_error error;
    start(&kernel, bench_case);
    assert_ok(run(&kernel, &error), error);
    uint32_t index = kernel.workload.images[OUTPUT].handle ? OUTPUT : INPUT;
    *image = kernel.workload.plan.buffers[index];
    uint8_t *bytes = malloc(image->size);
    assert_non_null(bytes);
    assert_ok(
        vb_staging_download(&context.staging, &kernel.workload.buffers[index], bytes, image->size, &error),
        error);
    vb_kernel_destroy(&kernel);
    return bytes;
}

// Counts the bits of a texel that differ from its neighbour's about as often as not.
static size_t count_noisy_bits(const uint8_t *bytes, size_t size, size_t texel, size_t distance) {
    size_t noisy = 0, pairs = (size - distance) / texel;
    for (size_t bit = 0; bit < 8 * texel; bit++) {
        size_t flips = 0;
        for (size_t at = bit / 8; at + distance < size; at += texel)
            flips += (bytes[at] ^ bytes[at + distance]) >> bit % 8 & 1;
        noisy += 3 * flips > pairs && 3 * flips < 2 * pairs;
    }
    return noisy;
}

// A GPU compresses by the differences between neighbours, and must save a quarter of a block to gain at all.
static void over_three_quarters_of_the_bits_are_noise(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * VB_COUNT(formats); i++) {
        struct vb_case bench_case = image_case(i % 2 ? "store" : "nearest", formats[i / 2], "bytes=256Ki");
        struct vb_buffer_plan plan;
        uint8_t *bytes = image_of(&bench_case, &plan);
        size_t row = plan.size / plan.image.height, texel = row / plan.image.width;
        assert_in_range(count_noisy_bits(bytes, plan.size, texel, texel), 6 * texel + 1, 8 * texel);
        assert_in_range(count_noisy_bits(bytes, plan.size, texel, row), 6 * texel + 1, 8 * texel);
        free(bytes);
    }
}

// A filter may be 1/16 off in the sum of the channels. The texels themselves use under 1 % of that margin.
static void the_channels_of_a_float_texel_add_up_to_halves(void **state) {
    (void)state;
    for (size_t i = 1; i < VB_COUNT(formats); i++) {
        struct vb_case bench_case = image_case("nearest", formats[i], "bytes=256Ki");
        struct vb_buffer_plan plan;
        uint8_t *bytes = image_of(&bench_case, &plan);
        size_t channel = vb_scalars[plan.image.type].size;
        for (size_t at = 0; at < plan.size; at += 4 * channel) {
            double sum = 0;
            for (size_t c = 0; c < 4; c++)
                sum += vb_scalar_get(plan.image.type, bytes + at + c * channel);
            assert_true(fabs(remainder(sum, 0.5)) <= 0x1p-12);
            assert_true(fabs(8 * sum) < VB_IMAGE_BIAS);
        }
        free(bytes);
    }
}

// Changes one stored byte by `change`, away from the ends of its range, and checks the host's copy again.
static bool accepts_changed_byte(const char *format, int change, struct vb_error *error) {
    struct vb_case bench_case = image_case("store", format, "bytes=256Ki");
    struct vb_kernel kernel;
    start(&kernel, &bench_case);
    assert_ok(run(&kernel, error), *error);
    const struct vb_buffer_plan *plan = &kernel.workload.plan.buffers[OUTPUT];
    size_t row = plan->size / plan->image.height, texel = row / plan->image.width;
    uint8_t *byte = (uint8_t *)kernel.job.data[OUTPUT] + 70 * row + 5 * texel;
    *byte = (uint8_t)(*byte < 128 ? *byte + change : *byte - change);
    bool accepted = bench_case.bench->verify(&kernel.job, error);
    vb_kernel_destroy(&kernel);
    return accepted;
}

static void only_a_normalised_store_may_be_one_off(void **state) {
    (void)state;
    struct vb_error error;
    assert_ok(accepts_changed_byte("rgba8", 1, &error), error);
    for (size_t i = 0; i < VB_COUNT(formats); i++) {
        assert_false(accepts_changed_byte(formats[i], i ? 1 : 2, &error));
        assert_contains(error.message, "the texel at (5, 70)");
    }
}

static PFN_vkGetPhysicalDeviceFormatProperties get_format_properties;

static VKAPI_ATTR void VKAPI_CALL hide_f32_filter(VkPhysicalDevice device, VkFormat format,
                                                  VkFormatProperties *properties) {
    get_format_properties(device, format, properties);
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT)
        properties->optimalTilingFeatures &= ~(VkFlags)VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

static void a_format_that_cannot_be_filtered_skips_only_that_case(void **state) {
    (void)state;
    struct vb_case linear = image_case("linear", "rgba32f", "bytes=256Ki");
    struct vb_case nearest = image_case("nearest", "rgba32f", "bytes=256Ki");
    struct vb_error error, nearest_error;
    get_format_properties = vkGetPhysicalDeviceFormatProperties;
    vkGetPhysicalDeviceFormatProperties = hide_f32_filter;
    bool linear_ran = case_run(&linear, &error);
    bool nearest_ran = case_run(&nearest, &nearest_error);
    vkGetPhysicalDeviceFormatProperties = get_format_properties;
    assert_ok(nearest_ran, nearest_error);
    assert_false(linear_ran);
    assert_int_equal(error.code, VB_ERR_SKIP);
    assert_string_equal(error.message, "the device lacks linearly filtered images of 4 f32 channels");
}

static void an_image_is_limited_by_its_sides_and_not_by_the_storage_range(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    caps.max_image_side = 4096;
    caps.max_storage_range = 128 * VB_MIB;
    struct vb_case fitting = image_case("store", "rgba32f", "bytes=256Mi");
    struct vb_case wide = image_case("store", "rgba16f", "bytes=256Mi");
    struct vb_plan plan;
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &fitting, &caps, &error), error);
    assert_false(vb_plan_build(&plan, &wide, &caps, &error));
    assert_contains(error.message, "8192 texels on an image's side, where the most is 4096");
}

static PFN_vkGetImageMemoryRequirements get_memory_requirements;

static VKAPI_ATTR void VKAPI_CALL allow_no_first_type(VkDevice device, VkImage image,
                                                      VkMemoryRequirements *needs) {
    get_memory_requirements(device, image, needs);
    needs->memoryTypeBits &= ~1U;
}

// The record names the chosen type, so the image must not quietly go into another.
static void an_image_goes_in_the_chosen_memory_type_or_is_skipped(void **state) {
    (void)state;
    struct vb_case bench_case = image_case("nearest", "rgba8", "bytes=256Ki");
    struct vb_error error, allowed_error;
    context.gpu.has_memory_type = true;
    context.gpu.memory_type = 0;
    bool ran_if_allowed = case_run(&bench_case, &allowed_error);
    get_memory_requirements = vkGetImageMemoryRequirements;
    vkGetImageMemoryRequirements = allow_no_first_type;
    bool ran = case_run(&bench_case, &error);
    vkGetImageMemoryRequirements = get_memory_requirements;
    context.gpu.has_memory_type = false;
    assert_ok(ran_if_allowed, allowed_error);
    assert_false(ran);
    assert_int_equal(error.code, VB_ERR_SKIP);
    assert_contains(error.message, "the chosen memory type cannot hold its images");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test(every_default_has_a_buffer_of_its_size_as_a_ceiling),
        cmocka_unit_test(a_dropped_row_column_or_tile_is_rejected),
        cmocka_unit_test(a_sample_in_the_wrong_place_or_without_its_filter_is_rejected),
        cmocka_unit_test(morton_order_covers_each_texel_once),
        cmocka_unit_test(over_three_quarters_of_the_bits_are_noise),
        cmocka_unit_test(the_channels_of_a_float_texel_add_up_to_halves),
        cmocka_unit_test(only_a_normalised_store_may_be_one_off),
        cmocka_unit_test(a_format_that_cannot_be_filtered_skips_only_that_case),
        cmocka_unit_test(an_image_is_limited_by_its_sides_and_not_by_the_storage_range),
        cmocka_unit_test(an_image_goes_in_the_chosen_memory_type_or_is_skipped),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
