# The report: which runs it shows, what it says, where it goes, and the page in a browser.
add_library(test_report_support STATIC runs.c)
target_link_libraries(test_report_support PUBLIC vkbench_support vkbench_testing)

vkbench_tests(model content output tracking WITH test_report_support)
vkbench_tests(backends conditions escape exports hostile shaders WITH test_result_support)
vkbench_tests(traits)
vkbench_tests(ceilings ON lavapipe)
add_subdirectory(charts)

vkbench_test_program(browser test_report_support)
add_test(NAME report/browser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-chromium $<TARGET_FILE:test_report_browser>)
set_tests_properties(report/browser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS other-drivers)

add_test(NAME report/current COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/current $<TARGET_FILE:vkbench>)
set_tests_properties(report/current PROPERTIES SKIP_RETURN_CODE 77)
