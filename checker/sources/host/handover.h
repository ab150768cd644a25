// Hands what the handler of faults has met to a proxy, which judges it under the lock as if it were
// the stopped thread.
#ifndef CK_SOURCES_HOST_HANDOVER_H
#define CK_SOURCES_HOST_HANDOVER_H

#include "checker/sources/pages/faults.h"

ck_fault_listener ck_handover_listener(void);

#endif
