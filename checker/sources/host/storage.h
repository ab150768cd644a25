// The memory of LLVM's host device. Its pages are closed, and so show what a region touches.
#ifndef CK_SOURCES_HOST_STORAGE_H
#define CK_SOURCES_HOST_STORAGE_H

#include "checker/engine/access.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/touch.h"

void ck_storage_add(ck_range range, ck_range pages);
void ck_storage_remove(ck_extent *extent);

// Something that is not a region writes there.
void ck_storage_may_change(ck_range range);

// What is not observed leaves its buffers open, which is cheap. They must be closed again before
// any is taken to lack values.
void ck_storage_close(void);

bool ck_storage_is_in_use(void);

// Opens a buffer for anything but an observed region. The second only notes that one has opened
// some of it.
void ck_storage_open(const ck_extent *extent, bool writes, int site);
void ck_storage_note_opened(const ck_extent *extent);
bool ck_storage_is_writable(const ck_extent *extent);

void ck_storage_emit_may_change(int site, const ck_extent *extent, ck_range range);

// No program is likely to store this, and as a float or a double it is nearly zero.
#define CK_UNSET_WORD 0x8badf00dU

// Puts that into the pages of new storage that a region's changes are found in.
void ck_storage_mark_unset(int64_t start);

#endif
