vkbench_tests(cores folders match npy process processor stats text typed)

find_path(LIBDRM_INCLUDE i915_drm.h PATH_SUFFIXES libdrm)
if(LIBDRM_INCLUDE)
  vkbench_tests(drm)
  target_include_directories(test_base_drm SYSTEM PRIVATE ${LIBDRM_INCLUDE})
endif()
