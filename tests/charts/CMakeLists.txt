# The SVG charts, on constructed results whose picture is known.
add_library(test_charts_support STATIC drawn.c)
target_link_libraries(test_charts_support PUBLIC test_findings_support)

foreach(name scales geometry history hostile)
  vkbench_test_program(${name} test_charts_support)
  vkbench_test(${name})
endforeach()
