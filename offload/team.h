// For regions whose teams work on tiles in a memory of their own. It needs Clang 18 or later.
#ifndef SD_OFFLOAD_TEAM_H
#define SD_OFFLOAD_TEAM_H

#include <omp.h>

#define SD_PRAGMA(text) _Pragma(#text)

// Follows the declaration of `variable` in a `teams` region. Left to itself, an unoptimised GPU
// build takes such a variable from the device's small heap. A CPU has only its stack to offer.
#ifdef __NVPTX__
#define SD_IN_TEAM_MEMORY(variable) SD_PRAGMA(omp allocate(variable) allocator(omp_pteam_mem_alloc))
#else
#define SD_IN_TEAM_MEMORY(variable)
#endif

// A clause for a region with teams of up to 128 threads. Leaving room for 512 caps their
// registers, so that four teams fit on a multiprocessor.
#ifdef __NVPTX__
#define SD_FOUR_TEAMS_AT_ONCE ompx_attribute(__attribute__((launch_bounds(384))))
#else
#define SD_FOUR_TEAMS_AT_ONCE
#endif

#endif
