# Two live sides, and a run on every device.
foreach(name pairs environment rechecks)
  vkbench_test_program(${name})
  vkbench_test(${name})
endforeach()

foreach(name command rounds every_device)
  vkbench_test_program(${name} vkbench_support)
  vkbench_test(${name} ON lavapipe)
endforeach()
