// CUDA's copies and memsets, and its rules for which of them block.
#ifndef CK_SOURCES_DRIVER_COPIES_H
#define CK_SOURCES_DRIVER_COPIES_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_copy_rows[];

// An empty span stands for a CUDA array, which the checker can't look into.
typedef struct {
    ck_span target;
    ck_span source; // empty for a memset
    bool to_host;
    bool from_host;
    bool is_whole; // or else the spans are only the first plane
    bool is_blocking;
} ck_copy;

ck_copy ck_copy_of(const Sanitizer_MemcpyData *data);
ck_copy ck_copy_of_memset(const Sanitizer_MemsetData *data);

// Emits its two accesses. A library's use of its own memory gives none.
void ck_copy_emit(const ck_copy *copy, ck_access access, ck_author author);

// Looks for pointers in the source of a small one. ck_copy_emit does so too.
void ck_copy_see_upload(const ck_copy *copy);

void ck_copy_see(ck_api_call *call, const Sanitizer_MemcpyData *data);
void ck_memset_see(ck_api_call *call, const Sanitizer_MemsetData *data);

// At the exit of any call.
void ck_copy_prepare(ck_api_call *call);
void ck_copy_finish(ck_api_call *call);

#endif
