option(SHAKEDOWN_SANITIZED "Build the checker's code with AddressSanitizer and UBSan" OFF)
if(NOT SHAKEDOWN_SANITIZED)
  return()
endif()

add_compile_options("SHELL:-Xarch_host -fsanitize=address,undefined"
  "SHELL:-Xarch_host -fno-sanitize-recover=all" -fno-omit-frame-pointer -O1)

# With -fsanitize, Clang 19 would link the runtime's start into the host device's library, and fail.
execute_process(
  COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(sanitizer_folder "${sanitizer_runtime}" DIRECTORY)
add_link_options("LINKER:${sanitizer_runtime}" "LINKER:-rpath,${sanitizer_folder}")
