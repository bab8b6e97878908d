# What `cmake --install` gives. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

add_custom_target(vkbench_installed)
add_dependencies(vkbench_installed vkbench vkbench_shared vkbench_static)

install(TARGETS vkbench vkbench_shared vkbench_static EXPORT vkbench)
set_target_properties(vkbench PROPERTIES EXPORT_NAME command)
install(DIRECTORY include/vkbench TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/vkbench)
set(generated ${PROJECT_BINARY_DIR}/generated)
install(EXPORT vkbench NAMESPACE vkbench:: FILE vkbenchTargets.cmake DESTINATION ${package})
write_basic_package_version_file(${generated}/vkbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/vkbenchConfig.cmake ${generated}/vkbenchConfigVersion.cmake DESTINATION ${package})

foreach(folder PREFIX FULL_BINDIR FULL_INCLUDEDIR)
  file(RELATIVE_PATH pc_${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_${folder}})
endforeach()
set(pc_private ${system_libraries})
list(REMOVE_ITEM pc_private Threads::Threads)
if(static_needs_jansson)
  list(PREPEND pc_private jansson)
endif()
list(TRANSFORM pc_private PREPEND -l)
if(CMAKE_USE_PTHREADS_INIT)
  list(APPEND pc_private -pthread)
endif()
list(JOIN pc_private " " pc_private)
configure_file(cmake/vkbench.pc.in ${generated}/vkbench.pc @ONLY)
install(FILES ${generated}/vkbench.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# CMAKE_INSTALL_DOCDIR would bear the name of a project that includes this one.
set(docs ${CMAKE_INSTALL_DATAROOTDIR}/doc/vkbench)
install(FILES README.md LICENSE DESTINATION ${docs})
install(DIRECTORY docs examples DESTINATION ${docs} PATTERN build EXCLUDE)
# volk and Jansson are compiled in, and their licences ask for their notices to go along.
foreach(name vulkan-volk jansson)
  set(notice /usr/share/doc/lib${name}-dev/copyright)
  if(EXISTS ${notice})
    file(REAL_PATH ${notice} notice)
    install(FILES ${notice} DESTINATION ${docs} RENAME LICENSE.${name})
  endif()
endforeach()

include(cmake/Manual.cmake)
