# One program a family, for what the generic device tests cannot know.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(TRANSFORM programs REPLACE "\\.c$" "")
foreach(name ${programs})
  vkbench_test_program(${name} test_device_support vkbench_support)
  vkbench_test(${name} ON lavapipe)
endforeach()
vkbench_test(startup_queues ON swiftshader)
