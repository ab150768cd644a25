// OpenMP's data constructs, and the maps of a region.
#ifndef CK_SOURCES_OPENMP_DATA_H
#define CK_SOURCES_OPENMP_DATA_H

#include "checker/sources/openmp/items.h"

// These run a whole construct.
void ck_data_begin(ck_call *call, const ck_map_list *list);
void ck_data_end(ck_call *call, const ck_map_list *list);
void ck_data_update(ck_call *call, const ck_map_list *list);

// Before any construct on a device.
void ck_data_prepare(ck_call *call, const ck_map_list *list);

// Calls a region's real routine, and returns whether it ran on the device.
bool ck_data_run_region(ck_call *call, const ck_map_list *list);

// The same between ck_data_open and ck_data_close, which make the copies for `always`.
bool ck_data_run_within_maps(ck_call *call, const ck_map_list *list);

// Whether a region maps something that is not present, of at least this size.
bool ck_data_has_new_item(const ck_map_list *list, int64_t least_bytes);

// These put a `target data` construct around a region, with the same items. That changes nothing
// for the program, and shows where the runtime puts them. Unless the region `has_run`, nothing is
// copied back.
void ck_data_open(ck_call *call, const ck_map_list *list);
void ck_data_close(ck_call *call, const ck_map_list *list, bool has_run);

// What a region's items do in one direction, if no such construct is around it.
void ck_data_pass(ck_call *call, const ck_map_list *list, int direction);

#endif
