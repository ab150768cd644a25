// Call stacks, each stored once and known by a number above 0.
#ifndef CK_CORE_SITES_H
#define CK_CORE_SITES_H

#include "checker/core/call.h"

enum {
    CK_MOST_FRAMES = 32
};

// Unwinds the stack only when first asked, as most calls never appear in a finding.
int ck_site_of(ck_call *call);

// `frames` are what backtrace() gave. `routine` must last; `construct` is its location, or NULL.
int ck_site_from(const char *routine, const char *construct, void *const *frames, int count);

// Makes sure that the log describes the site, and returns it. Takes 0 too.
int ck_site_logged(int site);

// True for a site's first four requests, and then ever more rarely. This bounds the cost of checks
// that read device memory.
bool ck_site_is_due(int site);

#endif
