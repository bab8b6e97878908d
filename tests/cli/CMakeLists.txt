# The executable, as its users meet it.
foreach(name usage devices result output terminal caches supervision)
  vkbench_test_program(${name} vkbench_support)
  vkbench_test(${name} ON lavapipe)
endforeach()

if(JANSSON_LIBRARY MATCHES "\\.a$")
  target_compile_definitions(test_cli_devices PRIVATE STATIC_JANSSON)
endif()
