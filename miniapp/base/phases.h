// Which phase of the solver is running: for the timers, the profilers and the count of work, and
// for saying where a NaN appeared.
#ifndef PW_BASE_PHASES_H
#define PW_BASE_PHASES_H

#include <stddef.h>

typedef enum {
    PW_PHASE_SETUP,
    PW_PHASE_POTENTIAL,
    PW_PHASE_WAVE_FFT,
    PW_PHASE_PROJECTORS,
    PW_PHASE_SUBSPACE,
    PW_PHASE_DENSE_SOLVER,
    PW_PHASE_DENSITY,
    PW_PHASE_ENERGY,
    PW_PHASE_MIXING,
    PW_PHASE_MPI,
    PW_PHASES,
} pw_phase;

extern const char *const pw_phase_names[PW_PHASES];

// Charges time to `phase` from now on. Returns the phase before, for switching back.
pw_phase pw_phase_switch(pw_phase phase);

// This rank's time in `phase`, up to the last switch.
double pw_phase_seconds(pw_phase phase);

// Floating-point operations, and the fewest bytes that the kernels move in device memory.
// Only the work on blocks of bands is counted.
typedef struct {
    double operations;
    double bytes;
} pw_work;

void pw_phase_count(double operations, double bytes);
pw_work pw_phase_work(pw_phase phase);

void pw_phase_begin_step(int step);

// End the run, naming the step and the phase, unless all values are finite.
void pw_require_finite(const double *device_values, size_t count, const char *what);
void pw_require_finite_on_host(const double *values, size_t count, const char *what);

#endif
