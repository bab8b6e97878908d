# One program a family, for what the generic device tests cannot know.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(TRANSFORM programs REPLACE "\\.c$" "")
list(REMOVE_ITEM programs stand_in_blas startup_queues)
vkbench_tests(${programs} WITH test_benches_support ON lavapipe)
vkbench_tests(startup_queues WITH test_benches_support ON lavapipe swiftshader)

# Their names are not those of real libraries, so only VKBENCH_BLAS can lead to them.
foreach(kind OPENBLAS MKL BLIS FORTRAN)
  add_library(stand_in_blas_${kind} MODULE stand_in_blas.c)
  target_compile_definitions(stand_in_blas_${kind} PRIVATE _GNU_SOURCE IS_${kind})
  target_link_libraries(stand_in_blas_${kind} PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(test_benches_families_blas stand_in_blas_${kind})
endforeach()
target_compile_definitions(test_benches_families_blas PRIVATE "STAND_IN_BLAS_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
