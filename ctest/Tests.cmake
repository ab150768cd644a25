# Test registration.
#
# CMake's own test files hold absolute paths. These functions write tests.cmake instead, which finds
# everything relative to itself, so the same file serves the build folder and a bundle:
#
#   bin/      programs        libexec/  test programs and scripts        share/  test data

enable_testing()

# Copies scripts to libexec/.
function(shakedown_add_scripts)
  foreach(script IN LISTS ARGN)
    get_filename_component(name "${script}" NAME)
    configure_file("${script}" "${PROJECT_BINARY_DIR}/libexec/${name}" COPYONLY)
  endforeach()
endfunction()

# Builds a program in libexec/.
function(shakedown_add_test_program name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
endfunction()

# shakedown_add_test(NAME COMMAND program args... [LABELS ...] [RANKS n] [TIMEOUT seconds]
#                    [NO_DEVICE] [CROWD])
#
# The program is looked up in bin/ and libexec/. The part of NAME before the first dot is a label,
# as are `gpu` and `mpi` where they are needed. RANKS only tells CTest: the command starts them.
# A CROWD starts hundreds of programs. A GPU takes only a few a second, so such tests take turns.
function(shakedown_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "NO_DEVICE;CROWD" "RANKS;TIMEOUT" "COMMAND;LABELS")
  string(REGEX MATCH "^[^.]+" group "${name}")
  set(labels ${group} ${test_LABELS})
  if(SHAKEDOWN_BACKEND STREQUAL "cuda" AND NOT test_NO_DEVICE)
    list(APPEND labels gpu)
  endif()
  if(NOT test_RANKS)
    set(test_RANKS 1)
  elseif(test_RANKS GREATER 1)
    list(APPEND labels mpi)
  endif()

  if(NOT test_TIMEOUT)
    set(test_TIMEOUT 300)
  endif()

  list(JOIN test_COMMAND "]==] [==[" arguments)
  string(CONCAT entry
    "add_test(${name} \"\${CMAKE_CURRENT_LIST_DIR}/libexec/run-test\" ${name}"
    " [==[${arguments}]==])\n"
    "set_tests_properties(${name} PROPERTIES LABELS \"${labels}\" PROCESSORS ${test_RANKS}"
    " TIMEOUT ${test_TIMEOUT} SKIP_RETURN_CODE 77)\n")
  # A test with several ranks sees all GPUs, and its ranks choose among them.
  if("gpu" IN_LIST labels AND test_RANKS EQUAL 1)
    string(APPEND entry "set_tests_properties(${name} PROPERTIES RESOURCE_GROUPS gpus:1)\n")
  endif()
  if("gpu" IN_LIST labels AND test_CROWD)
    string(APPEND entry "set_tests_properties(${name} PROPERTIES RESOURCE_LOCK crowd)\n")
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY shakedown_tests "${entry}")
endfunction()

function(shakedown_write_tests)
  get_property(tests GLOBAL PROPERTY shakedown_tests)
  if(SHAKEDOWN_BACKEND STREQUAL "cuda")
    string(PREPEND tests "include(\"\${CMAKE_CURRENT_LIST_DIR}/libexec/find-gpus.cmake\")\n")
  endif()
  file(WRITE "${PROJECT_BINARY_DIR}/tests.cmake" "${tests}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/tests.cmake")
endfunction()

shakedown_add_scripts(ctest/expect ctest/find-gpus.cmake ctest/json-value.cmake ctest/run-test
  ctest/testing.sh cli/shakedown/node/list-gpus)
list(JOIN MPIEXEC_PREFLAGS " " mpiexec_flags)
configure_file(ctest/launch.in "${PROJECT_BINARY_DIR}/libexec/launch" @ONLY)
