# shakedown_add_python_command(NAME PATTERN...): packs the matching files of this folder into
# bin/NAME, a Python zip application, which is a single file.
function(shakedown_add_python_command name)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  set(command "${PROJECT_BINARY_DIR}/bin/${name}")
  set(first_line "${CMAKE_CURRENT_BINARY_DIR}/first-line")
  set(archive "${CMAKE_CURRENT_BINARY_DIR}/modules.zip")
  file(WRITE "${first_line}" "#!/usr/bin/env python3\n")
  add_custom_command(OUTPUT "${command}" DEPENDS ${modules}
    COMMAND "${CMAKE_COMMAND}" -E tar cf "${archive}" --format=zip ${modules}
    COMMAND "${CMAKE_COMMAND}" -E cat "${first_line}" "${archive}" > "${command}"
    COMMAND chmod +x "${command}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${command}")
endfunction()
