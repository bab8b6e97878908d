# What release e776258 wrote and answered. `record` says how the data was made.
vkbench_tests(answers ON lavapipe)
# On the second driver, the tuning and the pipeline cache must be set aside.
vkbench_tests(files ON lavapipe lavapipe26)

# One program, built on the released header and on today's.
foreach(header released current)
  add_executable(program_on_${header}_header program.c)
  target_link_libraries(program_on_${header}_header PRIVATE vkbench::vkbench vkbench_warnings)
  string(TOUPPER ${header} name)
  target_compile_definitions(test_end_to_end_released_answers
                             PRIVATE "ON_${name}_HEADER=\"$<TARGET_FILE:program_on_${header}_header>\"")
  add_dependencies(test_end_to_end_released_answers program_on_${header}_header)
endforeach()
target_include_directories(program_on_released_header BEFORE PRIVATE include)
