// Where the routines that move data have their buffers. One row serves a routine's blocking,
// nonblocking, persistent and large-count forms.
#ifndef CK_SOURCES_MPI_ROWS_H
#define CK_SOURCES_MPI_ROWS_H

#include <stdbool.h>

typedef enum {
    CK_NO_BUFFER,
    CK_ONE_ELEMENT,
    CK_ONE_BLOCK,
    CK_OWN_BLOCK,     // this rank's entry in an array of counts
    CK_SUM_OF_BLOCKS, // all the entries of such an array
    CK_GROUPS_BLOCKS, // the count, for each rank of the local group
    CK_PARTITIONS,    // the count, times the argument before it
    CK_PACKED,        // some of as many bytes as the count says

    // A block for each peer.
    CK_EQUAL_BLOCKS,
    CK_VARYING_BLOCKS, // the displacements follow the counts
    CK_TYPED_BLOCKS,   // and there is an array of types
} ck_shape;

// The ranks for which a buffer has a meaning.
typedef enum {
    CK_ALL_RANKS,
    CK_ROOT,
    CK_MEMBERS, // all of an intracommunicator, or the group that faces the root
    CK_MEMBERS_BUT_ROOT,
    CK_ALL_BUT_FIRST,
} ck_ranks;

// The numbers are positions of arguments. Only a pointer can be at 0, so elsewhere that means none.
typedef struct {
    ck_shape shape;
    int pointer;
    int count;
    int type;
    ck_ranks ranks;
    int peer;      // it may be MPI_PROC_NULL
    int message;   // or MPI_MESSAGE_NO_PROC
    int operation; // or MPI_NO_OP
} ck_side;

typedef enum {
    CK_POINT_TO_POINT,
    CK_PARTITIONED,
    CK_COLLECTIVE,
    CK_NEIGHBOURHOOD,
    CK_ONE_SIDED,
    CK_FILE,
    CK_LOCAL,
} ck_family;

typedef struct {
    const char *names; // without MPI_, _init and _c
    ck_family family;
    int arguments; // before the status, info or request; the last is the communicator or window
    ck_side sent;
    ck_side received;
} ck_mpi_row;

// NULL if there is none.
const ck_mpi_row *ck_mpi_row_for(const char *name);

bool ck_mpi_row_reduces(const ck_mpi_row *row);

#endif
