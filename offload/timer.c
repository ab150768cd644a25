#include "offload/timer.h"

#include <errno.h>

double sd_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct timespec sd_timespec(double seconds) {
    const time_t whole = (time_t)seconds;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)(1e9 * (seconds - (double)whole))};
}

struct timespec sd_deadline(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return sd_timespec((double)now.tv_sec + 1e-9 * (double)now.tv_nsec + (seconds - sd_seconds()));
}

void sd_sleep_until(double seconds) {
    const struct timespec deadline = sd_timespec(seconds);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR) {
    }
}
