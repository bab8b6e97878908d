# Clocks that are wrong or that change, and outputs that are damaged late.
foreach(name stamps damage drift warm_up)
  vkbench_test_program(${name} vkbench_support)
  vkbench_test(${name} ON lavapipe)
endforeach()
