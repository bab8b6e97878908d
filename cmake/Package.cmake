# `cpack` makes a .tar.gz, and a .deb where Debian's tools are; or for Windows, a .zip.
set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The vkbench authors")
set(CPACK_PACKAGE_CONTACT "The vkbench authors" CACHE STRING "The maintainer that a package names")
set(CPACK_PACKAGE_FILE_NAME vkbench-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "Times its own suite of kernels, or your shader, on a Vulkan device.
Outputs are checked, and every figure has its noise. This package holds
the command, the C library and its header.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianLayout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader is opened at run time, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "glslang-tools, spirv-tools, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# Debian's tools take a package to be for the machine that makes it, and know only the libraries installed there.
# So a cross build asks the compiler for the architecture, and requires the versions that it was compiled with.
if(CMAKE_CROSSCOMPILING AND DEB IN_LIST CPACK_GENERATOR)
  execute_process(COMMAND dpkg-architecture --host-type "${CMAKE_LIBRARY_ARCHITECTURE}" --query DEB_HOST_ARCH
                  OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_ARCHITECTURE OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(probe ${PROJECT_BINARY_DIR}/generated/versions.c)
  file(CONFIGURE OUTPUT ${probe} CONTENT
       "#include <jansson.h>\nVERSIONS __GLIBC__ __GLIBC_MINOR__ JANSSON_MAJOR_VERSION JANSSON_MINOR_VERSION\n")
  execute_process(COMMAND ${CMAKE_C_COMPILER} -E -P -I${JANSSON_INCLUDE} ${probe}
                  OUTPUT_VARIABLE versions ERROR_QUIET)
  if(CMAKE_LIBRARY_ARCHITECTURE AND CPACK_DEBIAN_PACKAGE_ARCHITECTURE
     AND versions MATCHES "VERSIONS ([0-9]+) ([0-9]+) ([0-9]+) ([0-9]+)")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS OFF)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
           ", libc6 (>= ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}), libjansson4 (>= ${CMAKE_MATCH_3}.${CMAKE_MATCH_4})")
  else()
    message(STATUS "This target is not one of Debian's architectures with glibc, so cpack makes no .deb")
    list(REMOVE_ITEM CPACK_GENERATOR DEB)
  endif()
endif()
include(CPack)
