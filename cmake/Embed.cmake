# Appends to the list `sources` a generated C file that defines the text of `file` as the string `symbol`.
function(vkbench_embed sources symbol file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} hex HEX)
  # Characters, because C promises string literals of only 4095 bytes.
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
  set(output ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
  file(CONFIGURE OUTPUT ${output} CONTENT "const char ${symbol}[] = {${characters}0};\n")
  set(${sources} ${${sources}} ${output} PARENT_SCOPE)
endfunction()
