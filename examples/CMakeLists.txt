# A project of its own, which uses an installed vkbench:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.20)
project(vkbench_examples LANGUAGES C CXX)

option(EXAMPLES_STATIC "Link the static library" OFF)

find_package(vkbench 0.1 REQUIRED)

file(GLOB sources *.c *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE $<IF:$<BOOL:${EXAMPLES_STATIC}>,vkbench::static,vkbench::vkbench>)
endforeach()
