# The scenarios of MPI.
shakedown_add_test_program(mpi_scenarios "shakedown_openmp;MPI::MPI_C"
  mpi_correct.c mpi_requests.c openmp.c scenario.c)
if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_link_libraries(mpi_scenarios PRIVATE CUDA::cudart CUDA::cufft CUDA::cublas)
else()
  target_link_libraries(mpi_scenarios PRIVATE mock_libraries)
endif()
set_property(TARGET mpi_scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
add_checker_test(mpi RANKS 3)

shakedown_add_test_program(datatypes_test "check_analyses;shakedown_offload;MPI::MPI_C"
  ../sources/mpi/datatypes_test.c ../sources/mpi/datatypes.c ../sources/mpi/layout.c
  ../sources/mpi/library.c ../interpose/modules.c ../process/lock.c)
shakedown_add_test(checker.datatypes COMMAND datatypes_test NO_DEVICE RANKS 1)
