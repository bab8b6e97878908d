cmake_minimum_required(VERSION 3.20)
project(vkbench VERSION 0.1.0 DESCRIPTION "Verified Vulkan compute microbenchmarks" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(VKBENCH_TESTS "Build the tests, if cmocka is installed" ${top_level})
option(VKBENCH_REMEMBER_GLSLANG "Let `vkbench shader` use the build's glslang. Turn it off for a package" ON)
option(VKBENCH_WERROR "Treat warnings as errors" OFF)
option(VKBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(VKBENCH_TOOLCHAIN "" CACHE PATH "A prefix whose glslang and Vulkan headers are used before the system's")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# One compilation serves the executable and both libraries.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The host's references and statistics must round alike on every processor. Clang would fuse a multiply and an add
# wherever there is an instruction for it, as on Arm. GCC does not in ISO C.
add_compile_options($<$<C_COMPILER_ID:Clang>:-ffp-contract=off>)

if(VKBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(WIN32)
  include(cmake/Windows.cmake)
endif()
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Shaders.cmake)
find_package(Threads REQUIRED)

# Initialisers that name the first fields by position and leave the rest zero are this project's style.
add_library(vkbench_warnings INTERFACE)
if(NOT MSVC)
  target_compile_options(vkbench_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
    -Wundef -Wcast-qual -Wno-missing-field-initializers $<$<BOOL:${VKBENCH_WERROR}>:-Werror>)
endif()
if(MINGW)
  # Its isnan and isfinite trip this for every double.
  target_compile_options(vkbench_warnings INTERFACE -Wno-float-conversion)
endif()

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
if(WIN32)
  list(FILTER core_sources EXCLUDE REGEX "_posix\\.c$")
else()
  list(FILTER core_sources EXCLUDE REGEX "_windows\\.c$")
endif()
vkbench_compile_shaders(shader_sources)
vkbench_embed(core_sources vb_html_style src/report/document/page.css)
vkbench_embed(core_sources vb_html_script src/report/document/page.js)

# The device is held against these loops, so a slow build of them would flatter it.
if(NOT MSVC)
  set_source_files_properties(src/benches/offload/loops.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")
endif()
if(VKBENCH_REMEMBER_GLSLANG AND NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(src/custom/compile.c PROPERTIES COMPILE_DEFINITIONS "VB_BUILD_GLSLANG=\"${GLSLANG}\"")
endif()

set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
if(UNIX)
  list(APPEND system_libraries m)
endif()

add_library(vkbench_objects OBJECT ${core_sources} ${shader_sources} ${build_info} ${volk_source})
add_dependencies(vkbench_objects vkbench_build_info)
set_target_properties(vkbench_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(vkbench_objects PUBLIC include src .)
target_include_directories(vkbench_objects SYSTEM PUBLIC ${VULKAN_INCLUDE} ${SPIRV_INCLUDE} ${VOLK_INCLUDE} ${JANSSON_INCLUDE})
target_compile_definitions(vkbench_objects PRIVATE _GNU_SOURCE VKBENCH_BUILD)
target_link_libraries(vkbench_objects PRIVATE Threads::Threads vkbench_warnings)

# With its vb_ symbols, for the executable and the tests. It is not installed.
add_library(vkbench_core STATIC)
target_link_libraries(vkbench_core PUBLIC vkbench_objects ${JANSSON_LIBRARY} ${system_libraries})

add_executable(vkbench ${cli_sources})
target_link_libraries(vkbench PRIVATE vkbench_core vkbench_warnings)
if(WIN32)
  vkbench_windows_program(vkbench)
endif()

include(cmake/Libraries.cmake)
include(cmake/Install.cmake)
if(top_level)
  include(cmake/Package.cmake)
endif()

if(VKBENCH_TESTS AND WIN32)
  add_subdirectory(tests/end_to_end/windows)
elseif(VKBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
