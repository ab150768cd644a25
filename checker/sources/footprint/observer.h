// Follows observed launches until their footprints have arrived.
#ifndef CK_SOURCES_FOOTPRINT_OBSERVER_H
#define CK_SOURCES_FOOTPRINT_OBSERVER_H

#include "checker/sources/cuda/sanitizer.h"
#include "checker/sources/cuda/streams.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/launch.h"

// Of one launch of a kernel or of a graph.
typedef struct ck_observation ck_observation;

// For a new context, in which nothing is running yet, and for one that is about to end.
void ck_observer_open(ck_context *context);
void ck_observer_close(void *context);

// A launch takes the next steps in turn. `division` tells the probe of its parts, as in
// table.h. NULL if it can't be observed.
ck_observation *ck_observation_begin(void *context, unsigned division);

// Has the launch's cells checked as well. It lets go of the lock.
void ck_observation_look_inside(ck_observation *observation, const ck_stream *stream);

// Every patched kernel needs this as the driver reports it, with NULL if it is not observed. The
// probe would otherwise get another launch's argument. Returns whether the kernel will be seen.
bool ck_observation_attach(const ck_observation *observation, const Sanitizer_LaunchData *data);

typedef enum {
    CK_KERNEL,
    CK_PROLOGUE,      // of a kernel that is added later
    CK_OTHER_KERNELS, // such as children, which have no part of their own
} ck_part_kind;

// Keeps a part's place among the events, and takes the launch over. Only a kernel has `traits`.
void ck_observation_add(ck_observation *observation, unsigned part, ck_part_kind kind,
                        ck_launch *launch, const ck_kernel_traits *traits);

void ck_observation_collect(ck_observation *observation, ck_stream *stream);

// Takes in what has arrived.
void ck_observer_poll(void);
bool ck_observer_is_behind(void);

// Says which kernel has crashed with that status of the driver's, and gives up on the rest.
void ck_observer_see_crash(int status);

// Judges the kernels that are left by their arguments: at once, or after a wait.
void ck_observer_give_up(void);
void ck_observer_settle(void);

#endif
