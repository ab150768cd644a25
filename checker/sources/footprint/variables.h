// A module's `__device__` and `declare target` variables, which the driver doesn't report.
#ifndef CK_SOURCES_FOOTPRINT_VARIABLES_H
#define CK_SOURCES_FOOTPRINT_VARIABLES_H

#include "checker/sources/cuda/sanitizer.h"

// Reads their names as the module is loaded.
void ck_variables_note(const Sanitizer_ResourceModuleData *data, int site);

// Asks the driver for the addresses of those that this thread has noted.
void ck_variables_locate(void);

void ck_variables_forget(void *module);

#endif
