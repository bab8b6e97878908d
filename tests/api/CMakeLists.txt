# The library, through its public header alone.
vkbench_tests(stored)
vkbench_tests(running ON lavapipe)

# Sanitizers add variables of their own to every object.
if(CMAKE_OBJDUMP AND NOT VKBENCH_SANITIZE)
  add_test(NAME api/variables
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/variables ${CMAKE_OBJDUMP} $<TARGET_FILE:vkbench_core>)
endif()
