add_library(test_plan_support STATIC fixtures.c)
target_link_libraries(test_plan_support PUBLIC vkbench_support)

vkbench_tests(shader_jobs WITH test_plan_support)
vkbench_tests(halves WITH test_benches_support)
