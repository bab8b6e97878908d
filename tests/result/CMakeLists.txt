# Result files, read and written. These need no device.
add_library(test_result_support STATIC samples.c)
target_link_libraries(test_result_support PUBLIC vkbench_support)

vkbench_tests(read write store collection files schema id ceiling memory limits published WITH test_result_support)
vkbench_tests(round_trips WITH test_benches_support)
