# Sets `result` to generated C files that embed every shaders/*/*.comp, and the list of their tables.
function(vkbench_compile_shaders result)
  set(root ${PROJECT_SOURCE_DIR}/shaders)
  set(script ${PROJECT_SOURCE_DIR}/cmake/CompileShader.cmake)
  file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*/*.comp)
  foreach(shader IN LISTS shaders)
    string(REGEX REPLACE "\\.comp$" "" name ${shader})
    string(MAKE_C_IDENTIFIER "vb_shaders_${name}" symbol)
    get_filename_component(family ${root}/${shader} DIRECTORY)
    file(GLOB includes CONFIGURE_DEPENDS ${root}/*.h ${root}/*.glsl ${family}/*.h ${family}/*.glsl)
    set(output ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DGLSLANG=${GLSLANG} -DINPUT=${root}/${shader} -DNAME=${name} -DSYMBOL=${symbol}
              -DOUTPUT=${output} -P ${script}
      DEPENDS ${root}/${shader} ${includes} ${script} ${GLSLANG}
      COMMENT "Compiling shader ${name}" VERBATIM)
    list(APPEND sources ${output})
    string(APPEND declarations "extern const struct vb_shader ${symbol}[];\n")
    string(APPEND entries "${symbol}, ")
  endforeach()
  file(CONFIGURE OUTPUT generated/shader_tables.c CONTENT
    "#include \"plan/shader.h\"\n${declarations}const struct vb_shader *const vb_shader_tables[] = {${entries}NULL};\n")
  set(${result} ${sources} ${PROJECT_BINARY_DIR}/generated/shader_tables.c PARENT_SCOPE)
endfunction()
