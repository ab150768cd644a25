# The scenarios of libraries' operands and statuses, and those of CUDA's less usual calls.
list_variants(sources openmp.c operands.c scenario.c)
shakedown_add_test_program(operand_scenarios "shakedown_openmp;MPI::MPI_C" ${sources})
if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_link_libraries(operand_scenarios PRIVATE CUDA::cudart CUDA::cufft CUDA::cublas)
  add_checker_test(cuda_calls CROWD)
else()
  target_link_libraries(operand_scenarios PRIVATE mock_libraries)

  list_variants(sources driver_calls.c scenario.c)
  shakedown_add_test_program(driver_scenarios "shakedown_shake;mock_driver;sanitizer_headers"
    ${sources})
  set_property(TARGET driver_scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
  add_checker_test(mock_calls CROWD)
endif()
set_property(TARGET operand_scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
add_checker_test(operands CROWD)

if(EXISTS "${driver_include}/nvtx3/nvToolsExtMem.h")
  shakedown_add_test_program(frameworks "shakedown_openmp;sanitizer_headers;${CMAKE_DL_LIBS}"
    frameworks.c "${variants}/scenario.c")
  if(SHAKEDOWN_BACKEND STREQUAL "cuda")
    target_link_libraries(frameworks PRIVATE CUDA::cudart CUDA::cuda_driver CUDA::cublas)
  else()
    target_link_libraries(frameworks PRIVATE mock_libraries)
  endif()
  set_property(TARGET frameworks APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
  add_checker_test(frameworks CROWD)
endif()
