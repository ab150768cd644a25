# The scenarios of MPI.
list_variants(sources mpi_device.c mpi_host.c mpi_lengths.c mpi_requests.c openmp.c
  scenario.c)
shakedown_add_test_program(mpi_scenarios "shakedown_openmp;MPI::MPI_C"
  ${sources} mpi_correct.c mpi_watched.c)
if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_link_libraries(mpi_scenarios PRIVATE CUDA::cudart CUDA::cufft CUDA::cublas)
else()
  target_link_libraries(mpi_scenarios PRIVATE mock_libraries)
endif()
set_property(TARGET mpi_scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
add_test_library(foreign_mpi mpi_abi mock/foreign_mpi.c)
shakedown_add_test_program(foreign_sender "shakedown_openmp;foreign_mpi" foreign_sender.c)
set_property(TARGET foreign_sender APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
add_checker_test(mpi RANKS 3 CROWD)

shakedown_add_test_program(datatypes_test "check_analyses;shakedown_offload;MPI::MPI_C"
  ../sources/mpi/datatypes_test.c ../sources/mpi/datatypes.c ../sources/mpi/layout.c
  ../sources/mpi/library.c ../interpose/modules.c ../process/handlers.c ../process/lock.c)
shakedown_add_test(checker.datatypes COMMAND datatypes_test NO_DEVICE RANKS 1)

# Fortran's wrapper has the name of C's, in the same folder. Where it doesn't work, its test skips.
string(REGEX REPLACE "mpicc([^/]*)$" "mpifort\\1" mpifort "${MPI_C_COMPILER}")
set(trial "${CMAKE_CURRENT_BINARY_DIR}/mpi_trial")
file(WRITE "${trial}.f90" "use mpi_f08\ncall MPI_Init()\nend\n")
execute_process(COMMAND "${mpifort}" "${trial}.f90" -o "${trial}"
  RESULT_VARIABLE mpifort_status OUTPUT_QUIET ERROR_QUIET)
if(mpifort_status EQUAL 0)
  set(program "${PROJECT_BINARY_DIR}/libexec/mpi_bindings")
  add_custom_command(OUTPUT "${program}" DEPENDS "${variants}/mpi_bindings.f90"
    COMMAND "${mpifort}" -g "${variants}/mpi_bindings.f90"
      "-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib" -o "${program}" VERBATIM)
  add_custom_target(mpi_bindings_program ALL DEPENDS "${program}")
endif()
