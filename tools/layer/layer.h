// The test layer. Each kind of fault is a module: one file, with a line in MODULES. Its settings are
// variables of the environment, described in the header that tests include to use it.
#pragma once

#include "base/common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <vulkan/vulkan.h>

// The device's calls that the layer takes over, and the others that it makes.
// clang-format off
#define HOOKS(X) \
    X(CreateComputePipelines) \
    X(BeginCommandBuffer) \
    X(CmdDispatch) \
    X(CmdDispatchIndirect) \
    X(EndCommandBuffer) \
    X(FreeCommandBuffers) \
    X(QueueSubmit) \
    X(WaitForFences)
#define CALLS(X) \
    X(GetDeviceProcAddr) X(DestroyDevice) \
    X(CreateEvent) X(DestroyEvent) X(GetEventStatus) X(SetEvent) X(ResetEvent) \
    X(CmdSetEvent) X(CmdWaitEvents) X(CmdResetEvent)
// clang-format on

enum delay { DELAY_PIPELINE, DELAY_RECORD, DELAY_SUBMIT, DELAY_EXECUTE, DELAY_WAKE, DELAY_COUNT };

struct faults {
    double delay_ms[DELAY_COUNT];
    double drop_from, crash_from; // workgroups in a dispatch; 0 for never
};

// Holds the device up in the middle of a command buffer, for a time that the host decides.
struct gate {
    VkEvent reached, open;
    pthread_t thread;
    atomic_bool running;
};

struct device {
    void *key; // the loader's table, which a device shares with its queues and command buffers
    VkDevice handle;
    struct {
#define MEMBER(name) PFN_vk##name name;
        HOOKS(MEMBER)
        CALLS(MEMBER)
#undef MEMBER
    } next;
    struct faults faults;
    struct gate gate;
    VkCommandBuffer dispatching[256]; // those that hold a dispatch; null where free
    atomic_bool dispatched;           // whether the last submit did
};

// Guards the list of devices, and each one's `dispatching`.
extern pthread_mutex_t layer_lock;

// Returns the loader's table of a dispatchable handle.
void *key_of(const void *handle);

// Finds the layer's state from the handle of a device, a queue or a command buffer.
struct device *device_of(const void *handle);

struct faults faults_read(void);
void sleep_ms(double ms);

bool gate_start(struct device *device);
void gate_stop(struct device *device);
void gate_record(const struct device *device, VkCommandBuffer commands);

// Returns the number in an environment variable, or 0 if that is not set.
double setting(const char *name);
bool setting_is(const char *name, const char *word);

// Returns the structure of that type in a pNext chain, or NULL. It is not const, because a layer changes what
// passes through it.
void *find_in_chain(const void *chain, VkStructureType type);

// Returns the layer's hook for a call, or NULL if the call is not in HOOKS.
PFN_vkVoidFunction hook_named(const char *name);

// A module is offered each call of an instance or a device, with what would be called without it, and returns
// what is to be called. A test uses one driver, so a module may keep `next` in a static variable.
// clang-format off
#define MODULES(X) \
    X(card) X(timestamps) X(damage) X(cache) X(injected_fault) X(minimum_limits) X(minimum_memory) X(failing) \
    X(planted)

// clang-format on
#define DECLARE(module) PFN_vkVoidFunction module##_wrap(const char *name, PFN_vkVoidFunction next);
MODULES(DECLARE)
#undef DECLARE

// These do the same for modules/queues.c, and return NULL if `next` is NULL.
PFN_vkVoidFunction queues_wrap_instance(const char *name, PFN_vkVoidFunction next);
PFN_vkVoidFunction queues_wrap_device(const char *name, PFN_vkVoidFunction next);

// Returns a call that the driver lacks and modules/card.c provides, or NULL.
PFN_vkVoidFunction card_supply(const char *name);

// Use this in a module's _wrap function. It puts hook_CALL in the place of vkCALL, which becomes next_CALL.
#define WRAP(call)                                                                                           \
    if (!strcmp(name, "vk" #call)) {                                                                         \
        next_##call = (PFN_vk##call)next;                                                                    \
        return (PFN_vkVoidFunction)(PFN_vk##call){hook_##call};                                              \
    }
