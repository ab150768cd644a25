// What the other sources tell the one that watches the host's memory.
#ifndef CK_SOURCES_HOST_HOST_H
#define CK_SOURCES_HOST_HOST_H

#include "checker/events/event.h"

// Emits a call's access to host memory. A read is held against the device's copy, and the host's
// own code is kept from the memory for as long as the access may be pending. This lets go of the
// lock. Memory that a library is to touch must also be lent.
void ck_host_access(const ck_access *access);

// The memory has been freed, or its frame has ended.
void ck_host_forget(ck_range range);

// A watched page fails a system call, and another process's copy. So memory is lent for those.
typedef struct ck_loan ck_loan;

typedef enum {
    CK_NEEDS_NOTHING,
    CK_NEEDS_READING,
    CK_NEEDS_WRITING,
} ck_need;

// What changes meanwhile is put down to `site`, which may be 0.
ck_loan *ck_loan_begin(ck_range range, ck_need need, int site);
void ck_loan_change(ck_loan *loan, ck_need need);
void ck_loan_end(ck_loan *loan);

// The array or allocation around `address`, if any of it may be watched. Or else an empty range.
ck_range ck_host_array_at(int64_t address);

#endif
