// A gate delays a dispatch. The device sets one event and waits for another, which a thread of ours sets
// after the delay. So the delay is between a command buffer's timestamps, lasts the same on any machine, and
// changes no result. Only a software driver is sure to wait that long for its host.
#include "layer.h"

#include <time.h>

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / VB_MS;
}

// Sets the delay of the dispatch that has just reached the gate. tests/under_layer.h describes the settings.
static void imitate_governor(struct device *device, double *busy_since, double last_end) {
    enum { RAMP_MS = 300, IDLE_MS = 100, STARVED_MS = 150 };
    static bool starved;
    if (setting("VKBENCH_GOVERNOR") <= 0)
        return;
    if (now_ms() - last_end > IDLE_MS)
        *busy_since = now_ms();
    double starve_at = setting("VKBENCH_STARVE_AT");
    if (starve_at > 0 && !starved && now_ms() - *busy_since >= starve_at) {
        starved = true;
        sleep_ms(STARVED_MS);
        *busy_since = now_ms();
    }
    bool is_fast = now_ms() - *busy_since >= RAMP_MS;
    device->faults.delay_ms[DELAY_EXECUTE] = setting("VKBENCH_DELAY_EXECUTE") * (is_fast ? 1 : 2);
}

static void *run_gate(void *argument) {
    double busy_since = 0, last_end = 0, first_delay = setting("VKBENCH_DELAY_FIRST");
    struct device *device = argument;
    struct gate *gate = &device->gate;
    while (gate->running) {
        if (device->next.GetEventStatus(device->handle, gate->reached) != VK_EVENT_SET) {
            sleep_ms(0.2);
            continue;
        }
        device->next.ResetEvent(device->handle, gate->reached);
        imitate_governor(device, &busy_since, last_end);
        sleep_ms(device->faults.delay_ms[DELAY_EXECUTE] + first_delay);
        first_delay = 0;
        last_end = now_ms();
        device->next.SetEvent(device->handle, gate->open);
    }
    return NULL;
}

bool gate_start(struct device *device) {
    struct gate *gate = &device->gate;
    VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    gate->reached = gate->open = VK_NULL_HANDLE;
    if (device->faults.delay_ms[DELAY_EXECUTE] <= 0)
        return true;
    gate->running = true;
    if (device->next.CreateEvent(device->handle, &info, NULL, &gate->reached) != VK_SUCCESS ||
        device->next.CreateEvent(device->handle, &info, NULL, &gate->open) != VK_SUCCESS ||
        pthread_create(&gate->thread, NULL, run_gate, device))
        gate->running = false;
    return gate->running;
}

void gate_stop(struct device *device) {
    struct gate *gate = &device->gate;
    if (atomic_exchange(&gate->running, false))
        pthread_join(gate->thread, NULL);
    device->next.DestroyEvent(device->handle, gate->reached, NULL);
    device->next.DestroyEvent(device->handle, gate->open, NULL);
}

void gate_record(const struct device *device, VkCommandBuffer commands) {
    const struct gate *gate = &device->gate;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (!gate->running)
        return;
    device->next.CmdSetEvent(commands, gate->reached, all);
    device->next.CmdWaitEvents(commands, 1, &gate->open, VK_PIPELINE_STAGE_HOST_BIT, all, 0, NULL, 0, NULL, 0,
                               NULL);
    device->next.CmdResetEvent(commands, gate->open, all);
}
