#include "miniapp/base/phases.h"

#include "interop/platform.h"
#include "offload/errors.h"
#include "offload/reduce.h"
#include "offload/timer.h"

#include <math.h>

const char *const pw_phase_names[PW_PHASES] = {
    [PW_PHASE_SETUP] = "setup",       [PW_PHASE_POTENTIAL] = "potential",
    [PW_PHASE_WAVE_FFT] = "wave_fft", [PW_PHASE_PROJECTORS] = "projectors",
    [PW_PHASE_SUBSPACE] = "subspace", [PW_PHASE_DENSE_SOLVER] = "dense_solver",
    [PW_PHASE_DENSITY] = "density",   [PW_PHASE_ENERGY] = "energy",
    [PW_PHASE_MIXING] = "mixing",     [PW_PHASE_MPI] = "mpi",
};

static pw_phase current = PW_PHASE_SETUP;
static double switched_at;
static double seconds[PW_PHASES];
static pw_work work[PW_PHASES];
static int current_step;

pw_phase pw_phase_switch(pw_phase phase) {
    const double now = sd_seconds();
    const pw_phase before = current;
    if (switched_at > 0) {
        seconds[before] += now - switched_at;
    }
    current = phase;
    sd_platform_name_phase(pw_phase_names[phase]);
    switched_at = now;
    return before;
}

double pw_phase_seconds(pw_phase phase) {
    return seconds[phase];
}

void pw_phase_count(double operations, double bytes) {
    work[current].operations += operations;
    work[current].bytes += bytes;
}

pw_work pw_phase_work(pw_phase phase) {
    return work[phase];
}

void pw_phase_begin_step(int step) {
    current_step = step;
}

static _Noreturn void stop_at_nan(const char *what) {
    SD_FAIL(SD_EXIT_WRONG, "NaN or infinity in %s, at SCF step %d, in phase %s", what, current_step,
            pw_phase_names[current]);
}

void pw_require_finite(const double *device_values, size_t count, const char *what) {
    pw_phase_count(0, (double)count * sizeof *device_values);
    if (!sd_reduce_all_finite(device_values, count)) {
        stop_at_nan(what);
    }
}

void pw_require_finite_on_host(const double *values, size_t count, const char *what) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            stop_at_nan(what);
        }
    }
}
