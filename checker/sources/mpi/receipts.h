// A receive changes only the bytes of its message, whose length its status tells.
#ifndef CK_SOURCES_MPI_RECEIPTS_H
#define CK_SOURCES_MPI_RECEIPTS_H

#include "checker/sources/call.h"
#include "checker/sources/mpi/datatypes.h"
#include "checker/sources/mpi/rows.h"
#include "checker/sources/mpi/uses.h"

typedef struct {
    int64_t start;
    ck_datatype element; // a copy, as the program may free the type meanwhile
} ck_receipt;

// Whether the routine's status tells how much it has received.
bool ck_has_receipt(const ck_mpi_row *row);

// These two may let go of the lock.
ck_receipt ck_receipt_of(const ck_mpi_row *row, const int64_t *words);
int64_t ck_bytes_received(const void *status);

ck_uses ck_receipt_uses(const ck_receipt *receipt, int64_t bytes);
void ck_receipt_free(const ck_receipt *receipt);

// If the program ignores the `count` statuses at that position of the call, has MPI store them all
// the same. Returns what is to be freed afterwards.
void *ck_statuses_request(ck_call *call, int position, int count);

#endif
