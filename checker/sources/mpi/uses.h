// What one call or request does with the program's memory.
#ifndef CK_SOURCES_MPI_USES_H
#define CK_SOURCES_MPI_USES_H

#include "checker/sources/host/host.h"
#include "checker/sources/mpi/layout.h"
#include "checker/sources/operation.h"

// Bytes that lie close together, and so are all the host's or all a device's.
typedef struct {
    ck_bytes bytes;
    ck_mode mode; // CK_MAY_USE where the program may use them meanwhile
    ck_need need;
    bool is_on_host;
} ck_use;

// Starts as {0}.
typedef CK_LIST(ck_use) ck_uses;

// Empties `layout`, whose offsets are addresses.
void ck_uses_add(ck_uses *uses, ck_layout *layout, ck_mode mode, ck_need need);
void ck_uses_free(ck_uses *uses);

// Reports device addresses that this MPI can't reach. This and the next two may let go of the lock.
void ck_uses_check_addresses(const ck_uses *uses, ck_operation *operation);

// `access` gives all but the mode and the bytes.
void ck_use_emit(const ck_use *use, ck_access access);
void ck_uses_emit(const ck_uses *uses, ck_access access);

// Tells of the values that they write, with no order.
void ck_uses_emit_change(const ck_uses *uses, ck_event_kind kind, int site);

// Emits them once more, for an operation that may or may not be over.
void ck_uses_emit_in_doubt(const ck_uses *uses, ck_access access);

#endif
