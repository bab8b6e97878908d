# A user's own shaders, through the executable.
foreach(name command variants)
  vkbench_test_program(${name} vkbench_support)
  vkbench_test(${name} ON lavapipe)
endforeach()
target_compile_definitions(test_shader_command PRIVATE "GLSLANG_PATH=\"${GLSLANG}\"")

vkbench_test_program(ranking vkbench_support)
vkbench_test(ranking)
