// What a result says about its device. The members are named as their keys in the file are.
#pragma once

#include "result/sensors.h"

struct vb_device_limits {
    uint64_t workgroup, shared_bytes, storage_range, usable_bytes;
    uint64_t subgroup, min_subgroup, max_subgroup, compute_units;
};

struct vb_queue_family {
    char flags[64];
    uint64_t queues, timestamp_bits;
};

struct vb_memory_type {
    char flags[64];
    uint64_t heap, heap_bytes;
};

struct vb_device_timestamps {
    uint64_t bits;
    double period_ns;
    bool has_period;
    double query_pair_ns; // between two timestamps with nothing between them
    char distrusted[256]; // why they were not used; empty if they were
};

// The largest cooperative matrix product of a subgroup that the driver lists for a type. A is m x k, and B is
// k x n.
struct vb_device_matrix {
    char type[16]; // of A and B
    uint64_t m, n, k;
};

// The most that the hardware could do at its top clocks, and what that is worked out from. Zero is unknown.
struct vb_device_hardware {
    char architecture[32];
    uint64_t units, lanes; // lanes are the f32 multiply-adds that one unit starts in a clock
    char unit_name[16];    // such as "SM", "CU" or "EU"
    bool dual_issue;       // half of the lanes serve only the instructions that the compiler can pair
    double core_mhz;
    uint64_t bus_bits, transfers; // transfers are those in one cycle of the memory's clock
    double memory_mhz;
    double f32_limit;                              // in FLOP/s
    double bandwidth_limit;                        // in B/s
    char f32_unknown[160], bandwidth_unknown[160]; // why that limit is missing
};

struct vb_device_info {
    char name[512], vendor[128], type[32], driver[512];
    char card[16]; // tells it from other cards of its model; see gpu/card.h. Empty in an older file
    uint64_t vendor_id, device_id, driver_id, driver_version;
    char vulkan[32], loader[32];
    struct vb_string_list layers;
    struct vb_device_limits limits;
    struct vb_string_list features;
    VB_LIST_OF(struct vb_queue_family) queue_families;
    VB_LIST_OF(struct vb_memory_type) memory_types;
    uint64_t memory_bytes; // of its largest device-local heap
    VB_LIST_OF(struct vb_device_matrix) matrices;
    struct vb_device_hardware hardware;
    struct vb_device_sensors sensors;
    struct vb_string_list failed_drivers; // "manifest (reason)", for each that is installed but does not load

    // Only a device that has been opened has these.
    uint64_t queue_family;
    bool has_queue_family;
    char wait[16];
    struct vb_device_timestamps timestamps;

    // Only the list of a machine's devices has these. A result never holds a UUID, which names a machine.
    char uuid[48];
    char pci_address[16];
    char selector[48]; // the value of --device that picks exactly this one
    bool is_default;
    char unusable[128]; // why it cannot be used; empty if it can
};

struct vb_device_list {
    struct vb_device_info *list;
    size_t count;
};

bool vb_device_is_software(const struct vb_device_info *device);
void vb_device_info_free(struct vb_device_info *device);
void vb_device_list_free(struct vb_device_list *devices);
