# What holds for every kernel. families/ has what is particular to each.
add_library(test_benches_support STATIC cases.c running.c)
target_link_libraries(test_benches_support PUBLIC vkbench_testing)
set(VKBENCH_TEST_CACHES ${CMAKE_CURRENT_BINARY_DIR} CACHE PATH "Where the tests' drivers keep compiled shaders")
target_compile_definitions(test_benches_support PRIVATE "CACHES_DIR=\"${VKBENCH_TEST_CACHES}\"")

vkbench_tests(plans tolerances WITH test_benches_support)
vkbench_tests(kernels tilings WITH test_benches_support ON lavapipe lavapipe-4 lavapipe-16 lavapipe26 swiftshader)
vkbench_tests(faults WITH test_benches_support ON lavapipe lavapipe26)
# Only the newer lavapipe has cooperative matrices.
set_tests_properties(benches/faults/lavapipe26 PROPERTIES ENVIRONMENT ONLY_BENCH=*/coopmat)
vkbench_tests(scaling validation WITH test_benches_support ON lavapipe)
vkbench_tests(coop_validation WITH test_benches_support ON lavapipe26)
vkbench_tests(shim WITH test_benches_support ON radv-navi31)
add_subdirectory(families)
