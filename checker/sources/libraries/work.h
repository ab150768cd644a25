// A library call whose use of memory is known exactly.
#ifndef CK_SOURCES_LIBRARIES_WORK_H
#define CK_SOURCES_LIBRARIES_WORK_H

#include "checker/sources/call.h"
#include "checker/sources/cuda/notes.h"
#include "checker/sources/libraries/matrix_part.h"

enum {
    CK_MOST_OPERANDS = 20
};

typedef struct {
    const char *name;
    ck_span span;
    bool reads;
    bool writes;
    bool partial;
    int flags;
    int real_bytes;

    // With a length, `span` lies behind each of the pointers in this table.
    int64_t table;
    int64_t table_length;

    ck_matrix_part part; // of `span`, if only a triangle or a band is used
} ck_operand;

typedef struct {
    ck_stream *stream;
    int device;  // CUDA's number for that of the handle or plan, or -1
    bool blocks; // the manual says that it has finished when the call returns
    ck_operand operands[CK_MOST_OPERANDS];
    int count;
} ck_work;

void ck_work_add(ck_work *work, ck_operand operand);

// Makes the call. Returns whether the work was queued, and not captured.
bool ck_work_submit(ck_call *call, const ck_work *work);

// Makes any other call of a library. Its copies are known, and its kernels only by their arguments.
void ck_library_call(ck_call *call);

// The same, and returns whether it succeeded.
bool ck_library_call_succeeds(ck_call *call);

#endif
