// CUDA's management of virtual memory, which can map the same memory at several addresses.
#ifndef CK_SOURCES_DRIVER_ALIASES_H
#define CK_SOURCES_DRIVER_ALIASES_H

#include "checker/sources/blocks.h"
#include "checker/sources/driver/api.h"

extern const ck_api_row ck_alias_rows[];

// If a new block is such a mapping, says where its memory is, and what else maps that.
void ck_alias_describe(ck_block *block, int site);

// Once a block has been removed, another mapping of its memory takes its place.
void ck_alias_remove(ck_range range);

#endif
