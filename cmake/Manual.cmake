# The manual page and the shell completions, which a small program makes from the table of options.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Without CMAKE_CROSSCOMPILING_EMULATOR, the manual page and the completions are not built")
  return()
endif()

add_executable(vkbench_fill tools/manual/fill.c src/cli/table.c)
set_target_properties(vkbench_fill PROPERTIES RUNTIME_OUTPUT_DIRECTORY generated)
target_include_directories(vkbench_fill PRIVATE $<TARGET_PROPERTY:vkbench_objects,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(vkbench_fill SYSTEM PRIVATE ${VULKAN_INCLUDE} ${VOLK_INCLUDE})
target_compile_definitions(vkbench_fill PRIVATE "VB_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(vkbench_fill PRIVATE vkbench_warnings)

set(manual ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual})
set(pages "")
foreach(name vkbench.1 vkbench.bash vkbench.zsh)
  set(template ${PROJECT_SOURCE_DIR}/tools/manual/${name}.in)
  add_custom_command(OUTPUT ${manual}/${name} COMMAND vkbench_fill ${template} ${manual}/${name}
                     DEPENDS vkbench_fill ${template} VERBATIM)
  list(APPEND pages ${manual}/${name})
endforeach()
add_custom_target(vkbench_manual ALL DEPENDS ${pages})
add_dependencies(vkbench_installed vkbench_manual)

install(FILES ${manual}/vkbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/vkbench.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME vkbench)
install(FILES ${manual}/vkbench.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _vkbench)
