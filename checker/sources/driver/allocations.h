// CUDA's allocations, on the device, pinned, managed or from a pool.
#ifndef CK_SOURCES_DRIVER_ALLOCATIONS_H
#define CK_SOURCES_DRIVER_ALLOCATIONS_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_allocation_rows[];

// Whether what it allocates or loads is a library's own.
bool ck_is_librarys(ck_operation *operation);

void ck_allocation_see(ck_api_call *call, Sanitizer_CallbackId id,
                       const Sanitizer_ResourceMemoryData *data);

// At the exit of any call.
void ck_allocations_finish(ck_api_call *call);

void ck_allocations_end_with(void *context);

// An allocation or a free in a stream or a graph is a write of all of the block.
void ck_pool_allocate(ck_range range, ck_access access, bool is_private);
void ck_pool_free(int64_t address, ck_access access);

#endif
