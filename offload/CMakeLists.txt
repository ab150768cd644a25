find_package(Threads REQUIRED)

# Built without OpenMP or MPI, which keeps it fit for a preloaded library.
add_library(shakedown_shake STATIC output.c shake.c timer.c)
target_include_directories(shakedown_shake PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" $<INSTALL_INTERFACE:include/shakedown>)
target_compile_definitions(shakedown_shake PUBLIC _GNU_SOURCE)
target_link_libraries(shakedown_shake PUBLIC Threads::Threads)
if(SKBUILD)
  return()
endif()

# Apart from the rest, for cases that don't use MPI.
shakedown_add_library(shakedown_deferred deferred.c)
target_link_libraries(shakedown_deferred PUBLIC shakedown_shake shakedown_openmp)
if(NOT compiler_is_clang)
  return()
endif()

shakedown_add_library(shakedown_offload buffer.c device.c errors.c messages.c ranks.c reduce.c
  world.c)
target_link_libraries(shakedown_offload PUBLIC shakedown_deferred MPI::MPI_C)
target_compile_definitions(shakedown_offload PRIVATE
  SD_DEVICE_IS_GPU=$<STREQUAL:${SHAKEDOWN_BACKEND},cuda>)

foreach(unit IN ITEMS buffer ranks reduce shake)
  shakedown_add_test_program(${unit}_test shakedown_offload ${unit}_test.c)
endforeach()
shakedown_add_test(unit.shake COMMAND shake_test NO_DEVICE)
shakedown_add_test(unit.reduce COMMAND reduce_test)
shakedown_add_test(unit.buffer COMMAND buffer_test)
shakedown_add_test(unit.buffer.overrun
  COMMAND expect 1 "past the end.*buffer_test.c:" buffer_test overrun)
shakedown_add_test(unit.buffer.underrun
  COMMAND expect 1 "before the start.*buffer_test.c:" buffer_test underrun)
shakedown_add_test(unit.buffer.unmapped COMMAND expect 3 "not mapped" buffer_test unmapped)
shakedown_add_test(unit.ranks COMMAND launch 3 ranks_test RANKS 3)
shakedown_add_test(unit.ranks.one_fails RANKS 3 NO_DEVICE
  COMMAND expect 3 "planted failure .rank 2, .*ranks_test.c:" launch 3 ranks_test fail)
if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  # On the host, the outcome depends on the kernel's overcommit setting.
  shakedown_add_test(unit.buffer.too_large
    COMMAND expect 3 "no room.*buffer_test.c:" buffer_test too_large)
endif()
