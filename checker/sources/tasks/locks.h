// Order through a lock, or anything else that is known by an address.
//
// Addresses share a fixed number of marks. That bounds the memory, and can only hide a race.
#ifndef CK_SOURCES_TASKS_LOCKS_H
#define CK_SOURCES_TASKS_LOCKS_H

#include "checker/sources/operation.h"

// Keys for what has no address.
enum {
    CK_MESSAGES_KEY = 4,
    CK_CRITICAL_KEY = 8,
    CK_ATOMIC_KEY = 12,
};

// These are called without the checker's lock, and take it only if there may be something new to
// pass on. They do nothing within the checker or a watched call, and keep errno.
void ck_release_at(int64_t address);
void ck_acquire_at(int64_t address);
void ck_release_to_all(void);

// Whether this thread is running the program's own code, in a process that is checked.
bool ck_is_in_program(void);

void ck_locks_start_anew(bool is_checked);

// One of a fixed number of other marks.
ck_timeline ck_lasting_mark(uint64_t key);

#endif
