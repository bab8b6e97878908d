# A Vulkan layer that plants faults, and the tests of where they show. under.h says how to run under it.
find_package(Threads REQUIRED)
file(GLOB modules CONFIGURE_DEPENDS modules/*.c)
add_library(vkbench_test_layer MODULE chain.c hooks.c gate.c ${modules})
set_target_properties(vkbench_test_layer PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(vkbench_test_layer PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_include_directories(vkbench_test_layer SYSTEM PRIVATE ${VULKAN_INCLUDE})
target_compile_definitions(vkbench_test_layer PRIVATE _GNU_SOURCE VK_NO_PROTOTYPES)
target_link_libraries(vkbench_test_layer PRIVATE vkbench_warnings Threads::Threads ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT manifest.json INPUT manifest.json.in)

vkbench_test_program(delays vkbench_support)
vkbench_test(delays ON lavapipe)
