// The host's pages with bytes that lack their values, as a ck_loss explains. Such a page is closed
// until anything writes to it.
#ifndef CK_SOURCES_HOST_LOST_PAGES_H
#define CK_SOURCES_HOST_LOST_PAGES_H

#include "checker/events/event.h"
#include "checker/sources/pages/touch.h"

// The bytes lie in one page that may be protected. If they are `among_good_ones`, a copy of the
// whole array may well have no use for them.
void ck_lost_page_add(ck_bytes bytes, ck_loss cause, bool among_good_ones);

// For all pages with a byte in `range`.
void ck_lost_pages_forget(ck_range range);

// `offset` leads to the device's copy.
void ck_lost_pages_see_upload(ck_range host, int64_t offset);

void ck_lost_pages_see_call(const ck_access *read);
void ck_lost_pages_see_touch(const ck_touch *touch);

#endif
