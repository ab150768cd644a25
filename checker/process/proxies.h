// Threads that work under the lock for a signal handler, which may neither lock nor allocate.
#ifndef CK_PROCESS_PROXIES_H
#define CK_PROCESS_PROXIES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    CK_REQUEST_BYTES = 4096
};

// A thread that is stopped inside CUDA may hold a lock of the driver's. So it must not queue behind
// work that calls CUDA.
typedef enum {
    CK_MAY_CALL_CUDA,
    CK_CALLS_NOTHING,
    CK_PROXIES,
} ck_proxy;

typedef struct {
    ck_proxy proxy;
    void (*run)(void *data);
    void (*undo)(void *data); // after `run`, if the thread has stopped waiting; or NULL
    void *data;               // these two get a copy, which is then copied back
    size_t bytes;
} ck_request;

// Under the lock. Returns whether they run, as they may have before.
bool ck_proxies_start(void);

// In the child of a fork. Returns whether the parent had them.
bool ck_proxies_forget(void);

// Async-signal-safe. Returns false if the wait has run out: the work may need a lock, such as
// malloc's, that this thread holds.
bool ck_proxies_ask(ck_request request);

bool ck_is_proxy(void);

#endif
