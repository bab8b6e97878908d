# vkbench_windows_program(TARGET) gives it UTF-8 arguments and paths, Linux's 8 MiB of stack, and no need of
# the compiler's DLLs.
function(vkbench_windows_program target)
  set(manifest ${PROJECT_SOURCE_DIR}/cmake/vkbench.manifest)
  if(MSVC)
    target_sources(${target} PRIVATE ${manifest})
    target_link_options(${target} PRIVATE /STACK:8388608)
  else()
    set(resource ${PROJECT_BINARY_DIR}/generated/manifest.rc)
    file(CONFIGURE OUTPUT ${resource} CONTENT "1 24 \"${manifest}\"\n") # 24 is RT_MANIFEST
    set_source_files_properties(${resource} PROPERTIES OBJECT_DEPENDS ${manifest})
    target_sources(${target} PRIVATE ${resource})
    target_link_options(${target} PRIVATE -static LINKER:--stack,8388608)
  endif()
endfunction()

enable_language(RC)
if(MSVC)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:/utf-8>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
endif()
