# The structure of the sources.
vkbench_tests(layers)

# Extreme values, unusual surroundings, and properties that hold for any input.
vkbench_tests(extremes surroundings WITH test_benches_support ON lavapipe)
vkbench_tests(properties WITH test_benches_support)
target_sources(test_end_to_end_properties PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/options.c ${PROJECT_SOURCE_DIR}/src/cli/table.c)

add_executable(soak ${PROJECT_SOURCE_DIR}/tools/soak.c)
target_compile_definitions(soak PRIVATE _GNU_SOURCE)
target_link_libraries(soak PRIVATE vkbench::static vkbench_warnings)

add_subdirectory(gpu_path)
add_subdirectory(install)
add_subdirectory(released)
