// Two threads' calls are certainly unordered if they overlap. So a call's first visit is drawn out
// a little, which lets another thread's call begin meanwhile, unless something keeps it back.
#ifndef CK_SOURCES_TASKS_LINGERING_H
#define CK_SOURCES_TASKS_LINGERING_H

#include "checker/sources/operation.h"

// The program has made a thread.
void ck_lingering_see_thread(void);

// At the end of a call. It may let go of the lock.
void ck_linger_if_due(ck_operation *operation);

#endif
