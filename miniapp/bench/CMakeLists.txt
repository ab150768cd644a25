shakedown_add_test_program(kernels pwmini_core kernels.c blocks.c local_step.c stopwatch.c)
shakedown_add_python_command(pwmini-benchmark __main__.py benchmark/*.py)
add_dependencies(pwmini-benchmark kernels pwmini)

# On a GPU the benchmark is run by hand. This checks that it works, and times nothing.
if(SHAKEDOWN_BACKEND STREQUAL "host")
  configure_file(test_benchmark.py "${PROJECT_BINARY_DIR}/share/test_benchmark.py" COPYONLY)
  shakedown_add_scripts(benchmark-test)
  shakedown_add_test(unit.benchmark COMMAND benchmark-test RANKS 4)
endif()
