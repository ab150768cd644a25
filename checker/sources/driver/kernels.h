// What a kernel's launch has in common with that of a graph's node.
#ifndef CK_SOURCES_DRIVER_KERNELS_H
#define CK_SOURCES_DRIVER_KERNELS_H

#include "checker/sources/cuda/arguments.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/launch.h"
#include "checker/sources/operation.h"

typedef struct {
    unsigned blocks[3];
    unsigned threads[3];
} ck_grid;

// From any of the driver's structures that have one.
#define CK_GRID_OF(given)                                                                          \
    ((ck_grid){{(given)->gridDimX, (given)->gridDimY, (given)->gridDimZ},                          \
               {(given)->blockDimX, (given)->blockDimY, (given)->blockDimZ}})

// Adds the grid and the arguments.
void ck_kernel_describe(ck_launch *launch, ck_grid grid, const ck_kernel_call *call);

// A kernel of the program's may share flags with other work. So this has the host's code stopped in
// the pinned memory that it can reach, or makes it doubtful if a flag would look like a result.
void ck_kernel_mind_flags(ck_launch *launch, ck_flag_sight flags);

// Gives the probe its argument, as the driver reports the kernel. `observation` may be NULL.
// Returns whether the kernel will be observed.
bool ck_kernel_attach(const ck_observation *observation, const Sanitizer_LaunchData *data);

// For one that can't be observed. `module` is NULL where the checker had no say in that.
void ck_kernel_give_up(ck_author author, void *module);
void ck_kernel_emit_unseen(const ck_launch *launch, bool has_arguments);

#endif
