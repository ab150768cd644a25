// Kernel launches. Whether to observe one is decided at the entry of its call, as only there can
// its module be patched. The driver's report follows, and the collector is queued at the exit.
#ifndef CK_SOURCES_DRIVER_LAUNCHES_H
#define CK_SOURCES_DRIVER_LAUNCHES_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_launch_rows[];

void ck_launch_see(ck_api_call *call, const Sanitizer_LaunchData *data);

#endif
