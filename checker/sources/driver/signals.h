// Order that can't be followed: through values in memory, other processes and other interfaces.
// A race with work that it may have ordered is only possible.
#ifndef CK_SOURCES_DRIVER_SIGNALS_H
#define CK_SOURCES_DRIVER_SIGNALS_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_signal_rows[];

// After an event is recorded or waited for. `stream` is NULL for a whole context's record.
void ck_signal_see_record(void *event, const ck_stream *stream);
void ck_signal_see_wait(void *event, ck_stream *stream);

void ck_signal_forget(void *event);

#endif
