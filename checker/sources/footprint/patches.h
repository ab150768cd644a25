// Puts the probe into the program's modules as they are loaded.
#ifndef CK_SOURCES_FOOTPRINT_PATCHES_H
#define CK_SOURCES_FOOTPRINT_PATCHES_H

#include "checker/sources/cuda/sanitizer.h"

#include <stdbool.h>

// Finds the device-side code for each GPU. It calls the driver.
void ck_patches_choose(void);

// The file of the probe or the collector for that GPU, or NULL.
const char *ck_probe_file(int device);
const char *ck_collector_file(int device);

void ck_patches_apply(const Sanitizer_ResourceModuleData *data);
bool ck_is_patched(void *module);

void ck_patches_forget(void *module);
void ck_patches_close(void *context);

#endif
