// The pointers that are known to lie in device memory, through which a kernel can reach further.
#ifndef CK_SOURCES_POINTERS_H
#define CK_SOURCES_POINTERS_H

#include "checker/policy/policy.h"
#include "checker/sources/blocks.h"

// Any kernel can get a pointer whose `place` is in a module's variable, or in no block.
void ck_pointers_add(int64_t place, int64_t pointer);

// An upload of a few bytes may be a table of pointers. `target` is where they go, or 0.
void ck_pointers_see_upload(const void *data, int64_t bytes, int64_t target);

// Appends the blocks that can be reached from the one at `start`, or with 0, from anywhere.
void ck_pointers_follow(int64_t start, ck_reach *reach);

#endif
