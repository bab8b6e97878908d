# Extreme values, unusual surroundings, and properties that hold for any input.
foreach(name extremes properties round_trips surroundings)
  vkbench_test_program(${name} test_device_support vkbench_support)
endforeach()
vkbench_test(extremes ON lavapipe)
vkbench_test(properties)
vkbench_test(round_trips)
vkbench_test(surroundings ON lavapipe)

target_sources(test_inputs_properties PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/options.c ${PROJECT_SOURCE_DIR}/src/cli/table.c)

add_executable(soak ${PROJECT_SOURCE_DIR}/tools/soak.c)
target_compile_definitions(soak PRIVATE _GNU_SOURCE)
target_link_libraries(soak PRIVATE vkbench::static vkbench_warnings)
