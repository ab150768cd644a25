// Decides whose touch a page has stopped, and passes it to the watchers.
#ifndef CK_SOURCES_HOST_STOPS_H
#define CK_SOURCES_HOST_STOPS_H

#include "checker/sources/pages/touch.h"

// `code` is the instruction. If the lock `was_mine`, the checker itself was stopped.
void ck_stop_see(ck_touch touch, void *code, bool was_mine);

// For a fault that no watcher has caused.
void ck_stop_see_crash(void *code);

#endif
