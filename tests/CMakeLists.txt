# docs/testing.md says what each folder tests, and on which drivers.
find_path(CMOCKA_INCLUDE cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY OR NOT CMOCKA_INCLUDE)
  message(STATUS "cmocka was not found, so the tests are not built (Debian: libcmocka-dev)")
  return()
endif()

add_library(vkbench_testing INTERFACE)
target_include_directories(vkbench_testing INTERFACE .)
target_include_directories(vkbench_testing SYSTEM INTERFACE ${CMOCKA_INCLUDE})
target_compile_definitions(vkbench_testing INTERFACE _GNU_SOURCE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
                                                     "VKBENCH_PATH=\"$<TARGET_FILE:vkbench>\""
                                                     "LAYER_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/layer\"")
target_link_libraries(vkbench_testing INTERFACE vkbench_core vkbench_warnings ${CMOCKA_LIBRARY})

# vkbench_test_program(NAME [LIBRARY...]) builds test_<folder>_NAME from NAME.c.
function(vkbench_test_program name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  add_executable(test_${folder}_${name} ${name}.c)
  target_link_libraries(test_${folder}_${name} PRIVATE ${ARGN} vkbench_testing)
  add_dependencies(test_${folder}_${name} vkbench vkbench_test_layer)
endfunction()

# vkbench_test(NAME [ON DRIVER...]) runs that program: once, or on each of these drivers of tests/on-driver.
function(vkbench_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" ON)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  if(NOT test_ON)
    add_test(NAME ${folder}/${name} COMMAND test_${folder}_${name})
  endif()
  foreach(driver ${test_ON})
    set(test ${folder}/${name}/${driver})
    add_test(NAME ${test} COMMAND ${PROJECT_SOURCE_DIR}/tests/on-driver ${driver} $<TARGET_FILE:test_${folder}_${name}>)
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    if(NOT driver STREQUAL lavapipe)
      set_tests_properties(${test} PROPERTIES LABELS other-drivers)
    endif()
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(device)
add_subdirectory(cli)
add_subdirectory(layer)
add_subdirectory(families)
add_subdirectory(findings)
