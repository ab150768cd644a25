# The tests name source lines, which only newer compilers' builds record.
if(compiler_major LESS 19 OR NOT TARGET sanitizer_headers)
  return()
endif()

# The planted faults are the suite's. This folder has the correct programs, and the judging.
set(variants "${PROJECT_SOURCE_DIR}/suites/hazards/variants")

function(list_variants result)
  list(TRANSFORM ARGN PREPEND "${variants}/")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

file(GLOB data CONFIGURE_DEPENDS *.py *.json *.c *.cu logs/*.xz ../sources/libraries/*.py
  "${PROJECT_SOURCE_DIR}/docs/checker-limits.md")
file(GLOB_RECURSE planted CONFIGURE_DEPENDS
  "${variants}/../*.c" "${variants}/*.cu" "${variants}/*.f90" "${variants}/*.py")
foreach(file IN LISTS data planted)
  get_filename_component(name "${file}" NAME)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/share/checker-tests/${name}" COPYONLY)
endforeach()
shakedown_add_scripts(checker-test)

function(add_checker_test name)
  shakedown_add_test(checker.${name} COMMAND checker-test ${SHAKEDOWN_BACKEND} test_${name} ${ARGN})
endfunction()

function(add_test_library name file)
  add_library(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${file}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/checked")
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
endfunction()

include_directories("${PROJECT_SOURCE_DIR}")
# A call in tail position would leave no frame.
add_compile_options(-fno-optimize-sibling-calls)

shakedown_add_test_program(replay check_analyses ../analyses/replay.c)
add_checker_test(replay NO_DEVICE)
add_checker_test(lines NO_DEVICE)
add_checker_test(recorded_symptoms NO_DEVICE)

shakedown_add_test_program(print_ledger "" ../ledger/print_ledger.c)
add_checker_test(ledger NO_DEVICE)

add_test_library(plugin nvector "${variants}/plugin.c")
list_variants(sources copies.c host_code.c host_tasks.c inside.c late_maps.c late_steps.c moved.c
  wide_reads.c misuse.c openmp.c ordering.c scenario.c)
shakedown_add_test_program(scenarios "shakedown_openmp;shakedown_shake;MPI::MPI_C;${CMAKE_DL_LIBS}"
  ${sources} harmless.c reused.c runs.c watched.c)
set_property(TARGET scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
add_dependencies(scenarios plugin)
list_variants(sources globals.c scenario.c)
shakedown_add_test_program(global_scenarios shakedown_openmp ${sources})
shakedown_add_test_program(stubs "shakedown_openmp;-no-pie" stubs.c)
set_target_properties(stubs PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(stubs PRIVATE "SHELL:-Xarch_host -fno-pie")
add_checker_test(scenarios CROWD)
add_checker_test(correct_programs RANKS 3 CROWD)
add_checker_test(hazards RANKS 2 CROWD)
shakedown_add_test_program(symptoms "shakedown_openmp;MPI::MPI_C;m" symptoms.c
  "${variants}/scenario.c")
foreach(part IN ITEMS crashes first_nan traces transfers)
  add_checker_test(${part} RANKS 3 CROWD)
endforeach()
include(Calls.cmake)
include(Mpi.cmake)
include(Tasks.cmake)
include(OpenAcc.cmake)
include(Harm.cmake)

if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  target_link_libraries(scenarios PRIVATE CUDA::cudart CUDA::cufft CUDA::cublas device_lines)
  target_link_libraries(symptoms PRIVATE device_lines)
  target_link_libraries(plugin PRIVATE CUDA::cublas)
  include(OtherCompilers.cmake)
  add_checker_test(cuda CROWD)
  add_checker_test(inside CROWD)
  foreach(part IN ITEMS fortran torch cupy)
    add_checker_test(${part})
  endforeach()
  foreach(transport IN ITEMS device staged)
    shakedown_add_test(checker.missing_wait.${transport}
      COMMAND missing-wait check 2 ${transport} RANKS 2)
  endforeach()

  shakedown_add_test_program(dense_signatures check_rows ../sources/libraries/dense_signatures.c)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 library_headers)
  shakedown_add_test(checker.headers NO_DEVICE
    COMMAND env "CUDA_INCLUDE=${library_headers}" checker-test cuda test_headers)
  return()
endif()

# The checker knows NVIDIA's libraries by their names.
add_test_library(mock_driver cuda mock/driver.c mock/driver_api.c)
add_test_library(mock_libraries cublas mock/libraries.c)
target_link_libraries(mock_driver PRIVATE sanitizer_headers ${CMAKE_DL_LIBS})
target_link_libraries(mock_libraries PUBLIC mock_driver)
target_compile_definitions(mock_driver PUBLIC WITH_MOCK)
set_target_properties(mock_libraries plugin PROPERTIES BUILD_RPATH "$ORIGIN")
target_link_libraries(scenarios PRIVATE mock_libraries)
target_link_libraries(plugin PRIVATE mock_libraries)

shakedown_add_test_program(static_program -static static_program.c)
add_checker_test(options RANKS 2)
