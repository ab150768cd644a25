// Keeps the host's own code from memory in which a copy, a construct or a request may be at work.
//
// A guard is not lifted by the wait, but by the first touch that finds nothing pending.
#ifndef CK_SOURCES_HOST_GUARDS_H
#define CK_SOURCES_HOST_GUARDS_H

#include "checker/engine/access.h"
#include "checker/sources/host/touch.h"

void ck_guard(const ck_access *access);

// Before the touch is emitted.
void ck_guards_see_touch(const ck_touch *touch);

#endif
