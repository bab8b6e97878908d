# The public libraries, vkbench::vkbench and vkbench::static. Each shows a program only the vkbench_ symbols.
include(CheckLinkerFlag)
include(GNUInstallDirs)

add_library(vkbench_shared SHARED $<TARGET_OBJECTS:vkbench_objects>)
# The interface only ever grows, so the soname does not follow the version.
set_target_properties(vkbench_shared PROPERTIES EXPORT_NAME vkbench VERSION ${PROJECT_VERSION} SOVERSION 0)
target_compile_definitions(vkbench_shared INTERFACE $<$<BOOL:${WIN32}>:VKBENCH_SHARED>)
target_link_libraries(vkbench_shared PRIVATE ${JANSSON_SHARED_LIBRARY} ${system_libraries})

if(WIN32)
  # A list, since dllexport would mark the objects, which the executable and the archive use too.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/vkbench/vkbench.h)
  file(READ include/vkbench/vkbench.h header)
  string(REGEX MATCHALL "\nVKBENCH_API [^(]+" functions "${header}")
  list(TRANSFORM functions REPLACE ".*[ *\n]" "")
  list(JOIN functions "\n" functions)
  set(exports ${PROJECT_BINARY_DIR}/generated/exports.def)
  file(CONFIGURE OUTPUT ${exports} CONTENT "EXPORTS\n${functions}\n")
  target_sources(vkbench_shared PRIVATE ${exports})
  target_link_options(vkbench_shared PRIVATE $<$<BOOL:${MINGW}>:-static-libgcc>)
  set_target_properties(vkbench_shared PROPERTIES PREFIX "" PDB_NAME vkbench_shared)
else()
  set(exports ${PROJECT_BINARY_DIR}/generated/exports.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: vkbench_*; local: *; };\n")
  check_linker_flag(C "LINKER:--version-script=${exports}" VKBENCH_HAS_VERSION_SCRIPT)
  if(VKBENCH_HAS_VERSION_SCRIPT)
    target_link_options(vkbench_shared PRIVATE "LINKER:--version-script=${exports}")
  endif()
endif()

# An archive has no hidden symbols, so ours, volk's and Jansson's would clash with a program's own. A partial
# link makes one object of them all, in which they can be local.
set(static_needs_jansson TRUE)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # As an executable, it is linked with the toolchain's own flags.
  add_executable(vkbench_joined $<TARGET_OBJECTS:vkbench_objects>)
  set_target_properties(vkbench_joined PROPERTIES SUFFIX .o POSITION_INDEPENDENT_CODE OFF LINKER_LANGUAGE C
                                                  RUNTIME_OUTPUT_DIRECTORY generated)
  # The last is for link-time optimisation, whose bytecode objcopy cannot edit.
  target_link_options(vkbench_joined PRIVATE -r -nostdlib -fno-sanitize=all LINKER:--no-gc-sections
                                             $<$<C_COMPILER_ID:GNU>:-flinker-output=nolto-rel>)
  if(JANSSON_LIBRARY MATCHES "\\.a$")
    target_link_libraries(vkbench_joined PRIVATE ${JANSSON_LIBRARY})
    set(static_needs_jansson FALSE)
  endif()
  set(object ${PROJECT_BINARY_DIR}/generated/vkbench.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=vkbench_* $<TARGET_FILE:vkbench_joined> ${object}
    DEPENDS vkbench_joined VERBATIM)
  add_library(vkbench_static STATIC ${object})
else()
  add_library(vkbench_static STATIC $<TARGET_OBJECTS:vkbench_objects>)
endif()
set_target_properties(vkbench_static PROPERTIES EXPORT_NAME static)
if(static_needs_jansson)
  target_link_libraries(vkbench_static PRIVATE $<BUILD_INTERFACE:${JANSSON_LIBRARY}> $<INSTALL_INTERFACE:jansson>)
endif()
target_link_libraries(vkbench_static PRIVATE ${system_libraries})

foreach(library vkbench_shared vkbench_static)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
set_target_properties(vkbench_shared PROPERTIES OUTPUT_NAME vkbench)
# MSVC would give the archive the name of the DLL's import library.
if(NOT MSVC)
  set_target_properties(vkbench_static PROPERTIES OUTPUT_NAME vkbench)
endif()
add_library(vkbench::vkbench ALIAS vkbench_shared)
add_library(vkbench::static ALIAS vkbench_static)
add_executable(vkbench::command ALIAS vkbench)
