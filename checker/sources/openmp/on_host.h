// Traces the regions of a program whose offloading is disabled, to compare them with a GPU's. They
// work on the host's own arrays, whose extents only the data constructs tell.
#ifndef CK_SOURCES_OPENMP_ON_HOST_H
#define CK_SOURCES_OPENMP_ON_HOST_H

#include "checker/sources/openmp/items.h"

// For any data construct. They do nothing for one that has a device.
void ck_host_sections_begin(const ck_map_list *list);
void ck_host_sections_end(const ck_map_list *list);

// Calls the region's real routine.
void ck_region_run_on_host(ck_call *call, const ck_map_list *list);

#endif
