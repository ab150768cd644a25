// What the parts of the `kernels` program share. Each measurement is a line of JSON on stdout.
#ifndef PW_BENCH_BENCH_H
#define PW_BENCH_BENCH_H

#include "interop/stream.h"
#include "miniapp/physics/problem.h"

// Runs the statement after it once to warm up, and then repeatedly. Prints the median time.
// `amount` is the work of one run, in the unit of its `kind`.
#define PW_MEASURE(kind, name, amount)                                                             \
    for (pw_stopwatch watch = {kind, name, amount, .laps = -2}; pw_stopwatch_lap(&watch);)

enum {
    PW_MOST_LAPS = 1000
};

typedef struct {
    const char *kind;
    const char *name;
    double amount;
    int laps;
    double lap_start;
    double total_seconds;
    double seconds[PW_MOST_LAPS];
} pw_stopwatch;

// Returns whether to run once more.
bool pw_stopwatch_lap(pw_stopwatch *watch);

// Leaves out what the statement has done so far. Its stopwatch is called `watch`.
void pw_stopwatch_restart_lap(pw_stopwatch *watch);

// The machine's ceilings, and the kernels that stream through blocks of the problem's bands.
void pw_bench_blocks(const pw_problem *problem, sd_stream *stream);

// The local-potential step, and its parts. For complex bands it leaves a sample of its input and
// output in the current folder, for the peer.
void pw_bench_local_step(const pw_problem *problem);

#endif
