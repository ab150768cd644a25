# Defines the target shakedown_openmp: the flags that make target regions run on the back end.

if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "Shakedown needs LLVM Clang, and ${CMAKE_C_COMPILER} is "
    "${CMAKE_C_COMPILER_ID}. Configure a fresh folder with -DCMAKE_C_COMPILER=clang-19, "
    "or run ci/bootstrap build.")
endif()

# Clang links libomptarget, but doesn't record where it is.
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-resource-dir
  OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(openmp_flags -fopenmp -fopenmp-version=51)
if(SHAKEDOWN_OPENMP_ROOT)
  get_filename_component(release "${clang_resources}" NAME)
  set(clang_resources "${SHAKEDOWN_OPENMP_ROOT}/lib/clang/${release}")
  list(APPEND openmp_flags "-isystem${clang_resources}/include")
endif()
find_library(SHAKEDOWN_OMPTARGET omptarget NO_DEFAULT_PATH
  PATHS "${clang_resources}/../.." PATH_SUFFIXES "${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu")
if(NOT SHAKEDOWN_OMPTARGET)
  message(FATAL_ERROR "${CMAKE_C_COMPILER} has no libomptarget. On Debian, install libomp-19-dev; "
    "for another version, see SHAKEDOWN_OPENMP_ROOT in docs/building.md.")
endif()
get_filename_component(openmp_libraries "${SHAKEDOWN_OMPTARGET}" DIRECTORY)
# The first entry finds a bundle's libraries.
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib" "${openmp_libraries}")

string(REGEX MATCH "^[0-9]+" compiler_major "${CMAKE_C_COMPILER_VERSION}")

if(SHAKEDOWN_BACKEND STREQUAL "host")
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
    OUTPUT_VARIABLE host_triple OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(offload_flags ${openmp_flags} "-fopenmp-targets=${host_triple}")
elseif(SHAKEDOWN_BACKEND STREQUAL "cuda")
  include("${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake")
else()
  message(FATAL_ERROR "SHAKEDOWN_BACKEND must be host or cuda, not '${SHAKEDOWN_BACKEND}'.")
endif()

add_library(shakedown_openmp INTERFACE)
target_compile_options(shakedown_openmp INTERFACE ${offload_flags}
  $<$<CONFIG:Debug>:${debug_compile_flags}>)
target_link_options(shakedown_openmp INTERFACE ${offload_flags} $<$<CONFIG:Debug>:${debug_link_flags}>
  "-L${openmp_libraries}" "$<INSTALL_INTERFACE:-Wl,-rpath,${openmp_libraries}>")
target_link_libraries(shakedown_openmp INTERFACE m)

# A library that may hold device code. Clang 14 doesn't look for that in archives, and Clang 15's
# host device calls the wrong regions when they come from one.
function(shakedown_add_library name)
  if(compiler_major GREATER 15)
    add_library(${name} STATIC ${ARGN})
  else()
    add_library(${name} OBJECT ${ARGN})
    target_sources(${name} INTERFACE $<BUILD_INTERFACE:$<TARGET_OBJECTS:${name}>>)
  endif()
endfunction()
