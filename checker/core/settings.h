// What `shakedown check` asks for, through the environment.
#ifndef CK_CORE_SETTINGS_H
#define CK_CORE_SETTINGS_H

#include <stdbool.h>

typedef struct {
    const char *folder; // for the logs; without one, the checker does nothing
    bool order_only;
    bool trace;
    bool events;
    double hang_seconds;
} ck_settings;

extern ck_settings ck_options;

#endif
