cmake_minimum_required(VERSION 3.22)

if(SKBUILD)
  include(cmake/wheel/Tools.cmake)
elseif(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER NAMES clang-19 clang NAMES_PER_DIR REQUIRED)
endif()
project(Shakedown VERSION 0.1.0 LANGUAGES C)

set(SHAKEDOWN_BACKEND host CACHE STRING "Where target regions and libraries run: host or cuda")
set(SHAKEDOWN_GPU_ARCHITECTURES sm_75 sm_80 sm_86 sm_90 CACHE STRING "GPUs to compile for")
set(SHAKEDOWN_CUDA_TOOLS "" CACHE PATH
    "CUDA folder whose ptxas and nvlink make device code; empty for the toolkit that is linked")
set(SHAKEDOWN_OPENMP_ROOT "" CACHE PATH
    "LLVM folder with omp.h and the OpenMP runtime under lib/; empty for the compiler's own")
option(SHAKEDOWN_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${SHAKEDOWN_WERROR}>:-Werror>)
# Messages name files from the top of the source tree.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

if(SKBUILD)
  include(cmake/wheel/Wheel.cmake)
  return()
endif()

include(cmake/Offload.cmake)
if(compiler_is_clang AND compiler_major GREATER_EQUAL 19)
  # So that `shakedown check` can name lines in the suite and in pwmini.
  add_compile_options("$<$<CONFIG:Release>:SHELL:-Xarch_host -gline-tables-only>")
endif()

# For programs whose findings are to have lines inside their regions too.
add_library(device_lines INTERFACE)
if(compiler_is_clang AND compiler_major GREATER_EQUAL 19 AND SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_compile_options(device_lines INTERFACE
    "$<$<CONFIG:Release>:SHELL:-Xarch_device -gline-directives-only>")
  target_link_options(device_lines INTERFACE $<$<CONFIG:Release>:-g1>)
endif()

# GCC gives a second opinion on the cases that need OpenMP alone, and builds nothing else.
if(NOT compiler_is_clang)
  include(ctest/Tests.cmake)
  add_subdirectory(offload)
  add_subdirectory(suites)
  shakedown_write_tests()
  return()
endif()

include(cmake/Mpi.cmake)
include(cmake/Python.cmake)
include(ctest/Tests.cmake)

add_subdirectory(offload)
add_subdirectory(interop)
add_subdirectory(miniapp)
add_subdirectory(suites)
add_subdirectory(checker)
add_subdirectory(cli)

shakedown_write_tests()
include(cmake/Install.cmake)
