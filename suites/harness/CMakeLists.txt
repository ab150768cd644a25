shakedown_add_library(case_harness arrays.c checks.c main.c reference.c watchdog.c)
target_link_libraries(case_harness PUBLIC shakedown_deferred)
# Complex reductions call libatomic on the host device.
target_link_libraries(case_harness PUBLIC atomic)
# Loading a CUDA library takes time, so a case links only those that it calls.
target_link_options(case_harness INTERFACE -Wl,--as-needed)

add_library(case_alone OBJECT alone.c)
target_link_libraries(case_alone PUBLIC case_harness)
add_library(case_layers OBJECT layers.c)
target_link_libraries(case_layers PUBLIC case_harness shakedown_interop)
if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  shakedown_add_library(case_streams streams.c)
  target_link_libraries(case_streams PUBLIC
    case_harness CUDA::cudart CUDA::cufft CUDA::cublas CUDA::cusolver)
endif()

# The harness's own tests.
shakedown_case_program(harness.verdicts test/verdicts.c)
shakedown_case_program(harness.ranks test/ranks.c)
shakedown_case_program(harness.unbuildable test/unbuildable.c)
shakedown_add_scripts(test/each-verdict test/gpu-resources test/judging)
shakedown_add_test(harness.verdicts COMMAND each-verdict RANKS 2)
shakedown_add_test(harness.judging COMMAND judging NO_DEVICE)
shakedown_add_test(harness.gpu_resources COMMAND gpu-resources NO_DEVICE)
