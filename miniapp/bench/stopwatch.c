#include "miniapp/bench/bench.h"
#include "offload/timer.h"

#include <stdio.h>
#include <stdlib.h>

// Long enough for a GPU to slow down to the clock rate that its power limit allows.
static const double least_seconds = 0.25;

enum {
    LEAST_LAPS = 3
};

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_median(pw_stopwatch *watch) {
    qsort(watch->seconds, watch->laps, sizeof *watch->seconds, compare_times);
    printf("{\"kind\": \"%s\", \"name\": \"%s\", \"amount\": %.17g, \"seconds\": %.6g}\n",
           watch->kind, watch->name, watch->amount, watch->seconds[watch->laps / 2]);
}

void pw_stopwatch_restart_lap(pw_stopwatch *watch) {
    watch->lap_start = sd_seconds();
}

bool pw_stopwatch_lap(pw_stopwatch *watch) {
    const double seconds = sd_seconds() - watch->lap_start;
    if (++watch->laps > 0) {
        watch->seconds[watch->laps - 1] = seconds;
        watch->total_seconds += seconds;
    }
    const bool enough = watch->laps >= LEAST_LAPS && watch->total_seconds >= least_seconds;
    if (enough || watch->laps == PW_MOST_LAPS) {
        print_median(watch);
        return false;
    }
    pw_stopwatch_restart_lap(watch);
    return true;
}
