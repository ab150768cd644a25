// For --transfers: what the host does with an array between two of its copies, and the counts of
// all copies and of the wasted ones. A page's first read and its first write are enough.
#ifndef CK_SOURCES_HOST_TRAFFIC_H
#define CK_SOURCES_HOST_TRAFFIC_H

#include "checker/engine/bytes.h"

typedef struct {
    int site;
    ck_range host;
    int64_t device_start;
    bool uploads;
} ck_transfer;

// The first comes before the copy's accesses are emitted, and the second once it is over. What this
// thread does to the host's side in between is the copy's doing.
void ck_transfer_begin(ck_transfer copy);
void ck_transfer_end(void);

// The time that a call has taken for its copies, and for making or ending its mappings.
void ck_transfers_add_time(int site, double seconds);

void ck_transfers_see_map(int site, ck_range host, const char *name);

// The host's code or a call uses those bytes. This opens their pages for that.
void ck_transfers_see_use(ck_range range, bool writes);

void ck_transfers_forget(ck_range range);
void ck_transfers_finish(void);

#endif
