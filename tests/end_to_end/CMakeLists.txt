# The structure of the sources.
add_library(test_sources STATIC sources.c)
target_link_libraries(test_sources PUBLIC vkbench_testing)
vkbench_tests(layers names WITH test_sources)
add_test(NAME end_to_end/folders COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/folders)
if(CMAKE_NM)
  add_test(NAME end_to_end/circles
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/circles ${CMAKE_NM} $<TARGET_OBJECTS:vkbench_objects> $<TARGET_OBJECTS:vkbench>
           COMMAND_EXPAND_LISTS)
endif()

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
