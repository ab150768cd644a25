// What a region on LLVM's host device touches.
//
// A page tells only of its first read and its first write. So a footprint here is a sample, in
// which every byte is sure, and the rest of each written page may have changed.
#ifndef CK_SOURCES_HOST_SAMPLE_H
#define CK_SOURCES_HOST_SAMPLE_H

#include "checker/policy/policy.h"
#include "checker/sources/pages/touch.h"

typedef struct ck_sample ck_sample;

// These bracket a region that runs on this thread's behalf. Unless it `is_observed`, it shows only
// which buffers it writes. The second emits what it touched, and returns whether another region
// may have hidden some of that.
ck_sample *ck_sample_begin(const ck_launch *region, bool is_observed);
bool ck_sample_end(ck_sample *sample);

void ck_storage_see_touch(const ck_touch *touch, bool is_in_region);

// A region's code has touched an address where there is no memory.
void ck_storage_see_crash(void);

#endif
