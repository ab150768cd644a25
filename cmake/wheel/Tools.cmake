# The compiler and CUDA's tools of a wheel's build, which pip has installed for it.

# shakedown_find_package_folder(RESULT MODULE)
function(shakedown_find_package_folder result module)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import ${module} as m; print(m.__path__[0])"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

shakedown_find_package_folder(zig ziglang)
shakedown_find_package_folder(cuda_tools nvidia.cuda_nvcc)
shakedown_find_package_folder(newer_cuda_tools nvidia.cu13)
set(SHAKEDOWN_SANITIZER_ROOT "${newer_cuda_tools}" CACHE PATH "")
# A GPU runs the code of earlier ones with the same major version.
set(SHAKEDOWN_GPU_ARCHITECTURES sm_75 sm_80 sm_86 sm_90 sm_100 sm_110 sm_120 CACHE STRING "")

# The C library's version is the one in the wheel's tag.
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
set(zig_arguments_for_cc "-target ${processor}-linux-gnu.2.28")
foreach(tool IN ITEMS cc ar ranlib)
  set(arguments "${zig_arguments_for_${tool}}")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/zig.in" "${CMAKE_BINARY_DIR}/tools/${tool}" @ONLY)
endforeach()
set(CMAKE_C_COMPILER "${CMAKE_BINARY_DIR}/tools/cc")
set(CMAKE_ASM_COMPILER "${CMAKE_C_COMPILER}")
set(CMAKE_AR "${CMAKE_BINARY_DIR}/tools/ar" CACHE FILEPATH "")
set(CMAKE_RANLIB "${CMAKE_BINARY_DIR}/tools/ranlib" CACHE FILEPATH "")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF) # Zig's linker writes no such file

set(device_compiler "${zig}/zig" clang -isystem "${zig}/lib/include" --cuda-path=/nonexistent
  --cuda-feature=+ptx85)
