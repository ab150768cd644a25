# The kernel's list of calls, as the entries of a C array of names.
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
execute_process(COMMAND "${CMAKE_C_COMPILER}" -E -dM -include sys/syscall.h -x c /dev/null
  OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "define SYS_[a-z0-9_]+" entries "${macros}")
list(TRANSFORM entries REPLACE "define SYS_(.+)" "[SYS_\\1] = \"\\1\",")
list(JOIN entries "\n" entries)
file(CONFIGURE OUTPUT "${generated}/system_call_names.inc" CONTENT "${entries}\n")

shakedown_add_test_program(signatures_test shakedown_shake sources/libc/signatures_test.c
  sources/libc/signatures.c)
shakedown_add_test(checker.signatures COMMAND signatures_test NO_DEVICE)
foreach(target IN ITEMS shakedown_check signatures_test)
  target_include_directories(${target} PRIVATE "${generated}")
endforeach()

# The default way to a thread's own variables may call malloc, which a signal handler must not.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mtls-dialect=gnu2 has_tls_descriptors)
if(has_tls_descriptors)
  target_compile_options(shakedown_check PRIVATE $<$<COMPILE_LANGUAGE:C>:-mtls-dialect=gnu2>)
endif()
