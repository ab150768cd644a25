// One call from the program to a routine of OpenMP's runtime, CUDA, its libraries or MPI.
//
// A handler runs under the checker's one lock, which ck_forward lets go of during the real call.
#ifndef CK_CORE_CALL_H
#define CK_CORE_CALL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Arguments are passed on unseen, so no header of any CUDA or MPI version is needed. On x86-64 and
// AArch64, a routine ignores those beyond its own.
enum {
    CK_WORDS = 32,
    CK_REALS = 8,
};

typedef struct ck_call ck_call;
typedef void ck_handler(ck_call *call);

typedef struct {
    const char *name;
    void *real;
    ck_handler *handler;
    const void *row;   // of the handler's table
    int element;       // the size of a number in bytes, where the name tells it
    bool is_complex;   // whether those numbers are
    bool wide;         // its counts have 64 bits
    bool per_thread;   // stream 0 is the thread's own
    bool gives_status; // 0 is success
    bool polls;        // calling it is no sign of progress
    bool is_construct; // its first argument is a source location
    bool runs_program; // it calls back into the program, so being in it is no wait
    uint64_t unmodelled_calls;
} ck_routine;

struct ck_call {
    ck_routine *routine;
    int64_t words[CK_WORDS];
    double reals[CK_REALS];
    int64_t result;
    int site;       // 0 until ck_site_of is asked
    int64_t output; // what the call writes first, by which a retry is recognised
};

// A named handler. A table of them ends with {0}.
typedef struct {
    const char *name;
    ck_handler *handler;
} ck_hook;

// Calls the real routine. Returns whether it gave 0.
bool ck_forward(ck_call *call);

static inline int ck_int(const ck_call *call, int index) {
    return (int)call->words[index];
}

// A size or a stride, of the routine's width.
static inline int64_t ck_count(const ck_call *call, int index) {
    return call->routine->wide ? call->words[index] : ck_int(call, index);
}

static inline bool ck_is_named(const ck_call *call, const char *part) {
    return strstr(call->routine->name, part) != NULL;
}

static inline void *ck_address(int64_t word) {
    return (void *)word; // NOLINT(performance-no-int-to-ptr)
}

static inline void *ck_pointer(const ck_call *call, int index) {
    return ck_address(call->words[index]);
}

void ck_lock(void);
void ck_unlock(void);

#endif
