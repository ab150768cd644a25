// What `shakedown check` asks for, through the environment.
#ifndef CK_PROCESS_SETTINGS_H
#define CK_PROCESS_SETTINGS_H

#include <stdbool.h>

typedef struct {
    const char *folder;    // for the logs; without one, the checker does nothing
    const char *sanitizer; // the files of NVIDIA's Sanitizer API: RECENT:OLDER
    const char *probes;    // the folder of the device-side code
    bool stacks_only;      // nothing is checked: the run is a plain one
    bool order_only;
    bool thorough;
    bool observe_libraries;
    bool first_nan; // with order_only, but kernels are patched to look for NaN
    bool transfers;
    bool trace;
    long values_of_call; // the only one of each line whose values the trace keeps, or 0
    bool events;
    double hang_seconds;
} ck_settings;

extern ck_settings ck_options;

void ck_settings_read(void);

// The rank that the launcher gave this process, or 0.
int ck_rank(void);

#endif
