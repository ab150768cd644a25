// CUDA's contexts, streams, modules and allocations, as they come and go.
#ifndef CK_SOURCES_DRIVER_RESOURCES_H
#define CK_SOURCES_DRIVER_RESOURCES_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_resource_rows[];

void ck_resource_see(ck_api_call *call, Sanitizer_CallbackId id, const void *data);

// At the exit of any call.
void ck_resources_finish(ck_api_call *call);

// An allocation or a free in a stream or a graph is a write of all of the block.
void ck_pool_allocate(ck_range range, ck_access access, bool is_private);
void ck_pool_free(int64_t address, ck_access access);

#endif
