// Keeps the host's own code from memory in which a copy, a construct or a request may be at work.
//
// A guard is not lifted by the wait, but by the first touch that finds nothing pending.
#ifndef CK_SOURCES_HOST_GUARDS_H
#define CK_SOURCES_HOST_GUARDS_H

#include "checker/engine/access.h"
#include "checker/sources/pages/touch.h"

void ck_guard(const ck_access *access);

// A `nowait` construct tells of its items only once it runs. Until then, the host is kept from the
// arrays that these words point into. The access has no bytes.
void ck_guard_for_construct(const ck_access *construct, const int64_t *words, int64_t count);

// Whether the timeline has yet to wait for a construct that may have been given that memory.
bool ck_guards_expect_construct(ck_timeline timeline, ck_range range);

void ck_guards_forget(ck_range range);

// Before the touch is emitted.
void ck_guards_see_touch(const ck_touch *touch);

#endif
