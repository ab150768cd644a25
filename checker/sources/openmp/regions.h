// OpenMP's target regions.
#ifndef CK_SOURCES_OPENMP_REGIONS_H
#define CK_SOURCES_OPENMP_REGIONS_H

#include "checker/sources/openmp/items.h"

void ck_region_run(ck_call *call, const ck_map_list *list);

// The program requires unified shared memory.
void ck_regions_share_memory(void);

#endif
