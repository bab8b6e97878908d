#include "benches/dispatch/launcher.h"

#include "base/random.h"
#include "base/system.h"
#include "shaders/dispatch/dispatch.h"

enum { TOTAL, GROUPS, CHAIN }; // the plan's buffers
enum { EMPTY, BUSY };          // the plan's programs, and the steps that give them their descriptor sets
enum { MAX_REPEATS = 31 };

static void plan_step(struct vb_plan *plan, const char *shader, uint32_t buffer, uint64_t loop_iterations) {
    const struct vb_shader *code = vb_plan_shader(plan, "dispatch/%s", shader);
    uint32_t program =
        vb_plan_program(plan, (struct vb_program){code, {1}, .loop_iterations = loop_iterations});
    vb_plan_dispatch(plan, &plan->iteration, (struct vb_dispatch){program, 1, VB_BIND(buffer)});
}

void vb_launcher_plan(struct vb_plan *plan, struct vb_launch_form form) {
    if (form.wait == VB_WAIT_TIMELINE || form.wait == VB_WAIT_COUNTER)
        vb_plan_require(plan, VB_TIMELINE_SEMAPHORE);
    vb_plan_buffer(plan, VB_OUTPUT, 1, 4);
    vb_plan_buffer(plan, VB_INPUT, 3, 4);
    vb_plan_buffer(plan, VB_OUTPUT, 1, 4);
    if (form.wait == VB_WAIT_MEMORY)
        plan->buffers[TOTAL].placement = VB_ON_HOST;
    plan_step(plan, form.wait == VB_WAIT_MEMORY ? "signal" : "empty", TOTAL, 0);
    if (form.behind)
        plan_step(plan, "busy", CHAIN, VB_BUSY_TRIPS);
}

static void bind(const struct vb_launcher *launcher, VkCommandBuffer commands, uint32_t step,
                 uint32_t value) {
    const struct vb_workload *workload = launcher->workload;
    VkPipelineLayout layout = workload->sets[step].layout->handle;
    struct vb_dispatch_push push = {.value = value};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, workload->pipelines[step].handle);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, workload->sets[step].sets,
                            0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
}

static bool record(struct vb_launcher *launcher, bool counting, struct vb_error *error) {
    const struct vb_launch_form *form = &launcher->form;
    if (!vb_commands_begin_bare(launcher->gpu, &launcher->commands, form->again, error))
        return false;
    VkCommandBuffer commands = launcher->commands;
    if (form->timestamped)
        vb_commands_timestamp_start(launcher->gpu, commands);
    bind(launcher, commands, EMPTY, counting || launcher->waiter.word ? launcher->value : 0);
    for (uint32_t i = 0; i < form->dispatches; i++) {
        if (form->barriers)
            vb_commands_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
        if (form->indirect)
            vkCmdDispatchIndirect(commands, launcher->workload->buffers[GROUPS].handle, 0);
        else
            vkCmdDispatch(commands, 1, 1, 1);
    }
    if (form->timestamped)
        vb_commands_timestamp_end(launcher->gpu, commands);
    // Without this, the store may stay in the device's cache.
    if (launcher->waiter.word)
        vb_commands_to_host(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    return vb_commands_end(launcher->gpu, commands, error);
}

static bool record_busy(struct vb_launcher *launcher, struct vb_error *error) {
    if (!vb_commands_begin(launcher->gpu, &launcher->busy, error))
        return false;
    bind(launcher, launcher->busy, BUSY, launcher->value);
    vkCmdDispatch(launcher->busy, 1, 1, 1);
    return vb_commands_end(launcher->gpu, launcher->busy, error);
}

// Clears the outputs, and sets an indirect dispatch to one workgroup. The launches have no barrier of their
// own, so this ends with one.
static bool fill_buffers(struct vb_launcher *launcher, struct vb_error *error) {
    if (!vb_commands_begin(launcher->gpu, &launcher->commands, error))
        return false;
    for (uint32_t i = TOTAL; i <= CHAIN; i++)
        vkCmdFillBuffer(launcher->commands, launcher->workload->buffers[i].handle, 0, VK_WHOLE_SIZE,
                        i == GROUPS);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(launcher->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    return vb_commands_run(launcher->gpu, launcher->commands, error);
}

// Has the waiter poll the word that the kernel writes, which the plan placed in host-visible memory.
static bool watch_word(struct vb_launcher *launcher, struct vb_error *error) {
    const struct vb_buffer *buffer = &launcher->workload->buffers[TOTAL];
    const VkMemoryType *type = &launcher->gpu->physical->memory.memoryTypes[buffer->memory_type];
    if (!(type->propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        return vb_fail(error, VB_ERR_SKIP, "the device lacks host memory that is both cached and coherent");
    launcher->waiter.word = buffer->mapped;
    return true;
}

bool vb_launcher_setup(struct vb_host_job *job, struct vb_launch_form form, struct vb_error *error) {
    struct vb_launcher *launcher = job->state;
    uint64_t random = job->context->settings.seed;
    *launcher = (struct vb_launcher){.gpu = &job->context->gpu,
                                     .staging = &job->context->staging,
                                     .form = form,
                                     .workload = &job->workload,
                                     .waiter = {form.wait, form.times_cpu},
                                     .value = (uint32_t)vb_random(&random) | 1};
    bool ok = vb_workload_allocate(launcher->workload, error);
    ok = ok && vb_workload_compile(launcher->workload, VB_NO_SALT, error);
    ok = ok && vb_waiter_create(launcher->gpu, &launcher->waiter, error);
    if (ok && form.wait == VB_WAIT_MEMORY)
        ok = watch_word(launcher, error);
    if (ok && form.behind)
        ok = record_busy(launcher, error);
    ok = ok && fill_buffers(launcher, error);
    return ok && record(launcher, false, error);
}

void vb_launcher_teardown(struct vb_host_job *job) {
    struct vb_launcher *launcher = job->state;
    vb_commands_free(launcher->gpu, &launcher->commands);
    vb_commands_free(launcher->gpu, &launcher->busy);
    VB_DESTROY(launcher->gpu, vkDestroySemaphore, &launcher->waiter.timeline);
}

static bool submit(struct vb_launcher *launcher, struct vb_launch_times *times, struct vb_error *error) {
    const volatile uint32_t *word = launcher->waiter.word;
    if (!vb_gpu_launch(launcher->gpu, &launcher->waiter, launcher->busy, launcher->commands, times, error))
        return false;
    if (word && *word != launcher->value)
        return vb_wrong(error, "the kernel stored %u, not %u", *word, launcher->value);
    return true;
}

bool vb_launcher_run(struct vb_launcher *launcher, struct vb_launch_times *launched, struct vb_error *error) {
    double record_ns = 0;
    if (launcher->form.again) {
        double start = vb_now();
        if (!record(launcher, false, error))
            return false;
        record_ns = vb_now() - start;
    }
    bool ok = submit(launcher, launched, error);
    launched->record = record_ns;
    return ok;
}

bool vb_launcher_repeat(struct vb_launcher *launcher, double ns, struct vb_launch_times *launched,
                        struct vb_error *error) {
    struct vb_launch_times all[MAX_REPEATS];
    double totals[MAX_REPEATS];
    size_t count = 0;
    double end = vb_now() + ns;
    do {
        if (!vb_launcher_run(launcher, &all[count], error))
            return false;
        totals[count] = all[count].record + all[count].round_trip;
        count++;
    } while (count < MAX_REPEATS && vb_now() < end);
    *launched = all[vb_index_of_rank(totals, count, (count - 1) / 2)];
    return true;
}

static bool expect(struct vb_launcher *launcher, uint32_t buffer, const char *what, uint32_t expected,
                   struct vb_error *error) {
    uint32_t found;
    if (!vb_staging_download(launcher->staging, &launcher->workload->buffers[buffer], &found, sizeof found,
                             error))
        return false;
    return found == expected || vb_wrong(error, "%s is %u, not %u", what, found, expected);
}

static uint32_t end_of_chain(uint32_t x) {
    for (uint32_t trip = 0; trip < VB_BUSY_TRIPS; trip++)
        x = vb_busy_trip(x);
    return x;
}

bool vb_launcher_check(struct vb_launcher *launcher, struct vb_error *error) {
    // A word that the host waits for is checked at every launch.
    if (launcher->waiter.word)
        return true;
    uint32_t total = launcher->value * launcher->form.dispatches;
    bool ok = fill_buffers(launcher, error);
    ok = ok && record(launcher, true, error);
    ok = ok && submit(launcher, NULL, error);
    ok = ok && expect(launcher, TOTAL, "the dispatches' total", total, error);
    if (ok && launcher->busy)
        ok = expect(launcher, CHAIN, "the busy kernel's result", end_of_chain(launcher->value), error);
    return ok && record(launcher, false, error);
}
