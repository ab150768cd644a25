// Finds what the host has changed in its copies, by comparing written pages with their twins.
#ifndef CK_SOURCES_HOST_COMPARING_H
#define CK_SOURCES_HOST_COMPARING_H

#include "checker/sources/host/array.h"

// Some of its pages have just got twins.
void ck_comparing_is_due(ck_array *array);

// The host surely writes those bytes, or just has, whether or not their values change.
void ck_comparing_see_store(ck_range range);

// The device may have written it, before or after the host's changes that have yet to be found.
void ck_comparing_see_device(ck_array *array);

// The host has changed what differs from `before`, which starts where `range` does or is NULL.
void ck_comparing_see_start(ck_array *array, ck_range range, const char *before);

// Tells the analyses what has changed: in all watched pages, or in all pages of the arrays in
// `range`. These let go of the lock.
void ck_writes_report(void);
void ck_writes_report_in(ck_range range);

#endif
