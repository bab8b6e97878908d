# From flags and manifests to shader jobs. These need glslang, but no device.
add_executable(test_custom main.c flags.c manifests.c scalars.c expressions.c parameters.c)
target_link_libraries(test_custom PRIVATE vkbench_support)
add_test(NAME custom/load COMMAND test_custom)
vkbench_tests(contents)
