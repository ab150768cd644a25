# The scenarios of tasks and threads.
list_variants(task_sources scenario.c task_support.c constructs.c task_code.c tasks.c teams.c)
list(APPEND task_sources "${CMAKE_CURRENT_SOURCE_DIR}/task_results.c"
  "${CMAKE_CURRENT_SOURCE_DIR}/thread_maps.c")
list_variants(for_clang c11_threads.c clauses.c threads.c)
shakedown_add_test_program(task_scenarios shakedown_openmp ${task_sources} ${for_clang})
set_property(TARGET task_scenarios APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
add_checker_test(tasks CROWD)

if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  set(task_libraries CUDA::cudart CUDA::cufft CUDA::cublas)
  set(gnu_flags -foffload=nvptx-none -foffload-options=-misa=sm_75 -no-pie
    "-L${CUDAToolkit_LIBRARY_DIR}" -lcudart -lcufft -lcublas
    "-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib:${CUDAToolkit_LIBRARY_DIR}")
else()
  set(task_libraries mock_libraries)
  list(APPEND task_sources "${variants}/fallback.c")
  set(gnu_flags -foffload=disable -DWITH_MOCK $<TARGET_FILE:mock_libraries>
    $<TARGET_FILE:mock_driver> "-Wl,-rpath,$ORIGIN/checked")
endif()
target_link_libraries(task_scenarios PRIVATE ${task_libraries})

# The same with GCC's runtime. On a GPU, that needs GCC's offloading.
find_program(gcc gcc NO_CACHE)
if(gcc)
  execute_process(COMMAND "${gcc}" -print-file-name=accel/nvptx-none/mkoffload
    OUTPUT_VARIABLE gnu_offloader OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${gcc}" -dumpversion
    OUTPUT_VARIABLE gnu_version OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(gnu_version VERSION_GREATER_EQUAL 12
    AND (IS_ABSOLUTE "${gnu_offloader}" OR NOT SHAKEDOWN_BACKEND STREQUAL "cuda"))
  set(gnu_program "${PROJECT_BINARY_DIR}/libexec/gnu_task_scenarios")
  add_custom_command(OUTPUT "${gnu_program}" DEPENDS ${task_sources} "${variants}/task_support.h"
    COMMAND "${gcc}" -g -fopenmp "-I${PROJECT_SOURCE_DIR}" ${task_sources} ${gnu_flags}
      -o "${gnu_program}" VERBATIM)
  add_custom_target(gnu_task_scenarios ALL DEPENDS "${gnu_program}")
endif()

# The machine code of a wait differs with the compiler and its optimising, and not with the device.
if(SHAKEDOWN_BACKEND STREQUAL "host" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list_variants(order_sources scenario.c task_support.c)
  list(APPEND order_sources "${CMAKE_CURRENT_SOURCE_DIR}/unseen_order.c")
  foreach(level IN ITEMS O0 O2)
    shakedown_add_test_program(unseen_order_${level} shakedown_openmp ${order_sources})
    target_compile_options(unseen_order_${level} PRIVATE -${level} -foptimize-sibling-calls)
    target_link_libraries(unseen_order_${level} PRIVATE mock_libraries)
    set_property(TARGET unseen_order_${level} APPEND PROPERTY BUILD_RPATH "$ORIGIN/checked")
    if(TARGET gnu_task_scenarios)
      set(program "${PROJECT_BINARY_DIR}/libexec/gnu_unseen_order_${level}")
      add_custom_command(OUTPUT "${program}" DEPENDS ${order_sources} "${variants}/task_support.h"
        COMMAND "${gcc}" -g -${level} -fopenmp "-I${PROJECT_SOURCE_DIR}" ${order_sources}
          ${gnu_flags} -o "${program}" VERBATIM)
      add_custom_target(gnu_unseen_order_${level} ALL DEPENDS "${program}")
    endif()
  endforeach()
  find_program(gxx g++ NO_CACHE)
  if(gxx AND TARGET gnu_task_scenarios)
    set(program "${PROJECT_BINARY_DIR}/libexec/cxx_unseen_order")
    set(cxx_source "${CMAKE_CURRENT_SOURCE_DIR}/unseen_order.cc")
    list(POP_BACK order_sources)
    add_custom_command(OUTPUT "${program}" DEPENDS ${order_sources} "${cxx_source}"
      COMMAND "${gcc}" -g -O2 -fopenmp "-I${PROJECT_SOURCE_DIR}" -std=c++20 -w "${cxx_source}"
        ${order_sources} ${gnu_flags} -lstdc++ -o "${program}" VERBATIM)
    add_custom_target(cxx_unseen_order ALL DEPENDS "${program}")
    configure_file(unseen_order.cc "${PROJECT_BINARY_DIR}/share/checker-tests/" COPYONLY)
  endif()
  add_checker_test(unseen_order CROWD)

  shakedown_add_test_program(unfollowed shakedown_openmp "${variants}/scenario.c" unfollowed.c)
  add_checker_test(unfollowed)
endif()
