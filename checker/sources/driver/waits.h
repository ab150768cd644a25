// CUDA's waits, events and host functions.
#ifndef CK_SOURCES_DRIVER_WAITS_H
#define CK_SOURCES_DRIVER_WAITS_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_wait_rows[];

void ck_event_see(ck_api_call *call, Sanitizer_CallbackId id, const Sanitizer_EventData *data);
void ck_synchronisation_see(ck_api_call *call, Sanitizer_CallbackId id,
                            const Sanitizer_SynchronizeData *data);

#endif
