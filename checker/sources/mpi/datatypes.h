// The bytes that a datatype stands for, from what MPI tells of how it was made.
#ifndef CK_SOURCES_MPI_DATATYPES_H
#define CK_SOURCES_MPI_DATATYPES_H

#include "checker/sources/mpi/layout.h"
#include "checker/sources/mpi/library.h"

typedef struct {
    ck_layout layout;
    int64_t extent;
    int64_t size;
} ck_datatype;

// Empty for a handle that is no datatype. This may let go of the lock, and the result is valid only
// while it is held.
const ck_datatype *ck_datatype_of(ck_handle type);

// The handle may come to stand for another type.
void ck_datatype_forget(ck_handle type);

#endif
