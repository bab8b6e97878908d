# Gives vkbench::vkbench (the shared library), vkbench::static and vkbench::command (the executable).
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/vkbenchTargets.cmake")
