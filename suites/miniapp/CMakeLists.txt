file(GLOB data CONFIGURE_DEPENDS data/*)
foreach(file IN LISTS data)
  get_filename_component(name "${file}" NAME)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/share/${name}" COPYONLY)
endforeach()
shakedown_add_scripts(bad-input json-shape.cmake layouts missing-wait no-device other-system output
  planted-faults repeatable sanitizer transports)

shakedown_add_test_program(pwmini_planted pwmini_core
  ../hazards/pwmini_planted.c ../../miniapp/main.c)
foreach(function IN ITEMS pw_phase_begin_step pw_hamiltonian_apply pw_transpose_advance
                          pw_transpose_finish sd_stream_wait sd_messages_wait sd_buffer_zero
                          sd_reduce_dot sd_gemm sd_eigen_solve sd_fft_complex sd_fft_from_spectrum)
  target_link_options(pwmini_planted PRIVATE "-Wl,--wrap=${function}")
endforeach()

# The right answer, with the same bits shaken or not.
foreach(case IN ITEMS si2 si8 c2 gec h2o)
  shakedown_add_test(miniapp.${case} COMMAND repeatable 1 --case ${case} LABELS small)
endforeach()
foreach(ranks IN ITEMS 2 3 4)
  shakedown_add_test(miniapp.si8.ranks${ranks} COMMAND repeatable ${ranks} --case si8
    RANKS ${ranks} LABELS small)
endforeach()
shakedown_add_test(miniapp.gec.ranks2 COMMAND repeatable 2 --case gec RANKS 2 LABELS small)
# One pool of two ranks and one of one, so that complex bands are split too.
shakedown_add_test(miniapp.gec.ranks3 COMMAND repeatable 3 --case gec --pools 2
  RANKS 3 LABELS small)
shakedown_add_test(miniapp.gec.ranks4 COMMAND repeatable 4 --case gec RANKS 4 LABELS small)
shakedown_add_test(miniapp.transports COMMAND transports RANKS 4)
shakedown_add_test(miniapp.layouts COMMAND layouts RANKS 7)

foreach(system IN ITEMS alas h2 ph3 sic_skew)
  shakedown_add_test(miniapp.other.${system} COMMAND other-system ${system})
endforeach()
foreach(system IN ITEMS lif mgo)
  shakedown_add_test(miniapp.other.${system}
    COMMAND other-system ${system} "${SHAKEDOWN_GTH_POTENTIALS}")
endforeach()

# Input and output.
shakedown_add_test(miniapp.bad_input COMMAND bad-input 1 ${SHAKEDOWN_BACKEND})
shakedown_add_test(miniapp.bad_input.ranks2 COMMAND bad-input 2 ${SHAKEDOWN_BACKEND} RANKS 2)
shakedown_add_test(miniapp.output COMMAND output)
shakedown_add_test(miniapp.no_device COMMAND no-device ${SHAKEDOWN_BACKEND} NO_DEVICE)

# Planted faults must show.
shakedown_add_test(miniapp.missing_wait COMMAND missing-wait shake 1 auto)
foreach(transport IN ITEMS device staged)
  shakedown_add_test(miniapp.missing_wait.${transport}
    COMMAND missing-wait shake 2 ${transport} RANKS 2)
endforeach()
shakedown_add_test(miniapp.planted_faults COMMAND planted-faults RANKS 2)
if(SHAKEDOWN_BACKEND STREQUAL "cuda")
  shakedown_add_test(miniapp.memcheck LABELS sanitizer
    COMMAND sanitizer memcheck overrun "Invalid __global__ write")
  shakedown_add_test(miniapp.initcheck LABELS sanitizer
    COMMAND sanitizer initcheck uninitialised "Uninitialized __global__ memory read")
endif()
