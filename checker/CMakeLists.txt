include(Sanitized.cmake)

include(Library.cmake)
if(SKBUILD)
  return()
endif()

shakedown_add_test_program(signatures_test "shakedown_shake;system_call_names"
  sources/libc/signatures_test.c sources/libc/signatures.c)
shakedown_add_test(checker.signatures COMMAND signatures_test NO_DEVICE)
shakedown_add_test_program(order_test "check_analyses;shakedown_offload" engine/order_test.c)
shakedown_add_test(checker.order COMMAND order_test NO_DEVICE)
shakedown_add_test_program(shadow_test "check_analyses;shakedown_offload" analyses/shadow_test.c)
shakedown_add_test(checker.shadow COMMAND shadow_test NO_DEVICE)
foreach(name IN ITEMS model cases)
  shakedown_add_test_program(cells_${name}_test shakedown_offload cells/cells_${name}_test.c)
  shakedown_add_test(checker.cells.${name} COMMAND cells_${name}_test NO_DEVICE)
endforeach()
shakedown_add_test_program(policy_test "check_analyses;shakedown_offload" tests/policy_test.c
  sources/launch.c sources/blocks.c sources/pointers.c policy/policy.c policy/risk.c)
shakedown_add_test(checker.policy COMMAND policy_test NO_DEVICE)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  shakedown_add_test_program(instruction_test shakedown_offload sources/pages/instruction_test.c
    sources/pages/instruction.c)
  shakedown_add_test(checker.instructions COMMAND instruction_test NO_DEVICE)
endif()
shakedown_add_test_program(machine_code_test shakedown_offload
  sources/footprint/machine_code_test.c sources/footprint/machine_code.c)
shakedown_add_test(checker.machine_code COMMAND machine_code_test NO_DEVICE)
shakedown_add_test_program(trampoline_test shakedown_shake interpose/trampoline_test.c
  interpose/trampoline.S)
shakedown_add_test(checker.trampoline COMMAND trampoline_test NO_DEVICE)
shakedown_add_test_program(dense_rows_test "check_rows;shakedown_offload"
  sources/libraries/dense_rows_test.c)
shakedown_add_test(checker.rows COMMAND dense_rows_test NO_DEVICE)
shakedown_add_test_program(matrix_part_test "check_rows;shakedown_offload"
  sources/libraries/matrix_part_test.c)
shakedown_add_test(checker.matrix_parts COMMAND matrix_part_test NO_DEVICE)

if(SHAKEDOWN_BACKEND STREQUAL "cuda" AND compiler_major GREATER_EQUAL 19)
  shakedown_add_test_program(smooth "shakedown_openmp;CUDA::cudart;CUDA::cufft"
    ../examples/missing_wait/smooth.c)
  shakedown_add_test(checker.example
    COMMAND expect 1 "smooth.c:32 in main" shakedown check -- smooth)
endif()

shakedown_add_test_program(loops shakedown_openmp tests/loops.c)
target_compile_definitions(loops PRIVATE $<$<STREQUAL:${SHAKEDOWN_BACKEND},cuda>:ON_GPU>)
configure_file(benchmark.py "${PROJECT_BINARY_DIR}/bin/check-benchmark" COPYONLY)
if(SHAKEDOWN_BACKEND STREQUAL "host")
  # On a GPU the benchmark is run by hand. This checks that it works, and times nothing.
  shakedown_add_test(checker.benchmark
    COMMAND expect 0 "^check --order-only +[0-9.]+ +[0-9.]+$"
      sh -c "check-benchmark --runs 1 --scale 0.01 -- loops regions 10 >&2")
endif()

add_subdirectory(tests)
