// The way into the checker for a framework's hook.
#ifndef CK_SOURCES_FRAMEWORKS_ENTRY_H
#define CK_SOURCES_FRAMEWORKS_ENTRY_H

#include "checker/process/lock.h"
#include "checker/process/settings.h"

// Takes the lock, if it returns true. A hook may run while the checker is off, or calls it.
static inline bool ck_framework_enters(void) {
    const bool is_checking = ck_options.folder != NULL && !ck_options.stacks_only;
    if (!is_checking || !ck_may_lock() || ck_is_ignoring()) {
        return false;
    }
    ck_lock();
    return true;
}

#define CK_FROM_HOOK(statement)                                                                    \
    do {                                                                                           \
        if (ck_framework_enters()) {                                                               \
            statement;                                                                             \
            ck_unlock();                                                                           \
        }                                                                                          \
    } while (false)

#endif
