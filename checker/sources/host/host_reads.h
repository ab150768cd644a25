// What the host reads of its copies of mapped arrays. A stale byte is a fault to read only if the
// device's copy has another value there, so these compare first. They let go of the lock.
#ifndef CK_SOURCES_HOST_HOST_READS_H
#define CK_SOURCES_HOST_HOST_READS_H

#include "checker/engine/access.h"
#include "checker/sources/pages/touch.h"

void ck_reads_see_call(const ck_access *access);

// For a closed page.
void ck_reads_see_touch(const ck_touch *touch);

// Before what the device has there, or had when its mapping ended, is thrown away.
void ck_reads_compare(ck_range host);

#endif
