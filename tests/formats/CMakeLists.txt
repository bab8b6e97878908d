# Result files in, and exports out. These need no device.
add_library(vkbench_samples STATIC samples.c)
target_link_libraries(vkbench_samples PUBLIC vkbench_support PRIVATE vkbench_testing)

foreach(name collection escape exports files hostile)
  vkbench_test_program(${name} vkbench_samples)
  vkbench_test(${name})
endforeach()
