// The entries and exits of calls of CUDA's runtime and driver.
#ifndef CK_SOURCES_DRIVER_ENTRIES_H
#define CK_SOURCES_DRIVER_ENTRIES_H

#include "checker/sources/driver/api.h"

void ck_api_see(bool of_driver, Sanitizer_CallbackId id, const Sanitizer_CallbackData *data);

// NULL outside one.
ck_api_call *ck_api_call_now(void);

// Bracket a report that comes outside any call.
ck_api_call *ck_api_open_unannounced(void);
void ck_api_close_unannounced(void);

#endif
