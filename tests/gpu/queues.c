// A device's further queues, and the layer that offers them on a driver that has one.
#include "layer/modules/queues.h"
#include "benches/running.h"
#include "validation.h"

enum { TRANSFER = VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT, VIDEO = TRANSFER | 0x20 };
enum { COMPUTE = TRANSFER | VK_QUEUE_COMPUTE_BIT, UNIVERSAL = COMPUTE | VK_QUEUE_GRAPHICS_BIT };

static void each_queue_comes_from_the_right_family(void **state) {
    (void)state;
    static const struct {
        VkQueueFamilyProperties families[4];
        uint32_t main_family;
        const char *places; // the family and index of each vb_queue
    } devices[] = {
        {{{UNIVERSAL, 16}, {TRANSFER, 2}, {COMPUTE, 8}, {VIDEO, 1}}, 2, "2.0 2.1 1.0 1.1 "},
        {{{UNIVERSAL, 1}, {COMPUTE, 4}, {VK_QUEUE_SPARSE_BINDING_BIT, 1}}, 1, "1.0 1.1 - - "},
        {{{UNIVERSAL, 1}, {COMPUTE, 4}}, 0, "0.0 1.0 - - "},
        {{{UNIVERSAL, 1}, {COMPUTE, 1}, {VIDEO, 2}, {TRANSFER, 1}}, 1, "1.0 0.0 3.0 - "},
        {{{UNIVERSAL, 1}, {VIDEO, 1}}, 0, "0.0 - - - "},
    };
    for (size_t i = 0; i < VB_COUNT(devices); i++) {
        struct vb_physical device = {.family_count = VB_COUNT(devices[i].families)};
        memcpy(device.families, devices[i].families, sizeof devices[i].families);
        char places[64] = "";
        for (enum vb_queue queue = 0; queue < VB_QUEUE_COUNT; queue++) {
            struct vb_queue_place place;
            if (vb_physical_find_queue(&device, devices[i].main_family, queue, &place))
                VB_EXTEND(places, "%u.%u ", place.family, place.index);
            else
                VB_EXTEND(places, "- ");
        }
        assert_string_equal(places, devices[i].places);
    }
}

static void open_with_queues(void) {
    struct vb_settings settings = settings_for_tests();
    setenv("VKBENCH_QUEUES", "gc1,c2,t2", true);
    setenv("VKBENCH_TIMESTAMPS_NONE", "1", true); // which saves the time of checking the clock
    context_open(&settings);
}

static int leave(void **state) {
    unsetenv("VK_INSTANCE_LAYERS");
    unsetenv("VKBENCH_QUEUES");
    unsetenv("VKBENCH_TIMESTAMPS_NONE");
    return scratch_leave(state);
}

static void validation_holds_us_to_a_family(void **state) {
    (void)state;
    validation_start();
    layer_start();
    open_with_queues();
    struct vb_gpu *queue = vb_gpu_queue(&context.gpu, VB_TRANSFER_QUEUE);
    VkCommandBuffer commands = VK_NULL_HANDLE;
    struct vb_error error;
    assert_ok(vb_commands_begin(queue, &commands, &error), error);
    vb_commands_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    vb_commands_free(queue, &commands);
    vb_context_close(&context);
    assert_contains(validation_log(), "VK_PIPELINE_STAGE_");
    assert_contains(validation_log(), "vkCmdPipelineBarrier");
}

// Records a copy of one word of a buffer to another.
static VkCommandBuffer record_move(struct vb_gpu *queue, VkBuffer buffer, uint64_t from, uint64_t to) {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    struct vb_error error;
    assert_ok(vb_commands_begin(queue, &commands, &error), error);
    vkCmdCopyBuffer(commands, buffer, buffer, 1, &(VkBufferCopy){4 * from, 4 * to, 4});
    vb_commands_to_host(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    assert_ok(vb_commands_end(queue, commands, &error), error);
    return commands;
}

// The transfer queue waits for the host before it writes a word. One compute queue waits for that write, and
// the other does not.
static void only_semaphores_order_the_queues(void **state) {
    (void)state;
    enum { SOURCE, SHARED, PATIENT, HASTY };
    layer_start();
    open_with_queues();
    struct vb_gpu *gpu = &context.gpu, *writer = vb_gpu_queue(gpu, VB_TRANSFER_QUEUE);
    struct vb_gpu *reader = vb_gpu_queue(gpu, VB_SECOND_COMPUTE_QUEUE);
    struct vb_error error;
    struct vb_buffer buffer;
    struct vb_waiter gate = {VB_WAIT_TIMELINE};
    VkSemaphore written;
    VkSemaphoreCreateInfo binary = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    struct vb_buffer_params params = {16, VB_ON_HOST, .concurrent = true};
    assert_ok(vb_buffer_create_as(gpu, &buffer, params, &error), error);
    assert_ok(vb_waiter_create(gpu, &gate, &error), error);
    assert_ok(VB_CREATE(gpu, &error, vkCreateSemaphore, &binary, &written), error);
    const uint32_t *words = memcpy(buffer.mapped, (uint32_t[]){[SOURCE] = 7, [SHARED] = 3, [HASTY] = 0}, 16);

    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkCommandBuffer write = record_move(writer, buffer.handle, SOURCE, SHARED);
    VkCommandBuffer read = record_move(reader, buffer.handle, SHARED, PATIENT);
    VkTimelineSemaphoreSubmitInfo value = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1,
                                           &(uint64_t){1}};
    VkSubmitInfo writing = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &value, 1, &gate.timeline, &stage, 1, &write, 1, &written};
    VkSubmitInfo reading = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1, &written, &stage, 1, &read};
    assert_ok(vb_gpu_submit_batches(writer, &writing, 1, VK_NULL_HANDLE, &error), error);
    assert_ok(vb_gpu_submit_batches(reader, &reading, 1, reader->fence, &error), error);
    assert_ok(vb_gpu_run(gpu, record_move(gpu, buffer.handle, SHARED, HASTY), NULL, &error), error);
    assert_int_equal(words[HASTY], 3);
    assert_int_equal(vkGetFenceStatus(gpu->device, reader->fence), VK_NOT_READY);

    VkSemaphoreSignalInfo open = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate.timeline, 1};
    assert_int_equal(vkSignalSemaphoreKHR(gpu->device, &open), VK_SUCCESS);
    assert_ok(vb_gpu_wait(reader, reader->fence, &error), error);
    assert_int_equal(words[PATIENT], 7);
    assert_int_equal(vkDeviceWaitIdle(gpu->device), VK_SUCCESS);
    VB_DESTROY(gpu, vkDestroySemaphore, &written);
    VB_DESTROY(gpu, vkDestroySemaphore, &gate.timeline);
    vb_buffer_destroy(gpu, &buffer);
    vb_context_close(&context);
}

static void a_loss_on_one_queue_stops_them_all(void **state) {
    (void)state;
    layer_start();
    open_with_queues();
    struct vb_error error;
    struct vb_gpu *failing = vb_gpu_queue(&context.gpu, VB_SECOND_TRANSFER_QUEUE);
    assert_false(vb_gpu_check(failing, VK_ERROR_DEVICE_LOST, "vkQueueSubmit", &error));
    for (enum vb_queue kind = 0; kind < VB_QUEUE_COUNT; kind++) {
        assert_false(vb_gpu_submit_batches(vb_gpu_queue(failing, kind), NULL, 0, VK_NULL_HANDLE, &error));
        assert_string_equal(error.message, "the device was lost earlier, in vkQueueSubmit");
    }
    vb_context_close(&context);
}

static PFN_vkCreateDevice real_create_device;
static uint32_t created_queues;

static VKAPI_ATTR VkResult VKAPI_CALL count_queues(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator, VkDevice *device) {
    created_queues = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        created_queues += info->pQueueCreateInfos[i].queueCount;
    return real_create_device(physical, info, allocator, device);
}

// Each queue adds to the time of vkCreateDevice, which the startup benchmarks measure.
static void a_device_gets_only_the_queues_that_are_asked_for(void **state) {
    (void)state;
    static const bool second[VB_QUEUE_COUNT] = {[VB_SECOND_COMPUTE_QUEUE] = true};
    layer_start();
    open_with_queues();
    real_create_device = vkCreateDevice;
    vkCreateDevice = count_queues;
    for (uint32_t count = 1; count <= 2; count++) {
        struct vb_gpu gpu = {.physical = context.gpu.physical};
        struct vb_error error;
        assert_ok(vb_gpu_create(&gpu, &context.settings, count == 2 ? second : NULL, &error), error);
        assert_int_equal(created_queues, count);
        assert_null(vb_gpu_queue(&gpu, VB_TRANSFER_QUEUE));
        vb_gpu_destroy(&gpu);
    }
    vkCreateDevice = real_create_device;
    vb_context_close(&context);
}

static void the_first_work_of_a_second_queue_is_timed(void **state) {
    (void)state;
    json_t *result =
        outcome_json(program_run((struct launch){WORDS("--filter", "startup/queues", "--once", "--out", "-"),
                                                 UNDER_LAYER("VKBENCH_QUEUES=gc1,t1,c1")}));
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_non_null(json_at(result, "cases.0.metrics.second_queue"));
    assert_near(number_at(result, "device.queue_family"), 2, 0);
    assert_near(number_at(result, "cases.0.observed.second_family"), 0, 0);
}

#define layer_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_queue_comes_from_the_right_family),
        layer_test(validation_holds_us_to_a_family),
        layer_test(only_semaphores_order_the_queues),
        layer_test(a_loss_on_one_queue_stops_them_all),
        layer_test(a_device_gets_only_the_queues_that_are_asked_for),
        layer_test(the_first_work_of_a_second_queue_is_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
