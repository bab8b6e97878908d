# scripts/test-gpu-path runs this on the stand-in for a GPU.
vkbench_test_program(execute)
vkbench_test_program(host_work test_benches_support)
add_test(NAME end_to_end/gpu_path/targets COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/targets $<TARGET_FILE:vkbench>)
