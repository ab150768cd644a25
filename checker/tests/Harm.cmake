# Programs whose memory is hard to watch without harm.
list_variants(sources host_memory.c scenario.c)
set(libraries "shakedown_openmp;shakedown_shake;rt;-l:libstdc++.so.6")
shakedown_add_test_program(harm_scenarios "${libraries}" ${sources} declined.c unharmed_calls.c
  unharmed_signals.c)
target_compile_definitions(harm_scenarios PRIVATE $<$<STREQUAL:${SHAKEDOWN_BACKEND},cuda>:ON_GPU>)
add_checker_test(harm CROWD)
if(SHAKEDOWN_BACKEND STREQUAL "host")
  shakedown_add_test_program(own_allocator "${libraries}" ${sources} own_allocator.c)
  add_checker_test(allocators)
endif()
