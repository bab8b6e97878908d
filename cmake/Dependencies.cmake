# Finds glslang, the Vulkan and SPIR-V headers, volk and Jansson. The loader is opened at run time, not linked.

function(vkbench_need variable what package)
  if(NOT ${variable})
    message(FATAL_ERROR "${what} was not found. On Debian and Ubuntu, install ${package}, or use scripts/run.")
  endif()
endfunction()

set(prefixes ${VKBENCH_TOOLCHAIN} $ENV{VULKAN_SDK})

find_program(GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR HINTS ${prefixes} PATH_SUFFIXES bin)
vkbench_need(GLSLANG glslang glslang-tools)
execute_process(COMMAND ${GLSLANG} --version OUTPUT_VARIABLE GLSLANG_VERSION)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" GLSLANG_VERSION "${GLSLANG_VERSION}")

find_path(VULKAN_INCLUDE vulkan/vulkan.h HINTS ${prefixes} PATH_SUFFIXES include)
vkbench_need(VULKAN_INCLUDE vulkan/vulkan.h libvulkan-dev)

find_path(SPIRV_INCLUDE spirv/unified1/spirv.h HINTS ${prefixes} PATH_SUFFIXES include)
vkbench_need(SPIRV_INCLUDE spirv/unified1/spirv.h spirv-headers)

# volk.h includes volk.c under VOLK_IMPLEMENTATION, which works however a distribution packages the two.
find_path(VOLK_INCLUDE volk.c HINTS ${prefixes} PATH_SUFFIXES include volk include/volk)
vkbench_need(VOLK_INCLUDE "volk (the Vulkan meta-loader)" libvulkan-volk-dev)
set(volk_source ${PROJECT_BINARY_DIR}/generated/volk_implementation.c)
file(CONFIGURE OUTPUT ${volk_source} CONTENT "#define VOLK_IMPLEMENTATION\n#include <volk.h>\n")
if(NOT MSVC)
  set_source_files_properties(${volk_source} PROPERTIES COMPILE_OPTIONS -w)
endif()

# The archive keeps the executable one file. Debian's cannot go into a shared library, which so takes the other.
find_path(JANSSON_INCLUDE jansson.h)
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson)
find_library(JANSSON_SHARED_LIBRARY jansson)
vkbench_need(JANSSON_LIBRARY Jansson libjansson-dev)
