#include "miniapp/output/report.h"

#include "offload/ranks.h"
#include "offload/shake.h"

#include <inttypes.h>
#include <stdio.h>

static const char *reason_for_transport(const pw_run *run) {
    if (run->options->transport_is_forced) {
        return "as --transport says";
    }
    if (run->platform.device_is_host) {
        return "as the device's memory is the host's";
    }
    return run->transport == SD_TRANSPORT_DEVICE ? "as MPI says that it is GPU-aware"
                                                 : "as MPI doesn't say that it is GPU-aware";
}

static void print_platform(const pw_run *run) {
    const sd_platform *platform = &run->platform;
    printf("pwmini %s, %s back end\n", SD_VERSION, platform->backend);
    printf("device     %s, %s\n", platform->device, platform->architecture);
    printf("compiler   %s\n", platform->compiler);
    printf("libraries  %s, %s\n", platform->libraries, platform->mpi);
    printf("stream     %s\n", run->stream_origin);
    printf("ranks      %d (pools: %d, threads each: %d)\n", sd_world().size, run->pools,
           platform->threads);
    printf("transport  %s (%s)\n", sd_transport_names[run->transport], reason_for_transport(run));
    if (sd_shake_current().enabled) {
        printf("shaking    on, SHAKEDOWN_SEED=%" PRIu64 "\n", sd_shake_current().seed);
    }
}

static void print_problem(const pw_run *run) {
    const pw_problem *problem = run->problem;
    const pw_crystal *crystal = &problem->crystal;
    printf("system     %s: %d atoms, %d electrons", run->name, crystal->atom_count,
           2 * problem->occupied);
    for (int species = 0; species < crystal->species_count; species++) {
        printf(", %s %s", crystal->species[species].symbol, crystal->species[species].name);
    }
    printf("\nbasis      %g Ha, %d plane waves at Gamma, grid %dx%dx%d\n", problem->ecut,
           problem->kpoints[0].plane_waves, problem->grid[0], problem->grid[1], problem->grid[2]);
    printf("bands      %d %s (occupied: %d, k-points: %d)\n", problem->bands,
           problem->real ? "real" : "complex", problem->occupied, problem->kpoint_count);
}

void pw_report_header(const pw_run *run) {
    if (sd_world().rank != 0) {
        return;
    }
    print_platform(run);
    print_problem(run);
    printf("\nstep        energy (Ha)   residual  band residual  iterations   seconds\n");
    fflush(stdout);
}

void pw_report_step(const pw_result *result) {
    if (sd_world().rank != 0) {
        return;
    }
    printf("%4d %18.10f %10.2e %14.2e %11d %9.3f\n", result->steps, result->energy[PW_TOTAL],
           result->residual, result->band_residual, result->band_iterations, result->step_seconds);
    fflush(stdout);
}

void pw_report_summary(const pw_run *run) {
    if (sd_world().rank != 0) {
        return;
    }
    printf("\nenergy (Ha)\n");
    for (int term = 0; term < PW_ENERGY_TERMS; term++) {
        printf("  %-12s %17.10f\n", pw_energy_names[term], run->result.energy[term]);
    }
    printf("\ntime (s)\n");
    for (int phase = 0; phase < PW_PHASES; phase++) {
        printf("  %-12s %10.3f %5.1f%%\n", pw_phase_names[phase], run->phase_seconds[phase],
               100 * run->phase_seconds[phase] / run->total_seconds);
    }
    printf("  %-12s %10.3f\n\n", "total", run->total_seconds);

    printf("memory     %.3f GB of device buffers on a rank (estimated: %.3f)\n",
           run->peak_device_bytes / 1e9, run->estimate.device / 1e9);
    printf("merit      %.2f million plane-wave coefficients through H per second\n",
           run->result.figure_of_merit / 1e6);
    printf("digest     %016" PRIx64 "\n", run->result.digest);
    printf("verdict    %s: %s\n", run->verdict.word, run->verdict.reason);
    fflush(stdout);
}
