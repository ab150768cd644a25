// How much memory a job needs, known before anything is built.
#ifndef PW_SOLVER_MEMORY_H
#define PW_SOLVER_MEMORY_H

#include "interop/exchange.h"
#include "interop/platform.h"
#include "miniapp/physics/problem.h"

// Bytes for the rank that needs most.
typedef struct {
    double device;
    double host;
} pw_memory;

pw_memory pw_memory_estimate(pw_sizes sizes, int pools, sd_transport transport);

// Refuses the job, with the estimate, if any rank lacks the memory. `name` is the input's.
void pw_memory_require(const char *name, pw_memory needed, const sd_platform *platform);

#endif
