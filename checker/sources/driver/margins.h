// Each allocation is made a little longer, so that an overrun lands in bytes that belong to
// nothing. What the driver tells the program about it is corrected.
#ifndef CK_SOURCES_DRIVER_MARGINS_H
#define CK_SOURCES_DRIVER_MARGINS_H

#include "checker/sources/blocks.h"
#include "checker/sources/driver/api.h"

extern const ck_api_row ck_margin_rows[];

// Takes the margin, if it has one, off the end of a block that the driver has just reported.
// `pool` is where it came from, or NULL.
void ck_margin_split(ck_block *block, void *pool);

// Before the block goes.
void ck_margin_release(const ck_block *block);

// Tells the process that opens this handle of the block's margin, and learns of it there.
void ck_margin_export(const ck_block *block, const CUipcMemHandle *handle);
void ck_margin_import(const CUipcMemHandle *handle);

// At the exit of any call.
void ck_margins_finish(void);

#endif
