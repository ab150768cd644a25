find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

# Apart from the kernels, which take long to link and which the tests of these parts don't need.
shakedown_add_library(pwmini_problem
  input/cases.c input/gth_file.c input/gth_table.c input/options.c input/poscar.c
  input/structure.c input/text.c
  physics/crystal.c physics/energy.c physics/lattice.c physics/problem.c physics/pseudo.c
  output/verdict.c)
target_compile_definitions(pwmini_problem PUBLIC SD_VERSION="${PROJECT_VERSION}")
target_link_libraries(pwmini_problem PUBLIC shakedown_interop)

shakedown_add_library(pwmini_core
  base/basis.c base/layout.c base/phases.c base/traffic.c
  fft/column_plan.c fft/columns.c fft/lane.c fft/packing.c fft/pipeline.c fft/sticks.c
  fft/transpose.c fft/wave_fft.c
  solver/blocks.c solver/descent.c solver/eigensolver.c solver/electrons.c solver/gaussians.c
  solver/grid.c solver/guess.c solver/hamiltonian.c solver/memory.c solver/mixing.c
  solver/potential.c solver/projectors.c solver/scf.c solver/subspace.c
  output/json.c output/report.c output/whole_file.c)
target_link_libraries(pwmini_core PUBLIC pwmini_problem PRIVATE PkgConfig::jansson)

# Clang 16's optimiser needs many minutes and over 14 GB for this kernel. Without it, the library
# transforms the columns.
if(compiler_major GREATER_EQUAL 19)
  target_sources(pwmini_core PRIVATE fft/team_columns.c)
  target_compile_definitions(pwmini_core PUBLIC PW_TEAM_COLUMNS=1)
else()
  target_compile_definitions(pwmini_core PUBLIC PW_TEAM_COLUMNS=0)
endif()

add_executable(pwmini main.c)
target_link_libraries(pwmini PRIVATE pwmini_core)

set(SHAKEDOWN_GTH_POTENTIALS /usr/share/cp2k/GTH_POTENTIALS CACHE FILEPATH
    "CP2K's pseudopotential file, for the tests of --pseudo")
foreach(source IN ITEMS input/gth_test.c input/poscar_test.c output/verdict_test.c
                        physics/physics_test.c)
  get_filename_component(program ${source} NAME_WE)
  shakedown_add_test_program(${program} pwmini_problem ${source})
endforeach()
shakedown_add_test(unit.gth COMMAND gth_test "${SHAKEDOWN_GTH_POTENTIALS}" NO_DEVICE)
foreach(unit IN ITEMS physics poscar verdict)
  shakedown_add_test(unit.${unit} COMMAND ${unit}_test NO_DEVICE)
endforeach()
shakedown_add_test_program(wave_fft_test pwmini_core fft/wave_fft_test.c)
shakedown_add_test(unit.wave_fft COMMAND wave_fft_test)

add_subdirectory(bench)
