// One-sided operations and split collective I/O have no request. They own their buffers until a
// later call on their window or file, which is their `holder`. `part` is the target's rank, or 0.
#ifndef CK_SOURCES_MPI_EPOCHS_H
#define CK_SOURCES_MPI_EPOCHS_H

#include "checker/sources/operation.h"

// The timeline of those operations, which now follows the caller's.
ck_timeline ck_epoch_add(int64_t holder, int64_t part);

// The caller has waited for them.
void ck_epochs_end(int64_t holder, ck_range parts);

#endif
