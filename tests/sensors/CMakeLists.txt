# Its name is not that of the real library, so only VKBENCH_STAND_IN_NVML can lead to it.
add_library(stand_in_nvml MODULE stand_in_nvml.c)
target_compile_definitions(stand_in_nvml PRIVATE _GNU_SOURCE)

add_library(test_sensors_support INTERFACE)
target_compile_definitions(test_sensors_support INTERFACE "STAND_IN_NVML=\"$<TARGET_FILE:stand_in_nvml>\"")
add_dependencies(test_sensors_support stand_in_nvml)

vkbench_tests(sources meter WITH test_sensors_support)
vkbench_tests(runs WITH test_sensors_support ON lavapipe)
