// The memory that cuBLAS's and cuSOLVER's routines use, from a table with one row for each family.
// It knows nothing of streams or of the rest of the checker.
#ifndef CK_SOURCES_LIBRARIES_DENSE_ROWS_H
#define CK_SOURCES_LIBRARIES_DENSE_ROWS_H

#include "checker/sources/libraries/dense_routine.h"
#include "checker/sources/libraries/matrix_part.h"

enum {
    CK_MOST_DENSE_OPERANDS = 16
};

typedef struct {
    const char *name; // the parameter's, as in NVIDIA's header
    ck_span span;
    int64_t table_length; // if not 0, `span` starts at 0, and lies behind each pointer of a table
    int64_t table;        // the device address of that table
    ck_matrix_part part;  // of the span, if only a triangle or a band is used
    bool reads;
    bool writes;
    bool partial;   // which of those bytes are used is not known
    bool scratch;   // a workspace
    int real_bytes; // 4 or 8; 0 for integers and other types
} ck_dense_operand;

// Only operands in device memory are listed, and none that is empty or null. A table of pointers
// comes just before the operand behind it, and has the same name.
typedef struct {
    ck_dense_operand operands[CK_MOST_DENSE_OPERANDS];
    int count;
    bool blocks;   // a result goes to host memory
    ck_range info; // the device's statuses
    bool has_unknown_factors;
} ck_dense_use;

// How to ask for the size of a call's device workspace. It points into itself, so don't copy it.
typedef struct {
    char routine[96]; // returns a status
    int64_t words[32];
    int count;
    int64_t workspace;  // its address
    int64_t given;      // its size in the call, in the answer's unit; -1 if the call has none
    bool in_bytes;      // or else in elements
    int64_t answers[2]; // `words` point here; the first is the device's size, and both start as 0
} ck_dense_size_query;

// `words` are the call's integer and pointer arguments, in order. The upper half of a word that
// holds a 32-bit argument is undefined. Returns false if an argument, such as a data type, has a
// value that the table doesn't know. Unless `scalars_on_device`, it reads the factors, such as
// alpha, from host memory.
bool ck_dense_describe_call(const ck_dense_routine *routine, const int64_t *words,
                            bool scalars_on_device, ck_dense_use *use);

// Describes a call with unknown factors anew. `fetch` gives a copy of device memory, which is to be
// freed, or NULL.
bool ck_dense_describe_with_factors(const ck_dense_routine *routine, const int64_t *words,
                                    void *(*fetch)(ck_range range), ck_dense_use *use);

// Returns false if the routine takes no workspace, or if its size can't be asked for with `words`.
// Where `given` is -1, the workspace's operand covers one element.
bool ck_dense_describe_size_query(const ck_dense_routine *routine, const int64_t *words,
                                  ck_dense_size_query *query);

#endif
