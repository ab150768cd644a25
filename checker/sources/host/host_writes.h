// What the host writes to its copies of mapped arrays.
#ifndef CK_SOURCES_HOST_HOST_WRITES_H
#define CK_SOURCES_HOST_HOST_WRITES_H

#include "checker/sources/host/array.h"

// The host is about to write there, from `site`.
void ck_writes_expect(ck_range range, int site);

// What the host has written there is about to be uploaded, and so needn't be compared.
void ck_writes_see_upload(ck_array *array, ck_range range);

// Both copies of `range` are now alike.
void ck_writes_see_copy(ck_array *array, ck_range range);

// Some of those bytes have become invalid.
void ck_writes_see_device(ck_array *array, ck_range range);

#endif
