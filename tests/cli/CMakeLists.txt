# The executable, as its users meet it.
vkbench_tests(usage devices result output terminal caches supervision ab every_device tune shader variants ON lavapipe)
vkbench_tests(inspect WITH test_benches_support ON lavapipe radv-navi31)
vkbench_tests(summary WITH vkbench_support ON lavapipe)
vkbench_tests(ab_shaders strict bisect workflows ON lavapipe)
vkbench_tests(ranking)
vkbench_tests(data files ON lavapipe)
target_compile_definitions(test_cli_shader PRIVATE "GLSLANG_PATH=\"${GLSLANG}\"")

if(JANSSON_LIBRARY MATCHES "\\.a$")
  target_compile_definitions(test_cli_devices PRIVATE STATIC_JANSSON)
endif()

vkbench_tests(advice bounds ON lavapipe)
vkbench_tests(matrix_bounds ON lavapipe26)
target_compile_definitions(test_cli_advice PRIVATE "GLSLANG_PATH=\"${GLSLANG}\"")
