// The copies that a runtime makes for a `nowait` construct go through a buffer of the checker's. So
// the host's array stays guarded, and a touch in the middle of the copy is stopped like any other.
#ifndef CK_SOURCES_HOST_STAGING_H
#define CK_SOURCES_HOST_STAGING_H

#include "checker/engine/bytes.h"

// Whether this thread is in such a construct. It needs no lock.
bool ck_staging_is_due(void);

// The buffer that stands for the host's side, with its values if it is an upload. NULL where the
// copy can be left as it is.
void *ck_staging_begin(ck_range host, bool uploads);

// Gives the host what has been `downloaded`, if anything, and frees the buffer.
void ck_staging_end(void *buffer, ck_range downloaded);

#endif
