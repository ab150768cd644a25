// Opens the back end, and describes what the program runs on.
#ifndef SD_INTEROP_PLATFORM_H
#define SD_INTEROP_PLATFORM_H

#include "interop/description.h"

// Starts shaking as the environment says, and selects this rank's device. Stops with the reason
// if there is no usable one. Every rank calls it once, after sd_ranks_start.
sd_platform sd_platform_open(void);

// Makes waits for the device poll, which takes a core. LLVM's runtime has them sleep, and waking up
// can take several times as long as a small region.
void sd_platform_poll_when_waiting(void);

// How to launch a region whose teams work on tiles in team memory.
typedef struct {
    int most_teams;
    int threads; // of each team
} sd_team_shape;

sd_team_shape sd_platform_team_shape(void);

// Names what the calling thread does from now on, for NVIDIA's profilers.
void sd_platform_name_phase(const char *name);

#endif
