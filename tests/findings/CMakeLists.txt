# Each derivation, on constructed results whose answer is known.
add_library(test_findings_support STATIC constructed.c)
target_link_libraries(test_findings_support PUBLIC vkbench_testing)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(TRANSFORM programs REPLACE "\\.c$" "")
list(REMOVE_ITEM programs constructed overview)
vkbench_tests(${programs} WITH test_findings_support)
vkbench_tests(overview WITH test_report_support)
