# The tests name source lines, which only newer compilers' builds record.
if(compiler_major LESS 19)
  return()
endif()

file(GLOB data CONFIGURE_DEPENDS *.py *.json logs/*.events ordering.c misuse.c
  ../../suites/hazards/*.c)
foreach(file IN LISTS data)
  get_filename_component(name "${file}" NAME)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/share/checker-tests/${name}" COPYONLY)
endforeach()
shakedown_add_scripts(checker-test)

shakedown_add_test_program(replay check_order ../order/replay.c)
shakedown_add_test(checker.replay COMMAND checker-test any test_replay NO_DEVICE)

set(sources scenario.c misuse.c ordering.c runs.c)
shakedown_add_test_program(scenarios "shakedown_openmp;MPI::MPI_C" ${sources})
target_include_directories(scenarios PRIVATE "${PROJECT_SOURCE_DIR}")
# A call in tail position would leave no frame.
target_compile_options(scenarios PRIVATE -fno-optimize-sibling-calls)
shakedown_add_test(checker.scenarios COMMAND checker-test ${SHAKEDOWN_BACKEND} test_scenarios)

if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_link_libraries(scenarios PRIVATE CUDA::cudart CUDA::cufft CUDA::cublas)
  shakedown_add_test(checker.hazards COMMAND checker-test cuda test_hazards RANKS 2)
  return()
endif()

# The checker knows NVIDIA's libraries by the start of their names.
add_library(cuda_mock SHARED mock.c)
set_target_properties(cuda_mock PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
target_include_directories(cuda_mock PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(cuda_mock PUBLIC WITH_MOCK)
target_link_libraries(scenarios PRIVATE cuda_mock)
set_property(TARGET scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN")

shakedown_add_test_program(scenarios_static "shakedown_openmp;MPI::MPI_C" ${sources} mock.c)
target_include_directories(scenarios_static PRIVATE "${PROJECT_SOURCE_DIR}")
shakedown_add_test_program(static_program -static static_program.c)
shakedown_add_test(checker.options COMMAND checker-test host test_options RANKS 2)
