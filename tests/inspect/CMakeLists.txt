# tests/on-driver preloads this into Intel's driver.
find_path(LIBDRM_INCLUDE i915_drm.h PATH_SUFFIXES libdrm)
if(LIBDRM_INCLUDE)
  add_library(intel_shim MODULE intel_shim.c)
  target_include_directories(intel_shim SYSTEM PRIVATE ${LIBDRM_INCLUDE})
  target_compile_definitions(intel_shim PRIVATE _GNU_SOURCE)
  target_link_libraries(intel_shim PRIVATE vkbench_warnings Threads::Threads ${CMAKE_DL_LIBS})
endif()
