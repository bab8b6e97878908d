# Drivers that crash or hang, runs that are stopped, and finishing those runs.
foreach(name strikes stops resume slowness)
  vkbench_test_program(${name} vkbench_support)
  vkbench_test(${name} ON lavapipe)
endforeach()
vkbench_test_program(real_crash vkbench_support)
vkbench_test(real_crash ON lavapipe26)
