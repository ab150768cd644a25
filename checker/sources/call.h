// One diverted call from the program to OpenMP's runtime, a library or MPI.
//
// A handler runs under the checker's lock, which ck_forward lets go of during the real call.
#ifndef CK_SOURCES_CALL_H
#define CK_SOURCES_CALL_H

#include "checker/interpose/modules.h"
#include "checker/interpose/trampoline.h"
#include "checker/sources/operation.h"

#include <string.h>

// The longest prototype among the diverted routines has fewer integer and pointer arguments.
enum {
    CK_WORDS = 48
};

typedef struct ck_call ck_call;
typedef void ck_handler(ck_call *call);

typedef struct ck_routine {
    ck_activity activity;
    void *real;
    ck_handler *handler;
    const void *row; // of the handler's table
    ck_author author;
    bool is_construct; // its first argument is a source location
    bool is_mpis;
    bool is_libcs; // only its shortcut runs, as a signal handler or an allocator may be the caller

    // If there is one, it comes first and without the lock. Returns whether it has made the call.
    bool (*shortcut)(const struct ck_routine *routine, ck_registers *registers);
} ck_routine;

struct ck_call {
    const ck_routine *routine;
    ck_operation operation;
    int64_t words[CK_WORDS]; // a handler may change the first six
    int error;               // the program's errno
    int64_t result;
    ck_registers *registers;
};

// A handler for the names that match a pattern. A table of them ends with {0}.
typedef struct {
    const char *names;
    ck_handler *handler;
} ck_hook;

bool ck_name_matches(const char *pattern, const char *name);

// Sets the routine's handler, and returns whether the table has one.
bool ck_hook_up(ck_routine *routine, const ck_hook *table);

// A function that runs a call of `routine`, which is copied. NULL once there are too many.
void *ck_stub_for(const ck_routine *routine);

// It needs no lock.
const ck_routine *ck_routine_of_stub(int number);

// Runs the handler of a call, or passes it straight on. Neither is called with the lock.
void ck_call_run(const ck_routine *routine, ck_registers *registers);
void ck_routine_invoke(const ck_routine *routine, ck_registers *registers);

// Calls the real routine. Returns whether it gave 0.
bool ck_forward(ck_call *call);

static inline int ck_int(const ck_call *call, int index) {
    return (int)call->words[index];
}

static inline void *ck_pointer(const ck_call *call, int index) {
    return ck_address(call->words[index]);
}

static inline bool ck_is_named(const ck_call *call, const char *part) {
    return strstr(call->routine->activity.name, part) != NULL;
}

#endif
