// A host array and a buffer of CUDA's that are two copies of one thing, though no runtime maps
// them. They are watched as a mapping's copies are.
#ifndef CK_SOURCES_HOST_MIRRORS_H
#define CK_SOURCES_HOST_MIRRORS_H

#include "checker/sources/blocks.h"
#include "checker/sources/host/traffic.h"

// The program has made `host` to be the mirror of that buffer, and has yet to copy anything.
void ck_mirror_declare(ck_range host, int64_t device_start, int site);

// Before a copy of the program's. One of a whole array and a whole buffer makes them a pair.
// Returns whether it is between the two sides of a pair.
bool ck_mirror_see_copy(ck_transfer copy);

// By either side of the pair, if there is one.
void ck_mirror_end(int64_t host);
void ck_mirror_end_with(const ck_block *block);

#endif
