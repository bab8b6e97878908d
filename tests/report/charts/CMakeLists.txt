# The SVG charts, on constructed results whose picture is known.
add_library(test_charts_support STATIC drawn.c)
target_link_libraries(test_charts_support PUBLIC test_findings_support)

vkbench_tests(scales geometry history hostile variants WITH test_charts_support)
