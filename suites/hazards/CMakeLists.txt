link_libraries(device_lines)

set(wrong SYMPTOM "wrong result")
set(nan ${wrong} SAYS "actual -?nan")
# GCC runs a `target nowait` region at once, as OpenMP allows, so nothing can overtake it.
if(compiler_is_clang)
  set(always_if_deferred ALWAYS)
endif()

# Missing waits.
shakedown_case(fft_result_read_early ${wrong} ALWAYS SMOKE)
shakedown_case(fft_input_unfinished ${wrong} ALWAYS SMOKE)
shakedown_case(gemm_result_read_early ${nan} ALWAYS)
shakedown_case(input_overwritten_early ${wrong} ALWAYS)
shakedown_case(streams_unordered ${nan} ALWAYS)
shakedown_case(reduced_before_ready ${nan} ALWAYS RANKS 2)
shakedown_case(solver_result_read_early ${wrong} SAYS "factor" ALWAYS)
shakedown_case(info_read_early ${wrong} SAYS "failing_minor" ALWAYS)
shakedown_case(download_read_early ${nan} ALWAYS)
shakedown_case(update_without_depend ${nan} ${always_if_deferred})
shakedown_case(tasks_unordered ${nan} ALWAYS)
shakedown_case(receive_unfinished ${nan} ALWAYS RANKS 2 SERIAL)

# Mappings.
shakedown_case(host_copy_stale ${wrong} ALWAYS SERIAL)
shakedown_case(device_copy_stale ${wrong} ALWAYS SERIAL)
shakedown_case(input_not_copied ${wrong} ALWAYS SERIAL)
shakedown_case(section_too_short SYMPTOM "crash|wrong result" ALWAYS SERIAL)
shakedown_case(map_too_long SYMPTOM "crash|wrong result" SERIAL)

# Memory.
shakedown_case(uninitialised_sum ${nan} ALWAYS SMOKE SERIAL)
shakedown_case(zero_times_nan ${nan} ALWAYS SERIAL)
shakedown_case(padding_unset ${nan} ALWAYS SERIAL)
shakedown_case(out_of_bounds ${wrong} SAYS "past the end" ALWAYS SERIAL)
shakedown_case(host_pointer SYMPTOM "crash|wrong result" SAYS "illegal|actual -?nan" SERIAL)
shakedown_case(device_pointer_to_mpi SYMPTOM crash RANKS 2 SERIAL)
shakedown_case(wrong_device SYMPTOM "crash|wrong result" SERIAL)
shakedown_case(team_memory_too_large SYMPTOM crash SAYS "cuLaunchKernel|cuFuncSetAttribute" SERIAL)

# Misuse of a library.
shakedown_case(plan_on_two_streams ${wrong} SAYS "differ")
shakedown_case(handle_on_two_threads ${wrong} SAYS "differ")
shakedown_case(c2r_input_reused ${wrong})
shakedown_case(c2r_not_hermitian ${wrong} SAYS "differ")
shakedown_case(fft_status_ignored ${nan})
shakedown_case(workspace_reused ${wrong} SAYS "ormqr|neighbour|case_read_info")
shakedown_case(info_never_read ${wrong} SAYS "!factorise")
shakedown_case(pointer_mode_left_set SYMPTOM "crash|wrong result" ALWAYS SERIAL)

# Order among threads and ranks.
shakedown_case(divergent_barrier SYMPTOM hang SAYS "barrier under a branch" HOST_ONLY)
shakedown_case(ranks_disagree SYMPTOM hang SAYS "MPI_Allreduce" RANKS 2 SERIAL)
shakedown_case(atomic_order ${wrong} SERIAL)
shakedown_case(team_order ${wrong} SERIAL)
shakedown_case(data_race ${wrong} SERIAL)
shakedown_case(reduction_missing ${wrong} SERIAL)
shakedown_case(private_missing ${wrong} SERIAL)
shakedown_case(stencil_in_place ${wrong} SERIAL)
shakedown_case(barrier_missing ${wrong} SERIAL)
