// The memory of LLVM's host device. Its pages are closed, and so show what a region touches.
//
// A page tells only of its first read and its first write. So a footprint here is a sample, in
// which every byte is sure, and the rest of each written page may have changed.
#ifndef CK_SOURCES_HOST_STORAGE_H
#define CK_SOURCES_HOST_STORAGE_H

#include "checker/engine/access.h"
#include "checker/policy/policy.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/touch.h"

void ck_storage_add(ck_range range, ck_range pages);
void ck_storage_remove(ck_extent *extent);

// Something that is not a region writes there.
void ck_storage_may_change(ck_range range);

// What is not observed leaves its buffers open, which is cheap. They must be closed again before
// any is taken to lack values.
void ck_storage_close(void);

bool ck_storage_is_in_use(void);

typedef struct ck_sample ck_sample;

// These bracket a region that runs on this thread's behalf. Unless it `is_observed`, it shows only
// which buffers it writes. The second emits what it touched.
ck_sample *ck_sample_begin(const ck_launch *region, bool is_observed);
void ck_sample_end(ck_sample *sample);

void ck_storage_see_touch(const ck_touch *touch, bool is_in_region);

// A region's code has touched an address where there is no memory.
void ck_storage_see_crash(void);

#endif
