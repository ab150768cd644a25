# bin/shakedown is a Python zip application: one file, which needs only the standard library.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  __main__.py shakedown/*.py shakedown/*.css)
set(command "${PROJECT_BINARY_DIR}/bin/shakedown")
set(first_line "${CMAKE_CURRENT_BINARY_DIR}/first-line")
set(archive "${CMAKE_CURRENT_BINARY_DIR}/modules.zip")
file(WRITE "${first_line}" "#!/usr/bin/env python3\n")
add_custom_command(OUTPUT "${command}" DEPENDS ${modules}
  COMMAND "${CMAKE_COMMAND}" -E tar cf "${archive}" --format=zip ${modules}
  COMMAND "${CMAKE_COMMAND}" -E cat "${first_line}" "${archive}" > "${command}"
  COMMAND chmod +x "${command}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
add_custom_target(shakedown ALL DEPENDS "${command}")

shakedown_add_test_program(probe shakedown_interop probe.c)
add_dependencies(shakedown probe)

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
