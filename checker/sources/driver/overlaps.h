// Programmatic dependent launch. A kernel with that attribute may start while the previous one on
// its stream is running, and follows it only once it has called cudaGridDependencySynchronize.
#ifndef CK_SOURCES_DRIVER_OVERLAPS_H
#define CK_SOURCES_DRIVER_OVERLAPS_H

#include "checker/sources/cuda/streams.h"

// For any kernel that has just been queued, before its accesses.
void ck_overlap_see_kernel(const ck_stream *stream);

// A new timeline that follows all but the stream's latest kernel, and is to be ended. It is 0 if
// other work has come since.
ck_timeline ck_overlap_begin(const ck_stream *stream);

#endif
