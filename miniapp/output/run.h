// Everything that the outputs report.
#ifndef PW_OUTPUT_RUN_H
#define PW_OUTPUT_RUN_H

#include "interop/platform.h"
#include "miniapp/base/phases.h"
#include "miniapp/base/traffic.h"
#include "miniapp/input/options.h"
#include "miniapp/output/verdict.h"
#include "miniapp/solver/memory.h"

typedef struct {
    // Known before the solve.
    const char *name;
    const pw_options *options;
    const pw_problem *problem;
    sd_platform platform;
    const char *stream_origin;
    int pools;
    sd_transport transport;
    pw_memory estimate;

    // Known after it.
    pw_result result;
    pw_verdict verdict;
    double phase_seconds[PW_PHASES]; // means over the ranks
    double total_seconds;
    pw_work phase_work[PW_PHASES]; // rank 0's
    pw_traffic traffic;            // rank 0's
    double peak_device_bytes;      // of the rank that used most
} pw_run;

#endif
