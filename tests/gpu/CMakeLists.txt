vkbench_tests(drivers hardware vendors)

# The limits, from a driver's and a kernel's answers to what is printed.
vkbench_tests(limits ON radv-navi31)

# Vulkan calls that fail, and devices that offer no more than the specification's minimum limits.
vkbench_tests(failures ON lavapipe lavapipe26 radv-navi31)
vkbench_tests(minimum_limits WITH test_benches_support ON lavapipe)

# Several queues, from the test layer.
vkbench_tests(queues WITH test_benches_support ON lavapipe)

# AMD's and Intel's compilers. tests/on-driver preloads the shim into Intel's driver.
set(intel_chips anv-tigerlake anv-arc anv-battlemage)
vkbench_tests(chips WITH test_benches_support ON radv-polaris10 radv-vega10 radv-navi21 radv-navi31 ${intel_chips})
foreach(chip ${intel_chips})
  set_tests_properties(gpu/chips/${chip} PROPERTIES ENVIRONMENT INTEL_SHIM=${CMAKE_CURRENT_BINARY_DIR}/libintel_shim.so)
endforeach()
find_path(LIBDRM_INCLUDE i915_drm.h PATH_SUFFIXES libdrm)
if(LIBDRM_INCLUDE)
  add_library(intel_shim MODULE intel_shim.c)
  target_include_directories(intel_shim SYSTEM PRIVATE ${LIBDRM_INCLUDE})
  target_compile_definitions(intel_shim PRIVATE _GNU_SOURCE)
  target_link_libraries(intel_shim PRIVATE vkbench_warnings Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(test_gpu_chips intel_shim)
endif()
vkbench_tests(cards)
