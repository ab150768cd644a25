// Kernel launches.
#ifndef CK_SOURCES_DRIVER_LAUNCHES_H
#define CK_SOURCES_DRIVER_LAUNCHES_H

#include "checker/sources/cuda/arguments.h"
#include "checker/sources/driver/api.h"

extern const ck_api_row ck_launch_rows[];

void ck_launch_see(ck_api_call *call, const Sanitizer_LaunchData *data);

// Counts a kernel that can't be observed, and judges it by its arguments.
void ck_launch_judge_unobserved(ck_access kernel, ck_author author, ck_addresses arguments);

#endif
