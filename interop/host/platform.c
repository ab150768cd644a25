#include "interop/platform.h"
#include "interop/backend.h"
#include "offload/device.h"

#include <cblas.h>
#include <fftw3.h>
#include <lapacke.h>
#include <omp.h>
#include <stdio.h>
#include <sys/utsname.h>

static void describe_libraries(char *text, size_t size) {
    char fft[32] = "";
    char blas[32] = "";
    sscanf(fftw_version, "fftw-%31[0-9.]", fft);
    sscanf(openblas_get_config(), "OpenBLAS %31s", blas);
    lapack_int lapack[3];
    LAPACKE_ilaver(&lapack[0], &lapack[1], &lapack[2]);
    snprintf(text, size, "FFTW %s, OpenBLAS %s (%s), LAPACK %d.%d.%d", fft, blas,
             openblas_get_corename(), lapack[0], lapack[1], lapack[2]);
}

void sd_backend_open(sd_platform *platform) {
    omp_set_teams_thread_limit(platform->threads);
    openblas_set_num_threads(platform->threads);
    // Idle OpenMP threads would otherwise spin on the cores that the stream's worker needs.
    kmp_set_blocktime(0);

    platform->backend = "host";
    platform->device_number = sd_device_select();
    snprintf(platform->device, sizeof platform->device, "LLVM host offload device");
    struct utsname system;
    uname(&system);
    snprintf(platform->architecture, sizeof platform->architecture, "%s", system.machine);
    describe_libraries(platform->libraries, sizeof platform->libraries);

    platform->device_is_host = true;
    platform->device_bytes = platform->host_bytes;
}

// The core is needed for the work that is waited for.
void sd_platform_poll_when_waiting(void) {
}

// A core does a tile alone, as barriers between cores would cost more than they save.
sd_team_shape sd_platform_team_shape(void) {
    const int threads = omp_get_max_threads();
    const int cores = omp_get_num_procs();
    return (sd_team_shape){.most_teams = threads < cores ? threads : cores, .threads = 1};
}

void sd_platform_name_phase(const char *name) {
    (void)name;
}
