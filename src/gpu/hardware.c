#include "gpu/hardware.h"

#include "plan/caps.h"

// amdgpu's families. One that is not here gets no limit, because a new architecture may have other lanes.
static const struct amd_architecture {
    uint32_t family;
    uint32_t below_revision; // the row is only for earlier revisions; 0 for all
    const char *name;
    bool dual_issue; // a CU has 64 lanes, and with this each can start two multiply-adds in a clock
} amd_architectures[] = {
    {110, 0, "GCN 1"},          {120, 0, "GCN 2"},     {125, 0, "GCN 2"},        {130, 0x50, "GCN 3"},
    {130, 0, "GCN 4"},          {135, 0, "GCN 3"},     {141, 0x32, "GCN 5"}, // the later revisions are CDNA
    {142, 0, "GCN 5"},          {143, 0x28, "RDNA 1"}, {143, 0x50, "RDNA 2"},    {144, 0, "RDNA 2"},
    {145, 0, "RDNA 3", true},   {146, 0, "RDNA 2"},    {148, 0, "RDNA 3", true}, {149, 0, "RDNA 2"},
    {150, 0, "RDNA 3.5", true}, {151, 0, "RDNA 2"},    {152, 0, "RDNA 4", true},
};

static const struct amd_architecture *find_amd_architecture(const struct vb_drm_chip *chip) {
    for (size_t i = 0; i < VB_COUNT(amd_architectures); i++) {
        const struct amd_architecture *row = &amd_architectures[i];
        if (row->family == chip->family && (!row->below_revision || chip->revision < row->below_revision))
            return row;
    }
    return NULL;
}

// Returns the transfers in one cycle of the clock that amdgpu reports, or 0 for an unknown kind of memory.
static uint64_t amd_transfers(uint32_t vram_type) {
    enum { GDDR5 = 5, HBM = 6, DDR3 = 7, GDDR6 = 9 };
    switch (vram_type) {
    case HBM:
    case DDR3:
        return 2;
    case GDDR5:
        return 4;
    case GDDR6:
        return 16;
    default:
        return 0;
    }
}

static void describe_amd(struct vb_device_hardware *hardware, const struct vb_drm_chip *chip) {
    const struct amd_architecture *architecture = find_amd_architecture(chip);
    if (architecture) {
        VB_COPY(hardware->architecture, architecture->name);
        hardware->dual_issue = architecture->dual_issue;
        hardware->lanes = architecture->dual_issue ? 128 : 64;
    }
    hardware->core_mhz = chip->top_core_mhz;
    hardware->bus_bits = chip->bus_bits;
    hardware->memory_mhz = chip->top_memory_mhz;
    hardware->transfers = amd_transfers(chip->vram_type);
}

static const char *name_unit(uint64_t vendor) {
    switch (vendor) {
    case VB_VENDOR_NVIDIA:
        return "SM";
    case VB_VENDOR_AMD:
        return "CU";
    case VB_VENDOR_INTEL:
        return "EU";
    default:
        return "core";
    }
}

void vb_hardware_describe(struct vb_device_info *info, const struct vb_drm_chip *chip, uint32_t fma_rate) {
    struct vb_device_hardware *hardware = &info->hardware;
    *hardware = (struct vb_device_hardware){.units = info->limits.compute_units, .lanes = fma_rate};
    if (!hardware->units)
        hardware->units = chip->units;
    if (hardware->units)
        VB_COPY(hardware->unit_name, name_unit(info->vendor_id));
    if (chip->driver == VB_DRM_AMDGPU)
        describe_amd(hardware, chip);
    else if (chip->driver == VB_DRM_XE)
        hardware->lanes = chip->simd_width;
    else if (chip->driver == VB_DRM_I915)
        hardware->lanes = 8; // the chips with wider EUs are driven by xe
    vb_hardware_complete(info);
}

static void add_nvml_facts(struct vb_device_hardware *hardware, const struct vb_device_sensors *sensors) {
    // NVML counts the whole chip's lanes. If Vulkan sees only a part of it, they fit no SM that exists.
    static const uint64_t sm_lanes[] = {64, 128, 192};
    for (size_t i = 0; i < VB_COUNT(sm_lanes); i++)
        if (hardware->units && sensors->cores == hardware->units * sm_lanes[i])
            hardware->lanes = sm_lanes[i];
    hardware->bus_bits = sensors->bus_bits;
    hardware->memory_mhz = sensors->top_memory_mhz;
    hardware->transfers = 2; // NVML's clock is half the data rate, for every kind of memory
}

static bool is_clock(double mhz) {
    return mhz >= 100 && mhz <= 50000;
}

// These two return why a limit is unknown, or "" if it can be worked out.
static const char *f32_obstacle(const struct vb_device_info *info) {
    const struct vb_device_hardware *hardware = &info->hardware;
    if (vb_device_is_software(info))
        return "it is a software device";
    if (!hardware->units)
        return "the driver does not count its compute units";
    if (!hardware->lanes)
        return "the lanes of a compute unit are not known for this architecture and driver";
    if (!is_clock(hardware->core_mhz))
        return "its top core clock is not known";
    return "";
}

static const char *bandwidth_obstacle(const struct vb_device_info *info) {
    const struct vb_device_hardware *hardware = &info->hardware;
    if (vb_device_is_software(info))
        return "it is a software device";
    if (!strcmp(info->type, vb_device_type_names[VB_INTEGRATED]))
        return "it shares the system's memory";
    if (hardware->bus_bits < 32 || hardware->bus_bits > 32768)
        return "the width of its memory bus is not known";
    if (!hardware->transfers)
        return "its kind of memory is not known";
    if (!is_clock(hardware->memory_mhz))
        return "its top memory clock is not known";
    return "";
}

void vb_hardware_complete(struct vb_device_info *info) {
    struct vb_device_hardware *hardware = &info->hardware;
    if (!strcmp(info->sensors.source, "nvml"))
        add_nvml_facts(hardware, &info->sensors);
    hardware->core_mhz = VB_MAX(hardware->core_mhz, info->sensors.top_core_mhz);

    VB_COPY(hardware->f32_unknown, f32_obstacle(info));
    double flop_per_clock = (double)(hardware->units * hardware->lanes) * 2;
    hardware->f32_limit = hardware->f32_unknown[0] ? 0 : flop_per_clock * hardware->core_mhz * 1e6;

    VB_COPY(hardware->bandwidth_unknown, bandwidth_obstacle(info));
    double bytes_per_clock = (double)(hardware->bus_bits * hardware->transfers) / 8;
    hardware->bandwidth_limit =
        hardware->bandwidth_unknown[0] ? 0 : bytes_per_clock * hardware->memory_mhz * 1e6;
}
