shakedown_add_python_command(shakedown __main__.py shakedown/*.py shakedown/*.css
  shakedown/check/*.py)

shakedown_add_test_program(probe shakedown_interop probe.c)
add_dependencies(shakedown probe shakedown_check)

# The command is the same for both back ends, so its tests don't take up a GPU.
if(NOT SHAKEDOWN_BACKEND STREQUAL "host")
  return()
endif()
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/tests" tests/*.py
  tests/*.jsonl)
foreach(file IN LISTS test_files)
  configure_file(tests/${file} "${PROJECT_BINARY_DIR}/share/command-tests/${file}" COPYONLY)
endforeach()
shakedown_add_scripts(tests/python-test)
foreach(part IN ITEMS chance doctor gpus hunt own_tests report sanitizer triage)
  shakedown_add_test(command.${part} COMMAND python-test test_${part})
endforeach()
