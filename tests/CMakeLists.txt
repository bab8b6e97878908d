# docs/testing.md says what each folder tests, and on which drivers.
find_path(CMOCKA_INCLUDE cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY OR NOT CMOCKA_INCLUDE)
  message(STATUS "cmocka was not found, so the tests are not built (Debian: libcmocka-dev)")
  return()
endif()

add_library(vkbench_testing INTERFACE)
target_include_directories(vkbench_testing INTERFACE . ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(vkbench_testing SYSTEM INTERFACE ${CMOCKA_INCLUDE})
target_compile_definitions(vkbench_testing INTERFACE _GNU_SOURCE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
                                                     "VKBENCH_PATH=\"$<TARGET_FILE:vkbench>\""
                                                     "LAYER_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/layer\"")
target_link_libraries(vkbench_testing INTERFACE vkbench_core vkbench_warnings ${CMOCKA_LIBRARY})

# Helpers for tests that run the executable, write files or load the validation layer.
add_library(vkbench_support STATIC program.c scratch.c validation.c)
target_link_libraries(vkbench_support PUBLIC vkbench_testing PRIVATE util)

# vkbench_test_program(NAME [LIBRARY...]) builds test_<folder>_NAME from NAME.c.
function(vkbench_test_program name)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  string(MAKE_C_IDENTIFIER test_${path} program)
  add_executable(${program} ${name}.c)
  target_link_libraries(${program} PRIVATE ${ARGN} vkbench_support)
  add_dependencies(${program} vkbench vkbench_test_layer)
endfunction()

# vkbench_tests(NAME... [WITH LIBRARY...] [ON DRIVER...]) builds each of those programs, and runs it once, or
# on each of these drivers of tests/on-driver.
function(vkbench_tests)
  cmake_parse_arguments(PARSE_ARGV 0 tests "" "" "WITH;ON")
  foreach(name ${tests_UNPARSED_ARGUMENTS})
    vkbench_test_program(${name} ${tests_WITH})
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    string(MAKE_C_IDENTIFIER test_${path} program)
    if(NOT tests_ON)
      add_test(NAME ${path} COMMAND ${program})
    endif()
    foreach(driver ${tests_ON})
      add_test(NAME ${path}/${driver} COMMAND ${PROJECT_SOURCE_DIR}/tests/on-driver ${driver} $<TARGET_FILE:${program}>)
      set_tests_properties(${path}/${driver} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS device)
      if(NOT driver STREQUAL lavapipe)
        set_tests_properties(${path}/${driver} PROPERTIES LABELS "device;other-drivers")
      endif()
    endforeach()
  endforeach()
endfunction()

add_subdirectory(${PROJECT_SOURCE_DIR}/tools/layer layer)
foreach(folder api base benches cli compare custom findings gpu harness plan report result runner sensors spirv end_to_end)
  add_subdirectory(${folder})
endforeach()
