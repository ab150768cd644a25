// What the other sources tell the one that watches the host's memory.
#ifndef CK_SOURCES_HOST_HOST_H
#define CK_SOURCES_HOST_HOST_H

#include "checker/events/event.h"

// Emits a call's access to host memory. A read is held against the device's copy, and the host's
// own code is kept from the memory for as long as the access may be pending. This lets go of the
// lock. Memory that a library is to touch must also be exempt.
void ck_host_access(const ck_access *access);

// The same for a routine of the C library that is over when it returns, such as memcpy or write.
void ck_host_code_uses(ck_range range, bool writes, int site);

// A call writes all of these bytes, or just has, whether or not their values change.
void ck_host_surely_writes(ck_range range, int site);

// Such a routine may write there, and holds the pages open.
void ck_host_expect_write(ck_range range, int site);

// Something has written there that could not be judged.
void ck_host_may_have_written(ck_range range);

// The program sets the protection there itself, so the memory isn't watched until it is freed.
void ck_host_see_protection(ck_range range);

// The memory has been freed, or its frame has ended.
void ck_host_forget(ck_range range);

// The program's own code frees it, which must not be while it is in use.
void ck_host_free(ck_range range);

// A watched page fails a system call, and another process's copy. So memory is exempt for those.
typedef struct ck_exemption ck_exemption;

typedef enum {
    CK_NEEDS_NOTHING,
    CK_NEEDS_READING,
    CK_NEEDS_WRITING,
} ck_need;

// What changes meanwhile is put down to `site`, which may be 0.
ck_exemption *ck_exemption_begin(ck_range range, ck_need need, int site);
void ck_exemption_change(ck_exemption *exemption, ck_need need);
void ck_exemption_end(ck_exemption *exemption);

// For a caller whose own events tell what changes.
ck_exemption *ck_exemption_begin_for_transfer(ck_range range, ck_need need);

// An exemption until this thread's call of CUDA, a runtime or a library is over. What an OpenMP
// runtime transfers is no change by the host.
void ck_exempt_for_call(ck_range range, bool writes, bool is_transfer, int site);
bool ck_call_has_exemptions(void); // needs no lock
void ck_call_ends_exemptions(void);

// ck_exempt_for_call in two steps, for two threads. The second is async-signal-safe.
ck_exemption *ck_exemption_of_call(ck_range range, bool writes, bool is_transfer, int site);
void ck_call_adopts(ck_exemption *exemption);

// It takes the place of any earlier one with that `key`, which is an address.
void ck_exempt_until_freed(int64_t key, ck_range range, ck_need need);

// The flags of the copies that the runtime makes on this thread, for a construct whose source tells
// of them too. CK_TRANSFER says that it tells of all.
extern _Thread_local int ck_runtime_copy_flags;

// The array or allocation around `address`, if any of it may be watched. Or else an empty range.
ck_range ck_host_array_at(int64_t address);

#endif
