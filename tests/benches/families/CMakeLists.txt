# One program a family, for what the generic device tests cannot know.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(TRANSFORM programs REPLACE "\\.c$" "")
list(REMOVE_ITEM programs startup_queues)
vkbench_tests(${programs} WITH test_benches_support ON lavapipe)
vkbench_tests(startup_queues WITH test_benches_support ON lavapipe swiftshader)
