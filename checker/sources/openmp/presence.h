// A `nowait` construct may run before or after another that makes or ends a mapping. Whichever way
// round they ran, they meet among the addresses for presence, or among the mirrors. Arrays on a
// stack are left out, as unrelated tasks have theirs at the same addresses.
#ifndef CK_SOURCES_OPENMP_PRESENCE_H
#define CK_SOURCES_OPENMP_PRESENCE_H

#include "checker/sources/openmp/mappings.h"
#include "checker/sources/operation.h"

typedef struct {
    ck_operation *operation;
    int device;
    ck_range host;
    bool is_of_region;
    bool has_no_margin;
} ck_item;

// Whether this is such a construct, or one is expected there.
bool ck_may_meet_construct(ck_range host);

// The construct counts on another to have mapped the item.
void ck_item_need(ck_item item);

// Before a construct maps the item, if it is absent. This may let go of the lock.
void ck_item_announce(ck_item item);

// The item's construct makes or ends the mapping of `host`.
void ck_presence_change(ck_item item, ck_range host, int flags);

// No section that goes on past one of the item's ends can be mapped meanwhile.
void ck_presence_mark_ends(ck_item item);

// A region that runs late makes a mapping of its own, and meets this one's end there.
void ck_presence_end_in_mirror(ck_item item, const ck_mapping *mapping, int flags);

#endif
