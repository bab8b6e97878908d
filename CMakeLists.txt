cmake_minimum_required(VERSION 3.20)
project(vkbench VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(VKBENCH_TESTS "Build the tests, if cmocka is installed" ON)
option(VKBENCH_WERROR "Treat warnings as errors" OFF)
option(VKBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(VKBENCH_TOOLCHAIN "" CACHE PATH "A prefix whose glslang and Vulkan headers are used before the system's")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(VKBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Shaders.cmake)
find_package(Threads REQUIRED)

# Initialisers that name the first fields by position and leave the rest zero are this project's style.
add_library(vkbench_warnings INTERFACE)
target_compile_options(vkbench_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
  -Wundef -Wcast-qual -Wno-missing-field-initializers $<$<BOOL:${VKBENCH_WERROR}>:-Werror>)

set(build_info ${PROJECT_BINARY_DIR}/generated/build.c)
add_custom_target(vkbench_build_info
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${build_info} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DTYPE=$<CONFIG>$<$<BOOL:${VKBENCH_SANITIZE}>:+sanitizers>"
          "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" -DGLSLANG=${GLSLANG_VERSION}
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake
  BYPRODUCTS ${build_info} VERBATIM)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM core_sources ${cli_sources})
vkbench_compile_shaders(shader_sources)
vkbench_embed(core_sources vb_html_style src/report/html/page.css)
vkbench_embed(core_sources vb_html_script src/report/html/page.js)

# The device is held against these loops, so a slow build of them would flatter it.
set_source_files_properties(src/benches/offload/loops.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")

add_library(vkbench_core STATIC ${core_sources} ${shader_sources} ${build_info})
add_dependencies(vkbench_core vkbench_build_info)
target_include_directories(vkbench_core PUBLIC include src .)
target_compile_definitions(vkbench_core PRIVATE _GNU_SOURCE)
target_link_libraries(vkbench_core PUBLIC vkbench_volk vkbench_jansson Threads::Threads m PRIVATE vkbench_warnings)

add_executable(vkbench ${cli_sources})
target_link_libraries(vkbench PRIVATE vkbench_core vkbench_warnings)
install(TARGETS vkbench)

if(VKBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
