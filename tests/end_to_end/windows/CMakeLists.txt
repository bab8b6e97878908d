# The other tests need POSIX. under-wine runs this one, and scripts/test-windows runs that.
add_executable(test_windows base_windows.c)
target_link_libraries(test_windows PRIVATE vkbench_core vkbench_warnings)
vkbench_windows_program(test_windows)
