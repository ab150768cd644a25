// A request is a timeline, which owns its buffers from its start until a wait or test completes it.
#ifndef CK_SOURCES_MPI_REQUESTS_H
#define CK_SOURCES_MPI_REQUESTS_H

#include "checker/sources/mpi/exemptions.h"
#include "checker/sources/mpi/library.h"
#include "checker/sources/mpi/receipts.h"

typedef struct ck_request ck_request;

// It takes `uses` over.
ck_request *ck_request_create(ck_uses uses, bool is_persistent, ck_meanwhile meanwhile);

// It takes that over too, and tells of the values only once it is complete.
void ck_request_set_receipt(ck_request *request, ck_receipt receipt);
bool ck_requests_need_statuses(void);

// These bracket the call that starts it. The first may let go of the lock.
void ck_request_start(ck_request *request, ck_operation *operation);
void ck_request_has_started(ck_request *request);

// MPI has stored its handle in the program's variable at `place`.
void ck_request_enter(ck_request *request, const void *place);

// Open MPI gives a persistent request a new handle if it is started while still in use within.
void ck_request_follow(ck_request *request, const void *place);

// For a request that MPI has refused to make.
void ck_request_discard(ck_request *request);

// Whether an active one does. It looks at them all.
bool ck_requests_use(int64_t address);

// NULL if there is none.
ck_request *ck_persistent_request(ck_handle handle);

typedef enum {
    CK_COMPLETED,
    CK_FAILED, // it may or may not be complete
    CK_FREED,  // and MPI goes on with it
} ck_outcome;

// What one wait, test or free has done. Starts with its outcome, and with ck_requests_so_far() from
// before the real call, since another thread may be given one of its handles before it is back.
typedef struct {
    ck_outcome outcome;
    uint64_t requests_before;
    CK_LIST(ck_handle) shared; // handles that other requests have too
} ck_completion;

uint64_t ck_requests_so_far(void);

// `place` is where the program had the handle, or NULL. `bytes` is from its status, or -1.
void ck_completion_add(ck_completion *completion, ck_handle handle, const void *place,
                       int64_t bytes);
void ck_completion_finish(ck_completion *completion);

#endif
