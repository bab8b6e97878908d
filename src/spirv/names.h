// Khronos's names for SPIR-V's numbers. Include this file in place of spirv.h.
#pragma once

#include <spirv/unified1/spirv.h>

// The oldest spirv.h that vkbench supports, which is Debian 12's, lacks the names below. The preprocessor
// cannot test for an enumerator, so these macros also hide the same values in a newer header.
#define SpvOpTypeUntypedPointerKHR 4417
#define SpvOpUntypedVariableKHR 4418
#define SpvOpCooperativeMatrixLoadKHR 4457
#define SpvOpCooperativeMatrixStoreKHR 4458
#define SpvOpCooperativeMatrixMulAddKHR 4459
#define SpvCapabilityFloat8EXT 4212
#define SpvCapabilityFloat8CooperativeMatrixEXT 4213
#define SpvCapabilityUntypedPointersKHR 4473
#define SpvCapabilityBFloat16TypeKHR 5116
#define SpvCapabilityBFloat16DotProductKHR 5117
#define SpvCapabilityBFloat16CooperativeMatrixKHR 5118
#define SpvCapabilityCooperativeVectorNV 5394
#define SpvCapabilityAtomicFloat16VectorNV 5404
#define SpvCapabilityCooperativeMatrixReductionsNV 5430
#define SpvCapabilityCooperativeMatrixConversionsNV 5431
#define SpvCapabilityCooperativeMatrixPerElementOperationsNV 5432
#define SpvCapabilityCooperativeMatrixTensorAddressingNV 5433
#define SpvCapabilityCooperativeMatrixBlockLoadsNV 5434
#define SpvCapabilityTensorAddressingNV 5439
#define SpvCapabilityCooperativeMatrixKHR 6022
#define SpvCapabilityReplicatedCompositesEXT 6024
#define SpvCapabilityFloatControls2 6029
