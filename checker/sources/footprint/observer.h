// Follows patched kernels, from their launch until their footprints have arrived. The program is
// never made to wait for one.
#ifndef CK_SOURCES_FOOTPRINT_OBSERVER_H
#define CK_SOURCES_FOOTPRINT_OBSERVER_H

#include "checker/sources/cuda/arguments.h"
#include "checker/sources/cuda/sanitizer.h"
#include "checker/sources/cuda/streams.h"

typedef struct ck_observation ck_observation;

// For a new context, in which nothing is running yet, and for one that is about to end.
void ck_observer_open(ck_context *context);
void ck_observer_close(void *context);

// The four steps of a launch, in this order. The first gives NULL if it can't be observed.
ck_observation *ck_observation_begin(const Sanitizer_LaunchData *data);
void ck_observation_place(ck_observation *observation, ck_access kernel);
void ck_observation_set_reach(ck_observation *observation, ck_reach reach); // which it then owns
void ck_observations_collect(ck_observation *const *observations, int count, ck_stream *stream);

// Takes in what has arrived.
void ck_observer_poll(void);

// Judges the kernels that are left by their arguments: at once, or after a short wait.
void ck_observer_give_up(void);
void ck_observer_settle(void);

#endif
