add_library(test_device_support STATIC cases.c running.c)
target_link_libraries(test_device_support PUBLIC vkbench_testing)
target_compile_definitions(test_device_support PUBLIC "SCRATCH_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")

foreach(name faults kernels plans scaling shim tilings tolerances validation)
  vkbench_test_program(${name} test_device_support vkbench_support)
endforeach()

set(computing_drivers lavapipe lavapipe-4 lavapipe-16 lavapipe26 swiftshader)
vkbench_test(kernels ON ${computing_drivers})
vkbench_test(tilings ON ${computing_drivers})
vkbench_test(faults ON lavapipe lavapipe26)
# Only the newer lavapipe has cooperative matrices.
set_tests_properties(device/faults/lavapipe26 PROPERTIES ENVIRONMENT ONLY_BENCH=*/coopmat)
vkbench_test(scaling ON lavapipe)
vkbench_test(validation ON lavapipe)
vkbench_test(shim ON radv-navi31)
vkbench_test(plans)
vkbench_test(tolerances)
