# The scenarios of OpenACC. Tasks.cmake has looked for GCC, and set gnu_flags.
if(NOT TARGET gnu_task_scenarios)
  return()
endif()

set(flags -g -O1 -fopenacc ${gnu_flags})
if(SHAKEDOWN_BACKEND STREQUAL "host")
  if(NOT gnu_version VERSION_EQUAL 12) # the plug-ins' interface changes with each version
    return()
  endif()
  # The checker watches the memory of a library with such a name, as it does LLVM's host device's.
  add_test_library(mock_gnu_device omptarget.rtl.gnu mock/gnu_plugin.c)
  add_test_library(mock_gnu_regions regions mock/gnu_regions.c)
  # GCC's runtime opens this name, and finds the routines in the library that it needs.
  add_test_library(mock_gnu_plugin gomp-plugin-nvptx mock/gnu_regions.c)
  set_target_properties(mock_gnu_plugin PROPERTIES SUFFIX .so.1)
  target_compile_options(mock_gnu_device PRIVATE -fno-builtin)
  target_link_libraries(mock_gnu_device PRIVATE mock_gnu_regions)
  target_link_libraries(mock_gnu_plugin PRIVATE -Wl,--no-as-needed mock_gnu_device)
  set_target_properties(mock_gnu_device mock_gnu_plugin PROPERTIES BUILD_RPATH "$ORIGIN")
  list(APPEND flags -Wl,--no-as-needed $<TARGET_FILE:mock_gnu_regions>
    $<TARGET_FILE:mock_gnu_plugin>)
endif()

function(add_openacc_program name compiler)
  set(program "${PROJECT_BINARY_DIR}/libexec/${name}")
  list_variants(sources ${ARGN})
  add_custom_command(OUTPUT "${program}" DEPENDS ${sources}
    COMMAND "${compiler}" "-I${PROJECT_SOURCE_DIR}" ${sources} ${flags} -o "${program}" VERBATIM)
  add_custom_target(${name}_scenarios ALL DEPENDS "${program}")
endfunction()

add_openacc_program(openacc "${gcc}" openacc.c scenario.c)
find_program(gfortran gfortran NO_CACHE)
if(gfortran)
  add_openacc_program(openacc_arrays "${gfortran}" openacc_arrays.f90)
endif()
add_checker_test(openacc CROWD)
