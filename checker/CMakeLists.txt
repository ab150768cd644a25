enable_language(ASM)
include("${PROJECT_SOURCE_DIR}/cmake/Sanitizer.cmake")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set_target_properties(shakedown_shake PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Events and tables give the members that matter, and leave the rest zero.
add_compile_options(-Wno-missing-field-initializers)
include(Sanitized.cmake)

# All that a replay needs.
file(GLOB analyses CONFIGURE_DEPENDS ledger/*.c engine/*.c events/*.c analyses/*.c)
list(FILTER analyses EXCLUDE REGEX "(_test|/replay|/print_ledger)\\.c$")
add_library(check_analyses STATIC ${analyses})
target_link_libraries(check_analyses PUBLIC shakedown_shake)

set(rows blas_table.c dense_routine.c dense_rows.c dense_table.c dense_types.c matrix_part.c
  returns.c solver_table.c)
list(TRANSFORM rows PREPEND sources/libraries/)
add_library(check_rows STATIC ${rows})
target_link_libraries(check_rows PUBLIC check_analyses)

file(GLOB sources CONFIGURE_DEPENDS interpose/*.[cS] process/*.c policy/*.c sources/*.c
  sources/*/*.c)
list(FILTER sources EXCLUDE REGEX "(_test|/dense_signatures|/absent)\\.c$")
foreach(row IN LISTS rows)
  list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/${row}")
endforeach()
if(NOT TARGET sanitizer_headers)
  list(FILTER sources EXCLUDE REGEX "/sources/(driver/|footprint/|cuda/arguments)")
  list(APPEND sources sources/driver/absent.c)
endif()

# It links neither CUDA, OpenMP nor MPI, so one build serves any version of them.
add_library(shakedown_check MODULE start.c ${sources})
target_link_libraries(shakedown_check PRIVATE check_rows $<TARGET_NAME_IF_EXISTS:sanitizer_headers>
  m ${CMAKE_DL_LIBS})
# An exception may pass through a diverted call.
target_compile_options(shakedown_check PRIVATE $<$<COMPILE_LANGUAGE:C>:-fexceptions>)
target_link_options(shakedown_check PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined -Wl,-z,now)
set_target_properties(shakedown_check PROPERTIES C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

include(sources/libc/SystemCalls.cmake)

if(SHAKEDOWN_BACKEND STREQUAL "cuda" AND TARGET sanitizer_headers)
  shakedown_add_device_code(probe sources/footprint/probe.cu --compile-as-tools-patch)
  shakedown_add_device_code(collector sources/footprint/collector.cu)
  shakedown_add_device_code(nan_probe sources/footprint/nan_probe.cu --compile-as-tools-patch)
  shakedown_add_device_code(inspector sources/contents/inspector.cu)
  add_dependencies(shakedown_check probe_code collector_code nan_probe_code inspector_code)
endif()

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
