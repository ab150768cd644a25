// Decides whose touch a page has stopped, and passes it to the watchers.
#ifndef CK_SOURCES_HOST_STOPS_H
#define CK_SOURCES_HOST_STOPS_H

#include "checker/interpose/modules.h"
#include "checker/sources/pages/touch.h"

// `code` is the instruction. If the lock `was_mine`, the checker itself was stopped.
void ck_stop_see(ck_touch touch, void *code, bool was_mine);

// Where this thread calls `routine`, if that is in the program's own code on the host. Or else 0.
int ck_site_of_host_code(const char *routine);

// LLVM's host device loads its kernels as a library.
bool ck_is_device_code(const ck_module *module);

// For a fault that no watcher has caused.
void ck_stop_see_crash(void *code);

#endif
