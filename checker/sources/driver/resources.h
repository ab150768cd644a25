// CUDA's contexts, streams and modules, as they come and go.
#ifndef CK_SOURCES_DRIVER_RESOURCES_H
#define CK_SOURCES_DRIVER_RESOURCES_H

#include "checker/sources/driver/api.h"

extern const ck_api_row ck_resource_rows[];

void ck_resource_see(ck_api_call *call, Sanitizer_CallbackId id, const void *data);

// At the exit of any call.
void ck_resources_finish(ck_api_call *call);

#endif
