// Keeps pages open for one thread: for a system call, a signal handler or a single instruction.
//
// Unlike an exemption, a hold needs neither the lock nor memory. So it is async-signal-safe, and is
// cheap enough to be taken for pages that nobody has protected yet.
#ifndef CK_SOURCES_PAGES_HOLDS_H
#define CK_SOURCES_PAGES_HOLDS_H

#include "checker/engine/bytes.h"

// `owner` is any address. The watchers are not told of a write.
void ck_hold_open(ck_range bytes, bool writes, const void *owner);

// Ends this thread's holds of `owner`, or all of them for NULL. `see`, unless it is NULL, first
// hears of each that was for writing.
void ck_holds_end(const void *owner, void (*see)(ck_range bytes, const void *owner));

// For a `see` that can't take the lock. The watchers hear of it before they are next asked.
void ck_holds_tell_later(ck_range bytes, const void *owner);

// A hold for writing that never ends.
void ck_hold_for_good(ck_range bytes);

#endif
