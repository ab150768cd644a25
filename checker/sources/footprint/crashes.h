// Says which kernel has crashed. For one that was observed, the probe has left in the host's memory
// who first touched each page, and one of those pages has no memory.
#ifndef CK_SOURCES_FOOTPRINT_CRASHES_H
#define CK_SOURCES_FOOTPRINT_CRASHES_H

#include "checker/sources/footprint/table.h"

// The site of that kernel in the observed launch with that number, or 0 if the launch has ended.
typedef int (*ck_site_finder)(unsigned launch, const char *kernel);

// `status` is the driver's. Only the first call counts.
void ck_crash_report(int status, ck_site_finder site_in_launch);

#endif
