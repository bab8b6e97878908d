# Installing, as a user does it. The scripts make a build of their own, so the sanitizers would see nothing.
if(VKBENCH_SANITIZE)
  return()
endif()

set(on_lavapipe ${PROJECT_SOURCE_DIR}/tests/on-driver lavapipe)
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
add_test(NAME end_to_end/install/git COMMAND ${on_lavapipe} ${CMAKE_CURRENT_SOURCE_DIR}/from-git ${packages} ${VKBENCH_WERROR})
add_test(NAME end_to_end/install/package COMMAND ${on_lavapipe} ${CMAKE_CURRENT_SOURCE_DIR}/from-package ${packages})
set_tests_properties(end_to_end/install/git PROPERTIES FIXTURES_SETUP packages COST 100)
set_tests_properties(end_to_end/install/package PROPERTIES FIXTURES_REQUIRED packages)

add_test(NAME end_to_end/install/manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual $<TARGET_FILE:vkbench> ${PROJECT_BINARY_DIR}/manual)
add_test(NAME end_to_end/install/subproject COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/subproject)
set_tests_properties(end_to_end/install/git end_to_end/install/package end_to_end/install/manual end_to_end/install/subproject
                     PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
