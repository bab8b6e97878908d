# Comparisons of constructed runs, whose answers are known.
add_library(test_compare_support STATIC sides.c)
target_link_libraries(test_compare_support PUBLIC vkbench_support vkbench_testing)

vkbench_tests(exact rules outputs differences paired sequential command WITH test_compare_support)
vkbench_tests(gate formats WITH test_compare_support)
