# What the checker needs of NVIDIA's Sanitizer API. Defines the target sanitizer_headers if they are
# found. The library itself is loaded at run time, and may be of another version.

set(SHAKEDOWN_SANITIZER_ROOT "" CACHE PATH
    "Folder with cuda.h in include/, and the Sanitizer API; empty for the CUDA toolkit's")
set(places "${SHAKEDOWN_SANITIZER_ROOT}" "${CUDAToolkit_BIN_DIR}/.." ENV CUDA_HOME /usr/local/cuda)
find_path(sanitizer_include sanitizer.h HINTS ${places}
  PATH_SUFFIXES include compute-sanitizer/include NO_CACHE)
find_path(driver_include cuda.h HINTS ${places} ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES include
  NO_CACHE)
if(sanitizer_include AND driver_include)
  file(STRINGS "${driver_include}/cuda.h" header_version REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" header_version "${header_version}")
endif()

if(header_version GREATER_EQUAL 12060)
  add_library(sanitizer_headers INTERFACE)
  target_include_directories(sanitizer_headers SYSTEM INTERFACE
    "${sanitizer_include}" "${driver_include}")
else()
  message(WARNING "The headers of NVIDIA's Sanitizer API, from CUDA 12.6 or later, were not found. "
    "`shakedown check` will refuse programs that use CUDA. Run ci/bootstrap build, which gets them, "
    "or set SHAKEDOWN_SANITIZER_ROOT.")
endif()

# The command looks here too. Packages and bundles leave it out, as the licence asks.
if(SHAKEDOWN_SANITIZER_ROOT AND NOT SKBUILD)
  file(CREATE_LINK "${SHAKEDOWN_SANITIZER_ROOT}" "${PROJECT_BINARY_DIR}/sanitizer-api" SYMBOLIC)
endif()

if(NOT device_compiler)
  set(device_compiler "${CMAKE_C_COMPILER}" "--cuda-path=${cuda_tools}")
endif()

# shakedown_add_device_code(NAME SOURCE [PTXAS OPTIONS]): the target NAME_code makes
# libexec/probes/NAME.sm_NN.cubin for each GPU. Clang needs no CUDA header for these sources.
# GPUs from sm_100 on take the ptxas in newer_cuda_tools, if that is set.
function(shakedown_add_device_code name source)
  set(folder "${PROJECT_BINARY_DIR}/libexec/probes")
  set(assembly "${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${assembly}" DEPENDS "${source}" DEPFILE "${assembly}.d"
    COMMAND ${device_compiler} -x cuda --cuda-device-only -nocudainc -nocudalib -S -O3
      -fno-unroll-loops -Wall -Wextra $<$<BOOL:${SHAKEDOWN_WERROR}>:-Werror> --cuda-gpu-arch=sm_70
      -Wno-unknown-cuda-version "-I${PROJECT_SOURCE_DIR}"
      -MD -MF "${assembly}.d" "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${assembly}"
    COMMAND_EXPAND_LISTS VERBATIM)
  foreach(architecture IN LISTS SHAKEDOWN_GPU_ARCHITECTURES)
    string(REGEX REPLACE "a$" "" architecture "${architecture}")
    set(tools "${cuda_tools}")
    if(newer_cuda_tools AND architecture MATCHES "^sm_1..$")
      set(tools "${newer_cuda_tools}")
    endif()
    set(cubin "${folder}/${name}.${architecture}.cubin")
    add_custom_command(OUTPUT "${cubin}" DEPENDS "${assembly}"
      COMMAND "${tools}/bin/ptxas" ${ARGN} -arch ${architecture} "${assembly}" -o "${cubin}"
      VERBATIM)
    list(APPEND cubins "${cubin}")
  endforeach()
  add_custom_target(${name}_code DEPENDS ${cubins})
endfunction()
