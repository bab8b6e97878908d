# scripts/test-gpu-path runs this on the stand-in for a GPU. The files in stand_in/ are built with Mesa.
vkbench_test_program(execute)
vkbench_test_program(host_work test_device_support)
add_test(NAME gpu_path/targets COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/targets)
