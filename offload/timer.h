// Wall-clock time.
#ifndef SD_OFFLOAD_TIMER_H
#define SD_OFFLOAD_TIMER_H

#include <time.h>

// Seconds on CLOCK_MONOTONIC.
double sd_seconds(void);

// A time given by sd_seconds(), in the form that POSIX waits take.
struct timespec sd_timespec(double seconds);

// The same by CLOCK_REALTIME, for the timed waits that every C library has.
struct timespec sd_deadline(double seconds);

void sd_sleep_until(double seconds);

#endif
