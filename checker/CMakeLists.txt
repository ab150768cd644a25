find_package(PkgConfig REQUIRED)
pkg_check_modules(libffi REQUIRED IMPORTED_TARGET libffi)

add_library(check_order STATIC order/event_log.c order/index.c order/order.c order/span.c)
target_link_libraries(check_order PUBLIC shakedown_shake)

# It links neither CUDA, OpenMP nor MPI, so one build serves any version of them.
add_library(shakedown_check MODULE
  core/buffers.c core/contents.c core/deferred.c core/dispatch.c core/driver.c core/findings.c
  core/handed.c core/history.c core/intercept.c core/log.c core/sites.c core/streams.c core/trace.c
  core/watchdog.c core/work.c
  hooks/dense.c hooks/dense_table.c hooks/fft.c hooks/fft_plan.c hooks/handles.c hooks/hooks.c
  hooks/mappings.c hooks/memory.c hooks/mpi.c hooks/regions.c hooks/tasks.c hooks/waits.c)
target_link_libraries(shakedown_check PRIVATE check_order PkgConfig::libffi m ${CMAKE_DL_LIBS})
target_link_options(shakedown_check PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined)
set_target_properties(check_order shakedown_shake PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(shakedown_check PROPERTIES C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

shakedown_add_test_program(order_test "check_order;shakedown_offload" order/order_test.c)
shakedown_add_test(checker.order COMMAND order_test NO_DEVICE)

if(SHAKEDOWN_BACKEND STREQUAL "cuda" AND compiler_major GREATER_EQUAL 19)
  shakedown_add_test_program(smooth "shakedown_openmp;CUDA::cudart;CUDA::cufft"
    ../examples/missing_wait/smooth.c)
  shakedown_add_test(checker.example
    COMMAND expect 1 "smooth.c:32 in main" shakedown check -- smooth)
endif()

add_subdirectory(tests)
