#include "plan/caps.h"

const char *const vb_feature_names[] = {
    [VB_STORAGE_16] = "storageBuffer16BitAccess",
    [VB_FLOAT_64] = "shaderFloat64",
    [VB_INT_64] = "shaderInt64",
    [VB_SUBGROUP_BALLOT] = "subgroup ballots",
    [VB_SUBGROUP_SHUFFLE] = "subgroup shuffles",
    [VB_SUBGROUP_ARITHMETIC] = "subgroup arithmetic",
    [VB_SUBGROUP_EXTENDED_TYPES] = "shaderSubgroupExtendedTypes",
    [VB_SUBGROUP_SIZE_CONTROL] = "subgroupSizeControl",
    [VB_FULL_SUBGROUPS] = "computeFullSubgroups",
    [VB_BUFFER_ATOMIC_U64] = "shaderBufferInt64Atomics",
    [VB_BUFFER_ATOMIC_F32] = "shaderBufferFloat32Atomics",
    [VB_BUFFER_ATOMIC_F32_ADD] = "shaderBufferFloat32AtomicAdd",
    [VB_BUFFER_ATOMIC_F32_MIN] = "shaderBufferFloat32AtomicMinMax",
    [VB_BUFFER_ATOMIC_F64_ADD] = "shaderBufferFloat64AtomicAdd",
    [VB_SHARED_ATOMIC_U64] = "shaderSharedInt64Atomics",
    [VB_SHARED_ATOMIC_F32] = "shaderSharedFloat32Atomics",
    [VB_SHARED_ATOMIC_F32_ADD] = "shaderSharedFloat32AtomicAdd",
    [VB_SHARED_ATOMIC_F32_MIN] = "shaderSharedFloat32AtomicMinMax",
    [VB_FLOAT_16] = "shaderFloat16",
    [VB_INTEGER_DOT] = "shaderIntegerDotProduct",
    [VB_SUBGROUP_CLOCK] = "shaderSubgroupClock",
    [VB_DEVICE_CLOCK] = "shaderDeviceClock",
    [VB_TIMELINE_SEMAPHORE] = "timelineSemaphore",
    [VB_CALIBRATED_TIMESTAMPS] = "calibrated timestamps",
    [VB_EXECUTABLE_INFO] = "pipelineExecutableInfo",
    [VB_STORAGE_8] = "storageBuffer8BitAccess",
    [VB_INT_8] = "shaderInt8",
};

const char *const vb_device_type_names[] = {"discrete", "integrated", "virtual", "other", "software"};
