add_library(test_recipes_support STATIC kitchen.c)
target_link_libraries(test_recipes_support PUBLIC vkbench_support vkbench_testing)

foreach(name planning running)
  vkbench_test_program(${name} test_recipes_support)
endforeach()

vkbench_test(planning)
vkbench_test(running ON lavapipe)
