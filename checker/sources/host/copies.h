// What the runtimes' sources tell of mappings, so that the host's copies can be watched.
// Those marked may let go of the lock.
#ifndef CK_SOURCES_HOST_COPIES_H
#define CK_SOURCES_HOST_COPIES_H

#include "checker/engine/bytes.h"

void ck_copies_start(void);

void ck_copies_map(ck_range host, int64_t device_start);

// For a variable whose copies start with the same values, though the host may have changed its own
// before the device was started. `initial` has the host's first values, or is NULL. (Lock)
void ck_copies_start_apart(ck_range host, const char *initial);

void ck_copies_attach(int64_t pointer);

// Before an upload or a new mapping throws away what the device has there, or last had. Unless
// that is done `afresh`, a result that is lost in this way stays a fault to read. (Lock)
void ck_copies_replace(ck_range host, bool afresh);

// The runtime has copied these bytes, one way or the other.
void ck_copies_are_alike(ck_range host);

// While the storage still exists, for a mapping that may end with no copy back. (Lock)
void ck_copies_keep_remains(int64_t host);
void ck_copies_unmap(int64_t host);

// Whether anything has been mapped.
bool ck_copies_are_followed(void);

// Before any work on a device. (Lock)
void ck_copies_prepare(void);

// After that, for each array that the work is known to use. (Lock)
void ck_copies_prepare_array(ck_range host);
void ck_copies_prepare_storage(int64_t device);

// Something writes there that the protection can't stop.
void ck_copies_may_change(ck_range host);

void ck_copies_forget(ck_range host);

#endif
