# For tests that run the executable: vkbench_test_program(NAME vkbench_support).
add_library(vkbench_support STATIC program.c scratch.c validation.c)
target_link_libraries(vkbench_support PUBLIC vkbench_testing PRIVATE util)
