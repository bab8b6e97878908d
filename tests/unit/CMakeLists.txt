# These need no device.
foreach(name drivers layers match predict result_read result_write select stamps stats store text)
  vkbench_test_program(${name})
  vkbench_test(${name})
endforeach()
