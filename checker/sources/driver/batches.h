// Batches of copies. A batch takes its turn in its stream as a whole, and its copies have no order
// among themselves. Unlike other copies, they may use pageable memory after the call has returned.
#ifndef CK_SOURCES_DRIVER_BATCHES_H
#define CK_SOURCES_DRIVER_BATCHES_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_batch_rows[];

// At the exit of any call.
void ck_batches_finish(void);

#endif
