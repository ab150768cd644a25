# Finds MPI, with a launcher from the same MPI as the library.

# Debian can hold two MPIs and point mpicc at one and mpiexec at the other. Each has its own
# suffix, so ask for MPICH by that, unless a module has put another MPI first on the PATH.
if(NOT MPI_C_COMPILER AND NOT MPI_EXECUTABLE_SUFFIX AND NOT MPI_HOME AND NOT DEFINED ENV{MPI_HOME})
  find_program(first_mpicc NAMES mpicc.mpich mpicc NAMES_PER_DIR NO_CACHE)
  if(first_mpicc MATCHES "\\.mpich$")
    set(MPI_EXECUTABLE_SUFFIX .mpich)
  endif()
endif()
find_package(MPI REQUIRED COMPONENTS C)
