# The kernel's list of calls, as the entries of a C array of names.
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
execute_process(COMMAND "${CMAKE_C_COMPILER}" -E -dM -include sys/syscall.h -x c /dev/null
  OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "define SYS_[a-z0-9_]+" entries "${macros}")
list(TRANSFORM entries REPLACE "define SYS_(.+)" "[SYS_\\1] = \"\\1\",")
list(JOIN entries "\n" entries)
file(CONFIGURE OUTPUT "${generated}/system_call_names.inc" CONTENT "${entries}\n")

add_library(system_call_names INTERFACE)
target_include_directories(system_call_names INTERFACE "${generated}")
target_link_libraries(shakedown_check PRIVATE system_call_names)

# The default way to a thread's own variables may call malloc, which a signal handler must not.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mtls-dialect=gnu2 has_tls_descriptors)
if(has_tls_descriptors)
  target_compile_options(shakedown_check PRIVATE $<$<COMPILE_LANGUAGE:C>:-mtls-dialect=gnu2>)
endif()
