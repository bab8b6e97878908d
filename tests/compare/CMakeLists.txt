# Comparisons of constructed runs, whose answers are known.
add_library(test_compare_support STATIC sides.c)
target_link_libraries(test_compare_support PUBLIC vkbench_support vkbench_testing)

foreach(name exact rules differences command)
  vkbench_test_program(${name} test_compare_support)
  vkbench_test(${name})
endforeach()
