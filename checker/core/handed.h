// Judges a target region by the buffers that it is handed.
//
// The runtime says neither which part of a buffer a region touches, nor whether it writes. If
// pending calls write all of the buffer, any use conflicts. Otherwise the checker lets those calls
// finish, and compares their memory before and after the region. A change proves a conflict. With
// no change, a pending read is harmless, and a pending write is a possible conflict.
#ifndef CK_CORE_HANDED_H
#define CK_CORE_HANDED_H

#include "checker/core/call.h"
#include "checker/core/contents.h"
#include "checker/core/findings.h"

typedef struct {
    ck_span span;
    bool direct;      // not just through a pointer in a structure
    ck_digest before; // of all of it, for a deferred region
} ck_handed;

typedef struct {
    ck_finding finding;
    ck_span span; // what is compared, within the window
    ck_range window;
    ck_digest before;
    bool change_proves; // or else a change only makes it possible
    bool change_clears; // the finding stands only without a change
    bool stands_unchanged;
} ck_question;

// Starts as {.call = call}.
typedef struct {
    ck_call *call;
    CK_LIST(ck_handed) handed;
    CK_LIST(ck_question) questions;
    int examined; // 0 until decided, and then 1 or -1
} ck_region;

// For a deferred region, that is where it was created.
int ck_region_site(ck_region *region);

void ck_region_hand(ck_region *region, ck_span span, bool direct);
void ck_region_before(ck_region *region);

// Also releases the region's memory.
void ck_region_after(ck_region *region);

#endif
